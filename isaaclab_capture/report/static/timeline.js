// One segment's rewards, a line for each env, with their resets.
"use strict";

const TICK_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500];

class Timeline extends Chart {
  /** `extent` may be more than there are rows, so that two timelines can line up. The player sets `range`. */
  setRows(rows, extent, marks, chosen) {
    Object.assign(this, { rows, extent, marks, chosen });
    const columns = [...Array(Math.max(...rows.map((row) => row.views.length))).keys()];
    this.values = columns.map((column) => rows.map((row) => this.valueAt(row, column)));
    this.ownRange = usefulRange(this.values.flat(), true);
  }

  valueAt(row, column) {
    return row.plotted ? row.plotted[column] : row.views[column]?.[3];
  }

  /** A recording has no grid with a step of its own, so it goes by the steps of training. */
  stepAt(row) {
    return this.rows[row].step ?? this.rows[row].global;
  }

  paint() {
    const { values } = this;
    const columns = [...values.keys()];
    const every = TICK_STEPS.find((steps) => steps * this.rowWidth > 76) ?? 1000;
    const rows = [...this.rows.keys()];
    const round = rows.filter((row) => this.stepAt(row) % every === 0);
    const nodes = this.rowAxis(round.length ? round : rows, (row) => commas(this.stepAt(row)));
    if (!values.flat().some((value) => isNumber(value) || isBad(value))) {
      const middle = { x: (PLOT.left + this.width) / 2, y: (PLOT.top + this.floor) / 2 + 4, "text-anchor": "middle" };
      nodes.push(svg("text", middle, "No rewards were recorded for these steps"));
    }
    columns.sort((a, b) => (a === this.chosen) - (b === this.chosen)); // the chosen env is drawn on top
    return [...nodes, ...columns.map((column) => this.series(column, values[column]))];
  }

  series(column, values) {
    const group = svg("g", { class: column === this.chosen ? "series chosen" : "series" });
    group.style.color = envColour(column);
    const marks = [];
    let path = "";
    values.forEach((value, row) => {
      const x = this.x(row);
      if (isNumber(value))
        path += `${isNumber(values[row - 1]) ? "L" : "M"}${x.toFixed(1)} ${this.y(value).toFixed(1)}h0`;
      if (isBad(value)) marks.push(svg("path", { class: "nonfinite", d: `M${x - 4} ${PLOT.top + 6}l8 8m0-8l-8 8` }));
      if (this.rows[row].views[column]?.[2] === 0) {
        marks.push(svg("circle", { class: "reset", cx: x, cy: isNumber(value) ? this.y(value) : this.floor, r: 3.5 }));
      }
    });
    return fill(group, {}, [svg("path", { class: "line", d: path }), marks]);
  }

  describe(row) {
    if (row >= this.rows.length) return "";
    const { views } = this.rows[row];
    const resets = views.filter((view) => view[2] === 0).map((view) => view[0]);
    const parts = [
      `step ${commas(this.stepAt(row))}`,
      views[this.chosen] && `env ${views[this.chosen][0]}: ${figure(this.valueAt(this.rows[row], this.chosen))}`,
      resets.length && `reset of env ${resets.slice(0, 8).join(", ")}${resets.length > 8 ? "…" : ""}`,
    ];
    return parts.filter(Boolean).join(" · ");
  }
}
