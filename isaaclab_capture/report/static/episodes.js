// A capture's frames as the episodes of each env, and one of those episodes as the player's timeline.
"use strict";

/** What an episode may lack, from the least to the most, in the words of its badge. */
const FLAWS = { none: "", end: "no end on record", start: "fragment" };

const FLAGS = ["terminated", "truncated"];

/** Such as "ended by fell_over", or "terminated" where only the flag is known. */
const howEnded = (cause) => (FLAGS.includes(cause) ? cause : `ended by ${cause}`);

class FrameSequence {
  constructor(key) {
    this.key = key;
    this.lists = new Map();
  }

  /** Adopt what the outline says now. */
  update(outline, capture, title) {
    Object.assign(this, { outline, capture, title, envs: outline.envs.map(({ env }) => env) });
    this.episodesByEnv = new Map();
    for (const list of this.lists.values()) list.outdate();
  }

  list(address) {
    if (!this.lists.has(address)) this.lists.set(address, new PagedList(address));
    return this.lists.get(address);
  }

  /** The episodes of `env` in order of time, captured or not. */
  async episodes(env) {
    const known = this.episodesByEnv;
    if (!known.has(env)) {
      const { episodes } = this.outline.envs.find((each) => each.env === env);
      known.set(env, new Episodes(this, env, await this.list(episodes).all()));
    }
    return known.get(env);
  }

  /** The rows from `start` up to `stop`, or as many of them as there are. */
  async rows(start, stop) {
    const { rows, rowsPerPage, count } = this.outline;
    const first = Math.floor(start / rowsPerPage);
    const length = Math.ceil(Math.min(stop, count) / rowsPerPage) - first;
    const pages = await Promise.all(Array.from({ length }, (_, index) => this.list(rows).page(first + index)));
    const skipped = first * rowsPerPage;
    return pages.flatMap((page) => page.items).slice(start - skipped, stop - skipped);
  }
}

/** One env's episodes. Each has its `number`, the training step at which it `began`, and its captured `spans`. */
class Episodes {
  constructor(sequence, env, items) {
    Object.assign(this, { sequence, env });
    // Where an episode's end was not recorded, the next one's start may still tell it.
    this.all = items.map((episode, index) => {
      const next = items[index + 1];
      const isFollowed = sequence.outline.isTimed && next?.number === episode.number + 1;
      const length = episode.length ?? (isFollowed ? next.began - episode.began : null);
      const own = { ...episode, length, isLast: !next };
      return { ...own, flaw: flawOf(own, env) };
    });
    this.hasUnknownReturns = this.all.some((episode) => !("return" in episode) && !episode.isLast);
    this.captured = this.all.filter((episode) => episode.spans.length);
  }

  /** The episodes that were captured from their start to their end, or failing any, the next best. */
  get best() {
    const rank = (episode) => Object.values(FLAWS).indexOf(episode.flaw);
    const top = rank(cheapest(this.captured, rank));
    return this.captured.filter((episode) => rank(episode) === top);
  }

  /** A resumed run may use a number twice, and `began` then tells which is meant. */
  numbered(number, began = null) {
    const same = this.all.filter((episode) => episode.number === number);
    return same.find((episode) => episode.began === began) ?? same.find(({ spans }) => spans.length) ?? same[0];
  }

  /** The captured episode that has the step nearest to a training step, and that step of it. */
  nearest(trainingStep) {
    const index = lastAtMost(this.captured, (episode) => episode.began, trainingStep);
    const near = [index, index - 1, index + 1].map((each) => this.captured[each]).filter(Boolean);
    const candidates = near.flatMap((episode) => {
      const steps = new Timeline(episode.spans).around(trainingStep - episode.began);
      return steps.map((step) => ({ episode, step }));
    });
    return cheapest(candidates, ({ episode, step }) => Math.abs(episode.began + step - trainingStep));
  }

  /** The next or previous captured episode, or undefined. */
  beside(episode, direction) {
    const position = this.all.indexOf(episode);
    for (let index = position + direction; this.all[index]; index += direction) {
      if (this.all[index].spans.length) return this.all[index];
    }
    return undefined;
  }
}

/** If all of an episode was captured and it still has no return, it was cut off. Without envs, no returns are known. */
function flawOf(episode, env) {
  const { spans, length, isLast } = episode;
  if (spans[0]?.[0] !== 0) return FLAWS.start;
  if ("return" in episode) return FLAWS.none;
  const isCutOff = env !== null && length !== null && spans[0][1] >= length;
  return isLast || isCutOff ? FLAWS.end : FLAWS.none;
}

const ROWS_PER_BLOCK = 2000; // of a longer episode, only so many are loaded and plotted at a time

class EpisodeTimeline extends Timeline {
  constructor(episodes, episode) {
    super(episode.spans);
    Object.assign(this, { episodes, episode, sequence: episodes.sequence, env: episodes.env });
    this.extent = [0, Math.max(episode.length ?? 0, this.last ?? 0)];
  }

  get streams() {
    return this.sequence.outline.streams;
  }

  get envs() {
    return this.sequence.envs;
  }

  /** The values that it puts into the address. */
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
    const rows = (await this.sequence.rows(start, stop + 1)).map((row, offset) => ({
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
      endedBy && howEnded(endedBy),
      spans.length ? share : "not captured",
    ].filter(Boolean);
  }
}
