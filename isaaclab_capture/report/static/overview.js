// The whole run: a bar for each segment, as wide as it has frames and as high as the leading env's reward in it.
"use strict";

class Overview extends Chart {
  constructor(seek) {
    super("overview", seek);
    this.highlight = svg("path", { class: "current" });
  }

  setReel(reel) {
    Object.assign(this, { reel, extent: reel.length, marks: reel.marks });
    const range = usefulRange(reel.segments.map((segment) => segment.reward));
    this.range = range && [Math.min(range[0], 0), Math.max(range[1], 0)];
    this.draw();
  }

  /** Segments that share a pixel share a bar, which reaches as far as any of them. */
  outline(segments) {
    const bars = [];
    for (const { first, count, reward } of segments) {
      const [left, right] = [this.x(first - 0.5), this.x(first + count - 0.5)];
      const base = this.range ? this.y(0) : this.floor;
      const end = isNumber(reward) ? this.y(reward) : this.range ? base : (PLOT.top + this.floor) / 2;
      if (!bars.length || left - bars.at(-1).left >= 1) bars.push({ left, top: base - 1, bottom: base });
      const bar = bars.at(-1);
      Object.assign(bar, { right, top: Math.min(bar.top, end), bottom: Math.max(bar.bottom, end) });
    }
    const shape = ({ left, right, top, bottom }) => `M${left} ${top}H${right - (right - left > 4)}V${bottom}H${left}z`;
    return bars.map(shape).join("");
  }

  paint() {
    const label = (row) => {
      const { episode, global } = this.reel.segments[this.reel.segmentOf(row)];
      return global === null ? `episode ${commas(episode)}` : `${row ? "" : "step "}${commas(global)}`;
    };
    const axis = this.rowAxis(
      this.reel.segments.map((segment) => segment.first),
      label,
    );
    return [svg("path", { class: "bars", d: this.outline(this.reel.segments) }), this.highlight, ...axis];
  }

  moveCursor(row) {
    super.moveCursor(row);
    if (!this.width || !this.extent) return;
    this.highlight.setAttribute("d", this.outline([this.reel.segments[this.reel.segmentOf(row)]]));
  }

  describe(row) {
    const { episode, step, count, reward } = this.reel.segments[this.reel.segmentOf(row)];
    const parts = [
      `episode ${commas(episode)}${step ? ` from step ${commas(step)}` : ""}`,
      `${commas(count)} captured step${count === 1 ? "" : "s"}`,
      reward !== null && `reward ${figure(reward)}`,
    ];
    return parts.filter(Boolean).join(" · ");
  }
}
