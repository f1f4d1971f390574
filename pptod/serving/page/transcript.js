// The conversation on screen. It sends "change" when its turns change, and "inspect" when staff pick one.

import { byId, element } from "./dom.js";

const BOOKING_TITLES = {
  confirmed: "Booking confirmed",
  failed: "Not booked",
  unknown: "Booking not confirmed yet",
  cancelled: "Booking cancelled",
};

class Transcript extends EventTarget {
  id = null;
  turns = [];

  show(id, turns) {
    Object.assign(this, { id, turns });
    byId("turns").replaceChildren(...turns.map((turn) => this.#item(turn)));
    this.#changed();
  }

  add(id, turn) {
    Object.assign(this, { id, turns: [...this.turns, turn] });
    byId("turns").append(this.#item(turn));
    this.#changed();
  }

  /** Marks the turn that the staff view shows. */
  mark(index) {
    [...byId("turns").children].forEach((item, place) => item.classList.toggle("inspected", place === index));
  }

  scrollToEnd() {
    byId("transcript").scrollTop = byId("transcript").scrollHeight;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
    this.scrollToEnd();
  }

  #item(turn) {
    const name = `Inspect message ${turn.number}`;
    const inspect = element("button", { type: "button", class: "link inspect", "aria-label": name }, "Inspect");
    inspect.onclick = () => this.dispatchEvent(new CustomEvent("inspect", { detail: turn.number }));
    const clock = new Date(turn.time).toLocaleTimeString([], { timeStyle: "short" });
    return element(
      "li",
      {},
      bubble("user", "You", turn.text),
      bubble("assistant", "Assistant", turn.response),
      turn.booking && bookingCard(turn.booking),
      turn.handoff && card("handoff", "This needs a member of staff"),
      element("p", { class: "meta" }, element("time", { datetime: turn.time }, clock), inspect),
    );
  }
}

function bubble(side, speaker, text) {
  const label = element("span", { class: "unseen" }, `${speaker}: `);
  return element("p", { class: `bubble ${side}` }, label, element("span", { dir: "auto" }, text));
}

function bookingCard({ status, reference }) {
  const detail = reference && element("span", {}, "Reference ", element("code", {}, reference));
  return card(status, BOOKING_TITLES[status], detail);
}

function card(kind, title, detail) {
  return element("p", { class: `outcome ${kind}` }, element("strong", {}, title), " ", detail);
}

export const transcript = new Transcript();
