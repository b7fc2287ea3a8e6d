// One incident: what was seen, and its recording in the player with the values of each step.
"use strict";

const MOST_NAMED_ENVS = 12;
const MOST_TILES = 6;

function incidentHeading(incident) {
  const { kind, field, envs, step, message, rank, capture, row, captured, file } = incident;
  const more = envs.length > MOST_NAMED_ENVS ? ` and ${commas(envs.length - MOST_NAMED_ENVS)} more` : "";
  const facts = [
    capture,
    envs.length && `env ${envs.slice(0, MOST_NAMED_ENVS).join(", ")}${more}`,
    `training step ${commas(step)}`,
    file,
  ]
    .filter(Boolean)
    .map((fact) => html("span", {}, fact));
  const text = captured ? "Show in Frames" : "Nearest captured frame";
  const link = row !== undefined && html("span", {}, html("a", { href: `#frames/${rank}/${row}` }, text));
  const title = html("h2", {}, html("span", { class: "badge bad" }, kind), field);
  return html(
    "header",
    { class: "card summary" },
    title,
    html("p", {}, message),
    html("p", { class: "facts" }, facts, link),
  );
}

/** The numbers of one env at one step. Of a long vector, the report holds the elements that stand out. */
function valueTables(fields, row, column) {
  return fields.flatMap(({ name, size, elements }, number) => {
    const cells = row.values[number][column].map((value, place) =>
      html("span", { class: isBad(value) && "bad" }, html("small", {}, String(elements[place])), figure(value)),
    );
    const share = size > elements.length ? ` (the ${elements.length} largest of ${commas(size)})` : "";
    const title = html("h3", {}, `${name} of env ${row.views[column][0]}${share}`);
    return [title, html("div", { class: "numbers" }, cells)];
  });
}

/** Fill `element`, and return the player if there is a recording. */
function showIncident(element, incident) {
  const { recording, file, field } = incident;
  if (!recording) {
    const why = file ? "Its recording can't be read. Left out says why." : "This incident has no recording.";
    element.replaceChildren(incidentHeading(incident), html("p", { class: "card empty" }, why));
    return null;
  }
  const player = new Player(element);
  if (recording.tiles.length > MOST_TILES) {
    const shown = recording.tiles.some((tile) => tile.stream === field) ? field : recording.tiles[0].stream;
    player.switchedOff = new Set(recording.tiles.map((tile) => tile.stream).filter((stream) => stream !== shown));
  }
  const pane = player.addPane([Reel.ofRecording(incident)]);
  const values = html("div", { class: "values" });
  pane.onRow = (row) => values.replaceChildren(...valueTables(recording.fields, row, pane.chosen));
  const body = html("div", { class: "body" }, pane.stage.element, html("aside", {}, pane.buildTable(), values));
  const toolbar = html("div", { class: "toolbar", hidden: !recording.tiles.length && "" }, player.buildTools());
  const card = html(
    "section",
    { class: "card player" },
    toolbar,
    body,
    pane.buildPlot(),
    player.buildTransport(pane.position),
  );
  element.replaceChildren(incidentHeading(incident), card);
  player.seek(recording.at);
  return player;
}
