// Two recordings side by side, each played from its first step.
"use strict";

/** Its axis counts from the recording's start, and it holds its last step while a longer one goes on. */
class AlignedTake extends RecordedTake {
  /** `longest` is the count of rows of the longer one. */
  constructor(recording, longest) {
    const rows = recording.rows.map((row, number) => ({ ...row, step: number, ownStep: row.step }));
    super({ ...recording, rows, axis: "steps into the recording" }, recording.envs[0], null);
    this.extent = [0, longest - 1];
  }

  gaps() {
    return [];
  }

  load(step) {
    return super.load(Math.min(step, this.last));
  }

  describe(row, step) {
    const training = `training step ${commas(row.global)}`;
    return [`step ${commas(row.ownStep)}`, training, step > this.last && "it has ended"];
  }
}

class PairCard {
  /** Each of the two `sides` has its `recording` and a `heading`. `onShow()` is told of each change of `state`. */
  constructor(sides, onShow) {
    this.element = html("div", { class: "pair" });
    const stepSeconds = sides[0].recording.robot?.stepSeconds;
    this.player = new Player(this.element, { panes: 2, onShow, stepSeconds });
    const longest = Math.max(...sides.map((side) => side.recording.rows.length));
    const halves = sides.map((side, index) => this.buildHalf(this.player.panes[index], side, longest));
    const robots = this.player.panes.map((pane) => pane.robot).filter(Boolean);
    for (const [one, other] of robots.length > 1 ? [robots, robots.toReversed()] : []) {
      one.addEventListener("orbit", () => other.stage && other.focus && (other.orbit = one.orbit));
    }
    const { transport } = this.player;
    const controls = html("section", { class: "card" }, transport.build(transport.tools));
    this.element.append(controls, html("div", { class: "sides" }, halves));
  }

  buildHalf(pane, { recording, heading }, longest) {
    pane.take = new AlignedTake(recording, longest);
    const lanes = new Lanes(pane.take.recording, () => [], (step) => this.player.seekNear(step));
    const plotted = recording.plotted.slice(0, recording.robot || recording.streams.length ? 1 : undefined);
    const series = recording.fields.flatMap((field) => field.series).filter((each) => plotted.includes(each.key));
    lanes.plot(series, pane.take);
    pane.parts = [lanes];
    const views = pane.buildViews(recording);
    return html("section", { class: "card" }, heading, views, pane.position, lanes.element);
  }

  get state() {
    return this.player.state;
  }

  restore(query) {
    return this.player.restore(query, 0);
  }
}
