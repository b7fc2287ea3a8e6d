// The keyboard.
"use strict";

const showKeys = () => document.querySelector(".keys").showModal();

/** Whether a key is the browser's own, or that of the control that has the focus. */
function isTaken(event) {
  // Many keyboards type [ and ] with AltGr or Option.
  const isTyped = event.getModifierState("AltGraph") || (event.altKey && "[]".includes(event.key));
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !isTyped;
  const owners = `dialog, select, input[type=number], input[type=search]${event.key === " " ? ", button, summary" : ""}`;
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
