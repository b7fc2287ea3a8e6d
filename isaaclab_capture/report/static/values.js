// All the numbers of one env at the current step. A click on one plots it.
"use strict";

class Values {
  /** `flip(key)` is told of a click on a value. */
  constructor(recording, flip) {
    Object.assign(this, { recording, flip, cells: [] });
    this.element = html("div", { class: "values" });
    const groups = new Map();
    for (const { group, series } of recording.fields) {
      if (!groups.has(group)) {
        groups.set(group, html("div", { class: "numbers" }));
        fill(this.element, {}, [group && html("h3", {}, group), groups.get(group)]);
      }
      groups.get(group).append(...series.map((each) => this.addCell(each)));
    }
  }

  addCell(series) {
    const value = html("span");
    const cell = button(`Plot ${series.title}`, [html("small", {}, series.label), value], () => this.flip(series.key));
    cell.classList.toggle("offender", series.key === this.recording.offender);
    this.cells.push({ series, cell, value });
    return cell;
  }

  markPlotted(keys) {
    for (const { series, cell } of this.cells) cell.setAttribute("aria-pressed", keys.includes(series.key));
  }

  show({ take, step }) {
    const column = this.recording.envs.indexOf(take.env);
    const number = take.rowNumber(step);
    for (const { series, cell, value } of this.cells) {
      const shown = series.values[column][number];
      value.textContent = figure(shown);
      cell.classList.toggle("bad", isBad(shown));
    }
  }

  revealOffender() {
    const cell = this.element.querySelector(".offender");
    if (cell) reveal(cell, this.element);
  }
}
