// Curves over training, from periods and single episodes.
"use strict";

/** A chart along the steps of training. The pointer on one moves the cursor of all that are on show. */
class TrainingChart extends Chart {
  constructor(name) {
    super(`training ${name}`, (step, mark) => mark?.href && location.assign(mark.href));
  }

  hover(node) {
    const pointedAt = super.hover(node);
    this.moveAllCursors(pointedAt.step);
    return pointedAt;
  }

  leave() {
    super.leave();
    this.moveAllCursors(null);
  }

  moveAllCursors(step) {
    for (const { chart } of document.querySelectorAll(".chart.training")) chart.moveCursor(step);
  }
}

/**
 * Each of `curves` has a `name`, a `colour`, and `points`: { first, last, value } for stretches of training steps.
 * It may have `spreads` to shade: { first, last } and percentiles; and `dots`: [training step, value] for episodes.
 * `checkpoints` have a `step` and a `name`, in ascending order.
 */
class Curves extends TrainingChart {
  curves = [];
  checkpoints = [];
  format = figure;
  /** What it says without a `range`. */
  empty = "No whole episode is on record";

  labelTicks() {
    return this.format === figure ? super.labelTicks() : this.ticks.map(this.format);
  }

  paint() {
    if (!this.range) return [this.centredText(this.empty)];
    const layers = [this.bands, this.dots, this.line].map((layer) =>
      this.curves.map((curve) => svg("g", { class: "curve", colour: curve.colour }, layer.call(this, curve))),
    );
    const squares = this.checkpoints.map(({ step }) => `M${this.x(step)} ${this.margins.top / 2}h0`);
    return [layers, squares.length && svg("path", { class: "checkpoints", d: squares.join("") })];
  }

  /** The shaded percentiles, as wide as each period, since its figures are of all of it. */
  bands({ spreads = [] }) {
    const band = (low, high) => {
      const boxes = spreads
        .filter((spread) => isNumber(spread[low]) && isNumber(spread[high]))
        .map(({ first, last, ...spread }) => {
          const left = this.x(first - 1);
          return `M${left} ${this.y(spread[low])}H${this.x(last)}V${this.y(spread[high])}H${left}z`;
        });
      return svg("path", { class: "band", d: boxes.join("") });
    };
    return [band("p5", "p95"), band("p25", "p75")];
  }

  dots({ dots = [] }) {
    const finite = dots.filter(([, value]) => isNumber(value));
    return svg("path", {
      class: "dots",
      d: finite.map(([step, value]) => `M${this.x(step)} ${this.y(value)}h0`).join(""),
    });
  }

  /** The mean, through the middles of the stretches. With only one, it is level across it. */
  line({ points }) {
    const finite = points.filter(({ value }) => isNumber(value));
    const steps = ({ first, last }) => (finite.length > 1 ? [(first + last) / 2] : [first - 1, last]);
    const corners = finite.flatMap((point) => steps(point).map((step) => `${this.x(step)} ${this.y(point.value)}`));
    return corners.length && svg("path", { class: "mean", d: `M${corners.join("L")}` });
  }

  pointAt(points, step) {
    return points.find(({ first, last }) => first - 1 <= step && step <= last);
  }

  describe(step) {
    const parts = this.curves.flatMap(({ name, points }) => {
      const point = this.pointAt(points, step);
      return point ? [`${name} ${this.format(point.value)}`.trim()] : [];
    });
    const saved = this.checkpoints[lastAtMost(this.checkpoints, (each) => each.step, step)];
    return joined(`step ${commas(Math.round(step))}`, ...parts, saved && `after ${saved.name}`);
  }
}

/** Curves whose `points` are { step, value }, as a trainer has logged them. One that is not finite gets a cross. */
class LoggedCurves extends Curves {
  line({ points }) {
    let path = "";
    let crosses = "";
    points.forEach(({ step, value }, index) => {
      const x = this.x(step);
      if (isNumber(value)) path += `${isNumber(points[index - 1]?.value) ? "L" : "M"}${x} ${this.y(value)}h0`;
      else crosses += `M${x - 3.5} ${this.margins.top + 2}l7 7m0-7l-7 7`;
    });
    return [svg("path", { class: "logged", d: path }), crosses && svg("path", { class: "nonfinite", d: crosses })];
  }

  /** The nearest, but none beyond the end of a shorter run. */
  pointAt(points, step) {
    const isPast = step > points.at(-1)?.step + (this.extent[1] - this.extent[0]) / 20;
    return !isPast && cheapest(points, (point) => Math.abs(point.step - step));
  }
}
