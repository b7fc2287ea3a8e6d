// The one player, of frames, incidents, endings and findings. It keeps one pane or two at the same step.
"use strict";

class Pane {
  constructor(player) {
    /** A new one is shown when the player next refreshes. */
    this.timeline = null;
    /** Each has `show({ timeline, block, row, step })`. */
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
    const { timeline } = this;
    const { block, row } = await timeline.load(step);
    const slots = timeline.slots(row, step).filter((slot) => !hidden.has(slot.stream));
    const [showPictures] = await Promise.all([this.stage.prepare(slots), this.robot?.prepare(timeline)]);
    return () => {
      this.shown = { timeline, block, row, step };
      this.stage.element.hidden = !timeline.streams.length;
      const [first, ...rest] = timeline.describe(row, step).filter(Boolean);
      setChildren(this.position, html("b", {}, first), rest.map((part) => ` · ${part}`).join(""));
      for (const part of this.parts) part.show(this.shown);
      this.robot?.show(this.shown);
      showPictures();
    };
  }
}

const MOST_LAG = 500; // milliseconds that play makes up for

class Player {
  /**
   * `element` is marked as busy while a step loads. `onShow()` is told of each change of what is shown.
   * `runOn(direction)` may put the next or previous timeline into the pane, and says whether it has.
   * With `stepSeconds`, the time that a step stands for, it plays in real time.
   */
  constructor(element, { panes = 1, onShow, runOn = () => false, stepSeconds = null }) {
    Object.assign(this, { element, onShow, runOn, step: 0, hidden: new Set(), playing: null });
    /** Steps a second, each with its name. */
    this.rates = new Map(stepSeconds ? timedRates(stepSeconds) : RATES.map((rate) => [rate, `${rate} fps`]));
    this.usualRate = stepSeconds ? timedRate(stepSeconds, 1) : USUAL_RATE;
    this.rate = this.usualRate;
    this.zoom = new Zoom();
    this.zoom.addEventListener("change", () => this.panes[0].shown && onShow());
    this.panes = Array.from({ length: panes }, () => new Pane(this));
    this.transport = new Transport(this);
    for (const { stage } of panes > 1 ? this.panes : []) {
      stage.element.addEventListener("scroll", () => this.scrollTo(stage.element.scrollTop));
    }
  }

  /** Like cameras stay side by side. */
  scrollTo(top) {
    for (const { stage } of this.panes) {
      if (Math.abs(stage.element.scrollTop - top) >= 1) stage.element.scrollTop = top;
    }
  }

  get timelines() {
    return this.panes.map((pane) => pane.timeline);
  }

  get streams() {
    return [...new Set(this.timelines.flatMap((timeline) => timeline.streams))];
  }

  get extent() {
    return wholeRange(this.timelines.flatMap((timeline) => timeline.extent));
  }

  /** The first and the last step that some timeline has. */
  get ends() {
    return wholeRange(this.timelines.flatMap((timeline) => [timeline.first, timeline.last])) ?? [0, 0];
  }

  /** The values that it puts into the address. */
  get state() {
    const fps = this.rate === this.usualRate ? null : this.rate;
    return { step: this.panes[0].shown?.step, hide: [...this.hidden], zoom: this.zoom.text, fps };
  }

  /** Show what an address says. Without a step there, show `usualStep`. */
  restore(query, usualStep) {
    const rate = numberIn(query, "fps");
    this.rate = this.rates.has(rate) ? rate : this.usualRate;
    this.hidden = new Set(query.getAll("hide"));
    this.zoom.text = query.get("zoom");
    const step = numberIn(query, "step") ?? usualStep;
    const [first, last] = this.extent;
    if (step >= first && step <= last) return Number.isInteger(step) ? this.seek(step) : this.seekNear(step);
    message.add(
      `There is no step ${commas(step)} here, only ${commas(first)} to ${commas(last)}. This is the nearest.`,
    );
    return this.seekNear(step);
  }

  seek(step) {
    this.step = step;
    return this.refresh();
  }

  /** Go to the nearest step that some timeline has. */
  seekNear(step) {
    const saved = this.timelines.flatMap((timeline) => timeline.around(step));
    return this.seek(cheapest(saved, (other) => Math.abs(other - step)) ?? this.extent[0]);
  }

  /** Move to the next or previous step that some timeline has, without showing it. Says whether there is one. */
  move(direction) {
    const range = wholeRange(
      this.timelines.map((timeline) => (direction > 0 ? timeline.after(this.step) : timeline.before(this.step))),
    );
    if (!range && !this.runOn(direction)) return false;
    this.step = (range ?? this.ends)[direction > 0 ? 0 : 1];
    return true;
  }

  stepBy(steps) {
    this.pause();
    for (let moved = 0; moved < Math.abs(steps); moved += 1) this.move(Math.sign(steps));
    this.refresh();
  }

  setRate(rate) {
    this.rate = rate;
    this.refresh();
  }

  flip(stream) {
    if (!this.hidden.delete(stream)) this.hidden.add(stream);
    this.refresh();
  }

  /** Show one stream alone or, if it is alone already, all of them. */
  solo(stream) {
    const others = this.streams.filter((other) => other !== stream);
    this.hidden = new Set(others.every((other) => this.hidden.has(other)) ? [] : others);
    this.refresh();
  }

  /** Show the wanted step once all its pictures are loaded. Steps that are asked for meanwhile are passed over. */
  refresh() {
    this.isOutdated = true;
    this.refreshing ??= this.catchUp();
    return this.refreshing;
  }

  async catchUp() {
    this.element.setAttribute("aria-busy", true);
    while (this.isOutdated) {
      this.isOutdated = false;
      this.transport.update();
      try {
        const shows = await Promise.all(this.panes.map((pane) => pane.prepare(this.step, this.hidden)));
        shows.forEach((show) => show());
        this.transport.showFailure(null);
        this.onShow();
      } catch (error) {
        this.transport.showFailure(error);
        this.pause();
      }
    }
    this.refreshing = null;
    this.element.setAttribute("aria-busy", false);
  }

  setPlaying(turn) {
    this.playing = turn;
    this.transport.showPlaying(Boolean(turn));
  }

  pause() {
    if (this.playing) this.setPlaying(null);
  }

  /** Every camera frame is shown, so a slow disk slows playback. Without any, it skips steps to keep time. */
  async toggle() {
    if (this.playing) return this.pause();
    const turn = Symbol();
    this.setPlaying(turn);
    if (!this.move(1)) this.step = this.ends[0];
    const period = () => 1000 / this.rate;
    let due = performance.now();
    while (this.playing === turn) {
      await this.refresh();
      const maySkip = this.streams.every((stream) => this.hidden.has(stream)) && this.panes[0].robot;
      due = Math.max(due + period(), performance.now() - (maySkip ? MOST_LAG : 0));
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
      if (this.playing !== turn) return;
      if (!this.move(1)) this.pause();
      while (maySkip && due + period() < performance.now() && this.move(1)) due += period();
    }
  }

  /** What each key does. */
  keys(isShifted) {
    const stride = isShifted ? 10 : 1;
    return {
      ArrowLeft: () => this.stepBy(-stride),
      ArrowRight: () => this.stepBy(stride),
      Home: () => this.seek(this.ends[0]),
      End: () => this.seek(this.ends[1]),
      " ": () => this.toggle(),
      ...this.zoom.keys,
    };
  }
}
