// How one capture's episodes went over training, in figures.
"use strict";

const TIME_OUT = /^(truncated|time_?out|time_?limit)$/i;
const RECENT_SHARE = 0.1; // of a run's steps, which stand for its start and for how it does lately

const MOST_POINTS = 200; // on a curve; more would be noise
const ENOUGH_EPISODES = 8; // for a point of a curve; the mean of fewer would leap about
const FEWEST_POINTS = 10; // that a run of few episodes has all the same

const episodesIn = (periods) => sum(periods.map((period) => period.episodes));

/** The mean `quantity`, "return" or "length", of the episodes of some periods, or null. */
function meanOver(periods, quantity) {
  const known = periods.filter((period) => isNumber(period[quantity]?.mean));
  const weight = (period) => period.episodes - (quantity === "return" ? period.nonfinite : 0);
  const total = sum(known.map(weight));
  return total ? sum(known.map((period) => period[quantity].mean * weight(period))) / total : null;
}

/** The points of a curve: { first, last, value }, where `valueOf` is given each run of periods that makes one. */
function pointsOver(periods, valueOf) {
  const enough = Math.min(ENOUGH_EPISODES, episodesIn(periods) / FEWEST_POINTS);
  const isFull = (group) => episodesIn(group) >= enough && group.length >= periods.length / MOST_POINTS;
  const groups = [];
  for (const period of periods) {
    if (!groups.length || isFull(groups.at(-1))) groups.push([]);
    groups.at(-1).push(period);
  }
  if (groups.length > 1 && !isFull(groups.at(-1))) groups.push(groups.splice(-2).flat());
  return groups.map((group) => {
    const ended = group.filter((period) => period.episodes);
    return { first: ended[0]?.first, last: ended.at(-1)?.last, value: valueOf(group) };
  });
}

/** Of [name, count] pairs, the termination terms or, where the task names none, the two flags. */
function causesAmong(pairs) {
  const terms = pairs.filter(([name]) => !FLAGS.includes(name));
  return terms.length ? terms : pairs;
}

/** How many of the episodes of some periods each cause ended. */
function causesIn(periods) {
  const counts = new Map();
  // A period in which no episode ended may name no terms, though the task has some.
  const ended = periods.filter((period) => period.episodes);
  for (const [name, count] of ended.flatMap((period) => causesAmong(period.endedBy))) {
    counts.set(name, (counts.get(name) ?? 0) + count);
  }
  return counts;
}

/** `periods` are of all envs, and `sample` has episodes of the captured ones. Without periods, the totals stand in. */
class Progress {
  static async load(capture, index) {
    const run = runOf(capture);
    const addresses = [capture.periods, capture.episodes, run.learner];
    const [periods, sample, learner] = await Promise.all(addresses.map((address) => address && loadData(address)));
    return new Progress(capture, periods, sample, learner, seriesColour(index));
  }

  constructor(capture, periods, sample, learner, colour) {
    Object.assign(this, { capture, periods, sample, colour, totals: capture.health?.episodes });
    /** The trainer's curves and checkpoints, which are those of the whole run. */
    this.learner = learner ?? { curves: {}, checkpoints: [] };
    // An episode may last longer than a tenth of the run.
    const ended = periods.filter((period) => period.episodes);
    const few = (periods.at(-1)?.last - periods[0]?.first) * RECENT_SHARE;
    this.earliest = ended.filter((period) => period.first <= ended[0].first + few);
    this.latest = ended.filter((period) => period.last >= ended.at(-1).last - few);
  }

  /** How many have ended, or null if that is not known. */
  get episodes() {
    return this.periods.length ? episodesIn(this.periods) : (this.totals?.count ?? null);
  }

  get causes() {
    if (this.periods.length) return causesIn(this.periods);
    return new Map(causesAmong(Object.entries(this.totals?.ended_by ?? {})));
  }

  /** Whether a cause is a time limit: by its usual names, or since it has ended episodes that did not terminate. */
  isTimeOut(cause) {
    const counts = this.periods.map((period) => new Map(period.endedBy));
    return TIME_OUT.test(cause) || counts.some((count) => count.get(cause) > count.get("terminated"));
  }

  figureCards() {
    const envs = this.periods.length && `in ${counted(this.periods[0].envs, "env")}`;
    const steps = figureCard(commas(this.capture.steps), "training steps", envs);
    if (!this.episodes) return [steps];
    const what = this.episodes === 1 ? "episode ended" : "episodes ended";
    const episodes = figureCard(commas(this.episodes), what, "in all envs");
    return [steps, episodes, this.meanCard("return"), this.meanCard("length")];
  }

  meanCard(quantity) {
    const what = `mean ${quantity}`;
    if (!this.periods.length) return figureCard(figure(this.totals[`${quantity}s`]?.mean), what, "over the whole run");
    let detail = `since step ${commas(this.latest[0].first - 1)}`;
    if (this.latest[0] !== this.earliest[0]) detail += `; ${figure(meanOver(this.earliest, quantity))} at first`;
    return figureCard(figure(meanOver(this.latest, quantity)), what, detail);
  }

  /** For a table of several, by the heading of their column. */
  figures() {
    const { capture, earliest, latest, episodes } = this;
    return {
      Steps: commas(capture.steps),
      Episodes: episodes === null ? "–" : commas(episodes),
      "Return at first": figure(meanOver(earliest, "return")),
      "Return lately": figure(meanOver(latest, "return")),
      "Length lately": figure(meanOver(latest, "length")),
      Incidents: capture.isChecked ? commas(capture.incidents.length) : "not checked",
    };
  }
}
