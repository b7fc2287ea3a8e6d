// Each env's own episode, step and reward at the current step. A row chooses its env.
"use strict";

class EnvTable {
  /** `choose(env)` is told of a click, or of Enter or Space. */
  constructor(choose) {
    this.choose = choose;
    this.rows = new Map();
    this.element = table("envs", ["Env", "Episode", "Step", "Reward"], []);
    [this.body] = this.element.tBodies;
  }

  /** Rows outlast the steps, so that a press or the focus on one is not lost during play. */
  addRow(env, column) {
    const chooser = button(`Env ${env}`, [dot(seriesColour(column)), String(env)], undefined, { class: "plain" });
    const flag = badge("", "warn");
    const cells = [html("td"), html("td"), html("td")];
    const element = html("tr", { click: () => this.choose(env) }, html("td", {}, chooser, flag), cells);
    this.rows.set(env, { element, chooser, flag, cells });
    this.body.append(element);
  }

  show({ timeline, row }) {
    const envs = timeline.envs.filter((env) => env !== null);
    if (String(envs) !== String([...this.rows.keys()])) {
      this.rows.clear();
      this.body.replaceChildren();
      envs.forEach((env, column) => this.addRow(env, column));
    }
    this.element.hidden = !this.rows.size;
    for (const [env, parts] of this.rows) {
      const view = row?.views.find((candidate) => candidate.env === env);
      this.fillRow(parts, view, env === timeline.env);
    }
  }

  fillRow({ element, chooser, flag, cells }, view, isChosen) {
    const isFirstFrame = view?.step === 0;
    // The step that resets an env has earned the last reward of its episode before.
    const isLast = isFirstFrame && Boolean(view.ending);
    const reward = isFirstFrame && !isLast ? null : view?.reward;
    const earned = isLast ? `(${figure(reward)})` : figure(reward);
    const texts = view ? [commas(view.episode), commas(view.step), earned] : ["–", "–", "–"];
    cells[2].title = isLast ? "The last reward of the episode before" : "";
    cells.forEach((cell, index) => (cell.textContent = texts[index]));
    cells[2].classList.toggle("bad", isBad(reward));
    flag.textContent = isFirstFrame ? "reset" : (view?.ending ?? "");
    element.classList.toggle("chosen", isChosen);
    chooser.setAttribute("aria-pressed", isChosen);
  }
}
