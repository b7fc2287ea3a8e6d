// A player's controls: the slider, the buttons, the switches of streams, the zoom, and the keyboard.
"use strict";

const RATES = [2, 5, 15, 30, 60];
const USUAL_RATE = 15;
const SPEEDS = [0.1, 0.25, 0.5, 1, 2];

const timedRate = (stepSeconds, speed) => Number((speed / stepSeconds).toPrecision(4));
const timedRates = (stepSeconds) =>
  SPEEDS.map((speed) => [timedRate(stepSeconds, speed), speed === 1 ? "Real time" : `${speed}×`]);

class Transport {
  constructor(player) {
    this.player = player;
    const input = () => player.seekNear(this.slider.valueAsNumber);
    this.slider = html("input", { type: "range", step: "any", "aria-label": "Step", input });
    this.playButton = button("Play", icon("play"), () => player.toggle(), { class: "primary" });
    this.rate = menu("Speed", (rate) => player.setRate(Number(rate)));
    this.failure = html("span", { class: "badge bad", hidden: "" });
    this.chips = html("div", { class: "chips" });
    this.tools = html("div", { class: "tools" }, this.chips, player.zoom.buildButtons());
  }

  /** `extras` stand beside the buttons. */
  build(...extras) {
    const back = button("Step back", icon("back"), () => this.player.stepBy(-1));
    const on = button("Step on", icon("on"), () => this.player.stepBy(1));
    const buttons = html("span", { class: "group" }, back, this.playButton, on);
    const help = button("Keys", "?", showKeys, { class: "help" });
    const controls = html("div", { class: "controls" }, buttons, this.rate, extras, this.failure, help);
    return html("div", { class: "transport" }, this.slider, controls);
  }

  update() {
    const { extent, step, rate, streams } = this.player;
    Object.assign(this.slider, { min: extent[0], max: extent[1], value: step });
    this.rate.offer([...this.player.rates], rate);
    this.tools.hidden = !streams.length;
    this.updateChips(streams.length > 1 ? streams : []);
  }

  updateChips(streams) {
    const { player, chips } = this;
    if (String(streams) !== String([...chips.children].map((chip) => chip.textContent))) {
      chips.replaceChildren(...streams.map((name) => button(name, name, () => player.flip(name), { class: "chip" })));
    }
    for (const chip of chips.children) chip.setAttribute("aria-pressed", !player.hidden.has(chip.textContent));
  }

  showPlaying(isPlaying) {
    const label = isPlaying ? "Pause" : "Play";
    fill(this.playButton, { title: label, "aria-label": label });
    this.playButton.replaceChildren(icon(isPlaying ? "pause" : "play"));
  }

  showFailure(error) {
    this.failure.hidden = !error;
    this.failure.textContent = error?.message ?? "";
  }
}

const showKeys = () => document.querySelector(".keys").showModal();

/** Whether a key is the browser's own, or that of the control that has the focus. */
function isTaken(event) {
  // Many keyboards type [ and ] with AltGr or Option.
  const isTyped = event.getModifierState("AltGraph") || (event.altKey && "[]".includes(event.key));
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !isTyped;
  const pressable = event.key === " " ? ", button, summary" : "";
  const owners = `dialog, select, input[type=number], input[type=search]${pressable}`;
  return isShortcut || Boolean(event.target.closest(owners));
}

/** `currentView()` may have a `player`, and `turn(by)`, which goes to the previous or next thing of its kind. */
function followKeys(currentView) {
  document.addEventListener("keydown", (event) => {
    const view = currentView();
    const actions = {
      "?": showKeys,
      "[": view?.turn && (() => view.turn(-1)),
      "]": view?.turn && (() => view.turn(1)),
      ...view?.player?.keys(event.shiftKey),
    };
    if (isTaken(event) || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  });
}
