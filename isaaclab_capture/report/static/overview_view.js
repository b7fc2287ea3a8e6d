// The Overview: the verdict, the episodes over training, the incidents, the notices, and each field's range.
"use strict";

const MOST_LISTED_INCIDENTS = 5;
const VERDICT_TONES = { ok: "good", problem: "bad", unknown: "unknown" };

const allNotices = () =>
  report.captures.flatMap((capture) => (capture.health?.notices ?? []).map((notice) => ({ capture, notice })));

const runOf = (capture) => report.outline.runs.find(({ name }) => name === capture.run);

/** A live run always has an unfinished file, which is no loss. */
const hasLosses = ({ leftOut }) => leftOut.losses.some(({ tag }) => tag !== "unfinished");

/** What there is to know besides the headline, as [label, content]. */
function verdictDetails({ name, status }) {
  const { error, checkpoint, kills, unchecked, state } = status;
  const isOwn = ({ capture }) => capture.run === name;
  const incidents = allIncidents().filter(isOwn);
  // As in the verdict, those of training come before those of an evaluation.
  const first = incidents.find(({ capture }) => capture.isTraining) ?? incidents[0];
  const href = first && incidentAddress(first.capture, first.incident);
  const notices = new Set(allNotices().filter(isOwn).map(({ notice }) => notice.message)).size;
  const losses = report.captures.some((capture) => capture.run === name && hasLosses(capture));
  const { made } = report.outline;
  return [
    first && [incidents.length > 1 ? "First incident" : "Incident", html("a", { href }, incidentText(first.incident))],
    error && ["It ended on", html("code", {}, error)],
    checkpoint && ["Last good checkpoint", html("code", {}, checkpoint)],
    kills && ["Before", `killed ${counted(kills, "time")}, and resumed`],
    notices && ["Worth a look", `${counted(notices, "notice")}, under the overview's charts`],
    losses && ["Left out", html("a", { href: "#left-out" }, "some of the capture")],
    state === "running" && made && ["As of", [`${made}. To follow it, add `, html("code", {}, "--serve")]],
    unchecked.length && ["Not checked", withCode(unchecked.join("; "))],
  ].filter(Boolean);
}

/** One for each run. The headline is that of `isaaclab-capture status`. */
function verdictCards() {
  const { runs } = report.outline;
  const cards = runs.map((run) => {
    const { verdict, headline } = run.status;
    const details = verdictDetails(run).map(([label, content]) =>
      html("div", {}, html("dt", {}, label), " ", html("dd", {}, content)),
    );
    const title = html("h2", {}, runs.length > 1 && badge(run.name), headline);
    return html("section", { class: `card verdict ${VERDICT_TONES[verdict]}` }, title, html("dl", {}, details));
  });
  return html("div", { class: runs.length > 1 ? "verdicts several" : "verdicts" }, cards);
}

function incidentsCard() {
  const incidents = allIncidents();
  const rows = incidents.slice(0, MOST_LISTED_INCIDENTS).map(({ capture, incident }) => {
    const link = html("a", { href: incidentAddress(capture, incident) }, incidentSubject(incident));
    const where = facts(capture.title, `step ${commas(incident.step)}`, ...incidentFacts(incident));
    const said = html("p", { class: "brief" }, withCode(incident.message));
    return tableRow([link, where], badge(incident.kind, "bad"), said);
  });
  const toAll = incidents.length > rows.length && note(html("a", { href: "#incidents" }, `All ${incidents.length}`));
  return rows.length && card("Incidents", table("reasons", [], rows), toAll);
}

/** Each of `notices` is { capture, notice }. */
function noticesCard(notices) {
  const rows = notices.map(({ capture, notice }) =>
    tableRow([incidentSubject(notice), facts(capture.title)], badge(notice.kind, "warn"), withCode(notice.message)),
  );
  return rows.length && card(["Notices", muted("worth a look, though they may be meant")], table("reasons", [], rows));
}

function rangesCard({ title, health }) {
  if (!health) return null;
  const rows = (ranges) => ranges.map(([name, low, high]) => tableRow(name, figure(low), figure(high)));
  const heading = html("h2", {}, "The range of each field", muted(title, `in ${counted(health.steps, "step")}`));
  return html(
    "details",
    { class: "card ranges" },
    html("summary", {}, heading),
    health.commands.length && table("commands", ["Command in training", "Lowest", "Highest"], rows(health.commands)),
    table("", ["Field", "Lowest", "Highest"], rows(health.ranges)),
    note("A picture's range is that of the frames that the checks looked at, with 0 for a pixel that is not finite."),
  );
}

/** A row for each run, rank or capture. A click on one shows its spread and its causes, and the other views follow. */
function comparisonCard(all, chosen) {
  const click = (event) => !event.target.closest("a") && event.currentTarget.querySelector("a").click();
  const rows = all.map((progress) => {
    const { key, title } = progress.capture;
    const link = html("a", { href: addressOf("overview", { capture: key }) }, dot(progress.colour), title);
    const cells = Object.entries(progress.figures()).map(([label, text]) => html("td", { "data-label": label }, text));
    return html("tr", { class: progress === chosen && "chosen", click }, html("th", {}, link), cells);
  });
  return html("section", { class: "card" }, table("statistics runs", ["", ...Object.keys(chosen.figures())], rows));
}

const NO_CURVES = "There is no curve over all envs: no period has ended yet, or the run recorded none.";

class OverviewView {
  static title = "Overview";
  static isOffered = () => true;

  element = html("main", { class: "document wide" });

  open(query) {
    const key = query.get("capture");
    if (key !== null && report.capture(key)) report.chosenKey = key;
    else if (key !== null) message.add(`There is no capture ${key}.`);
    return this.catchUp();
  }

  async catchUp() {
    const all = await Promise.all(report.captures.map(Progress.load));
    const chosen = all.find(({ capture }) => capture.key === report.chosenKey) ?? all[0];
    const charts = [causesCard(chosen), learnerCards(all, chosen)];
    if (all.some(({ periods, sample }) => periods.length || sample.count)) {
      charts.unshift(quantityCard("Return", "return", all, chosen), quantityCard("Length", "length", all, chosen));
    }
    patchSlots(
      this.element,
      verdictCards(),
      all.length > 1 ? comparisonCard(all, chosen) : html("div", { class: "figures" }, chosen.figureCards()),
      html("div", { class: "charts" }, charts),
      curvesKey(all, chosen),
      !chosen.periods.length && note(NO_CURVES),
      incidentsCard(),
      noticesCard(allNotices()),
      rangesCard(chosen.capture),
    );
  }
}
