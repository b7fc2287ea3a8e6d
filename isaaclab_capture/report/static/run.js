// The page of a run: its heading and tabs, its outline, its views, and the following of a served run as it grows.
"use strict";

const STAMP = /^\d{4}-\d\d-\d\d/;

/** Without a record of the task, `task` is the folder above, which names the experiment of a run that has only a time. */
const isNamedByTask = ({ name, library }) => library || STAMP.test(name.split("/").at(-1));

function showHeading(isConnected = true) {
  const { runs, server } = report.outline;
  const [{ name, task, library }] = runs;
  const ranks = new Set(report.captures.map((capture) => capture.rank)).size;
  const frames = sum(report.captures.map((capture) => capture.frames));
  const live = server && (isConnected ? badge("following", "good") : badge("the server does not answer", "bad"));
  let title = isNamedByTask(runs[0]) ? task : name;
  let about = isNamedByTask(runs[0]) ? [library, name] : [task];
  if (runs.length > 1) {
    title = [...new Set(runs.map((run) => (isNamedByTask(run) ? run.task : run.name)))].join(" · ");
    about = [counted(runs.length, "run")];
  }
  const captures = report.captures.length > ranks * runs.length && counted(report.captures.length, "capture");
  const line = facts(...about, frames && counted(frames, "frame"), ranks > 1 && `${ranks} ranks`, captures, live);
  patchSlots(document.querySelector(".heading"), html("h1", {}, title), line);
}

/** `kinds` are the classes of the views by their names. A tab outlasts changes, so that it keeps the focus. */
function showTabs(kinds, current) {
  const tabs = document.querySelector(".tabs");
  Object.entries(kinds).forEach(([name, kind], index) => {
    const tab = tabs.children[index] ?? tabs.appendChild(html("a", { href: `#${name}` }, kind.title, html("b")));
    const [count, tone] = kind.count?.() ?? [0, ""];
    Object.assign(tab.lastChild, { className: `count ${tone}`, hidden: !count, textContent: commas(count) });
    tab.hidden = !kind.isOffered();
    tab.setAttribute("aria-current", name === current);
  });
}

const POLL_PAUSE = 2000; // milliseconds; as often as a run refreshes its summary
const VIEW_KINDS = {
  overview: OverviewView,
  rewards: RewardsView,
  frames: FramesView,
  compare: CompareView,
  incidents: IncidentsView,
  endings: EndingsView,
  "left-out": LeftOutView,
};

const report = {
  outline: null,
  captures: [],
  sequences: new Map(),
  /** The key of the capture whose row in the overview was clicked last. */
  chosenKey: null,

  capture(key) {
    return this.captures.find((capture) => capture.key === key);
  },

  update(outline) {
    const known = this.sequences;
    Object.assign(this, { outline, captures: outline.captures, sequences: new Map() });
    for (const capture of outline.captures) {
      capture.sequences.forEach((own, index) => {
        const key = index ? `${capture.key}/earlier` : capture.key;
        const title = joined(capture.title, index && "before the index") || "Frames";
        this.sequences.set(key, known.get(key) ?? new FrameSequence(key));
        this.sequences.get(key).update(own, capture, title);
      });
    }
    showHeading();
  },
};

const views = new Map();
const followedKeys = new Map();
let currentName = null;

/** The row that was chosen in the overview opens in a view once. After that, the view keeps its own place. */
function followingTheChoice(name, query) {
  const key = report.chosenKey;
  const hasIt = { frames: report.sequences.has(key), rewards: report.capture(key)?.terms }[name];
  const isNew = hasIt && !query.size && followedKeys.get(name) !== key;
  followedKeys.set(name, key);
  return isNew ? new URLSearchParams({ capture: key }) : query;
}

async function showView(wanted, query) {
  const isKnown = Object.hasOwn(VIEW_KINDS, wanted) && VIEW_KINDS[wanted].isOffered();
  if (wanted && !isKnown) message.add(`This report has no view called ${wanted}.`);
  views.get(currentName)?.player?.pause();
  currentName = isKnown ? wanted : "overview";
  if (!views.has(currentName)) {
    views.set(currentName, new VIEW_KINDS[currentName]());
    document.body.append(views.get(currentName).element);
  }
  for (const [name, view] of views) view.element.hidden = name !== currentName;
  showTabs(VIEW_KINDS, currentName);
  await views.get(currentName).open(isKnown ? followingTheChoice(currentName, query) : new URLSearchParams());
}

async function catchUp(outline) {
  report.update(outline);
  if (!VIEW_KINDS[currentName].isOffered()) return showView(currentName, new URLSearchParams());
  showTabs(VIEW_KINDS, currentName);
  return views.get(currentName).catchUp();
}

/** The server answers null while nothing has changed. A new server knows none of the old one's addresses. */
async function poll() {
  try {
    const outline = document.hidden ? null : await requestData(`outline.js?${report.outline.version}`);
    if (outline && outline.server !== report.outline.server) location.reload();
    else if (outline) await changes.run(() => catchUp(outline));
    else showHeading();
  } catch {
    showHeading(false);
  }
  setTimeout(poll, POLL_PAUSE);
}

report.update(JSON.parse(document.getElementById("outline").textContent));
followKeys(() => views.get(currentName));
followAddress(showView);
if (report.outline.server) setTimeout(poll, POLL_PAUSE);
