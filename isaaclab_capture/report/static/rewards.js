// The rewards of the episode that is on show.
"use strict";

/** Of all captured envs over the steps of the chosen one's episode, or with `isAlone`, only of that. */
class RewardPlot {
  constructor(player, { isAlone = false } = {}) {
    this.isAlone = isAlone;
    this.plot = new Plot("rewards", (step) => player.seekNear(step));
    const keys = [chartKey("reset", "reset"), chartKey("gap", "not captured"), chartKey("incident", "incident")];
    this.element = html("div", { class: "plot" }, html("h3", {}, "Reward", keys), this.plot.element);
  }

  show({ take, block, step }) {
    if (block !== this.block) {
      this.block = block;
      const envs = this.isAlone ? [take.env] : take.envs;
      const traces = envs.map((env) => this.trace(take, env));
      const range = wholeRange(traces.flatMap((trace) => trace.points.map(([, value]) => value)));
      const gaps = take.gaps(block.extent[0], block.extent[1] - 1);
      const empty = "No rewards were recorded for these steps";
      this.ownRange = range;
      this.plot.update({ traces, range, gaps, empty, extent: block.extent, marks: this.marks(take) });
    }
    this.plot.moveCursor(step);
  }

  trace(take, env) {
    const isChosen = env === take.env;
    const points = [];
    const resets = [];
    for (const row of this.block.rows) {
      const view = row.views.find((each) => each.env === env);
      const isOfEpisodeBefore = isChosen && row.step === 0;
      points.push([row.step, isOfEpisodeBefore ? null : (view?.reward ?? null)]);
      if (view?.step === 0 && !(isChosen && row.step > 0)) resets.push(row.step);
    }
    return { points, resets, isChosen, colour: seriesColour(take.envs.indexOf(env)) };
  }

  marks(take) {
    return incidentMarks(take.reel, take.env).map((mark) => ({ ...mark, step: mark.step - take.episode.began }));
  }
}
