// The list of incidents, and one of them: what was seen, in which envs since when, and its recording.
"use strict";

const MOST_LISTED_ENVS = 12;
const LONG_MESSAGE = 500; // letters, which timeline four lines on a laptop

/** Each offending env with its own onset, where that is known, and whether the recording has it. */
function onsets(incident, recording) {
  const { envs, firstSteps } = incident;
  const entries = envs.map((env, index) => ({ env, step: firstSteps?.[index], kept: recording?.envs.includes(env) }));
  entries.sort((one, other) => other.kept - one.kept || one.step - other.step);
  const items = entries.slice(0, MOST_LISTED_ENVS).map(({ env, step, kept }) => {
    const since = isNumber(step) ? ` from step ${commas(step)}` : "";
    return html("li", { class: kept && "kept" }, `env ${env}${since}${recording && !kept ? ", not recorded" : ""}`);
  });
  const more = envs.length - items.length;
  const unknown = envs.length > 1 && !firstSteps && "when each env got it was not recorded";
  const notes = [more > 0 && `and ${commas(more)} more`, unknown].filter(Boolean);
  const asides = notes.map((text) => html("li", { class: "aside" }, text));
  return html("ul", { class: "onsets" }, items, asides);
}

/** A link to the captured frames of an offending env, or why there is none. */
function linkToFrames(capture, incident) {
  const sequence = [...report.sequences.values()].find((each) => each.capture === capture && each.envs[0] !== null);
  if (!sequence) return null;
  const place = incident.envs.findIndex((env) => sequence.envs.includes(env));
  if (place < 0 && incident.envs.length) return `Frames does not have ${nameEnvs(incident.envs)}`;
  const at = incident.firstSteps?.[place] ?? incident.step;
  const key = report.sequences.size > 1 ? sequence.key : null;
  const href = addressOf("frames", { capture: key, env: incident.envs[place], at });
  return html("a", { href }, "Show in Frames");
}

/** What stands between backticks is shown as code. */
const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));

/** A long message starts with its conclusion, and the rest of it unfolds. */
function said(message) {
  const end = message.length > LONG_MESSAGE ? message.search(/(?<=[.!?])\s+(?=[A-Z])|\n/) : -1;
  const first = html("p", { class: "said" }, withCode(end < 0 ? message : message.slice(0, end)));
  if (end < 0) return first;
  const rest = html("p", { class: "said" }, withCode(message.slice(end).trim()));
  return [first, html("details", {}, html("summary", {}, "The rest of the message"), rest)];
}

function incidentHeading({ capture, incident }, recording, ...more) {
  const { kind, message, step, file, muting, checkpoint, collapse } = incident;
  const saved = checkpoint && ["last good checkpoint ", html("code", {}, checkpoint)];
  const since = [capture.title, `first seen at training step ${commas(step)}`, ...incidentFacts(incident)];
  return html(
    "header",
    { class: "card summary" },
    html("h2", {}, badge(kind, "bad"), incidentSubject(incident)),
    collapse ? collapseSummary(collapse) : said(message),
    onsets(incident, recording),
    facts(...since, saved, file, muting, linkToFrames(capture, incident), ...more),
  );
}

class IncidentsView extends RecordingView {
  static title = "Incidents";
  static isOffered = () => true;
  static count = () => [allIncidents().length, "bad"];

  element = html("main", { class: "screen split" });
  list = html("nav", { class: "card incident-list", "aria-label": "Incidents" });
  detail = html("div", { class: "incident" });
  entry = null;
  /** Which of a collapse's two clips is shown alone, if one is. */
  clip = null;

  async open(query) {
    const entries = allIncidents();
    if (!entries.length) return this.showNone();
    if (!query.size && this.entry) return this.catchUp();
    const number = numberIn(query, "number");
    const key = query.get("capture") ?? report.captures[0].key;
    const found = entries.find(({ capture, incident }) => capture.key === key && incident.number === number);
    if (number !== null && !found) message.add(`There is no incident ${number}. This is the first.`);
    this.entry = found ?? entries[0];
    this.element.replaceChildren(this.list, this.detail);
    this.showList();
    return this.showIncident(found ? query : new URLSearchParams());
  }

  async catchUp() {
    const current = allIncidents()[this.position()];
    if (!current) {
      this.entry = null;
      return this.open(new URLSearchParams());
    }
    const hasChanged = JSON.stringify(current.incident) !== JSON.stringify(this.entry.incident);
    this.entry = current;
    this.showList();
    return hasChanged ? this.showIncident(readAddress().query) : this.remember();
  }

  position() {
    const isOwn = ({ capture, incident }) =>
      capture.key === this.entry?.capture.key && incident.number === this.entry.incident.number;
    return allIncidents().findIndex(isOwn);
  }

  showNone() {
    patchSlots(this.element, html("div", { class: "document" }, verdictCards(), note("No incident is on record.")));
  }

  showList() {
    const position = this.position();
    const listed = `${position} of ${allIncidents().length}`;
    if (listed === this.listed) return; // or a live run would keep moving the list under the pointer
    this.listed = listed;
    const links = allIncidents().map(({ capture, incident }, index) =>
      html(
        "a",
        { href: incidentAddress(capture, incident), "aria-current": String(index === position) },
        badge(incident.kind, "bad"),
        muted(capture.title, `step ${commas(incident.step)}`),
        html("span", { class: "name" }, breakable(incidentSubject(incident))),
      ),
    );
    this.list.replaceChildren(...links);
    reveal(links[position], this.list);
  }

  async showIncident(query) {
    const { incident } = this.entry;
    const hasBoth = incident.recording && incident.recordingBefore;
    this.clip = hasBoth && Object.hasOwn(CLIPS, query.get("clip")) ? query.get("clip") : null;
    if (hasBoth && !this.clip) return this.showBeforeAndAfter(query);
    const both = this.clip && html("a", { href: incidentAddress(this.entry.capture, incident) }, "Before and after");
    const heading = (recording) => incidentHeading(this.entry, recording, both);
    const address = incident[CLIPS[this.clip ?? "after"]];
    const absence = incident.file ? UNREADABLE : "It has no recording.";
    const marks = (recording, env) => {
      const step = incident.firstSteps?.[incident.envs.indexOf(env)] ?? incident.step;
      return [{ step, text: incidentText({ ...incident, step }) }];
    };
    await this.showRecording(this.detail, heading, address, { offending: incident.field, marks, absence });
    await this.card?.restore(query);
    this.remember();
  }

  async showBeforeAndAfter(query) {
    this.closeCard();
    this.detail.replaceChildren(incidentHeading(this.entry, null));
    const sides = await collapseSides(this.entry);
    const plotted = collapseSeries(this.entry.incident.collapse, sides.at(-1).recording);
    const card = new PairCard(sides, () => this.card === card && this.remember(), plotted);
    this.card = card;
    this.detail.append(card.element);
    await card.restore(query);
  }

  remember() {
    const { capture, incident } = this.entry;
    const values = { capture: captureInAddress(capture), number: incident.number, clip: this.clip };
    if (!this.element.hidden) addressBar.write("incidents", { ...values, ...this.card?.state });
  }

  turn(by) {
    const next = allIncidents()[this.position() + by];
    if (next) location.hash = incidentAddress(next.capture, next.incident);
  }
}
