// What the two timelines share: rows along x, a value along y, incident marks, a cursor, and a pointer that seeks.
"use strict";

const PLOT = { left: 48, right: 10, top: 12, bottom: 18 };

/** The range of the finite `values`, but not of a few wild ones that would flatten all the others. */
function usefulRange(values, keepWild) {
  const sorted = Float64Array.from(values.filter(isNumber)).sort();
  if (!sorted.length) return null;
  const few = keepWild ? 0 : Math.floor(sorted.length / 50);
  const [usualLow, usualHigh] = [sorted[few], sorted[sorted.length - 1 - few]];
  const reach = 10 * (usualHigh - usualLow) || Infinity;
  const low = sorted[0] < usualLow - reach ? usualLow : sorted[0];
  const high = sorted.at(-1) > usualHigh + reach ? usualHigh : sorted.at(-1);
  return [low, high];
}

/** A subclass gives `extent` (rows along x), `paint()` (its SVG nodes), `marks` and `describe(row)`. */
class Chart {
  constructor(name, seek) {
    this.extent = 0;
    this.row = 0;
    this.svg = svg("svg");
    this.tip = html("div", { class: "tip", hidden: "" });
    this.cursor = svg("rect", { class: "cursor", y: PLOT.top - 4, width: 2 });
    const point = (event) => {
      if (!this.extent) return;
      // A mark is wider than a row, and a click anywhere on it means its row.
      const mark = event.type === "pointerdown" || !event.buttons ? event.target.closest(".mark")?.incident : null;
      const across = event.clientX - this.svg.getBoundingClientRect().left;
      const row = mark ? mark.row : clamp(Math.floor((across - PLOT.left) / this.rowWidth), 0, this.extent - 1);
      if (event.type === "pointerdown") this.svg.setPointerCapture(event.pointerId);
      if (event.type === "pointerdown" || this.svg.hasPointerCapture(event.pointerId)) seek(row);
      this.showTip(mark ? describeIncident(mark) : this.describe(row), across);
    };
    fill(this.svg, { pointerdown: point, pointermove: point, pointerleave: () => (this.tip.hidden = true) });
    this.element = html("div", { class: `chart ${name}` }, this.svg, this.tip);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  showTip(text, across) {
    this.tip.textContent = text;
    this.tip.hidden = !text;
    this.tip.style.left = `${clamp(across - this.tip.offsetWidth / 2, 0, this.width - this.tip.offsetWidth)}px`;
  }

  get rowWidth() {
    return (this.width - PLOT.left - PLOT.right) / this.extent;
  }

  /** The middle of a row. */
  x(row) {
    return PLOT.left + (row + 0.5) * this.rowWidth;
  }

  y(value) {
    const [low, high] = this.range;
    const share = high > low ? clamp((value - low) / (high - low), 0, 1) : 0.5;
    return this.floor - share * (this.floor - PLOT.top);
  }

  draw() {
    [this.width, this.floor] = [this.element.clientWidth, this.element.clientHeight - PLOT.bottom];
    if (!this.width || !this.extent) return;
    const painted = this.paint();
    this.cursor.setAttribute("height", this.floor - PLOT.top + 8);
    this.svg.replaceChildren(...this.valueAxis(), ...painted, this.cursor, ...this.markNodes());
    this.moveCursor(this.row);
  }

  moveCursor(row) {
    this.row = row;
    if (this.width && this.extent) this.cursor.setAttribute("x", this.x(row) - 1);
  }

  valueAxis() {
    const rule = (y) => svg("line", { class: "rule", x1: PLOT.left, x2: this.width - PLOT.right, y1: y, y2: y });
    const labels = [...new Set(this.range ?? [])].map((value) =>
      svg("text", { x: PLOT.left - 6, y: this.y(value) + 4, "text-anchor": "end" }, figure(value, 3)),
    );
    return [rule(PLOT.top), rule(this.floor), ...labels];
  }

  /** Labels for the rows in `ticks`, as far as they keep clear of each other. */
  rowAxis(ticks, label) {
    const nodes = [];
    let free = 0;
    for (const row of ticks) {
      const x = this.x(row);
      if (x < free) continue;
      const text = label(row);
      if (x + 6.5 * text.length > this.width) break;
      nodes.push(svg("line", { class: "rule", x1: x, x2: x, y1: this.floor, y2: this.floor + 14 }));
      nodes.push(svg("text", { x: x + 4, y: this.floor + 14 }, text));
      free = x + 7 * text.length + 44;
    }
    return nodes;
  }

  markNodes() {
    return this.marks.map((incident) => {
      const node = svg(
        "g",
        { class: incident.captured ? "mark" : "mark outside", transform: `translate(${this.x(incident.row)})` },
        svg("line", { y1: 8, y2: this.floor }),
        svg("path", { d: "M-6 1h12l-6 10z" }),
      );
      return Object.assign(node, { incident });
    });
  }
}

function describeIncident({ kind, field, step, captured }) {
  return `${kind} in ${field} at step ${commas(step)}${captured ? "" : ", which was not captured"}`;
}
