// Two episodes, of any envs, ranks or runs, always at the same step of each.
"use strict";

class CompareView {
  static title = "Compare";
  static isOffered = () => report.sequences.size > 0;

  constructor() {
    this.element = html("main", { class: "screen compare" });
    this.player = new Player(this.element, { panes: 2, onShow: () => this.shown() });
    this.pickers = [];
    this.rewards = [];
    const halves = this.player.panes.map((pane, side) => {
      const picker = new Picker(this.player, pane, { suffix: side ? "2" : "", offersEnvs: true });
      const rewards = new RewardPlot(this.player, { isAlone: true });
      pane.parts.push(rewards);
      this.pickers.push(picker);
      this.rewards.push(rewards);
      const body = html("div", { class: "body" }, pane.stage.element);
      return html("section", { class: "card player half" }, picker.element, body, pane.position, rewards.element);
    });
    const { transport } = this.player;
    const controls = html("section", { class: "card" }, transport.build(transport.tools));
    this.element.append(html("div", { class: "halves" }, halves), controls);
  }

  /**
   * It opens on a run's first and last whole episodes, on two envs if it has only one episode or, with several
   * runs, on the last of two of them.
   */
  async open(query) {
    if (!query.size && this.pickers[0].timeline) return this.catchUp();
    const sequences = [...report.sequences.values()];
    const ofOtherRun = sequences.find((sequence) => sequence.capture.run !== sequences[0].capture.run);
    const { envs } = sequences[0];
    const isOnlyEpisode = sequences.length === 1 && (await sequences[0].episodes(envs[0])).best.length < 2;
    const otherEnv = isOnlyEpisode && !query.size ? envs[1] : undefined;
    const steps = await Promise.all([
      this.pickers[0].restore(query, sequences[0], (episodes) => episodes.best.at(ofOtherRun ? -1 : 0)),
      this.pickers[1].restore(query, ofOtherRun ?? sequences[0], (episodes) => episodes.best.at(-1), otherEnv),
    ]);
    return this.player.restore(query, Math.max(...steps));
  }

  async catchUp() {
    await Promise.all(this.pickers.map((picker) => picker.catchUp()));
    await this.player.refresh();
  }

  /** The left side stays as the reference. */
  turn(by) {
    this.pickers[1].turn(by);
  }

  shown() {
    this.shareScales();
    const [left, right] = this.pickers.map((picker) => picker.state);
    if (!this.element.hidden) addressBar.write("compare", { ...left, ...right, ...this.player.state });
  }

  shareScales() {
    const range = wholeRange(this.rewards.flatMap((rewards) => rewards.ownRange ?? []));
    const extent = wholeRange(this.rewards.flatMap((rewards) => rewards.block.extent));
    for (const { plot } of this.rewards) {
      if (String([plot.range, plot.extent]) !== String([range, extent])) plot.update({ range, extent });
    }
  }
}
