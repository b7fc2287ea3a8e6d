// Chooses what a pane shows: a capture, an env of it, and an episode of that env.
"use strict";

class Picker {
  /** In the address, `suffix` follows the names of its values. With `offersEnvs`, it has a menu of envs. */
  constructor(player, pane, { suffix = "", offersEnvs = false } = {}) {
    Object.assign(this, { player, pane, suffix, offersEnvs });
    this.captures = menu("Capture", (key) => this.chooseSequence(report.sequences.get(key)));
    this.envs = menu("Env", (env) => this.chooseEnv(Number(env)));
    const keydown = (event) => event.key === "Enter" && this.number.blur();
    this.number = html("input", { type: "number", "aria-label": "Episode", change: () => this.chooseTyped(), keydown });
    this.earlier = button("Previous episode", icon("left"), () => this.turn(-1));
    this.later = button("Next episode", icon("right"), () => this.turn(1));
    this.summary = html("span", { class: "muted span" });
    const stepper = html("span", { class: "group" }, this.earlier, this.number, this.later);
    const label = html("b", {}, "Episode");
    this.element = html("div", { class: "picker" }, this.captures, this.envs, label, stepper, this.summary);
    pane.parts.push(this);
  }

  get timeline() {
    return this.pane.timeline;
  }

  /** The values that it puts into the address. */
  get state() {
    const { timeline } = this.pane.shown;
    const values = { capture: report.sequences.size > 1 ? timeline.sequence.key : null, ...timeline.state };
    return Object.fromEntries(Object.entries(values).map(([name, value]) => [name + this.suffix, value]));
  }

  /** Open what an address says, and return a step to begin at. `usual(episodes)` chooses where it names none. */
  async restore(query, usualSequence, usual, usualEnv) {
    const key = query.get(`capture${this.suffix}`);
    if (key !== null && !report.sequences.has(key)) message.add(`There is no capture ${key} with frames.`);
    const sequence = report.sequences.get(key) ?? usualSequence;
    const env = numberIn(query, `env${this.suffix}`) ?? usualEnv ?? sequence.envs[0];
    if (!sequence.envs.includes(env)) message.add(`Env ${env} was not captured.`);
    const episodes = await sequence.episodes(sequence.envs.includes(env) ? env : sequence.envs[0]);
    const at = numberIn(query, `at${this.suffix}`);
    if (at !== null) return this.openAt(episodes, at, { explains: true });
    const number = numberIn(query, `episode${this.suffix}`);
    const began = numberIn(query, `began${this.suffix}`);
    this.open(episodes, number === null ? usual(episodes) : this.find(episodes, number, began));
    return this.timeline.first ?? 0;
  }

  /** A live run has gone on. */
  async catchUp() {
    const { sequence, env } = this.timeline;
    const episodes = await (report.sequences.get(sequence.key) ?? [...report.sequences.values()][0]).episodes(env);
    const { number, began } = this.timeline.episode;
    this.open(episodes, episodes.numbered(number, began) ?? episodes.best.at(-1));
  }

  open(episodes, episode) {
    this.pane.timeline = new EpisodeTimeline(episodes, episode);
  }

  /** Open the episode of the captured step that is nearest to a training step, and return that step. */
  openAt(episodes, trainingStep, { explains = false } = {}) {
    const { episode, step } = episodes.nearest(trainingStep);
    if (explains && episode.began + step !== trainingStep) {
      message.add(`Training step ${commas(trainingStep)} was not captured. This is the nearest that was.`);
    }
    if (this.timeline?.episode !== episode) this.open(episodes, episode);
    return step;
  }

  find(episodes, number, began = null) {
    const found = episodes.numbered(number, began);
    if (found) return found;
    const nearest = cheapest(episodes.captured, (episode) => Math.abs(episode.number - number));
    message.add(`Nothing was captured of an episode ${commas(number)}. The nearest is ${commas(nearest.number)}.`);
    return nearest;
  }

  chooseTyped() {
    const { episodes, episode } = this.timeline;
    const typed = this.number.valueAsNumber;
    message.clear();
    this.begin(episodes, Number.isNaN(typed) ? episode : this.find(episodes, typed));
    this.number.value = this.timeline.episode.number;
  }

  /** Open the next or previous captured episode, and say whether there is one. */
  openBeside(direction) {
    const { episodes, episode } = this.timeline;
    const next = episodes.beside(episode, direction);
    if (next) this.open(episodes, next);
    return Boolean(next);
  }

  /** One of two panes keeps the step, at which the other is being compared. */
  turn(direction) {
    message.clear();
    if (!this.openBeside(direction)) return;
    this.player.seek(this.player.panes.length > 1 ? this.player.step : this.timeline.first);
  }

  begin(episodes, episode) {
    this.open(episodes, episode);
    this.player.seek(this.timeline.first ?? 0);
  }

  chooseEnv(env) {
    this.moveTo(this.timeline.sequence, env);
  }

  chooseSequence(sequence) {
    this.moveTo(sequence, sequence.envs.includes(this.timeline.env) ? this.timeline.env : sequence.envs[0]);
  }

  /** A lone pane stays at its step of training. One of two starts the episode that was under way then. */
  moveTo(sequence, env) {
    changes.run(async () => {
      const episodes = await sequence.episodes(env);
      message.clear();
      const step = this.openAt(episodes, this.timeline.episode.began + this.player.step);
      await this.player.seek(this.player.panes.length > 1 ? this.timeline.first : step);
    });
  }

  show({ timeline }) {
    if (timeline === this.shownTimeline) return;
    this.shownTimeline = timeline;
    const { sequence, env, episodes, episode } = timeline;
    const captures = [...report.sequences.values()].map((each) => [each.key, each.title]);
    const envs = this.offersEnvs ? sequence.envs.map((each) => [each, `Env ${each}`]) : [];
    this.captures.offer(captures, sequence.key);
    this.envs.offer(envs, env);
    if (document.activeElement !== this.number) this.number.value = episode.number;
    this.earlier.disabled = !episodes.beside(episode, -1);
    this.later.disabled = !episodes.beside(episode, 1);
    const owner = env === null || this.offersEnvs ? "" : `of env ${env} · `;
    const flaw = episode.spans.length && badge(episode.flaw, "warn");
    setChildren(this.summary, owner + timeline.summary().join(" · "), flaw);
  }
}
