// Building and updating the page. Text only ever enters it as text nodes and attribute values, never as markup.
"use strict";

function fill(node, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name === "colour") node.style.color = value;
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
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

/** A click commits what was typed, and takes no focus, so that the space bar goes on playing and pausing. */
function button(label, content, click, attributes = {}) {
  const mousedown = (event) => {
    event.preventDefault();
    document.activeElement.blur();
  };
  const named = { type: "button", title: label, "aria-label": label };
  return html("button", { ...named, click, mousedown, ...attributes }, content);
}

/** A drop-down list of [value, text] pairs. It is hidden while there is no choice. */
function menu(label, choose) {
  const change = (event) => {
    event.target.blur();
    choose(event.target.value);
  };
  const element = html("select", { "aria-label": label, change });
  let offered;
  element.offer = (options, chosen) => {
    if (JSON.stringify(options) !== offered) {
      offered = JSON.stringify(options);
      element.replaceChildren(...options.map(([value, text]) => html("option", { value }, text)));
    }
    element.hidden = options.length < 2;
    if (element.value !== String(chosen) && document.activeElement !== element) element.value = chosen;
  };
  return element;
}

function setChildren(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

/** Scroll `container` alone, and only if `node` is out of its sight. */
function reveal(node, container) {
  const inner = node.getBoundingClientRect();
  const outer = container.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    container.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
  }
  if (inner.left < outer.left || inner.right > outer.right) {
    container.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }
}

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

/** Make `old` like `fresh`. A node that stays keeps its listeners, which therefore must not hold on to data. */
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.chart || fresh.chart) return old.replaceWith(fresh);
  if (old.isEqualNode(fresh) && !fresh.querySelector?.(".chart")) return;
  if (fresh.nodeType !== Node.ELEMENT_NODE) return void (old.data = fresh.data);
  const names = new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()]);
  names.delete("open"); // the user's to choose
  for (const name of names) {
    if (name === "style") old.style.cssText = fresh.style.cssText; // a served page may set no style attribute
    else if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  patchChildren(old, [...fresh.childNodes]);
}

function patchChildren(node, fresh) {
  const old = [...node.childNodes];
  fresh.forEach((child, index) => (old[index] ? patch(old[index], child) : node.append(child)));
  for (const child of old.slice(fresh.length)) child.remove();
}

/** Like `setChildren`. A slot that is empty keeps its place, so that those after it stay what they are. */
function patchSlots(node, ...slots) {
  patchChildren(node, slots.map((slot) => slot || document.createComment("")));
}
