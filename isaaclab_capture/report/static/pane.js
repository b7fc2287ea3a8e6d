// One take on show: its pictures, where it stands, and whatever else follows the step.
"use strict";

class Pane {
  constructor(player) {
    /** A new one is shown when the player next refreshes. */
    this.take = null;
    /** Each has `show({ take, block, row, step })`. */
    this.parts = [];
    this.stage = new Stage(player.zoom, (stream) => player.solo(stream));
    this.position = html("span", { class: "position" });
  }

  /** Load a step, and return a function that shows it. Streams that are `hidden` are not loaded. */
  async prepare(step, hidden) {
    const { take } = this;
    const { block, row } = await take.load(step);
    const slots = take.slots(row, step).filter((slot) => !hidden.has(slot.stream));
    const showPictures = await this.stage.prepare(slots);
    return () => {
      this.shown = { take, block, row, step };
      this.stage.element.hidden = !take.streams.length;
      const [first, ...rest] = take.describe(row, step).filter(Boolean);
      setChildren(this.position, html("b", {}, first), rest.map((part) => ` · ${part}`).join(""));
      for (const part of this.parts) part.show(this.shown);
      showPictures();
    };
  }
}
