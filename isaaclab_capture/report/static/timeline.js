// What a player plays: rows along an axis of steps, of which some may not have been saved.
"use strict";

/**
 * `spans` are the stretches of saved steps, as [first step, count, first row]. A subclass gives:
 * `extent`, the first and last step of the axis; `envs`, and `env`, the chosen one; `streams`;
 * `load(step)`, which resolves to the `block` of rows around a step, and its `row` if it was saved;
 * `slots(row, step)`, the pictures to show; and `describe(row, step)`, the parts of a line that says where it is.
 */
class Timeline {
  constructor(spans) {
    this.spans = spans;
  }

  get first() {
    return this.spans[0]?.[0];
  }

  get last() {
    return this.spans.length ? lastOf(this.spans.at(-1)) : undefined;
  }

  spanIndex(step) {
    return lastAtMost(this.spans, ([first]) => first, step);
  }

  /** The number of a step's row, or undefined if it was not saved. */
  rowNumber(step) {
    const span = this.spans[this.spanIndex(step)];
    if (!span || step > lastOf(span) || !Number.isInteger(step - span[0])) return undefined;
    return span[2] + step - span[0];
  }

  /** The first saved step after `step`, or undefined. */
  after(step) {
    const index = this.spanIndex(step);
    const span = this.spans[index];
    return span && step < lastOf(span) ? Math.floor(step) + 1 : this.spans[index + 1]?.[0];
  }

  /** The last saved step before `step`, or undefined. */
  before(step) {
    const index = this.spanIndex(step);
    const span = this.spans[index];
    if (span && step > span[0]) return Math.min(Math.ceil(step) - 1, lastOf(span));
    return this.spans[index - 1] && lastOf(this.spans[index - 1]);
  }

  /** The saved steps next to `step`, and itself if it is one. */
  around(step) {
    const own = this.rowNumber(step) === undefined ? undefined : step;
    return [own, this.before(step), this.after(step)].filter(isNumber);
  }

  /** The stretches from `first` to `last` that were not saved, as [first, last]. */
  gaps(first, last) {
    const gaps = [];
    let next = first;
    for (const span of [...this.spans, [last + 1, 1]]) {
      const end = Math.min(span[0] - 1, last);
      if (end >= next) gaps.push([next, end]);
      next = Math.max(next, Math.floor(lastOf(span)) + 1);
    }
    return gaps;
  }
}

const lastOf = ([first, count]) => first + count - 1;

/** One env in a row. At its step 0, the reward and the ending are those of its episode before. */
const readView = ([env, episode, step, reward, ending]) => ({ env, episode, step, reward, ending });

/** The keys of the series that went bad in an env of a recording. */
const offendersOf = (recording, env) => recording.offenders[recording.envs.indexOf(env)] ?? [];

/** The recording of an incident, an ending or a finding, which is loaded whole. */
class RecordedTimeline extends Timeline {
  /** `offending` is the stream that is shown for all envs, and not only for the chosen one. */
  constructor(recording, env, offending) {
    super(recording.rows.map((row, number) => [row.step, 1, number]));
    Object.assign(this, { recording, env, offending, envs: recording.envs, streams: recording.streams });
    this.extent = [this.first, this.last];
    this.offenders = offendersOf(recording, env);
    this.block = { rows: recording.rows.map((row) => ({ ...row, views: row.views.map(readView) })) };
  }

  async load(step) {
    return { block: this.block, row: this.block.rows[this.rowNumber(step)] };
  }

  slots(row) {
    const others = this.envs.filter((env) => env !== this.env);
    return this.streams.flatMap((stream) =>
      [this.env, ...(stream === this.offending ? others : [])].map((env) => ({
        stream,
        env,
        frame: row?.frames.find((frame) => frame.stream === stream && (frame.env ?? null) === env),
        why: row?.note ?? "No picture was kept of this step",
      })),
    );
  }

  describe(row, step) {
    const { axis } = this.recording;
    const isReset = !Number.isInteger(step);
    const training = axis === "step" && row && `training step ${commas(row.global)}`;
    return [`${isReset ? "reset after " : ""}${axis} ${commas(Math.floor(step))}`, training, row?.place, row?.note];
  }
}
