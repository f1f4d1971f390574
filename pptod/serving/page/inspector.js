// What the assistant understood, found and did in one turn.

import { byId, counted, element } from "./dom.js";

/** A name from the schema may also be one that every object inherits, such as "constructor". */
const own = (record, name) => (record && Object.hasOwn(record, name) ? record[name] : undefined);
const namesIn = (...records) => [...new Set(records.flatMap((record) => Object.keys(record ?? {})))];
export const valueIn = (state, domain, slot) => own(own(state, domain), slot);

export function showTurn(turn, previous) {
  byId("said").textContent = turn.text;
  showState(turn, previous?.correction ?? previous?.state);
  showRows(turn);
  showActs(turn);
  showTimings(turn.timings);
}

function showState(turn, before) {
  const sources = [turn.state, turn.changes, turn.correction];
  const tables = namesIn(...sources).map((domain) => {
    const slots = namesIn(...sources.map((source) => own(source, domain)));
    const rows = slots.map((slot) => slotRow(slot, history(turn, before, domain, slot)));
    return element("table", { class: "state" }, element("caption", {}, domain), element("tbody", {}, rows));
  });
  byId("state").replaceChildren(...(tables.length ? tables : [element("p", { class: "muted" }, "Nothing yet.")]));
  const verdict = byId("state").querySelector(".corrected") ? "corrected by staff" : "marked as right";
  byId("label-status").textContent = turn.correction ? verdict : "";
}

/** A slot's value, and what happened to it in this turn. */
function history(turn, before, domain, slot) {
  const tracked = valueIn(turn.state, domain, slot);
  const value = valueIn(turn.correction ?? turn.state, domain, slot);
  if (value !== tracked) return { value, was: tracked, event: "corrected" };
  if (valueIn(turn.changes, domain, slot) === undefined) return { value };
  const was = valueIn(before, domain, slot);
  if (value === undefined) return { was, event: "removed" };
  return was && was !== value ? { value, was, event: "changed" } : { value, event: "new" };
}

function slotRow(slot, { value, was, event }) {
  const earlier = was && element("del", {}, element("span", { class: "unseen" }, "was "), element("bdi", {}, was));
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, slot),
    element("td", {}, value && element("bdi", {}, value), " ", earlier),
    element("td", {}, event && element("span", { class: `badge ${event}` }, event)),
  );
}

function showRows({ db, rows }) {
  const shown = rows.length && rows.length < db.matches ? `, first ${rows.length} shown` : "";
  byId("matches").textContent = db.matches === null ? "no lookup" : counted(db.matches, "match", "matches") + shown;
  byId("rows").hidden = !rows.length;
  const columns = namesIn(...rows);
  const line = (row) => {
    const isChosen = columns.every((column) => own(row, column) === own(db.entity, column));
    const cells = columns.map((column) => element("td", { dir: "auto" }, own(row, column)));
    return element("tr", { "aria-current": isChosen }, cells);
  };
  const head = element("tr", {}, columns.map((column) => element("th", { scope: "col" }, column)));
  byId("rows").replaceChildren(element("table", {}, element("thead", {}, head), element("tbody", {}, rows.map(line))));
}

function showActs({ acts, intent, intent_confidence: confidence }) {
  const sureness = confidence === null ? "" : `, ${Math.round(confidence * 100)}%`;
  byId("intent").textContent = intent ? `user's intent: ${intent}${sureness}` : "";
  const items = acts.map(({ domain, name, slots }) => {
    const scope = element("span", { class: "muted" }, domain);
    return element("li", {}, scope, " ", element("strong", {}, name), " ", slots.join(", "));
  });
  byId("acts").replaceChildren(...(items.length ? items : [element("li", { class: "muted" }, "none")]));
}

function showTimings(timings) {
  const spell = (milliseconds) => `${milliseconds.toFixed(1)} ms`;
  const total = Object.values(timings).reduce((sum, each) => sum + each, 0);
  byId("total").textContent = spell(total);
  const rows = Object.entries(timings).map(([step, value]) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, step),
      element("td", {}, element("progress", { value, max: total || 1, "aria-hidden": true })),
      element("td", {}, spell(value)),
    ),
  );
  byId("timings").replaceChildren(element("tbody", {}, rows));
}
