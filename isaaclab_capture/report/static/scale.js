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

/** The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least * (1 - 1e-9));
}

/** `value` without the error that a product of decimal fractions has. */
const exact = (value) => Number(value.toPrecision(12)) + 0;
const roundDown = (value, every) => exact(Math.floor(exact(value / every)) * every);
const roundUp = (value, every) => exact(Math.ceil(exact(value / every)) * every);

function multiples(first, last, every) {
  const start = roundUp(first, every);
  const count = Math.floor(exact((last - start) / every) + 1e-6) + 1;
  return Array.from({ length: count }, (_, index) => exact((Math.round(start / every) + index) * every));
}

/** Round whole numbers from `first` to `last`, of which there are at most about `most`. */
const roundTicks = (first, last, most) =>
  multiples(first, last, roundStep(Math.max((last - first) / Math.max(most, 1), 1)));

/** Round values that enclose a range, in ascending order. Without room for `most` of four or more, only two. */
function linearTicks([low, high], most) {
  const every = roundStep((high - low) / Math.max(most, 4));
  if (!(every > 1e-9 * Math.max(-low, high))) return [...new Set([low, high])];
  const ends = [roundDown(low, every), roundUp(high, every)];
  return most < 4 ? ends : multiples(...ends, every);
}

/** The same for a scale that is logarithmic above `unit`: two ends of one digit, and powers of ten between. */
function logarithmicTicks([low, high], unit, most) {
  const digit = (value) => 10 ** Math.floor(Math.log10(Math.abs(value) || 1));
  const ends = [roundDown(low, digit(low)), roundUp(high, digit(high))];
  const exponents = multiples(Math.log10(unit), Math.log10(Math.max(-ends[0], ends[1], unit)), 1);
  const place = (value) => Math.asinh(value / unit);
  const apart = (place(ends[1]) - place(ends[0])) / (most + 1);
  const ticks = [ends[0]];
  const powers = exponents.flatMap((exponent) => [-1, 1].map((sign) => exact(sign * 10 ** exponent)));
  for (const value of sortedNumbers([0, ...powers])) {
    if (Math.min(place(value) - place(ticks.at(-1)), place(ends[1]) - place(value)) >= apart) ticks.push(value);
  }
  return [...new Set([...ticks, ends[1]])];
}

/** All in one notation. */
function tickLabels(ticks) {
  const isPlain = ticks.every((tick) => !tick || (Math.abs(tick) >= 1e-4 && Math.abs(tick) < 1e6));
  const short = ticks.map((tick) => Number(tick.toPrecision(ticks.length > 1 ? MOST_DIGITS + 2 : 4)));
  return short.map((tick) => (isPlain || !tick ? String(tick) : tick.toExponential().replace("+", "")));
}
