// Values step by step: one plot, and a recording's series one above the other, each on its own scale.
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

const LANE_MARGINS = { ...MARGINS, top: 6, bottom: 6 };

class Lanes {
  /** `seek(step)` is told of a click in a lane, and any `remove(key)` of one on its cross. */
  constructor(recording, marks, seek, remove) {
    Object.assign(this, { recording, marks, seek, remove, lanes: [] });
    this.list = html("div", { class: "lane-list" });
    this.axis = new Plot("axis", seek);
    const name = html("small", { class: "muted" }, recording.axis);
    const axisRow = html("div", { class: "lane" }, name, this.axis.element);
    this.element = html("div", { class: "lanes" }, this.list, axisRow);
  }

  /** Plot `series` for the env of `timeline`. */
  plot(series, timeline) {
    const column = this.recording.envs.indexOf(timeline.env);
    const { rows } = timeline.block;
    this.offenders = timeline.offenders;
    const shared = { extent: timeline.extent, gaps: timeline.gaps(...timeline.extent), axis: this.recording.axis };
    const resets = rows.filter((row) => row.views[column]?.step === 0).map((row) => row.step);
    this.lanes = series.map((each) => {
      const values = each.values[column];
      const points = rows.map((row, number) => [row.step, values[number]]);
      const colour = timeline.offenders.includes(each.key) ? "var(--bad)" : seriesColour(column);
      const trace = { points, colour, resets, isChosen: true };
      return this.buildLane(each, values, { ...shared, traces: [trace], marks: this.marks(timeline.env) });
    });
    const elements = this.lanes.map((lane) => lane.element);
    setChildren(this.list, elements.length ? elements : note("Click a value to plot it."));
    this.axis.update({ ...shared, gaps: [], marks: this.marks(timeline.env) });
  }

  buildLane(series, values, fields) {
    const plot = new Plot("", this.seek);
    const unit = logarithmicUnit(values);
    plot.update({ ...fields, unit, range: wholeRange(values), margins: LANE_MARGINS, empty: "No values" });
    const value = html("b");
    const cross = button(`Remove ${series.title}`, "×", () => this.remove(series.key), { class: "plain" });
    const below = html("p", {}, value, unit && html("small", { class: "muted" }, "log scale"), this.remove && cross);
    const label = html("div", { class: "label" }, html("h3", {}, breakable(series.title)), below);
    const tone = this.offenders.includes(series.key) ? "lane offender" : "lane";
    return { key: series.key, plot, value, values, element: html("div", { class: tone }, label, plot.element) };
  }

  show({ timeline, step }) {
    const number = timeline.rowNumber(step);
    for (const { plot, value, values } of this.lanes) {
      plot.moveCursor(step);
      value.textContent = figure(values[number]);
      value.classList.toggle("bad", isBad(values[number]));
    }
    this.axis.moveCursor(step);
  }
}
