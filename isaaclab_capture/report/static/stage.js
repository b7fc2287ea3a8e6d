// The pictures of one step, as large as they fit.
"use strict";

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
