// Enlarges a dataset's frames, and steps through those around one sample.
"use strict";

const zoom = new Zoom();
const stage = new Stage(zoom);
let images = [];
let position = 0;

async function showImage(wanted) {
  position = clamp(wanted, 0, images.length - 1);
  const image = images[position];
  back.disabled = position === 0;
  on.disabled = position === images.length - 1;
  const tile = new Tile({ stream: image.alt }, zoom);
  const show = await tile.prepare({ src: image.getAttribute("src") });
  if (image !== images[position]) return;
  show();
  stage.setTiles([tile]);
  stage.arrange();
}

const back = button("Previous frame", icon("left"), () => showImage(position - 1));
const on = button("Next frame", icon("right"), () => showImage(position + 1));
const leave = button("Close", "Close", () => viewer.close());
const steps = html("span", { class: "group" }, back, on);
const viewer = html(
  "dialog",
  { class: "card viewer" },
  html("div", { class: "toolbar" }, steps, zoom.buildButtons(), leave),
  stage.element,
);
document.body.append(viewer);

document.addEventListener("keydown", (event) => {
  const keys = { ArrowLeft: () => showImage(position - 1), ArrowRight: () => showImage(position + 1), ...zoom.keys };
  if (!viewer.open || !keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});

for (const strip of document.querySelectorAll(".strip")) {
  const own = [...strip.querySelectorAll("img")];
  own.forEach((image, index) => {
    image.classList.toggle("enlarged", image.getAttribute("width") < 160);
    image.parentElement.addEventListener("click", () => {
      images = own;
      zoom.fit();
      stage.setTiles([]);
      viewer.showModal();
      showImage(index);
    });
  });
}

// Where a strip is too wide for the page, begin at the abnormal sample's own frames.
const flagged = [...document.querySelectorAll(".strip")].map((strip) => [
  strip,
  strip.querySelector(".own")?.offsetLeft,
]);
for (const [strip, left] of flagged) if (left) strip.scrollLeft = left - 24;
