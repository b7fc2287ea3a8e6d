// The pictures of one step, as large as they fit, under one zoom.
"use strict";

const CLIP_RATE = 30;
const MOST_ZOOM = 64;
const TILE_GAP = 10;
const CAPTION_HEIGHT = 38; // the name above a picture, and the details below it
const LEAST_TILE = 90;

/** The magnified part of a picture: `x` and `y` are its corner, as shares of the whole. */
class Zoom extends EventTarget {
  scale = 1;
  x = 0;
  y = 0;

  /** Magnify about a point of the tile, which stays where it is. */
  by(factor, across = 0.5, down = 0.5) {
    const before = this.scale;
    this.scale = clamp(before * factor, 1, MOST_ZOOM);
    const moved = this.scale / before - 1;
    this.pan(across * moved, down * moved);
  }

  pan(across, down) {
    this.x = clamp(this.x + across / this.scale, 0, 1 - 1 / this.scale);
    this.y = clamp(this.y + down / this.scale, 0, 1 - 1 / this.scale);
    this.dispatchEvent(new Event("change"));
  }

  fit() {
    this.by(1 / MOST_ZOOM);
  }

  buildButtons() {
    const level = button("Zoom to fit", "Fit", () => this.fit(), { class: "level" });
    this.addEventListener("change", () => (level.textContent = this.scale > 1 ? `${figure(this.scale, 2)}×` : "Fit"));
    const out = button("Zoom out", icon("minus"), () => this.by(0.5));
    return html(
      "span",
      { class: "group" },
      out,
      level,
      button("Zoom in", icon("plus"), () => this.by(2)),
    );
  }

  /** What each key does. */
  get keys() {
    return { "+": () => this.by(2), "=": () => this.by(2), "-": () => this.by(0.5), 0: () => this.fit() };
  }
}

function settled(media, event) {
  return new Promise((resolve, reject) => {
    media[`on${event}`] = resolve;
    media.onerror = reject;
  });
}

class Tile {
  constructor({ stream, env }, zoom) {
    Object.assign(this, { stream, env, zoom });
    this.canvas = html("canvas", { width: 4, height: 3, role: "img", "aria-label": stream });
    this.notice = html("p", { class: "notice" });
    this.detail = html("p", { class: "detail" });
    this.window = html("div", { class: "window" }, this.canvas, this.notice);
    this.name = html("figcaption", { class: "name" }, stream);
    this.element = html("figure", { class: "tile" }, this.name, this.window, this.detail);
    this.listen();
  }

  listen() {
    const zoomAt = (event, factor) => {
      const box = this.window.getBoundingClientRect();
      this.zoom.by(factor, (event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
    };
    let last;
    fill(this.window, {
      dblclick: (event) => (this.zoom.scale < 16 ? zoomAt(event, 4) : this.zoom.fit()),
      wheel: (event) => {
        if (!event.ctrlKey && !event.metaKey) return; // a pinch on a trackpad sets ctrlKey
        event.preventDefault();
        zoomAt(event, 2 ** (clamp(-event.deltaY, -25, 25) / 50));
      },
      pointerdown: (event) => {
        this.window.setPointerCapture(event.pointerId);
        last = event;
      },
      pointermove: (event) => {
        if (!this.window.hasPointerCapture(event.pointerId) || event.pointerId !== last.pointerId) return;
        const { clientWidth, clientHeight } = this.window;
        this.zoom.pan((last.clientX - event.clientX) / clientWidth, (last.clientY - event.clientY) / clientHeight);
        last = event;
      },
    });
  }

  async fromClip({ src, at }) {
    this.video ??= Object.assign(html("video", { preload: "auto" }), { muted: true });
    if (this.video.getAttribute("src") !== src || this.video.error) {
      this.video.src = src;
      await settled(this.video, "loadeddata");
    }
    this.video.currentTime = (at + 0.5) / CLIP_RATE;
    await settled(this.video, "seeked");
    return [this.video, 0, 0, this.video.videoWidth, this.video.videoHeight];
  }

  async fromImage({ src, crop }) {
    const image = html("img", { src });
    await settled(image, "load");
    return [image, ...(crop ?? [0, 0, image.naturalWidth, image.naturalHeight])];
  }

  /** Load `frame`, and return a function that shows it. */
  async prepare(frame) {
    if (!frame) return () => this.show(null, "Not saved at this step");
    if (!frame.src) return () => this.show(null, "Its file is not finished");
    try {
      const picture = await ("at" in frame ? this.fromClip(frame) : this.fromImage(frame));
      return () => this.show(picture, "", frame);
    } catch {
      return () => this.show(null, "Its file is gone, or this browser can't read it");
    }
  }

  show(picture, notice, frame = {}) {
    const [width, height] = picture ? picture.slice(3) : [this.canvas.width, this.canvas.height];
    Object.assign(this.canvas, { width, height }); // also clears it
    if (picture) this.canvas.getContext("2d").drawImage(...picture, 0, 0, width, height);
    this.notice.textContent = notice;
    const facts = [
      this.env !== undefined && [`env ${this.env}`],
      "from" in frame && [`from step ${commas(frame.from)}`, "held"],
      frame.nonfinite && [`${commas(frame.nonfinite)} non-finite`, "bad"],
      "white" in frame && [`white = ${figure(frame.white, 3)}`],
      "at" in frame && ["lossy video"],
    ].filter(Boolean);
    this.detail.replaceChildren(...facts.map(([text, kind]) => html("span", { class: kind }, text)));
    this.detail.title = facts.map(([text]) => text).join(", ");
  }

  get aspect() {
    return this.canvas.width / this.canvas.height;
  }

  place(height, widest) {
    const width = Math.floor(Math.min(height * this.aspect, widest));
    const { scale, x, y } = this.zoom;
    this.element.style.width = `${width}px`;
    this.window.style.height = `${Math.floor(width / this.aspect)}px`;
    this.window.classList.toggle("zoomed", scale > 1);
    this.canvas.style.transform = `scale(${scale}) translate(${-100 * x}%, ${-100 * y}%)`;
    // Nearest-neighbour sampling keeps enlarged pixels sharp, but would drop detail from a shrunken picture.
    this.canvas.style.imageRendering = width * scale * devicePixelRatio >= this.canvas.width ? "pixelated" : "auto";
  }
}

class Stage {
  constructor(zoom) {
    this.zoom = zoom;
    this.tiles = [];
    this.element = html("div", { class: "stage" });
    zoom.addEventListener("change", () => this.arrange());
    new ResizeObserver(() => requestAnimationFrame(() => this.arrange())).observe(this.element);
  }

  setTiles(tiles) {
    this.tiles = tiles;
    this.element.replaceChildren(...this.tiles.map((tile) => tile.element));
    this.element.hidden = !tiles.length;
  }

  /** Streams that are switched off are not loaded. */
  async prepare(frames, switchedOff) {
    const shows = await Promise.all(
      this.tiles.map((tile, index) => (switchedOff.has(tile.stream) ? null : tile.prepare(frames[index]))),
    );
    return () => {
      this.tiles.forEach((tile, index) => {
        tile.element.hidden = !shows[index];
        shows[index]?.();
      });
      this.arrange();
    };
  }

  /** Give all tiles the greatest common height at which their wrapped lines fit. */
  arrange() {
    const tiles = this.tiles.filter((tile) => !tile.element.hidden);
    const width = this.element.clientWidth - 1;
    if (width < 1) return;
    const limit = parseFloat(getComputedStyle(this.element).maxHeight); // set where the page scrolls
    const room = limit || this.element.clientHeight;
    const fits = (height) => {
      let [lines, used] = [0, Infinity];
      for (const tile of tiles) {
        const needed = Math.min(height * tile.aspect, width);
        if (used + needed > width) [lines, used] = [lines + 1, 0];
        used += needed + TILE_GAP;
      }
      return lines * (height + CAPTION_HEIGHT + TILE_GAP) - TILE_GAP <= room;
    };
    let height = Math.floor(Math.min(room - CAPTION_HEIGHT, Math.max(...tiles.map((tile) => width / tile.aspect))));
    while (height > LEAST_TILE && !fits(height)) height -= 2;
    for (const tile of tiles) tile.place(height, width);
  }
}
