// The staff view: which turn it shows, its labels, other conversations and exports.

import { conversationPath, request } from "./api.js";
import { review } from "./chat.js";
import { askForState } from "./correction.js";
import { announce, byId, counted, element, openDialog, reporting } from "./dom.js";
import { showTurn } from "./inspector.js";
import { transcript } from "./transcript.js";

const PAGE_SIZE = 50;
const isWide = matchMedia("(min-width: 56rem)"); // room for both, as in staff.css

let index = -1;

function select(wanted) {
  const { turns } = transcript;
  index = Math.min(Math.max(wanted, 0), turns.length - 1);
  const turn = turns[index];
  byId("position").textContent = turn ? `Message ${index + 1} of ${turns.length}` : "No message yet";
  byId("earlier").setAttribute("aria-disabled", index <= 0);
  byId("later").setAttribute("aria-disabled", index === turns.length - 1);
  byId("no-turn").hidden = Boolean(turn);
  byId("turn").hidden = byId("export").hidden = !turn;
  byId("label").textContent = turn?.correction ? "Remove label" : "Mark as right";
  transcript.mark(index);
  if (turn) showTurn(turn, turns[index - 1]);
}

function step(by) {
  select(index + by);
  byId("turns").children[index]?.scrollIntoView({ block: "nearest" });
  announce(`${byId("position").textContent}. ${transcript.turns[index]?.text ?? ""}`);
}

function setOpen(isOpen) {
  byId("staff").hidden = !isOpen;
  byId("staff-toggle").setAttribute("aria-expanded", isOpen);
  if (!isOpen) transcript.scrollToEnd();
}

/** Saves a turn's label, or removes it if `state` is null. */
async function label(turn, state) {
  const path = `${conversationPath(transcript.id)}/turns/${turn.number}/state`;
  Object.assign(turn, await (state ? request("PUT", path, { body: { state } }) : request("DELETE", path)));
  select(index);
  announce(state ? "Label saved." : "Label removed.");
}

async function download(path, name) {
  const href = URL.createObjectURL(await request("GET", path, { file: true }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // some browsers read it only once the user has chosen a folder
}

function browse() {
  const dialog = byId("browse-dialog");
  const list = byId("conversations");
  const attempt = (action) => reporting(dialog.querySelector(".problem"), action);

  function entry({ id, turns, updated, handoff }) {
    const button = element(
      "button",
      { type: "button" },
      element("span", {}, new Date(updated).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })),
      id === transcript.id && element("span", { class: "badge" }, "shown"),
      handoff && element("span", { class: "badge changed" }, "needs staff"),
      element("span", { class: "muted" }, counted(turns, "message", "messages")),
    );
    button.onclick = () => attempt(() => review(id).then(() => dialog.close()));
    return element("li", {}, button);
  }

  async function more() {
    byId("older").hidden = true;
    const { conversations } = await request("GET", `conversations?limit=${PAGE_SIZE}&offset=${list.children.length}`);
    const entries = conversations.map(entry);
    list.append(...entries);
    entries[0]?.firstChild.focus();
    if (!list.children.length) list.append(element("li", { class: "muted" }, "There are none yet."));
    byId("older").hidden = conversations.length < PAGE_SIZE;
  }

  list.replaceChildren();
  byId("older").onclick = () => attempt(more);
  openDialog(dialog);
  attempt(more);
}

export function startStaffView(slots) {
  const onClick = (id, action) => (byId(id).onclick = () => reporting(byId("staff-problem"), action));
  onClick("staff-toggle", () => setOpen(byId("staff").hidden));
  onClick("earlier", () => step(-1));
  onClick("later", () => step(1));
  onClick("browse", browse);
  onClick("export", () => download(`${conversationPath(transcript.id)}/export`, "conversation.jsonl"));
  onClick("export-all", () => download("export", "dialogues.jsonl"));
  onClick("label", () => {
    const turn = transcript.turns[index];
    return label(turn, turn.correction ? null : turn.state);
  });
  onClick("correct", () => {
    const turn = transcript.turns[index];
    askForState(slots, turn, turn === transcript.turns.at(-1), (state) => label(turn, state));
  });

  transcript.addEventListener("change", () => select(Infinity));
  transcript.addEventListener("inspect", ({ detail: number }) => {
    select(number - 1);
    setOpen(true);
    byId("position").focus();
  });
  document.body.classList.add("for-staff");
  byId("staff-toggle").hidden = false;
  setOpen(isWide.matches);
}
