// The pieces that views are put together from.
"use strict";

/** Parts that are empty are left out. */
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const muted = (...parts) => html("span", { class: "muted" }, joined(...parts));
const dot = (colour) => html("i", { class: "dot", colour });
const chartKey = (kind, text) => html("span", { class: `key ${kind}` }, text);

/** A long name, which may break between its parts. */
const breakable = (name) => name.split(/(?<=[/_.])(?![^[]*\])|(?=\[)/).flatMap((part) => [part, html("wbr")]);

const badge = (text, tone = "") => html("span", { class: `badge ${tone}` }, text);
const card = (title, ...children) => html("section", { class: "card" }, html("h2", {}, title), children);
const note = (...children) => html("p", { class: "note" }, children);
const seriesColour = (number) => `var(--series-${number % 8})`;

/** A line of small print. Parts that are empty are left out. */
function facts(...parts) {
  const spans = parts.filter(Boolean).map((part) => html("span", {}, part));
  return html("p", { class: "facts" }, spans);
}

function figureCard(number, what, detail, tone = "") {
  return html("div", { class: `card ${tone}` }, html("b", {}, number), what, detail && html("small", {}, detail));
}

function tableRow(name, ...values) {
  const cells = values.map((value) => html("td", {}, value));
  return html("tr", {}, html("th", {}, name), cells);
}

function table(kind, headings, rows) {
  const cells = headings.map((heading) => html("th", {}, heading));
  const head = cells.length && html("thead", {}, html("tr", {}, cells));
  return html("table", { class: kind }, head, html("tbody", {}, rows));
}
