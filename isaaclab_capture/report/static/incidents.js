// What all views say of incidents.
"use strict";

/** Those of all captures in order of time, each as { capture, incident }. */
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

/** Along the steps of training. One is faint unless `env` has the fault, and then stands where that env got it. */
function incidentMarks(reel, env) {
  return (reel.outline.isTimed ? reel.capture.incidents : []).map((incident) => {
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
