// The address after # holds the whole view, as in #frames?env=2&episode=12&step=73.
"use strict";

const ADDRESS_PAUSE = 100; // milliseconds; browsers refuse an address that changes more often

/** A value may be a list. Those that are null or undefined are left out. */
function addressOf(view, values = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    for (const item of [value ?? []].flat()) query.append(name, item);
  }
  return `#${view}${query.size ? "?" : ""}${query.toString().replaceAll("%2F", "/")}`;
}

function readAddress() {
  const [view, ...rest] = location.hash.slice(1).split("?");
  return { view, query: new URLSearchParams(rest.join("?")) };
}

const addressBar = {
  /** The address that the page has shown or written last. Any other is the user's, and is not written over. */
  own: location.hash,
  wanted: null,
  timer: null,

  write(view, values) {
    this.wanted = addressOf(view, values);
    if (!this.timer) this.flush();
  },

  flush() {
    this.timer = null;
    if (this.wanted === null || this.wanted === this.own || location.hash !== this.own) return;
    history.replaceState(null, "", this.wanted);
    this.own = location.hash;
    this.wanted = null;
    this.timer = setTimeout(() => this.flush(), ADDRESS_PAUSE);
  },

  /** Adopt the user's address for the page's own. */
  accept() {
    this.own = location.hash;
    this.wanted = null;
  },
};

/** Says where the page can't show what was asked for. */
const message = {
  element: document.querySelector(".message"),

  add(text) {
    this.element.append(`${text} `);
    this.element.hidden = false;
  },

  clear() {
    this.element.replaceChildren();
    this.element.hidden = true;
  },
};

/** A number from the address, or null. */
function numberIn(query, name) {
  const text = query.get(name);
  if (text === null) return null;
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  message.add(`The address has ${name}=${text}, which is no number.`);
  return null;
}

/** Runs one change of view at a time, and marks the page as busy meanwhile. */
const changes = {
  waiting: 0,
  last: Promise.resolve(),

  run(change) {
    this.waiting += 1;
    document.body.setAttribute("aria-busy", true);
    this.last = this.last
      .then(change)
      .catch((error) => message.add(error.message))
      .finally(() => {
        this.waiting -= 1;
        document.body.setAttribute("aria-busy", this.waiting > 0);
      });
    return this.last;
  },
};

/** Call `show(view, query)` now, and whenever the user changes the address. */
function followAddress(show) {
  const route = () =>
    changes.run(() => {
      const { view, query } = readAddress();
      addressBar.accept();
      message.clear();
      return show(view, query);
    });
  addEventListener("hashchange", route);
  route();
}
