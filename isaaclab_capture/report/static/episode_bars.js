// The whole run for one env: a bar for each episode, as wide as it is long and as high as its whole return.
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

  show({ take, step }) {
    const { episodes, episode, reel, env } = take;
    this.episode = episode;
    if (episodes !== this.episodes) {
      const returns = episodes.all.map((each) => each.return);
      const range = withZero(usualRange(returns));
      this.hint.textContent = joined(
        `the whole return of each episode${env === null ? "" : ` of env ${env}`}`,
        episodes.hasUnknownReturns && "low and grey where it is not known",
        exceeds(returns, range) && "a few far ones are cut off",
      );
      const last = Math.max(endOf(episodes.all.at(-1)), reel.outline.isTimed ? reel.capture.steps : 0);
      this.element.style.color = seriesColour(reel.envs.indexOf(env));
      this.update({ episodes, range, extent: [episodes.all[0].began, last], marks: incidentMarks(reel, env) });
    }
    this.moveCursor(episode.began + step);
    if (this.width) fill(this.current, { d: this.outline([episode]) });
  }

  stepAxis() {
    return this.episodes.reel.outline.isTimed ? super.stepAxis() : [];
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
    const parts = new EpisodeTake(this.episodes, episode).summary();
    if (!("return" in episode)) parts.unshift("return not known");
    return [`episode ${commas(episode.number)}`, ...parts].join(" · ");
  }
}

/** The training step of an episode's end, or failing that, just past its last captured step. */
const endOf = (episode) => episode.began + (episode.length ?? lastOf(episode.spans.at(-1)) + 1);
