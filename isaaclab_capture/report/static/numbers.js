// Numbers as text, and searching among them.
"use strict";

const MOST_DIGITS = 7; // those of a float32

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const commas = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${commas(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Values that are not finite arrive as the texts "nan", "inf" and "-inf", and absent ones as null. */
const isNumber = (value) => typeof value === "number";
const isBad = (value) => typeof value === "string";

/** Short, but a fraction is not rounded to a whole number. */
function figure(value, digits = 4) {
  if (!isNumber(value)) return value === "nan" ? "NaN" : (value ?? "–");
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  if (size && (size >= 1e5 || size < 1e-3)) return rounded.toExponential().replace("+", "");
  const isFalselyWhole = Number.isInteger(rounded) && rounded !== value && digits < MOST_DIGITS;
  return isFalselyWhole ? figure(value, digits + 1) : String(rounded);
}

function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  if (share < 1 && share >= 0.995) return ">99%";
  return `${Math.round(100 * share)}%`;
}

/** The last index of `items` that is not past `value`, or -1. `key` ascends. */
function lastAtMost(items, key, value) {
  let low = -1;
  let high = items.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The item with the lowest `cost`, and of equal ones the first. */
function cheapest(items, cost) {
  let best;
  let lowest = Infinity;
  for (const item of items) {
    const own = cost(item);
    if (best === undefined || own < lowest) [best, lowest] = [item, own];
  }
  return best;
}
