// The top of a run's page: its name, its totals, and the tabs.
"use strict";

const STAMP = /^\d{4}-\d\d-\d\d/;

function showHeading(isConnected = true) {
  const { runs, server } = report.outline;
  const [{ name, task, library }] = runs;
  const ranks = new Set(report.captures.map((capture) => capture.rank)).size;
  const frames = sum(report.captures.map((capture) => capture.frames));
  const live = server && (isConnected ? badge("following", "good") : badge("the server does not answer", "bad"));
  // Without a record of the task, `task` is the folder above, which names the experiment of a run that has only a time.
  const isNamedByTask = library || STAMP.test(name);
  let title = isNamedByTask ? task : name;
  let about = isNamedByTask ? [library, name] : [task];
  if (runs.length > 1) {
    title = [...new Set(runs.map((run) => run.task))].join(" · ");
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
