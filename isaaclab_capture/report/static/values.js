// All the numbers of one env at the current step, in groups that fold. A click on one plots it.
"use strict";

const MOST_UNFOLDED = 60; // values; with more, only the offender's group is open at first

class Values {
  /** `flip(key)` is told of a click on a value. */
  constructor(recording, flip) {
    Object.assign(this, { recording, flip, groups: new Map(), offenders: [] });
    for (const { group, series } of recording.fields) {
      const { cells, list } = this.groups.get(group) ?? this.addGroup(group);
      for (const cell of series.map((each) => this.buildCell(each))) {
        cells.push(cell);
        list.append(cell.element);
      }
    }
    this.cells = [...this.groups.values()].flatMap((group) => group.cells);
    this.isLarge = this.cells.length > MOST_UNFOLDED;
    const input = () => this.filter();
    const placeholder = `Search ${commas(this.cells.length)} values`;
    this.search = html("input", { type: "search", placeholder, "aria-label": "Search the values", input });
    this.search.hidden = !this.isLarge;
    this.none = note("No value has that in its name.");
    const groups = [...this.groups.values()].map((group) => group.element);
    this.box = html("div", { class: "values" }, groups, this.none);
    this.element = html("div", { class: "searched" }, this.search, this.box);
    this.filter();
  }

  addGroup(name) {
    const list = html("div", { class: "numbers" });
    const [count, bad] = [muted(), badge("", "bad")];
    const summary = html("summary", {}, html("h3", {}, breakable(name)), " ", count, " ", bad);
    const element = name ? html("details", {}, summary, list) : html("div", {}, list);
    this.groups.set(name, { element, list, count, bad, cells: [] });
    return this.groups.get(name);
  }

  buildCell(series) {
    const value = html("span");
    const label = html("small", {}, breakable(series.label));
    return { series, value, element: button(`Plot ${series.title}`, [label, value], () => this.flip(series.key)) };
  }

  /** Show the values whose titles have every word of the search. */
  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const { element, cells, count } of this.groups.values()) {
      for (const cell of cells) {
        const title = cell.series.title.toLowerCase();
        cell.element.hidden = !words.every((word) => title.includes(word));
      }
      const found = cells.filter((cell) => !cell.element.hidden).length;
      count.textContent = commas(found);
      element.hidden = !found;
      const hasOffender = cells.some((cell) => this.offenders.includes(cell.series.key));
      element.open = words.length > 0 || !this.isLarge || hasOffender;
    }
    this.none.hidden = !words.length || this.cells.some((cell) => !cell.element.hidden);
  }

  mark(plotted, offenders) {
    for (const { series, element } of this.cells) {
      element.setAttribute("aria-pressed", plotted.includes(series.key));
      element.classList.toggle("offender", offenders.includes(series.key));
    }
    if (String(offenders) === String(this.offenders)) return;
    this.offenders = offenders;
    this.filter();
  }

  /** A folded group says how many of its values are not finite. */
  show({ timeline, step }) {
    const column = this.recording.envs.indexOf(timeline.env);
    const number = timeline.rowNumber(step);
    for (const { cells, bad } of this.groups.values()) {
      const badCount = cells.filter((cell) => isBad(cell.series.values[column][number])).length;
      bad.textContent = badCount ? `${commas(badCount)} not finite` : "";
      for (const cell of cells) {
        const value = cell.series.values[column][number];
        cell.value.textContent = figure(value);
        cell.element.classList.toggle("bad", isBad(value));
      }
    }
  }

  revealOffender() {
    const cell = this.element.querySelector(".offender");
    if (cell) reveal(cell, this.box);
  }
}
