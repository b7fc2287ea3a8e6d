// Curves over training, from periods and single episodes.
"use strict";

/**
 * Each of `curves` has a `name`, a `colour`, and `periods`: { first, last, value } and maybe a `spread` to shade.
 * It may have `dots`: [training step, value] for single episodes.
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
  bands({ periods }) {
    const band = (low, high) => {
      const boxes = periods
        .filter(({ spread }) => isNumber(spread?.[low]) && isNumber(spread[high]))
        .map(({ first, last, spread }) => {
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

  /** Through the middles of the periods. That of a lone period is level across it. */
  line({ periods }) {
    const finite = periods.filter(({ value }) => isNumber(value));
    const steps = ({ first, last }) => (finite.length > 1 ? [(first + last) / 2] : [first - 1, last]);
    const points = finite.flatMap((period) => steps(period).map((step) => `${this.x(step)} ${this.y(period.value)}`));
    return points.length && svg("path", { class: "mean", d: `M${points.join("L")}` });
  }

  describe(step) {
    const parts = this.curves.flatMap(({ name, periods }) => {
      const period = periods.find(({ first, last }) => first - 1 <= step && step <= last);
      return period ? [`${name} ${this.format(period.value)}`] : [];
    });
    return [`step ${commas(Math.round(step))}`, ...parts].join(" · ");
  }
}
