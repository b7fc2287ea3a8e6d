// The kept endings: a gallery with a row for each rule through training, and one of them in the player.
"use strict";

const RULE_MEANINGS = new Map([
  ["worst", "the lowest return of each period"],
  ["best", "the highest return of each period"],
  ["typical", "a return near the median of each period"],
  ["terminated", "an episode that the task ended"],
  ["truncated", "an episode that ran out of time"],
]);

const NO_ENDINGS =
  "No ending is on record. Only an episode that has ended can be kept, and it is written at the end of its period.";

/** The values that name an ending in the address. */
const endingState = ({ capture, rule, step }) => ({ capture: captureInAddress(capture), rule, end: step });

/** The same for the right one of two. */
const secondState = (ending) =>
  Object.fromEntries(Object.entries(endingState(ending)).map(([name, value]) => [`${name}2`, value]));

function endingHeading(ending, ...links) {
  const { capture, rule, env, episode, step, length, endedBy, candidates, file } = ending;
  const outcome = `Return ${figure(ending.return)} in ${counted(length, "step")}, ${howEnded(endedBy)}`;
  return [
    html("h2", {}, badge(rule), outcome),
    facts(
      capture.title,
      `env ${env}${isNumber(episode) ? `, episode ${commas(episode)}` : ""}`,
      `ended at training step ${commas(step)}`,
      candidates && `chosen among ${counted(candidates, "env")}`,
      file,
      ...links,
    ),
  ];
}

class EndingsView extends RecordingView {
  static title = "Endings";
  static isOffered = () => report.captures.some((capture) => capture.endings);

  none = html("p", { class: "card empty" }, NO_ENDINGS);
  gallery = html("div", { class: "document wide" }, this.none);
  detail = html("div", { class: "screen" });
  element = html("main", { class: "stack" }, this.gallery, this.detail);
  /** The gallery's rows and cards, which outlast a live run's changes so that they keep their place and picture. */
  rows = new Map();
  cards = new Map();
  posters = new IntersectionObserver((entries) => this.loadPosters(entries), { rootMargin: "200px" });
  ending = null;
  /** The one that is played beside it. */
  second = null;

  async open(query) {
    await this.catchUp();
    [this.ending, this.second] = ["", "2"].map((suffix) => this.find(query, suffix));
    if ((query.size && !this.ending) || (query.has("end2") && !this.second)) {
      message.add("There is no such ending. A later one of its period may have replaced it.");
    }
    this.gallery.hidden = Boolean(this.ending);
    this.detail.hidden = !this.ending;
    this.closeCard();
    if (!this.ending) return;
    if (this.second) return this.showPair(query);
    const { length, endedBy, recording } = this.ending;
    const marks = () => [{ step: length, text: howEnded(endedBy), isFaint: true }];
    const heading = () => html("header", { class: "card summary" }, this.heading(this.ending));
    await this.showRecording(this.detail, heading, recording, { marks });
    await this.card?.restore(query, this.card.recording.rows[0].step);
  }

  find(query, suffix) {
    const end = numberIn(query, `end${suffix}`);
    const key = query.get(`capture${suffix}`) ?? report.captures[0].key;
    const wanted = query.get(`rule${suffix}`);
    return this.endings.find(({ capture, rule, step }) => capture.key === key && rule === wanted && step === end);
  }

  /** An ending's heading. The open one's has a menu of those that can be played beside it. */
  heading(ending) {
    if (ending !== this.ending) return endingHeading(ending);
    const addressWith = (other) => addressOf("endings", { ...endingState(ending), ...(other && secondState(other)) });
    const title = ({ capture, rule, step, return: total }) =>
      joined(capture.title, rule, `step ${commas(step)}`, `return ${figure(total)}`);
    const others = this.endings.filter((other) => other !== ending && other.recording);
    const beside = menu("Play beside", (address) => (location.hash = address));
    const alone = [addressWith(null), this.second ? "Play alone" : "Play beside…"];
    beside.offer([alone, ...others.map((other) => [addressWith(other), title(other)])], addressWith(this.second));
    return [endingHeading(ending, html("a", { href: "#endings" }, "All endings")), beside];
  }

  async showPair(query) {
    const side = async (ending) => {
      if (!ending.recording) throw new Error(UNREADABLE);
      const heading = html("header", { class: "summary" }, this.heading(ending));
      return { heading, recording: await loadData(ending.recording) };
    };
    this.detail.replaceChildren();
    const sides = await Promise.all([this.ending, this.second].map(side));
    const card = new PairCard(sides, () => this.card === card && this.remember());
    this.card = card;
    this.detail.append(card.element);
    await card.restore(query);
  }

  async catchUp() {
    const captures = report.captures.filter((capture) => capture.endings);
    const lists = await Promise.all(captures.map((capture) => loadData(capture.endings)));
    this.endings = lists.flatMap((list, index) => list.map((ending) => ({ ...ending, capture: captures[index] })));
    this.none.hidden = this.endings.length > 0;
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
    const endings = { ...endingState(this.ending), ...(this.second && secondState(this.second)) };
    if (!this.element.hidden) addressBar.write("endings", { ...endings, ...this.card.state });
  }

  /** Go to the rule's previous or next ending. Of two, the left one stays, and so does the step. */
  turn(by) {
    const turned = this.second ?? this.ending;
    const card = turned && this.cards.get(addressOf("endings", endingState(turned)));
    const next = by > 0 ? card?.nextElementSibling : card?.previousElementSibling;
    if (!next) return;
    const pair = this.second && { ...endingState(this.ending), ...secondState(next.ending), ...this.card?.state };
    location.hash = pair ? addressOf("endings", pair) : next.hash;
  }
}
