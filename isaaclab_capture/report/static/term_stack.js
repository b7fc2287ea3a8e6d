// Reward terms over training, stacked: gains above 0 and penalties below, with the reward as a line.
"use strict";

const WILD_STACK = 10; // times the height that nine in ten stretches stay within

/** How high or, with a `sign` of -1, how low the stack of `terms` is in each stretch. */
function stackEdge(terms, stretches, sign) {
  const part = (mean) => (sign * mean > 0 ? mean : 0);
  return stretches.map((_, index) => sum(terms.map(({ means }) => part(means[index]))));
}

/** That of the stacks of several `RewardTerms`, and whether a few far stretches are left out of it. */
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
