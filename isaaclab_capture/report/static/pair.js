// Two recordings side by side, each played from its first step.
"use strict";

/** Its axis counts from the recording's start, and it holds its last step while a longer one goes on. */
class AlignedTimeline extends RecordedTimeline {
  /** `longest` is the count of rows of the longer one. */
  constructor(recording, longest) {
    const rows = recording.rows.map((row, number) => ({ ...row, step: number, ownStep: row.step }));
    super({ ...recording, rows, axis: "steps into the recording" }, recording.envs[0], null);
    this.extent = [0, longest - 1];
    this.isOfEpisode = recording.axis === "step";
  }

  gaps() {
    return [];
  }

  load(step) {
    return super.load(Math.min(step, this.last));
  }

  describe(row, step) {
    const training = `training step ${commas(row.global)}`;
    return [this.isOfEpisode && `step ${commas(row.ownStep)}`, training, step > this.last && "it has ended"];
  }
}

class PairCard {
  /**
   * Each of the two `sides` has its `recording` and a `heading`. `onShow()` is told of each change of `state`.
   * `plotted` are the keys of the series to plot on both, in place of each one's own.
   */
  constructor(sides, onShow, plotted = null) {
    this.element = html("div", { class: "pair" });
    const stepSeconds = sides[0].recording.robot?.stepSeconds;
    this.player = new Player(this.element, { panes: 2, onShow, stepSeconds });
    const longest = Math.max(...sides.map((side) => side.recording.rows.length));
    const halves = sides.map((side, index) => this.buildHalf(this.player.panes[index], side, longest, plotted));
    this.shareScales();
    const robots = this.player.panes.map((pane) => pane.robot).filter(Boolean);
    for (const [one, other] of robots.length > 1 ? [robots, robots.toReversed()] : []) {
      one.addEventListener("orbit", () => other.stage && other.focus && (other.orbit = one.orbit));
    }
    const { transport } = this.player;
    const controls = html("section", { class: "card" }, transport.build(transport.tools));
    this.element.append(controls, html("div", { class: "sides" }, halves));
  }

  buildHalf(pane, { recording, heading }, longest, keys) {
    pane.timeline = new AlignedTimeline(recording, longest);
    const lanes = new Lanes(pane.timeline.recording, () => [], (step) => this.player.seekNear(step));
    const plotted = keys ?? recording.plotted.slice(0, recording.robot || recording.streams.length ? 1 : undefined);
    const all = recording.fields.flatMap((field) => field.series);
    const series = plotted.map((key) => all.find((each) => each.key === key)).filter(Boolean);
    lanes.plot(series, pane.timeline);
    pane.parts = [lanes];
    const views = pane.buildViews(recording);
    return html("section", { class: "card" }, heading, views, pane.position, lanes.element);
  }

  /** A series that both sides plot has one scale, or a change of its size would not show. */
  shareScales() {
    const lanes = this.player.panes.flatMap((pane) => pane.parts[0].lanes);
    for (const { key, plot } of lanes) {
      const values = lanes.filter((lane) => lane.key === key).flatMap((lane) => lane.values);
      plot.update({ range: wholeRange(values) });
    }
  }

  get state() {
    return this.player.state;
  }

  restore(query) {
    return this.player.restore(query, 0);
  }
}
