// What all charts share: steps along x, a value along y, marks of incidents, a cursor, and a pointer that picks.
"use strict";

const MARGINS = { left: 56, right: 12, top: 12, bottom: 18 };
const DIGIT_WIDTH = 6.5; // pixels
const TICK_SPACING = 90; // pixels, which fit a label of eight digits

/**
 * `extent` is the first and last step, and `range` the lowest and highest value, or null. Each of `marks` has its
 * `step`, maybe a `last` one, a `text`, and `isFaint`. A subclass gives `paint()`, its SVG nodes, and `describe(step)`.
 */
class Chart {
  extent = null;
  range = null;
  /** Values above this size are drawn logarithmically. */
  unit = null;
  marks = [];
  cursorStep = null;
  margins = MARGINS;

  /** `pick(step, mark)` is told of clicks and drags. */
  constructor(name, pick = null) {
    this.pick = pick;
    this.svg = svg("svg", { class: pick && "picking" });
    this.tip = html("div", { class: "tip", hidden: "" });
    this.cursor = svg("rect", { class: "cursor", width: 1.5 });
    const point = (event) => this.point(event);
    fill(this.svg, { pointerdown: point, pointermove: point, pointerleave: () => (this.tip.hidden = true) });
    this.element = html("div", { class: `chart ${name}` }, this.svg, this.tip);
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  point(event) {
    if (!this.extent) return;
    const isPress = event.type === "pointerdown";
    // A mark is wider than a step, and a click anywhere on it means its step.
    const mark = isPress || !event.buttons ? event.target.closest(".mark")?.mark : null;
    const across = event.clientX - this.svg.getBoundingClientRect().left;
    const step = mark ? mark.step : this.stepAt(across);
    if (isPress) this.svg.setPointerCapture(event.pointerId);
    if (this.svg.hasPointerCapture(event.pointerId)) this.pick?.(step, mark);
    this.showTip(mark ? mark.text : this.describe(step), across);
  }

  showTip(text, across) {
    this.tip.textContent = text;
    this.tip.hidden = !text;
    this.tip.style.left = `${clamp(across - this.tip.offsetWidth / 2, 0, this.width - this.tip.offsetWidth)}px`;
  }

  get stepWidth() {
    return (this.width - this.margins.left - this.margins.right) / (this.extent[1] - this.extent[0] || 1);
  }

  x(step) {
    return this.margins.left + (step - this.extent[0]) * this.stepWidth;
  }

  stepAt(across) {
    return clamp(this.extent[0] + (across - this.margins.left) / this.stepWidth, ...this.extent);
  }

  y(value) {
    const scaled = (number) => (this.unit ? Math.asinh(number / this.unit) : number);
    const [low, high] = this.range.map(scaled);
    const share = high > low ? clamp((scaled(value) - low) / (high - low), 0, 1) : 0.5;
    return this.floor - share * (this.floor - this.margins.top);
  }

  /** Set any of the fields, and draw. */
  update(fields) {
    Object.assign(this, fields);
    this.draw();
  }

  draw() {
    this.width = this.element.clientWidth;
    this.floor = this.element.clientHeight - this.margins.bottom;
    if (!this.width || !this.extent) return;
    fill(this.cursor, { y: 0, height: this.floor + 3 });
    const marks = this.marks.filter((mark) => mark.step >= this.extent[0] && mark.step <= this.extent[1]);
    const markNodes = marks.map((mark) => this.markNode(mark));
    setChildren(this.svg, this.valueAxis(), this.stepAxis(), this.paint(), this.cursor, markNodes);
    this.moveCursor(this.cursorStep);
  }

  moveCursor(step) {
    this.cursorStep = step;
    const isShown = step !== null && this.width && step >= this.extent?.[0] && step <= this.extent[1];
    fill(this.cursor, isShown ? { x: this.x(step) - 0.75, visibility: "visible" } : { visibility: "hidden" });
  }

  labelRange() {
    return rangeLabels(this.range);
  }

  valueAxis() {
    const { left, right, top } = this.margins;
    const rules = [top, this.floor].map((y) =>
      svg("line", { class: "rule", x1: left, x2: this.width - right, y1: y, y2: y }),
    );
    if (!this.range) return rules;
    const texts = this.labelRange();
    const labels = [...new Set(this.range)].map((value, end) => {
      const x = Math.max(left - 6, texts[end].length * DIGIT_WIDTH); // a long one reaches into the plot
      return svg("text", { class: "value", x, y: this.y(value) + 4, "text-anchor": "end" }, texts[end]);
    });
    return [rules, labels];
  }

  stepAxis() {
    if (this.margins.bottom < MARGINS.bottom) return [];
    return roundTicks(...this.extent, this.width / TICK_SPACING).map((step) => {
      const x = this.x(step);
      const anchor = x > this.width - TICK_SPACING / 3 ? "end" : "middle";
      const tick = svg("line", { class: "rule", x1: x, x2: x, y1: this.floor, y2: this.floor + 4 });
      return [tick, svg("text", { x, y: this.floor + 15, "text-anchor": anchor }, commas(step))];
    });
  }

  markNode(mark) {
    const width = (mark.last - mark.step) * this.stepWidth;
    const node = svg(
      "g",
      { class: mark.isFaint ? "mark faint" : "mark", transform: `translate(${this.x(mark.step)})` },
      width > 0 && svg("rect", { width, height: this.floor }),
      svg("line", { y2: this.floor }),
      this.margins.top >= MARGINS.top && svg("path", { d: "M-6 1h12l-6 10z" }),
    );
    return Object.assign(node, { mark });
  }

  centredText(text) {
    const middle = { x: (this.margins.left + this.width) / 2, y: (this.margins.top + this.floor) / 2 + 4 };
    return svg("text", { ...middle, "text-anchor": "middle" }, text);
  }
}
