// A dataset's page, and the evidence of one of its findings in the player.
"use strict";

const SMALL_PICTURE = 160; // pixels across; a narrower one is enlarged in its strip, and should stay crisp

class EvidenceView extends RecordingView {
  element = document.querySelector("[data-view=evidence]");
  exhibits = [...document.querySelectorAll(".exhibit[data-recording]")];
  exhibit = null;

  async open(exhibit, query) {
    this.exhibit = exhibit;
    const heading = () => {
      const own = exhibit.querySelector("header").cloneNode(true);
      own.querySelector(".facts").append(html("span", {}, html("a", { href: `#${exhibit.id}` }, "Back to the list")));
      return fill(own, { class: "card summary" });
    };
    const text = exhibit.querySelector(".badge").textContent;
    const marks = ({ marked, lastMarked }) => [{ step: marked, last: lastMarked, text }];
    const offending = exhibit.dataset.field;
    await this.showRecording(this.element, heading, exhibit.dataset.recording, { offending, marks });
    await this.card?.restore(query);
  }

  remember() {
    if (!this.element.hidden) addressBar.write("evidence", { of: this.exhibit.id, ...this.card.state });
  }

  turn(by) {
    const next = this.exhibits[this.exhibits.indexOf(this.exhibit) + by];
    if (next) location.hash = addressOf("evidence", { of: next.id });
  }
}

const evidence = new EvidenceView();
const overview = document.querySelector("[data-view=document]");

async function showView(view, query) {
  const exhibit = view === "evidence" && evidence.exhibits.find((each) => each.id === query.get("of"));
  if (view === "evidence" && !exhibit) message.add(`This page has nothing called ${query.get("of")} to play.`);
  const wasHidden = overview.hidden;
  evidence.player?.pause();
  evidence.element.hidden = !exhibit;
  overview.hidden = Boolean(exhibit);
  if (exhibit) await evidence.open(exhibit, query);
  else if (wasHidden) {
    const target = document.getElementById(view) ?? evidence.exhibit;
    target.closest("details")?.setAttribute("open", "");
    target.scrollIntoView();
  }
}

for (const button of document.querySelectorAll(".listed button")) {
  button.addEventListener("click", () => {
    button.parentElement.querySelector("input").select();
    // The clipboard's own API is missing on a page that comes by plain HTTP.
    if (document.execCommand("copy")) button.textContent = "Copied";
  });
}

for (const image of document.querySelectorAll(".thumb img")) {
  image.classList.toggle("enlarged", image.getAttribute("width") < SMALL_PICTURE);
}
followKeys(() => (evidence.element.hidden ? null : evidence));
followAddress(showView);
