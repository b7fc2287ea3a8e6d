// The captured frames of one capture, as the episodes of each of its envs.
"use strict";

/** What an episode may lack, from the least to the most, in the words of its badge. */
const FLAWS = { none: "", end: "no end on record", start: "fragment" };

class Reel {
  constructor(key) {
    this.key = key;
    this.lists = new Map();
  }

  /** Take what the outline says now. */
  update(outline, capture, title) {
    Object.assign(this, { outline, capture, title, envs: outline.envs.map(({ env }) => env) });
    this.episodesByEnv = new Map();
    for (const list of this.lists.values()) list.outdate();
  }

  list(address) {
    if (!this.lists.has(address)) this.lists.set(address, new PagedList(address));
    return this.lists.get(address);
  }

  /** Those of `env` in order of time, captured or not. */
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

/** One env's. Each has its `number`, the training step at which it `began`, and its captured `spans`. */
class Episodes {
  constructor(reel, env, items) {
    Object.assign(this, { reel, env });
    // Where an episode's end was not recorded, the next one's start may still tell it.
    this.all = items.map((episode, index) => {
      const next = items[index + 1];
      const isFollowed = reel.outline.isTimed && next?.number === episode.number + 1;
      const length = episode.length ?? (isFollowed ? next.began - episode.began : null);
      const own = { ...episode, length, isLast: !next };
      return { ...own, flaw: flawOf(own, env) };
    });
    this.hasUnknownReturns = this.all.some((episode) => !("return" in episode) && !episode.isLast);
    this.captured = this.all.filter((episode) => episode.spans.length);
  }

  /** Those that were captured from their start to their end, or failing any, the next best. */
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
      const steps = new Take(episode.spans).around(trainingStep - episode.began);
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
