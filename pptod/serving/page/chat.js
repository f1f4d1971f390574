// Sends messages. One is under way at a time, so that nobody says yes to a question they have not seen.

import { conversationPath, newKey, request } from "./api.js";
import { announce, ask, byId } from "./dom.js";
import { memory, remember } from "./memory.js";
import { transcript } from "./transcript.js";

const AUTOMATIC_RETRIES = 3;
const REFUSED_TEXT = [413, 422]; // sending the same text again cannot help
const EXPIRED = "This conversation has expired or was deleted. Any booking made in it still stands.";

// The server words these for developers.
const FOR_CUSTOMERS = {
  401: "This assistant is for staff only.",
  429: "The assistant is busy. Please try again in a moment.",
  500: "Something went wrong on our side.",
  503: "The assistant is not available just now. Please try again in a moment.",
};

const reasonOf = (failure) => (!memory.token && FOR_CUSTOMERS[failure.status]) || failure.message;
const box = byId("message");
let phase = "loading"; // or "ready", "sending", "failed", "expired", "reviewing"
let retryTimer;

function enter(next) {
  phase = next;
  clearTimeout(retryTimer);
  if (byId("failure").contains(document.activeElement)) box.focus();
  byId("outgoing").hidden = phase !== "sending" && phase !== "failed";
  byId("outgoing-text").textContent = memory.unanswered?.text ?? "";
  byId("waiting").hidden = phase !== "sending";
  byId("failure").hidden = phase !== "failed";
  byId("composer").hidden = phase === "reviewing";
  byId("send").setAttribute("aria-disabled", phase !== "ready" && phase !== "failed");
  byId("notice").hidden = true;
  transcript.scrollToEnd();
}

export function notify(text, label, action) {
  byId("notice").hidden = false;
  byId("notice-text").textContent = text;
  Object.assign(byId("notice-action"), { hidden: !label, textContent: label ?? "", onclick: action });
  transcript.scrollToEnd();
}

function write(draft) {
  box.value = draft;
  remember({ draft });
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}

/** Shows this tab's own conversation as the server has it. */
export async function resume() {
  const { id } = memory;
  enter("loading");
  try {
    const { turns } = id ? await request("GET", conversationPath(id)) : { turns: [] };
    if (id !== memory.id) return; // a new chat was started meanwhile
    transcript.show(id, turns);
  } catch (failure) {
    if (id !== memory.id) return;
    transcript.show(null, []);
    return failure.isGone ? expire() : notify(reasonOf(failure), "Try again", resume);
  }
  const { unanswered } = memory;
  if (unanswered && transcript.turns[unanswered.number - 1]?.text === unanswered.text) remember({ unanswered: null });
  if (memory.unanswered && !unanswered.isTakenBack) fail("This message has not been answered.");
  else enter("ready");
  write(box.value);
}

/** Shows staff someone else's conversation. They cannot write in it, as they would speak for the customer. */
export async function review(id) {
  const { turns } = await request("GET", conversationPath(id));
  if (phase === "sending") throw new Error("Wait for the answer to your own message.");
  if (id === memory.id) return resume();
  transcript.show(id, turns);
  enter("reviewing");
  notify("You are reading someone else's conversation.", "Back to mine", () => resume().then(() => box.focus()));
}

function submit() {
  const text = box.value.trim();
  if (phase === "failed") return send();
  if (phase !== "ready" || !text) return;
  const key = memory.unanswered?.text === text ? memory.unanswered.key : newKey();
  remember({ unanswered: { text, key, number: transcript.turns.length + 1 } });
  write("");
  send();
}

async function send(retries = AUTOMATIC_RETRIES) {
  const message = memory.unanswered;
  const isAbandoned = () => memory.unanswered !== message; // for a new chat
  enter("sending");
  try {
    const id = memory.id ?? (await request("POST", "conversations")).id;
    if (isAbandoned()) return;
    remember({ id });
    const options = { body: { text: message.text }, key: message.key };
    const turn = await request("POST", `${conversationPath(id)}/messages`, options);
    if (!isAbandoned()) await receive(turn);
  } catch (failure) {
    if (!isAbandoned()) recover(failure, retries);
  }
}

async function receive(turn) {
  const expected = transcript.turns.length + 1;
  remember({ unanswered: null });
  if (turn.number === expected) {
    transcript.add(memory.id, turn);
    enter("ready");
  } else {
    // A copy of this tab wrote too, an answer was lost, or staff wrote to an expired conversation.
    await resume();
    if (turn.number === 1) notify(`${EXPIRED} Your message began a new one.`);
  }
  announce(`Assistant: ${turn.response}`);
}

function recover(failure, retries) {
  if (failure.isGone && memory.id) return expire();
  if (REFUSED_TEXT.includes(failure.status)) {
    takeBack();
    enter("ready");
    return notify(failure.message);
  }
  fail(reasonOf(failure));
  if (failure.retryAfter && retries) retryTimer = setTimeout(() => send(retries - 1), failure.retryAfter * 1000);
}

function fail(reason) {
  enter("failed");
  byId("failure-text").textContent = reason;
  transcript.scrollToEnd();
}

/** Returns an unanswered message to the box. It keeps its key, in case it is sent again unchanged. */
function takeBack() {
  const { unanswered } = memory;
  if (!unanswered || unanswered.isTakenBack) return;
  write([unanswered.text, box.value].filter(Boolean).join("\n"));
  remember({ unanswered: { ...unanswered, isTakenBack: true } });
}

function expire() {
  takeBack();
  enter("expired");
  notify(EXPIRED, "Start a new chat", startAnew);
}

function startAnew() {
  takeBack();
  remember({ id: null, unanswered: null });
  transcript.show(null, []);
  enter("ready");
  announce("New chat started.");
  box.focus();
}

function offerToStartAnew() {
  if (!memory.id || phase === "expired") return startAnew();
  ask(byId("new-dialog"), async () => {
    if (byId("delete").checked) {
      await request("DELETE", conversationPath(memory.id)).catch((failure) => {
        if (!failure.isGone) throw failure;
      });
    }
    byId("new-dialog").close(); // nothing behind an open dialog can take the focus
    startAnew();
  });
}

export function startChat() {
  write(box.value || memory.draft);
  box.oninput = () => write(box.value);
  box.onkeydown = (event) => {
    // An input method ends a word with Enter. Safari shows that only by the key code.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    submit();
  };
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    submit();
    box.focus();
  };
  byId("retry").onclick = () => send();
  byId("edit").onclick = () => {
    takeBack();
    enter("ready");
    box.focus();
  };
  byId("new").onclick = offerToStartAnew;
}
