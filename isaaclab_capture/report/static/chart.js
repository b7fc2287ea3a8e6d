// What all charts share: steps along x, a value along y, marks of incidents, a cursor, and a pointer that picks.
"use strict";

const MARGINS = { left: 56, right: 12, top: 12, bottom: 18 };
const DIGIT_WIDTH = 6.5; // pixels
const TICK_SPACING = 90; // pixels, which fit a label of eight digits
const ROW_SPACING = 28; // pixels between the ticks of values
const MARK_SHAPES = { incident: "M-6 1h12l-6 10z", weight: "M0 1l5 5-5 5-5-5z", checkpoint: "M-4 2h8v8h-8z" };

/**
 * `extent` is the first and last step, and `range` the lowest and highest value, or null. Each of `marks` has its
 * `step`, maybe a `last` one, a `text`, `isFaint`, and a `kind` if it is no incident.
 * A subclass gives `paint()`, its SVG nodes, and `describe(step, node)`, which is told what the pointer is on.
 */
class Chart {
  /** Where the pointer last was over any chart, so that a tooltip outlasts a live run's changes. */
  static pointer = null;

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
    fill(this.svg, { pointerdown: point, pointermove: point, pointerleave: () => this.leave() });
    this.element = html("div", { class: `chart ${name}` }, this.svg, this.tip);
    this.element.chart = this;
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  point(event) {
    if (!this.extent) return;
    const isPress = event.type === "pointerdown";
    Chart.pointer = [event.clientX, event.clientY];
    // A mark is wider than a step, and a click anywhere on it means its step.
    const { step, mark } = this.hover(isPress || !event.buttons ? event.target : this.svg);
    if (isPress) this.svg.setPointerCapture(event.pointerId);
    if (this.svg.hasPointerCapture(event.pointerId)) this.pick?.(step, mark);
  }

  /** Tell what lies at the pointer, which is on `node`, and return its `step` and any `mark`. */
  hover(node) {
    const mark = node.closest(".mark")?.mark;
    const across = Chart.pointer[0] - this.svg.getBoundingClientRect().left;
    const step = mark ? mark.step : this.stepAt(across);
    this.showTip(mark ? mark.text : this.describe(step, node), across);
    return { step, mark };
  }

  leave() {
    Chart.pointer = null;
    this.tip.hidden = true;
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
    const [low, high] = [this.ticks[0], this.ticks.at(-1)].map(scaled);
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
    const most = Math.floor((this.floor - this.margins.top) / ROW_SPACING);
    const { range, unit } = this;
    this.ticks = range && (unit ? logarithmicTicks(range, unit, most) : linearTicks(range, most));
    fill(this.cursor, { y: 0, height: this.floor + 3 });
    const marks = this.marks.filter((mark) => mark.step >= this.extent[0] && mark.step <= this.extent[1]);
    const markNodes = marks.map((mark) => this.markNode(mark));
    setChildren(this.svg, this.valueAxis(), this.stepAxis(), this.paint(), this.cursor, markNodes);
    this.moveCursor(this.cursorStep);
    const pointedAt = Chart.pointer && document.elementFromPoint(...Chart.pointer);
    if (this.svg.contains(pointedAt)) this.hover(pointedAt);
  }

  moveCursor(step) {
    this.cursorStep = step;
    const isShown = step !== null && this.width && step >= this.extent?.[0] && step <= this.extent[1];
    fill(this.cursor, isShown ? { x: this.x(step) - 0.75, visibility: "visible" } : { visibility: "hidden" });
  }

  labelTicks() {
    return tickLabels(this.ticks);
  }

  valueAxis() {
    const { left, right, top } = this.margins;
    const heights = this.ticks?.map((value) => this.y(value)) ?? [];
    const rules = [...new Set([top, this.floor, ...heights])].map((y) =>
      svg("line", { class: "rule", x1: left, x2: this.width - right, y1: y, y2: y }),
    );
    const labels = (this.ticks ? this.labelTicks() : []).map((text, index) => {
      const x = Math.max(left - 6, text.length * DIGIT_WIDTH); // a long one reaches into the plot
      return svg("text", { class: "value", x, y: heights[index] + 4, "text-anchor": "end" }, text);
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
    const { kind = "incident" } = mark;
    const width = (mark.last - mark.step) * this.stepWidth;
    const node = svg(
      "g",
      { class: `mark of-${kind}${mark.isFaint ? " faint" : ""}`, transform: `translate(${this.x(mark.step)})` },
      width > 0 && svg("rect", { width, height: this.floor }),
      svg("line", { y2: this.floor }),
      this.margins.top >= MARGINS.top && svg("path", { d: MARK_SHAPES[kind] }),
    );
    return Object.assign(node, { mark });
  }

  centredText(text) {
    const middle = { x: (this.margins.left + this.width) / 2, y: (this.margins.top + this.floor) / 2 + 4 };
    return svg("text", { ...middle, "text-anchor": "middle" }, text);
  }
}
