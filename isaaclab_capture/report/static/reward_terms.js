// One capture's reward terms: in figures, in words, and stacked over training. Means are for one step of one env.
"use strict";

const UNEXPLAINED_SHARE = 0.02; // of the terms' magnitudes, by which their sum may differ from the reward unremarked

const signed = (value) => `${value > 0 ? "+" : ""}${figure(value, 3).replace(/^-/, "−")}`;
const lateMean = (term) => term?.late.mean ?? 0;

/** What it mostly was: above 0 for a gain, and below for a penalty. */
const signOf = (term) => Math.sign(lateMean(term) || sum(term.means.filter(isNumber)) || term.weight || 0);

class RewardTerms {
  static async load(capture) {
    return new RewardTerms(capture, await loadData(capture.terms));
  }

  /** `data` is null if the file of periods can't be read. */
  constructor(capture, data) {
    Object.assign(this, { capture, terms: [], stretches: [], rewards: [], lateReward: null }, data);
  }

  term(name) {
    return this.terms.find((term) => term.name === name);
  }

  /** The sum of all terms' magnitudes, `when` being "early" or "late". */
  size(when) {
    return sum(this.terms.map((term) => term[when].size ?? 0));
  }

  share(term, when) {
    return isNumber(term[when].size) ? percent(term[when].size / (this.size(when) || 1)) : "–";
  }

  /** The largest gain or, with a `sign` of -1, the largest penalty. */
  leadingCard(sign) {
    const own = this.terms.filter((term) => sign * lateMean(term) > 0);
    const what = html("span", {}, sign > 0 ? "Paid most for" : "Charged most for");
    const term = cheapest(own, (each) => -sign * lateMean(each));
    if (!term) return html("div", { class: "card" }, what, html("b", {}, "nothing"));
    const detail = `${signed(lateMean(term))} per step, a share of ${this.share(term, "late")}`;
    return html("div", { class: "card" }, what, html("b", {}, breakable(term.name)), html("small", {}, detail));
  }

  /** What going on for a step earns, beside what the terms that follow the count of endings pay for one. */
  endingCard() {
    if (!isNumber(this.lateReward)) return null;
    const payers = this.terms.filter((term) => term.forEnding);
    const perStep = this.lateReward - sum(payers.map(lateMean));
    const pays = payers.map(({ name, forEnding: { cause, amount } }) => {
      const ending = cause === "terminated" ? "an ending" : `ending by \`${cause}\``;
      const steps = Math.round(Math.abs(amount / perStep));
      const worth = perStep && steps ? `, as much as ${counted(steps, "step")}` : "";
      return `\`${name}\` gives ${signed(amount)} for ${ending}${worth}.`;
    });
    const hasBonus = payers.some(({ forEnding }) => forEnding.amount > 0);
    let answer = perStep > 0 || payers.length ? "loses reward" : "loses nothing";
    if (perStep < 0 || hasBonus) answer = "may pay";
    const sentences = [`Lately a step earns ${signed(perStep)}.`, ...pays];
    if (perStep < 0 && !payers.length) sentences.push("No term was seen to charge for ending.");
    const parts = [html("span", {}, "Ending early"), html("b", {}, answer)];
    const tone = perStep < 0 ? "card ending-early warn" : "card ending-early";
    return html("div", { class: tone }, parts, html("small", {}, withCode(sentences.join(" "))));
  }

  /** A sentence if the terms don't sum to the reward, as under a floor at 0. */
  get unexplained() {
    const total = sum(this.terms.map(lateMean));
    const differs = Math.abs(total - (this.lateReward ?? total)) > UNEXPLAINED_SHARE * this.size("late");
    return differs && `Lately the terms sum to ${signed(total)}, but the reward is ${signed(this.lateReward)}.`;
  }

  /** One for each step from which some weights changed. */
  get weightMarks() {
    const marks = new Map();
    for (const { name, changes } of this.terms) {
      for (const { first, last, from, to } of changes) {
        const other = marks.get(first);
        const text = `weight of ${name} ${figure(from)} → ${figure(to)} in steps ${commas(first)}–${commas(last)}`;
        const end = Math.max(last, other?.last ?? 0);
        marks.set(first, { kind: "weight", step: first - 1, last: end, text: joined(other?.text, text) });
      }
    }
    return [...marks.values()];
  }
}

const WILD_STACK = 10; // times the height that nine in ten stretches stay within

/** How high or, with a `sign` of -1, how low the stack of `terms` is in each stretch. */
function stackEdge(terms, stretches, sign) {
  const part = (mean) => (sign * mean > 0 ? mean : 0);
  return stretches.map((_, index) => sum(terms.map(({ means }) => part(means[index]))));
}

/** The range of the stacks of several `RewardTerms`, and whether a few far stretches are left out of it. */
function stackRange(sides) {
  const edges = sides.flatMap(({ terms, stretches, rewards }) => {
    const [lows, highs] = [-1, 1].map((sign) => stackEdge(terms, stretches, sign));
    return lows.map((low, index) => [Math.min(low, rewards[index]), Math.max(highs[index], rewards[index])]);
  });
  const heights = sortedNumbers(edges.map(([low, high]) => high - low));
  const most = WILD_STACK * heights[Math.floor((heights.length - 1) * 0.9)] || Infinity;
  const usual = edges.filter(([low, high]) => high - low <= most);
  return { range: withZero(wholeRange(usual.flat())), isCut: usual.length < edges.length };
}

/**
 * `stretches` are [first, last] training steps. `rewards`, and the `means` of each of `terms`, have a value for each.
 * A term also has a `name` and a `colour`. The first ones lie next to 0.
 */
class TermStack extends TrainingChart {
  paint() {
    if (!this.range) return [this.centredText("No reward term is on record")];
    const areas = [1, -1].map((sign) => this.terms.map((term, index) => this.area(term, index, sign)));
    const zero = svg("path", { class: "zero", d: `M${this.margins.left} ${this.y(0)}H${this.x(this.extent[1])}` });
    const corners = this.corners(this.rewards);
    return [areas, zero, corners.length && svg("path", { class: "total", d: `M${corners.join("L")}` })];
  }

  /** Level across each stretch, since its values are means over all of it. */
  corners(values) {
    return this.stretches.flatMap(([first, last], index) =>
      isNumber(values[index]) ? [first - 1, last].map((step) => `${this.x(step)} ${this.y(values[index])}`) : [],
    );
  }

  area({ name, colour, means }, index, sign) {
    if (!means.some((mean) => sign * mean > 0)) return null;
    const [inner, outer] = [index, index + 1].map((count) =>
      this.corners(stackEdge(this.terms.slice(0, count), this.stretches, sign)),
    );
    const outline = `M${[...outer, ...inner.reverse()].join("L")}z`;
    return svg("path", { class: "term", "data-term": name, colour, d: outline });
  }

  describe(step, node) {
    const index = this.stretches.findIndex(([first, last]) => first - 1 <= step && step <= last);
    if (index < 0) return "";
    const [first, last] = this.stretches[index];
    const term = this.terms.find(({ name }) => name === node.dataset.term);
    const own = term && `${term.name} ${signed(term.means[index])}`;
    return joined(`steps ${commas(first)}–${commas(last)}`, own, `reward ${signed(this.rewards[index])}`);
  }
}
