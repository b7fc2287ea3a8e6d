// What all views say of incidents, and of a collapse with its clips from before and after.
"use strict";

/** The incidents of all captures in order of time, each as { capture, incident }. */
function allIncidents() {
  const entries = report.captures.flatMap((capture) => capture.incidents.map((incident) => ({ capture, incident })));
  return entries.sort((one, other) => one.incident.step - other.incident.step);
}

const captureInAddress = (capture) => (report.captures.length > 1 ? capture.key : null);

function incidentAddress(capture, incident) {
  return addressOf("incidents", { capture: captureInAddress(capture), number: incident.number });
}

const incidentSubject = ({ field, term }) => (term ? `${field} · ${term}` : field);

/** What its keys add to its message. */
const incidentFacts = ({ count, suspect }) => [count > 1 && `${commas(count)} times`, suspect && `suspect: ${suspect}`];

function incidentText({ kind, field, term, step }) {
  if (kind === "collapse") return `collapse of the return after step ${commas(step - 1)}`;
  return `${kind} in ${term ? `${field} term ${term}` : field} at step ${commas(step)}`;
}

/** Marks along the training steps. One is faint unless `env` has the fault, and then stands where that env got it. */
function incidentMarks(sequence, env) {
  return (sequence.outline.isTimed ? sequence.capture.incidents : []).map((incident) => {
    const place = incident.envs.indexOf(env);
    const step = incident.firstSteps?.[place] ?? incident.step;
    const isFaint = place < 0 && incident.envs.length > 0;
    const where = isFaint ? `, in ${nameEnvs(incident.envs)}` : "";
    return { incident, step, isFaint, text: incidentText({ ...incident, step }) + where };
  });
}

function nameEnvs(envs) {
  const most = 4;
  const more = envs.length > most ? ` and ${commas(envs.length - most)} more` : "";
  return `${envs.length === 1 ? "env" : "envs"} ${envs.slice(0, most).join(", ")}${more}`;
}

const MOST_LISTED_MOVES = 3;
const MOST_PLOTTED_SERIES = 4;
/** By their names in the address, the keys of an incident that have its clips. */
const CLIPS = { before: "recordingBefore", after: "recording" };

function moveRow({ kind, name, step, before, after }) {
  const term = html("code", {}, name);
  const subjects = { weight: ["The weight of ", term], action: "The actions' size", ending: ["Endings by ", term] };
  const format = kind === "ending" ? percent : (value) => figure(value, 3);
  return tableRow(subjects[kind] ?? ["The reward term ", term], format(before), format(after), commas(step));
}

function collapseSummary({ best, bestStep, now, nowStep, moved }) {
  const level = (value, step) => `${figure(value, 3)} at step ${commas(step)}`;
  const fall = `The return fell from ${level(best, bestStep)} to ${level(now, nowStep)}.`;
  const curves = html("a", { href: "#overview" }, "the learner's curves");
  const alone = !moved.length && [" No reward term, ending or action moved with it, so look at ", curves, "."];
  const rows = moved.slice(0, MOST_LISTED_MOVES).map(moveRow);
  const headings = ["What moved, from the first", "Before", "After", "Near step"];
  return [html("p", { class: "said" }, fall, alone), rows.length && table("moves", headings, rows)];
}

/** A collapse's two clips, as the sides of a `PairCard`. */
function collapseSides({ capture, incident }) {
  const sides = Object.entries(CLIPS).map(async ([clip, key]) => {
    const recording = await loadData(incident[key]);
    const href = addressOf("incidents", { capture: captureInAddress(capture), number: incident.number, clip });
    const alone = html("span", { class: "muted" }, `env ${recording.envs[0]} · `, html("a", { href }, "All values"));
    const title = html("h2", {}, clip === "before" ? "Before" : "After", alone);
    return { recording, heading: html("header", { class: "summary" }, title) };
  });
  return Promise.all(sides);
}

/** The keys of the series to set side by side: the reward, and then the terms that moved. */
function collapseSeries(collapse, recording) {
  const terms = (collapse?.moved ?? []).filter(({ kind }) => ["term", "weight"].includes(kind));
  const keys = new Set(["reward", ...terms.map(({ name }) => `terms/reward/${name}`), ...recording.plotted]);
  return [...keys].slice(0, recording.robot || recording.streams.length ? 1 : MOST_PLOTTED_SERIES);
}
