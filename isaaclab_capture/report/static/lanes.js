// A recording's series one above the other, each on a scale of its own, so that what moved first can be seen.
"use strict";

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

  /** Plot `series` for the env of `take`. */
  plot(series, take) {
    const column = this.recording.envs.indexOf(take.env);
    const { rows } = take.block;
    this.offenders = take.offenders;
    const shared = { extent: take.extent, gaps: take.gaps(...take.extent), axis: this.recording.axis };
    const resets = rows.filter((row) => row.views[column]?.step === 0).map((row) => row.step);
    this.lanes = series.map((each) => {
      const values = each.values[column];
      const points = rows.map((row, number) => [row.step, values[number]]);
      const colour = take.offenders.includes(each.key) ? "var(--bad)" : seriesColour(column);
      const trace = { points, colour, resets, isChosen: true };
      return this.buildLane(each, values, { ...shared, traces: [trace], marks: this.marks(take.env) });
    });
    const elements = this.lanes.map((lane) => lane.element);
    setChildren(this.list, elements.length ? elements : note("Click a value to plot it."));
    this.axis.update({ ...shared, gaps: [], marks: this.marks(take.env) });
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

  show({ take, step }) {
    const number = take.rowNumber(step);
    for (const { plot, value, values } of this.lanes) {
      plot.moveCursor(step);
      value.textContent = figure(values[number]);
      value.classList.toggle("bad", isBad(values[number]));
    }
    this.axis.moveCursor(step);
  }
}
