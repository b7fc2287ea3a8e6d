// Values step by step. A line never bridges a step that has no value.
"use strict";

/**
 * Each of `traces` has `points` of [step, value], a `colour`, `isChosen`, and the steps of its `resets`.
 * `gaps` are stretches of steps that were not saved, as [first, last].
 */
class Plot extends Chart {
  traces = [];
  gaps = [];
  /** What it says if there are no values. */
  empty = "";
  axis = "step";

  paint() {
    const hasValues = this.traces.some((trace) => trace.points.some(([, value]) => value !== null));
    const chosenLast = [...this.traces].sort((one, other) => one.isChosen - other.isChosen);
    return [
      this.gaps.map((gap) => this.gapNode(gap)),
      !hasValues && this.centredText(this.empty),
      chosenLast.map((trace) => this.traceNode(trace)),
    ];
  }

  gapNode([first, last]) {
    const [left, right] = [first - 0.5, last + 0.5].map((step) => this.x(clamp(step, ...this.extent)));
    const { top } = this.margins;
    return svg("rect", { class: "gap", x: left, y: top, width: right - left, height: this.floor - top });
  }

  traceNode({ points, colour, isChosen, resets = [] }) {
    const crosses = [];
    let path = "";
    points.forEach(([step, value], index) => {
      const x = this.x(step);
      const [stepBefore, valueBefore] = points[index - 1] ?? [];
      const isJoined = isNumber(valueBefore) && step - stepBefore <= 1;
      if (isNumber(value)) path += `${isJoined ? "L" : "M"}${x.toFixed(1)} ${this.y(value).toFixed(1)}h0`;
      if (isBad(value)) crosses.push(`M${x - 3.5} ${this.margins.top + 2}l7 7m0-7l-7 7`);
    });
    return svg(
      "g",
      { class: isChosen ? "series chosen" : "series", colour },
      svg("path", { class: "line", d: path }),
      crosses.length && svg("path", { class: "nonfinite", d: crosses.join("") }),
      resets.map((step) => svg("circle", { class: "reset", cx: this.x(step), cy: this.floor, r: 3 })),
    );
  }

  describe(position) {
    const step = Math.round(position);
    const isInGap = this.gaps.some(([first, last]) => first <= step && step <= last);
    const point = this.traces.find((trace) => trace.isChosen)?.points.find(([own]) => own === step);
    return `${this.axis} ${commas(step)}: ${isInGap && !point ? "left out" : figure(point?.[1])}`;
  }
}
