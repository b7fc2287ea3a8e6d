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

  /** The robot and the cameras of a recording, in a box that is hidden if it has neither. */
  buildViews(recording, tools = null) {
    this.robot = recording.robot ? new RobotView(recording) : null;
    const pictures = html("div", { class: "pictures" }, tools, this.stage.element);
    pictures.hidden = !recording.streams.length;
    const views = html("div", { class: "views" }, this.robot?.element, pictures);
    views.hidden = pictures.hidden && !this.robot;
    return views;
  }

  /** Load a step, and return a function that shows it. Streams that are `hidden` are not loaded. */
  async prepare(step, hidden) {
    const { take } = this;
    const { block, row } = await take.load(step);
    const slots = take.slots(row, step).filter((slot) => !hidden.has(slot.stream));
    const [showPictures] = await Promise.all([this.stage.prepare(slots), this.robot?.prepare(take)]);
    return () => {
      this.shown = { take, block, row, step };
      this.stage.element.hidden = !take.streams.length;
      const [first, ...rest] = take.describe(row, step).filter(Boolean);
      setChildren(this.position, html("b", {}, first), rest.map((part) => ` · ${part}`).join(""));
      for (const part of this.parts) part.show(this.shown);
      this.robot?.show(this.shown);
      showPictures();
    };
  }
}
