// Small helpers. Text only ever enters the page as text nodes and attribute values, never as markup.
"use strict";

function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const ICONS = {
  play: "M5 3v10l8-5z",
  pause: "M5 3v10M11 3v10",
  back: "M4 4v8M12 4 7 8l5 4z",
  on: "M12 4v8M4 4l5 4-5 4z",
  left: "M10 3 5 8l5 5",
  right: "M6 3l5 5-5 5",
  minus: "M3 8h10",
  plus: "M3 8h10M8 3v10",
};

function icon(name) {
  const solid = ICONS[name].endsWith("z");
  return svg("svg", { class: solid ? "icon solid" : "icon", viewBox: "0 0 16 16" }, svg("path", { d: ICONS[name] }));
}

/** A click leaves the focus where it was, so that the space bar goes on playing and pausing. */
function button(label, content, click, attributes = {}) {
  const mousedown = (event) => event.preventDefault();
  return html(
    "button",
    { type: "button", title: label, "aria-label": label, click, mousedown, ...attributes },
    content,
  );
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const commas = (count) => count.toLocaleString("en-US");
const envColour = (column) => `var(--series-${column % 8})`;

/** Values that are not finite arrive as the texts "nan", "inf" and "-inf", and absent ones as null. */
const isNumber = (value) => typeof value === "number";
const isBad = (value) => typeof value === "string";

function figure(value, digits = 4) {
  if (!isNumber(value)) return value === "nan" ? "NaN" : (value ?? "–");
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  return size && (size >= 1e5 || size < 1e-3) ? rounded.toExponential().replace("+", "") : String(rounded);
}

/** The last index of `items` that is not past `value`, where `key` ascends. */
function lastAtMost(items, key, value) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
