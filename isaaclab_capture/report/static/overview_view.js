// Whether the run is well: a verdict, its episodes over training, its incidents, and its health.
"use strict";

/** A row for each run, rank or capture. A click on one shows its spread and its causes. */
function comparisonCard(all, chosen) {
  const rows = all.map((progress) => {
    const { key, title } = progress.capture;
    const link = html("a", { href: addressOf("overview", { capture: key }) }, dot(progress.colour), title);
    const cells = Object.entries(progress.figures()).map(([label, text]) => html("td", { "data-label": label }, text));
    return html("tr", { class: progress === chosen && "chosen" }, html("th", {}, link), cells);
  });
  return html("section", { class: "card" }, table("statistics runs", ["", ...Object.keys(chosen.figures())], rows));
}

/** A live run always has an unfinished file, which is no loss. */
function linkToLosses() {
  const losses = report.captures.flatMap(({ leftOut }) => leftOut.losses).filter(({ tag }) => tag !== "unfinished");
  return losses.length > 0 && html("a", { href: "#left-out" }, "Some of the capture was left out");
}

function whyNoCurves({ reels, endings }) {
  if (!reels.length && !endings) return "Returns over training are recorded when frames or endings are captured.";
  return "There is no curve over all envs: no period with a whole episode has ended, or the run did not record any.";
}

class OverviewView {
  static title = "Overview";
  static isOffered = () => true;

  element = html("main", { class: "document wide" });
  key = null;

  open(query) {
    this.key = query.get("capture");
    if (this.key !== null && !report.captures.some(({ key }) => key === this.key)) {
      message.add(`There is no capture ${this.key}.`);
    }
    return this.catchUp();
  }

  async catchUp() {
    const all = await Promise.all(report.captures.map(Progress.load));
    const chosen = all.find(({ capture }) => capture.key === this.key) ?? all[0];
    const charts = [causesCard(chosen)];
    if (all.some(({ periods, sample }) => periods.length || sample.count)) {
      charts.unshift(quantityCard("Return", "return", all, chosen), quantityCard("Length", "length", all, chosen));
    }
    setChildren(
      this.element,
      verdictCard(linkToLosses()),
      all.length > 1 ? comparisonCard(all, chosen) : html("div", { class: "figures" }, chosen.figureCards()),
      html("div", { class: "charts" }, charts),
      curvesKey(chosen),
      !chosen.periods.length && note(whyNoCurves(chosen.capture)),
      incidentsCard(),
      noticesCard(),
      rangesCard(chosen.capture, this.element.querySelector(".ranges")?.open),
    );
  }
}
