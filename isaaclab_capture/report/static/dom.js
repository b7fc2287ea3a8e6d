// Small helpers. Text only ever enters the page as text nodes and attribute values, never as markup.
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
