// Curves over training, from periods and single episodes.
"use strict";

/**
 * Each of `curves` has a `name`, a `colour`, and `points`: { first, last, value } for stretches of training steps.
 * It may have `spreads` to shade: { first, last } and percentiles; and `dots`: [training step, value] for episodes.
 */
class Curves extends Chart {
  curves = [];
  format = figure;

  labelRange() {
    return this.format === figure ? super.labelRange() : this.range.map(this.format);
  }

  paint() {
    if (!this.range) return [this.centredText("No whole episode is on record")];
    const layers = [this.bands, this.dots, this.line];
    return layers.map((layer) =>
      this.curves.map((curve) => svg("g", { class: "curve", colour: curve.colour }, layer.call(this, curve))),
    );
  }

  /** As wide as each period, since its figures are of all of it. */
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

  /** Through the middles of the stretches. That of a lone one is level across it. */
  line({ points }) {
    const finite = points.filter(({ value }) => isNumber(value));
    const steps = ({ first, last }) => (finite.length > 1 ? [(first + last) / 2] : [first - 1, last]);
    const corners = finite.flatMap((point) => steps(point).map((step) => `${this.x(step)} ${this.y(point.value)}`));
    return corners.length && svg("path", { class: "mean", d: `M${corners.join("L")}` });
  }

  describe(step) {
    const parts = this.curves.flatMap(({ name, points }) => {
      const point = points.find(({ first, last }) => first - 1 <= step && step <= last);
      return point ? [`${name} ${this.format(point.value)}`] : [];
    });
    return [`step ${commas(Math.round(step))}`, ...parts].join(" · ");
  }
}
