// The overview's charts: returns, lengths, what ends episodes, and the learner's curves.
"use strict";

const FAILURE_COLOURS = [...[1, 5, 3, 7].map(seriesColour), "var(--bad)", "var(--warn)"];
const TIME_OUT_COLOURS = [4, 0].map(seriesColour);
const LOGGED_RATIO = 50; // of a logged curve's highest value to its lowest, beyond which its scale is logarithmic
/** Each with its title and its unit. The entropy stands in for a deviation that was not logged. */
const LEARNER_CHARTS = {
  value_loss: ["Value loss"],
  action_std: ["Action spread", "standard deviation"],
  entropy: ["Action spread", "entropy"],
  learning_rate: ["Learning rate"],
};

/** The steps of all the runs, so that their charts have one axis. */
const trainingExtent = () => [0, Math.max(...report.captures.map((capture) => capture.steps))];

function marksOfIncidents(capture) {
  return capture.incidents.map((incident) => ({
    step: incident.step,
    text: joined(capture.title, incidentText(incident)),
    href: incidentAddress(capture, incident),
  }));
}

const lastGoodCheckpoint = ({ capture, learner }) =>
  learner.checkpoints.find(({ name }) => name === runOf(capture).status.checkpoint);

/** With the incidents of `all`, and the checkpoints of the `chosen` one's run. */
function trainingChart(all, chosen, fields, chart = new Curves("curves")) {
  const marks = all.flatMap(({ capture }) => marksOfIncidents(capture));
  const good = lastGoodCheckpoint(chosen);
  if (good) marks.push({ step: good.step, kind: "checkpoint", text: `last good checkpoint: ${good.name}` });
  chart.update({ ...fields, extent: trainingExtent(), marks, checkpoints: chosen.learner.checkpoints });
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
  const chart = trainingChart(all, chosen, { curves, range });
  return card([title, muted("by training step")], chart, html("p", { class: "footnote" }, footnotes.join(" ")));
}

function curvesKey(all, chosen) {
  const { periods, sample, learner } = chosen;
  const each = sample.stride > 1 ? `one in ${commas(sample.stride)} episodes` : "each episode";
  return html(
    "p",
    { class: "curves-key" },
    periods.length && [chartKey("mean", "mean of all envs"), chartKey("band", "middle 50% and 90%")],
    sample.count && chartKey("dots", `${each} of the captured envs`),
    all.some(({ capture }) => capture.incidents.length) && chartKey("incident", "incident"),
    learner.checkpoints.length && chartKey("checkpoint", "checkpoint"),
    lastGoodCheckpoint(chosen) && chartKey("good-checkpoint", "last good checkpoint"),
  );
}

/** A card for each quantity that some run has logged, with a curve for each such run. */
function learnerCards(all, chosen) {
  const runs = all.filter(({ capture }, index) => capture.run !== all[index - 1]?.capture.run);
  return Object.entries(LEARNER_CHARTS).map(([quantity, [title, measure]]) => {
    const isNeeded = ({ curves }) => curves[quantity] && !(quantity === "entropy" && curves.action_std);
    const logging = runs.filter(({ learner }) => isNeeded(learner));
    if (!logging.length) return null;
    const curves = logging.map(({ capture, learner, colour }) => ({
      name: runs.length > 1 ? capture.run : "",
      colour,
      points: learner.curves[quantity].points.map(([step, value]) => ({ step, value })),
    }));
    const values = curves.flatMap(({ points }) => points.map(({ value }) => value));
    const [low, high] = wholeRange(values);
    const unit = low > 0 && high > LOGGED_RATIO * low ? low / 10 : logarithmicUnit(values);
    const range = unit || quantity === "entropy" ? [low, high] : withZero([low, high]);
    const chart = trainingChart(all, chosen, { curves, range, unit }, new LoggedCurves("learner"));
    const tags = new Set(logging.map(({ learner }) => learner.curves[quantity].tag));
    const isSampled = logging.some(({ learner }) => learner.isSampled);
    const source = joined(...tags, isSampled && "from a sample of the event files, which are large");
    return card([title, muted(measure, unit && "log scale")], chart, html("p", { class: "footnote" }, source));
  });
}

function causesCard(progress) {
  const { capture, periods, episodes, causes } = progress;
  if (!episodes) return null;
  const names = [...causes.keys()];
  const timeOuts = names.filter((name) => progress.isTimeOut(name));
  const failures = names.filter((name) => !timeOuts.includes(name));
  const pick = (colours, kin, name) => colours[kin.indexOf(name) % colours.length];
  const curves = names.map((name) => ({
    name,
    colour: timeOuts.includes(name) ? pick(TIME_OUT_COLOURS, timeOuts, name) : pick(FAILURE_COLOURS, failures, name),
    points: pointsOver(periods, (group) => (causesIn(group).get(name) ?? 0) / episodesIn(group)),
  }));
  const item = ({ name, colour }) =>
    html("li", {}, dot(colour), `${name} `, html("b", {}, percent(causes.get(name) / episodes)));
  const total = html("li", { class: "muted" }, `of ${counted(episodes, "episode")}`);
  const chart = periods.length && trainingChart([progress], progress, { curves, range: [0, 1], format: percent });
  return card(
    ["What ends episodes", muted(capture.title)],
    chart,
    html("ul", { class: "causes" }, curves.map(item), total),
  );
}
