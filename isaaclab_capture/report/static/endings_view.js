// The kept endings: a gallery with a row for each rule through training, and one of them in the player.
"use strict";

const RULE_MEANINGS = new Map([
  ["worst", "the lowest return of each period"],
  ["best", "the highest return of each period"],
  ["terminated", "an episode that the task ended"],
  ["truncated", "an episode that ran out of time"],
]);

/** For the address. */
const endingState = ({ capture, rule, step }) => ({ capture: captureInAddress(capture), rule, end: step });

function endingHeading(ending) {
  const { capture, rule, env, episode, step, length, endedBy, candidates, file } = ending;
  const outcome = `Return ${figure(ending.return)} in ${counted(length, "step")}, ended by ${endedBy}`;
  return html(
    "header",
    { class: "card summary" },
    html("h2", {}, badge(rule), outcome),
    facts(
      capture.title,
      `env ${env}${isNumber(episode) ? `, episode ${commas(episode)}` : ""}`,
      `ended at training step ${commas(step)}`,
      candidates && `chosen among ${counted(candidates, "env")}`,
      file,
      html("a", { href: "#endings" }, "All endings"),
    ),
  );
}

class EndingsView extends RecordingView {
  static title = "Endings";
  static isOffered = () => report.captures.some((capture) => capture.endings);

  gallery = html("div", { class: "document wide" });
  detail = html("div", { class: "screen" });
  element = html("main", { class: "stack" }, this.gallery, this.detail);
  /** The gallery's rows and cards, which outlast a live run's changes so that they keep their place and picture. */
  rows = new Map();
  cards = new Map();
  posters = new IntersectionObserver((entries) => this.loadPosters(entries), { rootMargin: "200px" });
  ending = null;

  async open(query) {
    await this.catchUp();
    const end = numberIn(query, "end");
    const key = query.get("capture") ?? report.captures[0].key;
    const isWanted = ({ capture, rule, step }) => capture.key === key && rule === query.get("rule") && step === end;
    this.ending = this.endings.find(isWanted);
    if (query.size && !this.ending) {
      message.add("There is no such ending. A later one of its period may have replaced it.");
    }
    this.gallery.hidden = Boolean(this.ending);
    this.detail.hidden = !this.ending;
    this.card = null;
    if (!this.ending) return;
    const { length, endedBy, recording } = this.ending;
    const marks = () => [{ step: length, text: `ended by ${endedBy}`, isFaint: true }];
    await this.showRecording(this.detail, () => endingHeading(this.ending), recording, { marks });
    await this.card?.restore(query, this.card.recording.rows[0].step);
  }

  async catchUp() {
    const captures = report.captures.filter((capture) => capture.endings);
    const lists = await Promise.all(captures.map((capture) => loadData(capture.endings)));
    this.endings = lists.flatMap((list, index) => list.map((ending) => ({ ...ending, capture: captures[index] })));
    const current = new Map(this.endings.map((ending) => [addressOf("endings", endingState(ending)), ending]));
    for (const [address, card] of this.cards) {
      if (!current.has(address) && this.cards.delete(address)) card.remove();
    }
    for (const [address, ending] of current) {
      if (!this.cards.has(address)) this.addCard(address, ending);
    }
  }

  rowFor({ capture, rule }) {
    const key = JSON.stringify([capture.key, rule]);
    if (!this.rows.has(key)) {
      this.rows.set(key, html("div", { class: "gallery" }));
      const meaning = RULE_MEANINGS.get(rule) ?? "an episode that this term ended";
      const title = [rule, muted(capture.title, meaning)];
      this.gallery.append(card(title, this.rows.get(key)));
    }
    return this.rows.get(key);
  }

  addCard(href, ending) {
    const link = html(
      "a",
      { class: "ending", href },
      html("small", { class: "muted" }, `step ${commas(ending.step)}`),
      html("div", { class: "poster" }),
      html("b", { class: isBad(ending.return) && "bad" }, `return ${figure(ending.return)}`),
      html("small", {}, `${counted(ending.length, "step")} · env ${ending.env}`),
      html("small", { class: "muted" }, ending.endedBy),
    );
    this.cards.set(href, Object.assign(link, { ending }));
    this.rowFor(ending).append(link);
    this.posters.observe(link);
  }

  loadPosters(entries) {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      this.posters.unobserve(target);
      this.showPoster(target.querySelector(".poster"), target.ending.poster);
    }
  }

  async showPoster(poster, address) {
    const src = address && (await requestData(address).catch(() => null));
    if (src) poster.append(html("img", { src, alt: "Its last picture" }));
    else poster.hidden = true;
  }

  remember() {
    if (!this.element.hidden) addressBar.write("endings", { ...endingState(this.ending), ...this.card.state });
  }

  /** Within the rule. */
  turn(by) {
    const card = this.ending && this.cards.get(addressOf("endings", endingState(this.ending)));
    const next = by > 0 ? card?.nextElementSibling : card?.previousElementSibling;
    if (next) location.hash = next.hash;
  }
}
