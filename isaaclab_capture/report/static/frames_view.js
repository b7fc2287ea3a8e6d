// The captured frames, one episode of one env at a time.
"use strict";

class FramesView {
  static title = "Frames";
  static isOffered = () => report.reels.size > 0;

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
    if (!query.size && this.picker.take) return this.catchUp();
    const [reel] = report.reels.values();
    const step = await this.picker.restore(query, reel, (episodes) => episodes.best.at(-1));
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
    this.player.seek(this.picker.openAt(this.picker.take.episodes, trainingStep));
  }

  show({ take, row }) {
    const { reel, env } = take;
    const here = incidentMarks(reel, env).filter((mark) => mark.step === row?.global);
    const texts = String(here.map((mark) => mark.text));
    if (texts !== this.shownAlerts) this.alerts.replaceChildren(...here.map((mark) => this.alert(mark, reel)));
    this.shownAlerts = texts;
  }

  /** It is red only if the pictures show an env that has the fault. */
  alert({ incident, text }, reel) {
    const isInSight = !incident.envs.length || incident.envs.some((env) => reel.envs.includes(env));
    const link = { class: isInSight ? "badge bad" : "badge", href: incidentAddress(reel.capture, incident) };
    return html("a", link, isInSight ? text : `${text}, which these frames don't show`);
  }
}
