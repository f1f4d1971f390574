// The form in which staff give a turn's right state.

import { ask, byId, element } from "./dom.js";
import { valueIn } from "./inspector.js";

const HINTS = { date: "YYYY-MM-DD", time: "HH:MM", integer: "whole number", number: "number", boolean: "yes or no" };

/** Calls `save` with the whole state. The server checks and types its values. */
export function askForState(slots, turn, isLatest, save) {
  const state = turn.correction ?? turn.state;
  const inputs = [];

  function field(domain, slot, { description, type, values }) {
    const list = `choices-${inputs.length}`;
    const value = valueIn(state, domain, slot) ?? "";
    const input = element("input", { value, list, placeholder: HINTS[type] ?? "", autocomplete: "off", dir: "auto" });
    inputs.push({ domain, slot, input });
    const choices = [...(type === "boolean" ? ["yes", "no"] : values), "dontcare"];
    const hint = description && description !== slot && element("span", { class: "muted" }, `(${description})`);
    return [
      element("label", { class: "field" }, element("span", {}, slot, " ", hint), input),
      element("datalist", { id: list }, choices.map((choice) => element("option", { value: choice }))),
    ];
  }

  function group([domain, described], _, all) {
    const fields = Object.entries(described).flatMap(([slot, about]) => field(domain, slot, about));
    const details = element("details", {}, element("summary", {}, domain), element("div", { class: "fields" }, fields));
    details.open = all.length === 1 || domain === turn.db.domain || Object.hasOwn(state, domain);
    return details;
  }

  function typedState() {
    const typed = Object.create(null);
    for (const { domain, slot, input } of inputs) {
      if (input.value.trim()) typed[domain] = { ...typed[domain], [slot]: input.value.trim() };
    }
    return typed;
  }

  byId("correction-said").textContent = turn.text;
  byId("correction-effect").textContent = isLatest
    ? "It is exported as a label, and the conversation goes on from it."
    : "It is exported as a label. Later messages stay as they are.";
  byId("correction-fields").replaceChildren(...Object.entries(slots).map(group));
  ask(byId("correction-dialog"), () => save(typedState()));
}
