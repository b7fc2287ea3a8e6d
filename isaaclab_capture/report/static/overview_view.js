// Whether the run is well: a verdict, its episodes over training, its incidents, and its health.
"use strict";

/** A row for each run, rank or capture. A click on one shows its spread and its causes, and the other views follow. */
function comparisonCard(all, chosen) {
  const click = (event) => !event.target.closest("a") && event.currentTarget.querySelector("a").click();
  const rows = all.map((progress) => {
    const { key, title } = progress.capture;
    const link = html("a", { href: addressOf("overview", { capture: key }) }, dot(progress.colour), title);
    const cells = Object.entries(progress.figures()).map(([label, text]) => html("td", { "data-label": label }, text));
    return html("tr", { class: progress === chosen && "chosen", click }, html("th", {}, link), cells);
  });
  return html("section", { class: "card" }, table("statistics runs", ["", ...Object.keys(chosen.figures())], rows));
}

const NO_CURVES = "There is no curve over all envs: no period has ended yet, or the run recorded none.";

class OverviewView {
  static title = "Overview";
  static isOffered = () => true;

  element = html("main", { class: "document wide" });

  open(query) {
    const key = query.get("capture");
    if (key !== null && report.capture(key)) report.chosenKey = key;
    else if (key !== null) message.add(`There is no capture ${key}.`);
    return this.catchUp();
  }

  async catchUp() {
    const all = await Promise.all(report.captures.map(Progress.load));
    const chosen = all.find(({ capture }) => capture.key === report.chosenKey) ?? all[0];
    const charts = [causesCard(chosen), learnerCards(all, chosen)];
    if (all.some(({ periods, sample }) => periods.length || sample.count)) {
      charts.unshift(quantityCard("Return", "return", all, chosen), quantityCard("Length", "length", all, chosen));
    }
    patchSlots(
      this.element,
      verdictCards(),
      all.length > 1 ? comparisonCard(all, chosen) : html("div", { class: "figures" }, chosen.figureCards()),
      html("div", { class: "charts" }, charts),
      curvesKey(all, chosen),
      !chosen.periods.length && note(NO_CURVES),
      incidentsCard(),
      noticesCard(allNotices()),
      rangesCard(chosen.capture),
    );
  }
}
