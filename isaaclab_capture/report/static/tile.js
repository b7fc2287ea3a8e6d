// The pictures of one step: a tile for each, with its name and details, laid out as large as they fit.
"use strict";

const CLIP_RATE = 30;
const LONGEST_PRESENTING = 1000; // ms. A hidden tab presents no frames
const WHY_MISSING = {
  unfinished: "Its file is not finished",
  unwritten: "Its file could not be written",
  other_format: "It was saved only in a format that this page can't show",
  gone: "It was saved, but its file is gone or damaged",
};

function settled(media, event) {
  return new Promise((resolve, reject) => {
    media[`on${event}`] = resolve;
    media.onerror = reject;
  });
}

/** Seek to a clip's frame number `at`. On a busy machine, `seeked` comes while the frame before is still shown. */
async function seek(video, at) {
  if (video.currentTime && Math.floor(video.currentTime * CLIP_RATE) === at) return; // nothing would be presented
  let stopWaiting;
  const presented = new Promise((resolve) => (stopWaiting = resolve));
  const onFrame = (_, { mediaTime }) => {
    if (Math.floor(mediaTime * CLIP_RATE + 0.25) === at) stopWaiting();
    else request = video.requestVideoFrameCallback(onFrame);
  };
  let request = video.requestVideoFrameCallback(onFrame);
  try {
    video.currentTime = (at + 0.5) / CLIP_RATE;
    await settled(video, "seeked");
    if (at && !video.currentTime) throw new Error("The clip can't be sought in");
    setTimeout(stopWaiting, LONGEST_PRESENTING);
    await presented;
  } finally {
    video.cancelVideoFrameCallback(request);
  }
}

/** The left, top, width and height of a view in a grid, as shares of the picture's size. */
function cellOf({ column, count }, [gap, footer], { width, height }) {
  const columns = Math.round(Math.sqrt(count));
  const rows = Math.ceil(count / columns);
  const across = (width - gap) / columns;
  const down = (height - gap - footer) / rows;
  const left = gap / 2 + (column % columns) * across;
  const top = gap / 2 + Math.floor(column / columns) * down;
  return [left / width, top / height, across / width, down / height];
}

/** Each a text and its tone. Values that are not finite are mostly sky, and an alarm only where a check says so. */
function frameDetails(frame) {
  return [
    "from" in frame && [`from step ${commas(frame.from)}`, "held"],
    frame.nonfinite > 0 && frame.marked && [`${commas(frame.nonfinite)} non-finite, in pink`, "bad"],
    frame.stride > 1 && [`shrunk to 1/${frame.stride}`, "held"],
    frame.stride === 0 && ["may be shrunk"],
    "white" in frame && [`white = ${figure(frame.white, 3)}`],
    frame.nonfinite > 0 && !frame.marked && [`${commas(frame.nonfinite)} not finite, drawn as 0`],
    "at" in frame && ["lossy video"],
  ].filter(Boolean);
}

class Tile {
  /** `solo` is called on a click on the name. */
  constructor(stream, zoom, solo) {
    this.stream = stream;
    this.zoom = zoom;
    this.canvas = html("canvas", { width: 4, height: 3, role: "img", "aria-label": stream });
    this.cell = html("div", { class: "cell", hidden: "" });
    this.picture = html("div", { class: "picture" }, this.canvas, this.cell);
    this.notice = html("p", { class: "notice" });
    this.window = html("div", { class: "window" }, this.picture, this.notice);
    /** In letters. Room is kept for it, so that the picture keeps its size while details come and go. */
    this.longestDetails = 0;
    this.details = html("span");
    this.reduction = html("span");
    const title = "Click to show this stream alone, and again to show all";
    this.name = html("figcaption", { class: "name", title, click: solo }, html("span", {}, breakable(stream)));
    const below = html("p", { class: "detail" }, this.details, this.reduction);
    this.element = html("figure", { class: "tile" }, this.name, this.window, below);
    zoom.follow(this.window);
  }

  async fromClip({ src, at }) {
    this.video ??= Object.assign(html("video", { preload: "auto" }), { muted: true });
    if (this.clip !== src || this.video.error) {
      this.clip = src;
      await this.loadClip(src);
      // A web server without Range support: the clip could not be sought in, and would stay at its first frame.
      const { seekable } = this.video;
      const whole = seekable.length && seekable.end(0) ? null : await (await fetch(src)).blob();
      if (whole) await this.loadClip(URL.createObjectURL(whole));
    }
    await seek(this.video, at);
    return [this.video, 0, 0, this.video.videoWidth, this.video.videoHeight];
  }

  loadClip(address) {
    URL.revokeObjectURL(this.video.src);
    this.video.src = address;
    return settled(this.video, "loadeddata");
  }

  async fromImage({ src, crop }) {
    const image = html("img", { src });
    await settled(image, "load");
    return [image, ...(crop ?? [0, 0, image.naturalWidth, image.naturalHeight])];
  }

  /**
   * Load a slot's `frame`, and return a function that shows it. Without one, `why` is said in its place.
   * `env` is named under the picture, and `chosen` is the view to mark in its grid.
   */
  async prepare(slot) {
    const { frame, why } = slot;
    if (!frame) return () => this.show(slot, null, why);
    if (frame.missing) return () => this.show(slot, null, WHY_MISSING[frame.missing]);
    try {
      const picture = await ("at" in frame ? this.fromClip(frame) : this.fromImage(frame));
      return () => this.show(slot, picture, "");
    } catch {
      return () => this.show(slot, null, "Its file is gone, or this browser can't read it");
    }
  }

  show({ frame, env, chosen }, picture, notice) {
    const [width, height] = picture ? picture.slice(3) : [this.canvas.width, this.canvas.height];
    Object.assign(this.canvas, { width, height }); // also clears it
    if (picture) this.canvas.getContext("2d").drawImage(...picture, 0, 0, width, height);
    this.notice.textContent = notice;
    const details = [...(isNumber(env) ? [[`env ${env}`]] : []), ...(picture ? frameDetails(frame) : [])];
    this.details.replaceChildren(...details.map(([text, tone]) => html("span", { class: tone }, text)));
    this.cell.hidden = !(picture && frame.margins && chosen);
    if (!this.cell.hidden) this.markCell(chosen, frame.margins);
    this.longestDetails = Math.max(this.longestDetails, this.details.textContent.length);
  }

  markCell(chosen, margins) {
    const shares = cellOf(chosen, margins, this.canvas);
    this.zoom.aim = [shares[0] + shares[2] / 2, shares[1] + shares[3] / 2];
    const [left, top, width, height] = shares.map((share) => `${100 * share}%`);
    Object.assign(this.cell.style, { left, top, width, height, color: chosen.colour });
    this.details.prepend(html("span", { class: "outlined", colour: chosen.colour }, `env ${chosen.env}`));
  }

  get aspect() {
    return this.canvas.width / this.canvas.height;
  }

  widthAt(height, widest) {
    return Math.max(Math.floor(Math.min(height * this.aspect, widest)), 1);
  }

  place(width) {
    const { scale, x, y } = this.zoom;
    this.element.style.width = `${width}px`;
    this.window.style.height = `${Math.floor(width / this.aspect)}px`;
    this.window.classList.toggle("zoomed", scale > 1);
    this.picture.style.transform = `scale(${scale}) translate(${-100 * x}%, ${-100 * y}%)`;
    this.picture.style.setProperty("--zoom", scale);
    const shownShare = (width * scale * devicePixelRatio) / this.canvas.width;
    // Nearest-neighbour sampling keeps enlarged pixels sharp, but would drop detail from a shrunken picture.
    this.canvas.style.imageRendering = shownShare >= 1 ? "pixelated" : "auto";
    this.reduction.textContent = shownShare < 1 ? `shown at ${percent(shownShare)}` : "";
  }
}

const TILE_GAP = 10;
const LINE_HEIGHT = 18; // of a name above a picture, and of the details below it
const LETTER_WIDTH = 7.2;
const LEAST_TILE = 96;

class Stage {
  /** `solo(stream)` is told of a click on a picture's name. */
  constructor(zoom, solo) {
    this.zoom = zoom;
    this.solo = solo;
    this.known = new Map();
    this.tiles = [];
    this.element = html("div", { class: "stage" });
    zoom.addEventListener("change", () => this.arrange());
    new ResizeObserver(() => requestAnimationFrame(() => this.arrange())).observe(this.element);
  }

  tileFor({ stream, env }) {
    const key = JSON.stringify([stream, env]);
    if (!this.known.has(key)) this.known.set(key, new Tile(stream, this.zoom, () => this.solo(stream)));
    return this.known.get(key);
  }

  /** Load the frames of `slots`, and return a function that shows them all at once. */
  async prepare(slots) {
    const tiles = slots.map((slot) => this.tileFor(slot));
    const shows = await Promise.all(tiles.map((tile, index) => tile.prepare(slots[index])));
    return () => {
      const isSame = tiles.length === this.tiles.length && tiles.every((tile, index) => tile === this.tiles[index]);
      if (!isSame) this.element.replaceChildren(...tiles.map((tile) => tile.element));
      this.tiles = tiles;
      shows.forEach((show) => show());
      this.arrange();
    };
  }

  /** About how many lines the longest name and the longest details take together. */
  textLines(height, width) {
    const most = (length) =>
      Math.max(...this.tiles.map((tile) => Math.ceil((length(tile) * LETTER_WIDTH) / tile.widthAt(height, width))), 1);
    return most((tile) => tile.stream.length) + most((tile) => tile.longestDetails);
  }

  /** The room that the tiles need from top to bottom, if their pictures have a common `height`. */
  roomFor(height, width) {
    let lines = 0;
    let used = Infinity;
    for (const tile of this.tiles) {
      const needed = tile.widthAt(height, width);
      if (used + needed > width) {
        lines += 1;
        used = 0;
      }
      used += needed + TILE_GAP;
    }
    return lines * (height + this.textLines(height, width) * LINE_HEIGHT + TILE_GAP);
  }

  arrange() {
    const width = this.element.clientWidth - 1;
    if (width < 1 || !this.tiles.length) return;
    const limit = parseFloat(getComputedStyle(this.element).maxHeight); // set where the page scrolls
    const room = limit || this.element.clientHeight;
    let height = Math.floor(Math.min(room, Math.max(...this.tiles.map((tile) => width / tile.aspect))));
    while (height > LEAST_TILE && this.roomFor(height, width) > room) height -= 2;
    for (const tile of this.tiles) tile.place(tile.widthAt(height, width));
    // All names get the room of the tallest, so that the pictures line up.
    const tallest = Math.max(...this.tiles.map((tile) => tile.name.firstChild.offsetHeight));
    this.element.style.setProperty("--name-height", `${tallest}px`);
  }
}
