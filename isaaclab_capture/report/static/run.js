// The page of a run: its outline, its views, and the following of a served run as it grows.
"use strict";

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
  reels: new Map(),
  /** That of the capture whose row in the overview was clicked last. */
  chosenKey: null,

  capture(key) {
    return this.captures.find((capture) => capture.key === key);
  },

  take(outline) {
    const known = this.reels;
    Object.assign(this, { outline, captures: outline.captures, reels: new Map() });
    for (const capture of outline.captures) {
      capture.reels.forEach((own, index) => {
        const key = index ? `${capture.key}/earlier` : capture.key;
        const title = joined(capture.title, index && "before the index") || "Frames";
        this.reels.set(key, known.get(key) ?? new Reel(key));
        this.reels.get(key).update(own, capture, title);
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
  const hasIt = { frames: report.reels.has(key), rewards: report.capture(key)?.terms }[name];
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
  report.take(outline);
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

report.take(JSON.parse(document.getElementById("outline").textContent));
followKeys(() => views.get(currentName));
followAddress(showView);
if (report.outline.server) setTimeout(poll, POLL_PAUSE);
