// What the policy is paid for: the reward terms of one run, or of two side by side.
"use strict";

const TERM_COLOURS = { gain: 5, penalty: 8 }; // how many there are; smaller terms are grey

const capturesWithTerms = () => report.captures.filter((capture) => capture.terms);

/**
 * The terms of all `sides` as { name, colour, sign }, from the largest lately. So a term has one colour, and one place
 * in the stacks and the tables. The colours go to those with the largest share, early or late.
 */
function orderTerms(sides) {
  const names = new Set(sides.flatMap(({ terms }) => terms.map(({ name }) => name)));
  const entries = [...names].map((name) => {
    const having = sides.filter((side) => side.term(name));
    const most = (measure) => Math.max(...having.map((side) => measure(side.term(name), side)));
    const share = (when) => most((term, side) => term[when].size / (side.size(when) || 1));
    const sign = having.map((side) => signOf(side.term(name))).find(Boolean) ?? 0;
    const late = most((term) => Math.abs(lateMean(term)));
    return { name, sign, late, share: Math.max(share("early"), share("late")) };
  });
  const used = { gain: 0, penalty: 0 };
  for (const entry of entries.sort((one, other) => other.share - one.share)) {
    const kind = entry.sign > 0 ? "gain" : "penalty";
    const number = entry.share ? used[kind]++ : Infinity;
    entry.colour = number < TERM_COLOURS[kind] ? `var(--${kind}-${number})` : "var(--small-term)";
  }
  return entries.sort((one, other) => other.late - one.late);
}

function weightText({ weight, changes }) {
  return changes.length ? `${figure(changes[0].from)} → ${figure(weight)}` : figure(weight);
}

/** A penalty that was never met is usual, and a gain that was never earned is not. */
function earnedText({ wasEarned, weight, late, nonfinite }) {
  if (nonfinite) return html("span", { class: "badge bad", title: `in ${counted(nonfinite, "period")}` }, "not finite");
  if (!wasEarned) return weight > 0 ? badge("never", "warn") : muted(weight === 0 ? "off" : "never");
  return late.size ? "yes" : "not lately";
}

/** `scale` is the [lowest, highest] late mean of all sides. A weight that differs from the `other` side's is marked. */
function termRow({ name, colour }, side, other, [low, high]) {
  const term = side.term(name);
  const heading = html("th", { title: name }, dot(colour), name);
  if (!term) {
    return html("tr", { "data-term": name }, heading, html("td", { class: "muted", colspan: 6 }, "not in this run"));
  }
  const mean = lateMean(term);
  const bar = html("i", { colour });
  const width = (value) => `${(100 * value) / (high - low || 1)}%`;
  Object.assign(bar.style, { marginLeft: width(Math.min(mean, 0) - low), width: width(Math.abs(mean)) });
  const differs = other && other.term(name)?.weight !== term.weight;
  return html(
    "tr",
    { "data-term": name },
    heading,
    html("td", { class: "bar" }, mean !== 0 && bar),
    [signed(term.late.mean), side.share(term, "early"), side.share(term, "late")].map((text) => html("td", {}, text)),
    html("td", {}, differs ? html("mark", {}, weightText(term)) : weightText(term)),
    html("td", {}, earnedText(term)),
  );
}

function termsCard(side, sides, order) {
  const scale = withZero(wholeRange(sides.flatMap(({ terms }) => terms.map(lateMean)))) ?? [0, 0];
  const other = sides.find((each) => each !== side);
  const gainsFirst = [...order.filter(({ sign }) => sign > 0), ...order.filter(({ sign }) => sign <= 0)];
  const rows = gainsFirst.map((entry) => termRow(entry, side, other, scale));
  const spans = `Early is up to step ${commas(side.earlyUntil)}, and late is after ${commas(side.lateSince)}.`;
  const meaning = `${spans} The shares are of all terms' magnitudes, and the mean per step is the late one.`;
  return html(
    "section",
    { class: "card terms" },
    table("", ["Term", "", "Per step", "Early", "Late", "Weight", "Earned"], rows),
    html("p", { class: "footnote" }, meaning, other && " Weights that differ between the two are marked."),
  );
}

function stackCard(side, sides, order) {
  const { range, isCut } = stackRange(sides);
  const { stretches, rewards, weightMarks, capture } = side;
  const terms = order.filter(({ name }) => side.term(name)).map((entry) => ({ ...side.term(entry.name), ...entry }));
  const chart = new TermStack("stacked");
  const extent = [0, Math.max(...sides.map((each) => each.capture.steps))];
  chart.update({ terms, stretches, rewards, range, extent, marks: [...weightMarks, ...marksOfIncidents(capture)] });
  const keys = [
    chartKey("mean", "the reward"),
    weightMarks.length && chartKey("weight", "a weight changed"),
    capture.incidents.length && chartKey("incident", "incident"),
    isCut && muted("A few far values are cut off."),
    side.unexplained && muted(side.unexplained),
  ];
  const title = ["Reward per step", muted("over training; gains above, penalties below")];
  return card(title, chart.element, html("p", { class: "curves-key" }, keys));
}

class RewardsView {
  static title = "Rewards";
  static isOffered = () => capturesWithTerms().length > 0;

  /** The keys of the left capture, and of the right one or null. */
  keys = null;
  menus = ["Run", "Beside"].map((label, side) => menu(label, (key) => this.choose(side, key)));
  picker = html("div", { class: "reward-sides" }, this.menus);
  body = html("div", { class: "reward-body" });
  element = html("main", { class: "document wide" }, this.picker, this.body);

  constructor() {
    const pointerover = (event) => this.emphasise(event.target.closest("[data-term]")?.dataset.term);
    fill(this.body, { pointerover, pointerleave: () => this.emphasise(undefined) });
  }

  /** Unless the address says otherwise, the first other run stands on the right. */
  open(query) {
    if (query.size || !this.keys) {
      const offered = capturesWithTerms();
      const [left, right] = ["capture", "capture2"].map((name) => {
        const found = offered.find(({ key }) => key === query.get(name));
        if (query.get(name) && !found) message.add(`There is no capture ${query.get(name)} with reward terms.`);
        return found;
      });
      const first = left ?? offered[0];
      const second = query.has("capture2") ? right : offered.find(({ run }) => run !== first.run);
      this.keys = [first.key, second && second !== first ? second.key : null];
    }
    return this.catchUp();
  }

  choose(side, key) {
    const [capture, capture2] = this.keys.with(side, key);
    const isSwap = capture === capture2 && this.keys[1];
    const [left, right] = isSwap ? this.keys.toReversed() : [capture, capture2];
    location.hash = addressOf("rewards", { capture: left, capture2: right ?? "" });
  }

  async catchUp() {
    const offered = capturesWithTerms();
    const chosen = this.keys.map((key) => offered.find((capture) => capture.key === key)).filter(Boolean);
    const sides = await Promise.all((chosen.length ? chosen : [offered[0]]).map(RewardTerms.load));
    const options = offered.map(({ key, title }) => [key, title]);
    const others = options.filter(([key]) => sides.length > 1 || key !== sides[0].capture.key);
    this.picker.hidden = report.captures.length < 2;
    this.menus[0].offer(options, sides[0].capture.key);
    this.menus[0].hidden = false; // it names the run, also where there is no other to choose
    this.menus[1].offer([["", "Nothing beside it"], ...others], sides[1]?.capture.key ?? "");
    const order = orderTerms(sides);
    const columns = sides.map((side) => this.column(side, sides, order));
    const isAboutRewards = ({ capture, notice }) =>
      notice.field === "reward" && sides.some((side) => side.capture === capture);
    const layout = html("div", { class: sides.length > 1 ? "reward-sides two" : "one" }, columns);
    patchSlots(this.body, layout, noticesCard(allNotices().filter(isAboutRewards)));
    if (offered.length > 1 && !this.element.hidden) {
      addressBar.write("rewards", { capture: sides[0].capture.key, capture2: sides[1]?.capture.key ?? "" });
    }
  }

  column(side, sides, order) {
    if (!side.terms.length) return html("p", { class: "card empty" }, "Its periods can't be read. Left out says why.");
    const name = sides.length > 1 && html("h2", { class: "side-name" }, side.capture.title);
    const answers = html("div", { class: "answers" }, side.leadingCard(1), side.leadingCard(-1), side.endingCard());
    return html("div", { class: "side" }, name, answers, stackCard(side, sides, order), termsCard(side, sides, order));
  }

  /** Fade the other terms, in all charts and tables. */
  emphasise(name) {
    for (const node of this.body.querySelectorAll("[data-term]")) {
      node.classList.toggle("faded", name !== undefined && node.dataset.term !== name);
      node.classList.toggle("pointed", node.dataset.term === name);
    }
  }
}
