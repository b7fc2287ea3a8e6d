// The ranges and the labels of a chart's axes.
"use strict";

const WILD_SHARE = 1 / 50; // of the values at either end, which may be left off a chart
const WILD_REACH = 10; // times the range of all the others
const LOGARITHMIC_RATIO = 1000; // of the largest value to a usual one; beyond it, a growth's start would look flat

const sortedNumbers = (values) => Float64Array.from(values.filter(isNumber)).sort();

/** The lowest and highest of the finite `values`, or null. */
function wholeRange(values) {
  const sorted = sortedNumbers(values);
  return sorted.length ? [sorted[0], sorted.at(-1)] : null;
}

/** The same, but without a few wild ones that would flatten all the others. */
function usualRange(values) {
  const sorted = sortedNumbers(values);
  if (!sorted.length) return null;
  const few = Math.floor(sorted.length * WILD_SHARE);
  const usualLow = sorted[few];
  const usualHigh = sorted[sorted.length - 1 - few];
  const reach = WILD_REACH * (usualHigh - usualLow) || Infinity;
  const low = sorted[0] < usualLow - reach ? usualLow : sorted[0];
  const high = sorted.at(-1) > usualHigh + reach ? usualHigh : sorted.at(-1);
  return [low, high];
}

const exceeds = (values, range) => values.some((value) => isNumber(value) && (value < range[0] || value > range[1]));
const withZero = (range) => range && [Math.min(range[0], 0), Math.max(range[1], 0)];

/** The size above which `values` are best drawn logarithmically, or null if they need no such scale. */
function logarithmicUnit(values) {
  const sizes = sortedNumbers(values.filter((value) => isNumber(value) && value !== 0).map(Math.abs));
  const usual = sizes[Math.floor(sizes.length / 4)];
  return sizes.at(-1) > LOGARITHMIC_RATIO * usual ? usual : null;
}

/** The labels of a range's two ends, with as many digits as tell them apart. */
function rangeLabels([low, high]) {
  let digits = 3;
  while (low < high && figure(low, digits) === figure(high, digits) && digits < MOST_DIGITS) digits += 1;
  return [figure(low, digits), figure(high, digits)];
}

/** Round whole numbers from `first` to `last`, of which there are at most about `most`. */
function roundTicks(first, last, most) {
  const least = Math.max((last - first) / Math.max(most, 1), 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const every = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const ticks = [];
  for (let tick = Math.ceil(first / every) * every; tick <= last; tick += every) ticks.push(tick + 0);
  return ticks;
}
