// The overview's charts: returns, lengths, and what ends episodes.
"use strict";

/** A chart along the training steps of `all`, with a mark for each of their incidents. */
function trainingChart(all, fields) {
  const [, last] = wholeRange(all.flatMap(({ capture, periods }) => [capture.steps, periods.at(-1)?.last]));
  const marks = all.flatMap(({ capture }) =>
    capture.incidents.map((incident) => ({
      step: incident.step,
      text: joined(capture.title, incidentText(incident)),
      href: incidentAddress(capture, incident),
    })),
  );
  const chart = new Curves("curves", (step, mark) => mark && location.assign(mark.href));
  chart.update({ ...fields, extent: [0, last], marks });
  return chart.element;
}

/** Only the chosen capture's curve has its spread and its single episodes. */
function curveOf(progress, quantity, isChosen) {
  const { periods, capture, colour } = progress;
  const points = pointsOver(periods, (group) => meanOver(group, quantity));
  const spreads = (isChosen ? periods : []).map(({ first, last, [quantity]: spread }) => ({ first, last, ...spread }));
  const episodes = isChosen || !periods.length ? progress.sample.episodes : [];
  const dots = episodes.map((episode) => [episode.last, episode[quantity]]);
  return { name: capture.title || "mean", colour, points, spreads, dots };
}

function quantityCard(title, quantity, all, chosen) {
  const curves = all.map((progress) => curveOf(progress, quantity, progress === chosen));
  const values = curves.flatMap(({ points, spreads, dots }) => [
    ...points.map(({ value }) => value),
    ...spreads.flatMap(({ p5, p95 }) => [p5, p95]),
    ...dots.map(([, value]) => value),
  ]);
  const range = withZero(usualRange(values));
  const nonfinite = quantity === "return" ? sum(chosen.periods.map((period) => period.nonfinite)) : 0;
  const footnotes = [];
  if (exceeds(values, range)) footnotes.push("A few far values are drawn at the edge.");
  if (nonfinite) footnotes.push(`Not finite, and so not drawn: ${counted(nonfinite, "return")}.`);
  if (all.some(({ sample }) => sample.lacksLongOnes)) {
    footnotes.push("Long episodes may be missing: where a run kept no returns, only those captured whole have a dot.");
  }
  const chart = trainingChart(all, { curves, range });
  return card([title, muted("by training step")], chart, html("p", { class: "footnote" }, footnotes.join(" ")));
}

function curvesKey({ periods, sample }) {
  const each = sample.stride > 1 ? `one in ${commas(sample.stride)} episodes` : "each episode";
  const ofAll = periods.length && [
    chartKey("mean", "mean of all envs"),
    chartKey("band", "middle 50% and 90%"),
  ];
  const ofCaptured = sample.count && chartKey("dots", `${each} of the captured envs`);
  return html("p", { class: "curves-key" }, ofAll, ofCaptured);
}

function causesCard(progress) {
  const { capture, periods, episodes, causes } = progress;
  if (!episodes) return null;
  const curves = [...causes.keys()].map((name, index) => ({
    name,
    colour: seriesColour(index + 1),
    points: pointsOver(periods, (group) => (causesIn(group).get(name) ?? 0) / episodesIn(group)),
  }));
  const item = ({ name, colour }) =>
    html("li", {}, dot(colour), `${name} `, html("b", {}, percent(causes.get(name) / episodes)));
  const total = html("li", { class: "muted" }, `of ${counted(episodes, "episode")}`);
  const chart = periods.length && trainingChart([progress], { curves, range: [0, 1], format: percent });
  return card(
    ["What ends episodes", muted(capture.title)],
    chart,
    html("ul", { class: "causes" }, curves.map(item), total),
  );
}
