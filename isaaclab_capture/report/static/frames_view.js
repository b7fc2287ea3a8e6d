// The Frames view: one env's episode in the player, with its rewards and a bar for each episode of the run.
"use strict";

const UNKNOWN_HEIGHT = 4; // pixels, of an episode whose return is not known

class EpisodeBars extends Chart {
  /** `pick(trainingStep)` is told of clicks and drags. */
  constructor(pick) {
    super("episode-bars", pick);
    this.current = svg("path", { class: "current" });
    this.hint = muted();
    this.card = html("section", { class: "card plot" }, html("h3", {}, "Whole run", this.hint), this.element);
  }

  show({ timeline, step }) {
    const { episodes, episode, sequence, env } = timeline;
    this.episode = episode;
    if (episodes !== this.episodes) {
      const returns = episodes.all.map((each) => each.return);
      const range = withZero(usualRange(returns));
      this.hint.textContent = joined(
        `the whole return of each episode${env === null ? "" : ` of env ${env}`}`,
        episodes.hasUnknownReturns && "low and grey where it is not known",
        exceeds(returns, range) && "a few far ones are cut off",
      );
      const last = Math.max(endOf(episodes.all.at(-1)), sequence.outline.isTimed ? sequence.capture.steps : 0);
      this.element.style.color = seriesColour(sequence.envs.indexOf(env));
      this.update({ episodes, range, extent: [episodes.all[0].began, last], marks: incidentMarks(sequence, env) });
    }
    this.moveCursor(episode.began + step);
    if (this.width) fill(this.current, { d: this.outline([episode]) });
  }

  stepAxis() {
    return this.episodes.sequence.outline.isTimed ? super.stepAxis() : [];
  }

  /** Episodes that share a pixel share a bar, which reaches as far as any of them. */
  outline(episodes) {
    const base = this.range ? this.y(0) : this.floor;
    const bars = [];
    for (const episode of episodes) {
      const left = this.x(episode.began);
      const end = isNumber(episode.return) ? this.y(episode.return) : base - UNKNOWN_HEIGHT;
      if (!bars.length || left - bars.at(-1).left >= 1) bars.push({ left, top: base - 1, bottom: base });
      const bar = bars.at(-1);
      bar.right = Math.max(this.x(endOf(episode)), bar.left + 1);
      bar.top = Math.min(bar.top, end);
      bar.bottom = Math.max(bar.bottom, end);
    }
    const shape = ({ left, right, top, bottom }) => `M${left} ${top}H${right - (right - left > 4)}V${bottom}H${left}z`;
    return bars.map(shape).join("");
  }

  paint() {
    const { all, captured } = this.episodes;
    const layers = {
      "bars uncaptured": all.filter((episode) => !episode.spans.length),
      "bars known": captured.filter((episode) => isNumber(episode.return)),
      "bars unknown": captured.filter((episode) => !("return" in episode)),
      "bars nonfinite": all.filter((episode) => isBad(episode.return)),
    };
    const paths = Object.entries(layers).map(([name, own]) => svg("path", { class: name, d: this.outline(own) }));
    return [paths, fill(this.current, { d: this.outline([this.episode]) })];
  }

  describe(trainingStep) {
    const { all } = this.episodes;
    const episode = all[lastAtMost(all, (each) => each.began, trainingStep)];
    if (trainingStep > endOf(episode)) return "";
    const parts = new EpisodeTimeline(this.episodes, episode).summary();
    if (!("return" in episode)) parts.unshift("return not known");
    return [`episode ${commas(episode.number)}`, ...parts].join(" · ");
  }
}

/** The training step of an episode's end, or failing that, just past its last captured step. */
const endOf = (episode) => episode.began + (episode.length ?? lastOf(episode.spans.at(-1)) + 1);

/** The rewards of all captured envs during the chosen one's episode, or with `isAlone`, only that one's. */
class RewardPlot {
  constructor(player, { isAlone = false } = {}) {
    this.isAlone = isAlone;
    this.plot = new Plot("rewards", (step) => player.seekNear(step));
    const keys = [chartKey("reset", "reset"), chartKey("gap", "not captured"), chartKey("incident", "incident")];
    this.element = html("div", { class: "plot" }, html("h3", {}, "Reward", keys), this.plot.element);
  }

  show({ timeline, block, step }) {
    if (block !== this.block) {
      this.block = block;
      const envs = this.isAlone ? [timeline.env] : timeline.envs;
      const traces = envs.map((env) => this.trace(timeline, env));
      const range = wholeRange(traces.flatMap((trace) => trace.points.map(([, value]) => value)));
      const gaps = timeline.gaps(block.extent[0], block.extent[1] - 1);
      const empty = "No rewards were recorded for these steps";
      this.ownRange = range;
      this.plot.update({ traces, range, gaps, empty, extent: block.extent, marks: this.marks(timeline) });
    }
    this.plot.moveCursor(step);
  }

  trace(timeline, env) {
    const isChosen = env === timeline.env;
    const points = [];
    const resets = [];
    for (const row of this.block.rows) {
      const view = row.views.find((each) => each.env === env);
      const isOfEpisodeBefore = isChosen && row.step === 0;
      points.push([row.step, isOfEpisodeBefore ? null : (view?.reward ?? null)]);
      if (view?.step === 0 && !(isChosen && row.step > 0)) resets.push(row.step);
    }
    return { points, resets, isChosen, colour: seriesColour(timeline.envs.indexOf(env)) };
  }

  marks(timeline) {
    const { sequence, env, episode } = timeline;
    return incidentMarks(sequence, env).map((mark) => ({ ...mark, step: mark.step - episode.began }));
  }
}

class FramesView {
  static title = "Frames";
  static isOffered = () => report.sequences.size > 0;

  constructor() {
    this.element = html("main", { class: "screen" });
    const runOn = (direction) => this.picker.openBeside(direction);
    this.player = new Player(this.element, { onShow: () => this.remember(), runOn });
    const [pane] = this.player.panes;
    this.picker = new Picker(this.player, pane);
    const bars = new EpisodeBars((step) => this.goTo(Math.round(step)));
    const envs = new EnvTable((env) => this.picker.chooseEnv(env));
    const rewards = new RewardPlot(this.player);
    pane.parts.push(bars, envs, rewards, this);
    this.alerts = html("span", { class: "alerts" });
    const { transport } = this.player;
    const body = html("div", { class: "body" }, pane.stage.element, html("aside", {}, transport.tools, envs.element));
    const controls = transport.build(pane.position, this.alerts);
    this.element.append(
      bars.card,
      html("section", { class: "card player" }, this.picker.element, body, rewards.element, controls),
    );
  }

  async open(query) {
    if (!query.size && this.picker.timeline) return this.catchUp();
    const [sequence] = report.sequences.values();
    const step = await this.picker.restore(query, sequence, (episodes) => episodes.best.at(-1));
    return this.player.restore(query, step);
  }

  async catchUp() {
    await this.picker.catchUp();
    await this.player.refresh();
  }

  remember() {
    if (!this.element.hidden) addressBar.write("frames", { ...this.picker.state, ...this.player.state });
  }

  turn(by) {
    this.picker.turn(by);
  }

  goTo(trainingStep) {
    message.clear();
    this.player.seek(this.picker.openAt(this.picker.timeline.episodes, trainingStep));
  }

  show({ timeline, row }) {
    const { sequence, env } = timeline;
    const here = incidentMarks(sequence, env).filter((mark) => mark.step === row?.global);
    const texts = String(here.map((mark) => mark.text));
    if (texts !== this.shownAlerts) this.alerts.replaceChildren(...here.map((mark) => this.alert(mark, sequence)));
    this.shownAlerts = texts;
  }

  /** An incident's badge. It is red only if the pictures show an env that has the fault. */
  alert({ incident, text }, sequence) {
    const isInSight = !incident.envs.length || incident.envs.some((env) => sequence.envs.includes(env));
    const link = { class: isInSight ? "badge bad" : "badge", href: incidentAddress(sequence.capture, incident) };
    return html("a", link, isInSight ? text : `${text}, which these frames don't show`);
  }
}
