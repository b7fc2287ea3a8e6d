// Keeps one or two panes at the same step: the transport, the zoom, the keys, and the choice of streams.
"use strict";

const RATES = [2, 5, 15, 30, 60];

class Player {
  /** `element` is marked busy while a step loads. A `continuous` player runs on into the next segment. */
  constructor(element, { continuous = false, onShow = () => {} } = {}) {
    Object.assign(this, { element, continuous, onShow, offset: 0, panes: [] });
    this.zoom = new Zoom();
    this.switchedOff = new Set();
    this.failure = html("span", { class: "badge bad", hidden: "" });
    this.playButton = button("Play", icon("play"), () => this.toggle(), { class: "primary" });
    const input = () => this.seek(this.scrubber.valueAsNumber);
    this.scrubber = html("input", { type: "range", min: 0, value: 0, "aria-label": "Step", input });
    const rates = RATES.map((rate) => html("option", { value: rate, selected: rate === 15 && "" }, `${rate} fps`));
    this.rate = html("select", { "aria-label": "Speed", change: () => this.rate.blur() }, rates);
  }

  addPane(reels) {
    this.panes.push(new Pane(this, reels));
    return this.panes.at(-1);
  }

  buildTransport(...extras) {
    const back = button("Step back", icon("back"), () => this.step(-1));
    const on = button("Step on", icon("on"), () => this.step(1));
    const help = button("Keys", "?", () => document.querySelector(".keys").showModal(), { class: "help" });
    const controls = html("div", { class: "controls" }, html("span", { class: "group" }, back, this.playButton, on));
    fill(controls, {}, [this.rate, ...extras, this.failure, help]);
    return html("div", { class: "transport" }, this.scrubber, controls);
  }

  /** The switches for streams, and the zoom. */
  buildTools() {
    const streams = new Set(this.panes[0].reels.flatMap((reel) => reel.tiles.map((tile) => tile.stream)));
    const flip = (stream) => {
      if (!this.switchedOff.delete(stream)) this.switchedOff.add(stream);
      this.refresh();
    };
    this.chips = new Map([...streams].map((name) => [name, button(name, name, () => flip(name), { class: "chip" })]));
    const chips = [...this.chips.values()];
    const switches = html("div", { class: "chips" }, chips.length > 1 && chips);
    return html("div", { class: "tools", hidden: !chips.length && "" }, switches, this.zoom.buildButtons());
  }

  /** Show one stream alone or, if it is alone already, all of them. */
  solo(stream) {
    const others = [...this.chips.keys()].filter((other) => other !== stream);
    this.switchedOff = new Set(others.every((other) => this.switchedOff.has(other)) ? [] : others);
    this.refresh();
  }

  /** Timelines side by side share their scale. */
  onTimeline() {
    const timelines = this.panes.map((pane) => pane.timeline);
    const range = usefulRange(
      timelines.flatMap((timeline) => timeline.ownRange ?? []),
      true,
    );
    for (const timeline of timelines) Object.assign(timeline, { range }).draw();
  }

  get extent() {
    return Math.max(...this.panes.map((pane) => pane.segment.count));
  }

  /** The first pane's place in its whole reel. */
  get row() {
    return this.panes[0].segment.first + this.offset;
  }

  seek(offset) {
    this.offset = clamp(offset, 0, this.extent - 1);
    return this.refresh();
  }

  goToRow(row, reel = this.panes[0].reel) {
    const [pane] = this.panes;
    pane.open(reel, reel.segmentOf(row));
    return this.seek(row - pane.segment.first);
  }

  advance(steps) {
    return this.continuous ? this.goToRow(this.row + steps) : this.seek(this.offset + steps);
  }

  step(steps) {
    this.pause();
    this.advance(steps);
  }

  /** Show the wanted step once all its pictures are loaded. Steps that are asked for meanwhile are passed over. */
  refresh() {
    this.outdated = true;
    this.refreshing ??= this.catchUp();
    return this.refreshing;
  }

  async catchUp() {
    this.element.setAttribute("aria-busy", true);
    while (this.outdated) {
      this.outdated = false;
      const { offset, extent } = this;
      Object.assign(this.scrubber, { max: extent - 1, value: offset });
      this.scrubber.style.setProperty("--rows", extent);
      this.chips.forEach((chip, stream) => chip.setAttribute("aria-pressed", !this.switchedOff.has(stream)));
      try {
        const shows = await Promise.all(this.panes.map((pane) => pane.prepare(offset, extent, this.switchedOff)));
        shows.forEach((show) => show());
        this.failure.hidden = true;
        this.onShow();
      } catch (error) {
        Object.assign(this.failure, { hidden: false, textContent: error.message });
        this.pause();
      }
    }
    this.refreshing = null;
    this.element.setAttribute("aria-busy", false);
  }

  get atEnd() {
    return this.continuous ? this.row === this.panes[0].reel.length - 1 : this.offset === this.extent - 1;
  }

  setPlaying(playing) {
    this.playing = playing;
    this.playButton.replaceChildren(icon(playing ? "pause" : "play"));
    fill(this.playButton, { title: playing ? "Pause" : "Play", "aria-label": playing ? "Pause" : "Play" });
  }

  pause() {
    if (this.playing) this.setPlaying(null);
  }

  /** Every frame is shown, so a slow disk slows playback rather than thinning it. */
  async toggle() {
    if (this.playing) return this.pause();
    const turn = Symbol();
    this.setPlaying(turn);
    if (this.atEnd) await this.seek(0);
    let due = performance.now();
    while (this.playing === turn && !this.atEnd) {
      due = Math.max(due + 1000 / this.rate.value, performance.now());
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
      if (this.playing === turn) await this.advance(1);
    }
    if (this.playing === turn) this.pause();
  }

  /** `[` and `]` move the last pane, so that in a comparison the first stays as the reference. */
  turn(by) {
    const pane = this.panes.at(-1);
    pane.open(pane.reel, pane.index + by);
    this.seek(0);
  }

  /** What a key does, or undefined. */
  actionOf({ key, shiftKey }) {
    return {
      ArrowLeft: () => this.step(shiftKey ? -10 : -1),
      ArrowRight: () => this.step(shiftKey ? 10 : 1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      " ": () => this.toggle(),
      "[": () => this.turn(-1),
      "]": () => this.turn(1),
      ...this.zoom.keys,
    }[key];
  }
}
