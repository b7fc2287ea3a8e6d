// What each capture did not save, and why.
"use strict";

class LeftOutView {
  static title = "Left out";
  static isOffered = () => true;
  static count = () => [sum(report.captures.map((capture) => capture.leftOut.losses.length)), "warn"];

  element = html("main", { class: "document" });

  open() {
    this.catchUp();
  }

  catchUp() {
    const { made } = report.outline;
    const age = made && `This report was made at ${made}. To follow a live run, make it again, or add --serve.`;
    const accounts = report.captures.map((capture) => this.account(capture));
    patchSlots(this.element, ...accounts.flat(), html("p", { class: "footnote" }, age));
  }

  account({ title, leftOut }) {
    const { figures, losses, notes, isWhole } = leftOut;
    const rows = losses.map(({ what, tag, why }) => tableRow(what, badge(tag, "warn"), withCode(why)));
    const cards = figures.map((parts) => figureCard(...parts));
    const reasons = [
      rows.length && table("reasons", [], rows),
      isWhole && html("p", { class: "note good" }, "Nothing was dropped or skipped."),
      notes.map((text) => note(withCode(text))),
    ];
    return [
      title && html("h2", {}, title),
      html("div", { class: "figures" }, cards),
      html("section", { class: "card" }, reasons),
    ];
  }
}
