// One zoom for all the pictures of a player.
"use strict";

const MOST_ZOOM = 64;

/** The magnified part of a picture: `x` and `y` are its corner, as shares of the whole. */
class Zoom extends EventTarget {
  scale = 1;
  x = 0;
  y = 0;
  /** The middle of the chosen env's view in a grid, which the keys and buttons zoom in on. */
  aim = [0.5, 0.5];

  /** Magnify about a point of the tile, which stays where it is. */
  by(factor, across = 0.5, down = 0.5) {
    const before = this.scale;
    this.scale = clamp(before * factor, 1, MOST_ZOOM);
    const moved = this.scale / before - 1;
    this.pan(across * moved, down * moved);
  }

  closer() {
    this.by(2, ...(this.scale > 1 ? [] : this.aim.map((share) => 2 * share - 0.5)));
  }

  pan(across, down) {
    this.x = clamp(this.x + across / this.scale, 0, 1 - 1 / this.scale);
    this.y = clamp(this.y + down / this.scale, 0, 1 - 1 / this.scale);
    this.dispatchEvent(new Event("change"));
  }

  fit() {
    this.by(1 / MOST_ZOOM);
  }

  /** The zoom as the address has it. */
  get text() {
    return this.scale > 1 ? [this.scale, this.x, this.y].map((value) => +value.toFixed(4)).join("_") : null;
  }

  set text(text) {
    const [scale, x, y] = (text ?? "").split("_").map(Number);
    Object.assign(this, { scale: clamp(scale || 1, 1, MOST_ZOOM), x: x || 0, y: y || 0 });
    this.pan(0, 0);
  }

  /** Let the pointer zoom and move what `element` shows. */
  follow(element) {
    const zoomAt = (event, factor) => {
      const box = element.getBoundingClientRect();
      this.by(factor, (event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    };
    let last;
    fill(element, {
      dblclick: (event) => (this.scale < 16 ? zoomAt(event, 4) : this.fit()),
      wheel: (event) => {
        if (!event.ctrlKey && !event.metaKey) return; // a pinch on a trackpad sets ctrlKey
        event.preventDefault();
        zoomAt(event, 2 ** (clamp(-event.deltaY, -25, 25) / 50));
      },
      pointerdown: (event) => {
        element.setPointerCapture(event.pointerId);
        last = event;
      },
      pointermove: (event) => {
        if (!element.hasPointerCapture(event.pointerId) || event.pointerId !== last.pointerId) return;
        const { clientWidth, clientHeight } = element;
        this.pan((last.clientX - event.clientX) / clientWidth, (last.clientY - event.clientY) / clientHeight);
        last = event;
      },
    });
  }

  buildButtons() {
    const level = button("Zoom to fit", "Fit", () => this.fit(), { class: "level" });
    this.addEventListener("change", () => (level.textContent = this.scale > 1 ? `${figure(this.scale, 2)}×` : "Fit"));
    const smaller = button("Zoom out", icon("minus"), () => this.by(0.5));
    const larger = button("Zoom in", icon("plus"), () => this.closer());
    return html("span", { class: "group" }, smaller, level, larger);
  }

  /** What each key does. */
  get keys() {
    return { "+": () => this.closer(), "=": () => this.closer(), "-": () => this.by(0.5), 0: () => this.fit() };
  }
}
