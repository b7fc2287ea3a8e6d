// The views of a run. The address after # says what is shown, so a reload or a link comes back to it.
"use strict";

const outline = JSON.parse(document.getElementById("outline").textContent);
const incidents = outline.incidents.map((incident, number) => ({ ...incident, number }));
const reels = outline.reels.map((reel) => Reel.ofRank(reel, incidents));
const screens = new Map([...document.querySelectorAll("[data-view]")].map((screen) => [screen.dataset.view, screen]));
const players = {};
let view;
let incidentNumber = 0;

function framesPlayer(screen) {
  let timer;
  const onShow = () => {
    const { reel, segment, at } = pane.shown;
    if (overview.reel !== reel) overview.setReel(reel);
    overview.moveCursor(segment.first + at);
    hint.textContent = overview.range ? "the first env's reward per episode" : "";
    // Browsers limit how often the address may change.
    clearTimeout(timer);
    const remember = () => history.replaceState(null, "", `#frames/${reel.rank}/${segment.first + at}`);
    timer = setTimeout(() => view === "frames" && remember(), 250);
  };
  const player = new Player(screen, { continuous: true, onShow });
  const pane = player.addPane(reels);
  const overview = new Overview((row) => player.goToRow(row));
  const hint = html("span", { class: "muted" });
  const toolbar = html("div", { class: "toolbar" }, pane.buildPicker(), player.buildTools());
  const body = html("div", { class: "body" }, pane.stage.element, html("aside", {}, pane.buildTable()));
  screen.append(
    html("section", { class: "card plot" }, html("h3", {}, "Whole run", hint), overview.element),
    html(
      "section",
      { class: "card player" },
      toolbar,
      body,
      pane.buildPlot(),
      player.buildTransport(pane.position, pane.alerts),
    ),
  );
  pane.open(reels[0], reels[0].latest);
  return player;
}

function comparePlayer(screen) {
  const player = new Player(screen);
  const earliest = Math.max(
    reels[0].segments.findIndex((segment) => segment.pictured),
    0,
  );
  const halves = [earliest, reels[0].latest].map((index) => {
    const pane = player.addPane(reels);
    pane.open(reels[0], index);
    const toolbar = html("div", { class: "toolbar" }, pane.buildPicker(), pane.position);
    return html(
      "section",
      { class: "card player half" },
      toolbar,
      html("div", { class: "body" }, pane.stage.element),
      pane.buildPlot(),
    );
  });
  screen.append(
    html("div", { class: "halves" }, halves),
    html("section", { class: "card" }, player.buildTransport(player.buildTools())),
  );
  return player;
}

function openIncident(number) {
  incidentNumber = clamp(number, 0, incidents.length - 1);
  const links = [...document.querySelectorAll(".incident-list a")];
  links.forEach((link, index) => link.setAttribute("aria-current", index === incidentNumber));
  links[incidentNumber].scrollIntoView({ block: "nearest", inline: "nearest" });
  players.incidents = showIncident(document.querySelector(".incident"), incidents[incidentNumber]);
}

function route() {
  const [name, ...rest] = location.hash.slice(1).split("/");
  const numbers = rest.map((text) => parseInt(text, 10) || 0);
  players[view]?.pause();
  view = screens.has(name) ? name : reels.length ? "frames" : incidents.length ? "incidents" : "left-out";
  for (const [other, screen] of screens) screen.hidden = other !== view;
  for (const tab of document.querySelectorAll(".tabs a")) tab.setAttribute("aria-current", tab.hash === `#${view}`);
  if (view === "frames") {
    const player = (players.frames ??= framesPlayer(screens.get(view)));
    if (numbers.length === 2)
      player.goToRow(
        numbers[1],
        reels.find((reel) => reel.rank === numbers[0]),
      );
    else player.refresh();
  } else if (view === "compare") {
    (players.compare ??= comparePlayer(screens.get(view))).refresh();
  } else if (view === "incidents" && incidents.length) {
    openIncident(numbers[0] ?? incidentNumber);
  }
}

function actionOf(event) {
  const by = { "[": -1, "]": 1 }[event.key];
  if (event.key === "?") return () => document.querySelector(".keys").showModal();
  if (view === "incidents" && by && incidents[incidentNumber + by]) {
    return () => (location.hash = `#incidents/${incidentNumber + by}`);
  }
  return players[view]?.actionOf(event);
}

document.addEventListener("keydown", (event) => {
  // Many keyboards type [ and ] with AltGr or Option.
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !(event.altKey && "[]".includes(event.key));
  const owner = event.target.closest(`dialog, select, input[type=number]${event.key === " " ? ", button" : ""}`);
  const action = shortcut && !event.getModifierState("AltGraph") ? null : !owner && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("hashchange", route);
route();
