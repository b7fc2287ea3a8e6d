// What the checks have found, for the overview: a verdict, the incidents, the notices, and each field's range.
"use strict";

const MOST_LISTED_INCIDENTS = 5;

const allNotices = () =>
  report.captures.flatMap((capture) => (capture.health?.notices ?? []).map((notice) => ({ capture, notice })));

/** Its tone, its headline, and maybe a detail. It says no more than the checks know. */
function verdict() {
  const incidents = allIncidents();
  const notices = allNotices().length;
  if (incidents.length) {
    const [{ capture, incident }] = incidents;
    const link = html("a", { href: incidentAddress(capture, incident) }, joined(incidentText(incident), capture.title));
    const headline = counted(incidents.length, "incident") + (notices ? ` and ${counted(notices, "notice")}` : "");
    return ["bad", headline, [incidents.length > 1 && "The first: ", link]];
  }
  if (report.captures.some((capture) => capture.hasUnreadIncidents)) {
    return ["warn", "The incidents can't be read", "Left out says why."];
  }
  if (!report.captures.some((capture) => capture.isChecked)) {
    const flag = html("code", {}, "--capture_anomalies warn");
    return ["", "The data was not checked", ["Train with ", flag, " to be told when it goes wrong."]];
  }
  if (notices) return ["warn", `No incident, but ${counted(notices, "notice")}`];
  return ["good", "The checks have found nothing wrong"];
}

function verdictCard(...more) {
  const [tone, headline, detail] = verdict();
  const unchecked = report.captures.filter((capture) => !capture.isChecked).map((capture) => capture.title);
  const isPartly = unchecked.length > 0 && unchecked.length < report.captures.length;
  const parts = [detail, isPartly && `Not checked: ${unchecked.join(", ")}`, ...more].filter(Boolean);
  const spans = parts.map((part) => html("span", {}, part));
  return html("section", { class: `card verdict ${tone}` }, html("h2", {}, headline), spans);
}

function incidentsCard() {
  const incidents = allIncidents();
  const rows = incidents.slice(0, MOST_LISTED_INCIDENTS).map(({ capture, incident }) => {
    const link = html("a", { href: incidentAddress(capture, incident) }, incidentSubject(incident));
    const where = facts(capture.title, `step ${commas(incident.step)}`);
    return tableRow([link, where], badge(incident.kind, "bad"), html("p", { class: "brief" }, incident.message));
  });
  const toAll = incidents.length > rows.length && note(html("a", { href: "#incidents" }, `All ${incidents.length}`));
  return rows.length && card("Incidents", table("reasons", [], rows), toAll);
}

function noticesCard() {
  const rows = allNotices().map(({ capture, notice }) =>
    tableRow([incidentSubject(notice), facts(capture.title)], badge(notice.kind, "warn"), notice.message),
  );
  return rows.length && card(["Notices", muted("worth a look, though they may be meant")], table("reasons", [], rows));
}

function rangesCard({ title, health }, isOpen) {
  if (!health) return null;
  const rows = health.ranges.map(([name, low, high]) => tableRow(name, figure(low), figure(high)));
  const heading = html("h2", {}, "The range of each field", muted(title, `in ${counted(health.steps, "step")}`));
  return html(
    "details",
    { class: "card ranges", open: isOpen && "" },
    html("summary", {}, heading),
    table("", ["Field", "Lowest", "Highest"], rows),
    note("A picture's range is that of the frames that the checks looked at, with 0 for a pixel that is not finite."),
  );
}
