// One segment on show: its pictures, its timeline, and its envs at the current step.
"use strict";

class Pane {
  /** `reels` are those that the picker offers; a recording's pane has just its own, and no picker. */
  constructor(player, reels) {
    this.player = player;
    this.reels = reels;
    this.chosen = 0;
    this.stage = new Stage(player.zoom);
    this.timeline = new Timeline("timeline", (offset) => player.seek(offset));
    this.envs = html("tbody");
    this.position = html("span", { class: "position" });
    this.alerts = html("span", { class: "alerts" });
    this.open(reels[0], 0);
  }

  /** Takes effect when the player next refreshes. */
  open(reel, index) {
    this.reel = reel;
    this.index = clamp(index, 0, reel.segments.length - 1);
  }

  get segment() {
    return this.reel.segments[this.index];
  }

  buildTile(outline) {
    const tile = new Tile(outline, this.player.zoom);
    const title = `${tile.stream}: click to show it alone, and again to show all`;
    fill(tile.name, { class: "name solo", title, click: () => this.player.solo(tile.stream) });
    return tile;
  }

  buildPlot() {
    const key = (kind, text) => html("span", { class: `key ${kind}` }, text);
    const title = html("h3", {}, this.reel.plotted, key("reset", "reset"), key("alarm", "incident"));
    return html("div", { class: "plot" }, title, this.timeline.element);
  }

  buildTable() {
    const head = html(
      "tr",
      {},
      ["Env", "Episode", "Step", "Reward"].map((name) => html("th", {}, name)),
    );
    this.envTable = html("table", { class: "envs" }, html("thead", {}, head), this.envs);
    return this.envTable;
  }

  buildPicker() {
    const go = (reel, index) => {
      this.open(reel, index);
      this.player.seek(0);
    };
    const chooseEpisode = () => {
      const before = lastAtMost(this.reel.segments, (segment) => segment.episode, this.episode.valueAsNumber - 1);
      const found = before + (this.reel.segments[before].episode < this.episode.valueAsNumber);
      this.episode.blur();
      go(this.reel, this.episode.value ? found : this.index);
    };
    const chooseRank = () => {
      const reel = this.reels[this.rank.selectedIndex];
      this.rank.blur();
      go(
        reel,
        lastAtMost(reel.segments, (segment) => segment.global ?? 0, this.segment.global ?? 0),
      );
    };
    const options = this.reels.map((reel) => html("option", {}, reel.title));
    this.rank = html("select", { "aria-label": "Rank or capture", change: chooseRank, hidden: options.length < 2 && "" }, options);
    this.episode = html("input", { type: "number", min: 0, "aria-label": "Episode", change: chooseEpisode });
    this.earlier = button("Previous episode", icon("left"), () => go(this.reel, this.index - 1));
    this.later = button("Next episode", icon("right"), () => go(this.reel, this.index + 1));
    this.span = html("span", { class: "muted span" });
    const stepper = html("span", { class: "group" }, this.earlier, this.episode, this.later);
    return html("div", { class: "picker" }, this.rank, html("b", {}, "Episode"), stepper, this.span);
  }

  /** Load the row at `offset`, or the last one, and return a function that shows it. */
  async prepare(offset, extent, switchedOff) {
    const { reel, index, segment } = this;
    if (this.shown?.reel !== reel) this.stage.setTiles(reel.tiles.map((tile) => this.buildTile(tile)));
    const rows = this.shown?.segment === segment ? this.shown.rows : await reel.rows(segment);
    const at = Math.min(offset, rows.length - 1);
    const showPictures = await this.stage.prepare(rows[at].frames, switchedOff);
    return () => {
      const changed = this.shown?.segment !== segment || this.shown.extent !== extent;
      this.shown = { reel, segment, rows, extent, at };
      if (changed) this.drawTimeline();
      if (this.episode) this.showPicker(index);
      showPictures();
      this.stage.element.classList.toggle("ended", offset > at);
      this.timeline.moveCursor(at);
      this.showRow();
    };
  }

  drawTimeline() {
    const { reel, segment, rows, extent } = this.shown;
    const marks = reel.marks
      .map((mark) => ({ ...mark, row: mark.row - segment.first }))
      .filter((mark) => mark.row >= 0 && mark.row < rows.length);
    this.timeline.setRows(rows, extent, marks, this.chosen);
    this.player.onTimeline();
  }

  showPicker(index) {
    const { reel, segment, rows } = this.shown;
    if (document.activeElement !== this.episode) this.episode.value = segment.episode;
    if (document.activeElement !== this.rank) this.rank.selectedIndex = this.reels.indexOf(reel);
    this.earlier.disabled = index === 0;
    this.later.disabled = index === reel.segments.length - 1;
    const parts = [
      `of ${commas(reel.segments.at(-1).episode)}`,
      `steps ${commas(segment.step)}–${commas(rows.at(-1).step)}`,
      segment.reward !== null && `reward ${figure(segment.reward)}`,
    ];
    this.span.textContent = parts.filter(Boolean).join(" · ");
  }

  showRow() {
    const { rows, at } = this.shown;
    const row = rows[at];
    const inTraining = row.global !== null && `training step ${commas(row.global)}`;
    const parts = row.step === undefined ? [inTraining] : [`step ${commas(row.step)}`, inTraining];
    this.position.replaceChildren(html("b", {}, parts[0]), parts[1] ? ` · ${parts[1]}` : "");
    const here = this.timeline.marks.filter((mark) => mark.row === at);
    const link = (mark) => html("a", { class: "badge bad", href: `#incidents/${mark.number}` }, describeIncident(mark));
    this.alerts.replaceChildren(...here.map(link));
    this.envs.replaceChildren(...row.views.map((view, column) => this.envRow(view, column)));
    if (this.envTable) this.envTable.hidden = !row.views.length;
    this.onRow?.(row);
  }

  envRow([env, episode, step, reward, ended], column) {
    const choose = () => {
      this.chosen = column;
      this.drawTimeline();
      this.showRow();
    };
    const dot = html("i", { class: "dot" });
    dot.style.background = envColour(column);
    const flag = ended || (step === 0 && "reset");
    return html(
      "tr",
      { class: column === this.chosen && "chosen", pointerdown: choose },
      html("td", {}, dot, String(env), flag && html("span", { class: "badge warn" }, flag)),
      html("td", {}, commas(episode)),
      html("td", {}, commas(step)),
      html("td", { class: isBad(reward) && "bad" }, figure(reward)),
    );
  }
}
