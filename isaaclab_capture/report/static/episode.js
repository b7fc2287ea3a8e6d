// One env's episode in the player, along its own steps.
"use strict";

const ROWS_PER_BLOCK = 2000; // of a longer episode, only so many are loaded and plotted at a time

class EpisodeTake extends Take {
  constructor(episodes, episode) {
    super(episode.spans);
    Object.assign(this, { episodes, episode, reel: episodes.reel, env: episodes.env });
    this.extent = [0, Math.max(episode.length ?? 0, this.last ?? 0)];
  }

  get streams() {
    return this.reel.outline.streams;
  }

  get envs() {
    return this.reel.envs;
  }

  /** For the address. */
  get state() {
    const { number, began } = this.episode;
    const isAmbiguous = this.episodes.numbered(number) !== this.episode;
    return { env: this.env, episode: number, began: isAmbiguous ? began : null };
  }

  async load(step) {
    if (!this.spans.length) return { block: (this.block ??= { rows: [], extent: this.extent }) };
    const firstRow = this.spans[0][2];
    const index = Math.floor((this.rowNumber(this.around(step)[0]) - firstRow) / ROWS_PER_BLOCK);
    if (this.block?.index !== index) this.block = await this.loadBlock(index);
    const { block } = this;
    return { block, row: block.rows[this.rowNumber(step) - block.start] };
  }

  /** It has one row more than the episode: where an env resets in its last step, that has the last reward. */
  async loadBlock(index) {
    const start = this.spans[0][2] + index * ROWS_PER_BLOCK;
    const end = this.rowNumber(this.last) + 1;
    const stop = Math.min(start + ROWS_PER_BLOCK, end);
    const rows = (await this.reel.rows(start, stop + 1)).map((row, offset) => ({
      ...row,
      step: start + offset < end ? this.stepOfRow(start + offset) : row.global - this.episode.began,
      views: row.views.map(readView),
    }));
    if (rows.length > stop - start && rows.at(-1).step !== this.episode.length) rows.pop();
    const extent = [index ? rows[0].step : 0, stop < end ? rows.at(-1).step : this.extent[1]];
    return { index, start, rows, extent };
  }

  stepOfRow(number) {
    const [step, , row] = this.spans[lastAtMost(this.spans, (span) => span[2], number)];
    return step + number - row;
  }

  slots(row, step) {
    const views = row?.views ?? [];
    const column = views.findIndex((view) => view.env === this.env);
    const colour = seriesColour(this.envs.indexOf(this.env));
    const chosen = column >= 0 && { env: this.env, column, count: views.length, colour };
    const streams = new Set([...this.streams, ...(row?.frames ?? []).map((frame) => frame.stream)]);
    const why = row ? "This stream was not saved at this step" : this.whyNot(step);
    return [...streams].map((stream) => ({
      stream,
      frame: row?.frames.find((frame) => frame.stream === stream),
      chosen,
      why,
    }));
  }

  /** A length that was told from the next episode's start may include a step that only reset the env. */
  get lengthText() {
    return `${this.episode.endedBy ? "" : "about "}${counted(this.episode.length, "step")}`;
  }

  whyNot(step) {
    const { length } = this.episode;
    if (length !== null && step >= length) return `This episode ended after ${this.lengthText}`;
    return this.spans.length ? `Step ${commas(step)} was not captured` : "No step of this episode was captured";
  }

  describe(row, step) {
    const training = isNumber(row?.global) && `training step ${commas(row.global)}`;
    return [`step ${commas(step)}`, row ? training : "no frame"];
  }

  /** Its whole return and length, and how much of it there is to see. */
  summary() {
    const { length, endedBy, spans } = this.episode;
    const captured = sum(spans.map(([, count]) => count));
    let share = `${counted(captured, "frame")} in ${counted(spans.length, "part")}`;
    if (spans.length === 1) share = `steps ${commas(this.first)}–${commas(this.last)} captured`;
    return [
      "return" in this.episode && `return ${figure(this.episode.return)}`,
      length !== null && this.lengthText,
      endedBy && `ended by ${endedBy}`,
      spans.length ? share : "not captured",
    ].filter(Boolean);
  }
}
