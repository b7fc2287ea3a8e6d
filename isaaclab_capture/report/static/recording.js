// A recording in the player: its robot and pictures, its series, and its values.
"use strict";

const UNREADABLE = "Its recording can't be read. Left out says why.";

class RecordingCard {
  /**
   * `offending` is the field at fault. `marks(env)` are the marks on an env's plots.
   * `onShow()` is told of each change of `state`.
   */
  constructor(recording, { offending = null, marks, onShow }) {
    Object.assign(this, { recording, offending });
    this.series = new Map(recording.fields.flatMap((field) => field.series.map((each) => [each.key, each])));
    this.element = html("section", { class: "card recording" });
    this.player = new Player(this.element, { onShow, stepSeconds: recording.robot?.stepSeconds });
    [this.pane] = this.player.panes;
    const flip = (key) => this.flip(key);
    this.lanes = new Lanes(recording, marks, (step) => this.player.seekNear(step), flip);
    this.values = new Values(recording, flip);
    const envs = new EnvTable((env) => this.chooseEnv(env));
    this.pane.parts = [envs, this.lanes, this.values];
    const { transport } = this.player;
    const views = this.pane.buildViews(recording, transport.tools);
    const envList = html("div", { class: "env-list" }, envs.element);
    const numbers = html("div", { class: "side" }, envList, this.values.element);
    this.element.classList.toggle("about-pictures", recording.streams.includes(offending));
    this.element.classList.toggle("with-robot", Boolean(recording.robot));
    // Play comes first for the keyboard, wherever it is shown.
    fill(this.element, {}, [transport.build(this.pane.position), views, this.lanes.element, numbers]);
  }

  /** The values that it puts into the address. */
  get state() {
    const isUsual = String(this.plotted) === String(this.usualPlots(this.pane.timeline.env));
    const env = this.recording.envs.length > 1 ? this.pane.timeline.env : null;
    const plot = this.plotted.length ? this.plotted : "";
    return { env, ...this.player.state, plot: isUsual ? null : plot };
  }

  /** Show what an address says. The card must be on the page. */
  async restore(query, usualStep = this.recording.marked) {
    const { envs } = this.recording;
    const wanted = numberIn(query, "env") ?? envs[0];
    if (!envs.includes(wanted)) message.add(`This recording has no env ${wanted}.`);
    const env = envs.includes(wanted) ? wanted : envs[0];
    this.plotted = query.has("plot") ? query.getAll("plot").filter(Boolean) : this.usualPlots(env);
    const unknown = this.plotted.filter((key) => !this.series.has(key));
    if (unknown.length) message.add(`This recording has no ${unknown.join(" and no ")}.`);
    this.plotted = this.plotted.filter((key) => this.series.has(key));
    this.setEnv(env);
    await this.player.restore(query, usualStep);
    this.values.revealOffender();
  }

  setEnv(env) {
    this.pane.timeline = new RecordedTimeline(this.recording, env, this.offending);
    this.plot();
  }

  /** `keys`, with the offenders of the env `to` in place of those of `from`. */
  withOffender(keys, from, to) {
    const [old, own] = [from, to].map((env) => offendersOf(this.recording, env));
    return [...new Set(keys.flatMap((key) => (old.includes(key) ? own : key)))];
  }

  usualPlots(env) {
    return this.withOffender(this.recording.plotted, this.recording.envs[0], env);
  }

  async chooseEnv(env) {
    this.plotted = this.withOffender(this.plotted, this.pane.timeline.env, env);
    this.setEnv(env);
    await this.player.refresh();
    this.values.revealOffender();
  }

  plot() {
    const series = this.plotted.map((key) => this.series.get(key));
    this.lanes.plot(series, this.pane.timeline);
    this.values.mark(this.plotted, this.pane.timeline.offenders);
  }

  /** Plot a series under the first one, or no longer. */
  flip(key) {
    const wasPlotted = this.plotted.includes(key);
    if (wasPlotted) this.plotted = this.plotted.filter((other) => other !== key);
    else this.plotted.splice(1, 0, key);
    this.plot();
    if (!wasPlotted) this.lanes.list.scrollTop = 0;
    this.player.refresh();
  }
}

/** What shows one recording at a time, under a heading. A subclass gives `remember()`, which writes the address. */
class RecordingView {
  card = null;

  get player() {
    return this.card?.player;
  }

  closeCard() {
    this.player?.pause();
    for (const pane of this.player?.panes ?? []) pane.robot?.dispose();
    this.card = null;
  }

  /**
   * Put the recording at `address` under `heading(recording)`, which gets null if there is none to show.
   * `absence` is said if there is no address. `marks(recording, env)` are the marks on an env's plots.
   */
  async showRecording(container, heading, address, { offending, marks, absence = UNREADABLE }) {
    this.closeCard();
    let recording;
    try {
      if (!address) throw new Error(absence);
      recording = await loadData(address);
    } catch (error) {
      setChildren(container, heading(null), html("p", { class: "card empty" }, error.message));
      return;
    }
    const onShow = () => this.card === card && this.remember();
    const card = new RecordingCard(recording, { offending, marks: (env) => marks(recording, env), onShow });
    setChildren(container, heading(recording), card.element);
    this.card = card;
  }
}
