// What a tab keeps over a reload. It goes with the tab, so the next person at a shared computer finds nothing.

const KEY = `pptod.v1:${location.pathname}`;

export const memory = {
  id: null, // of the conversation, and a customer's only key to it
  draft: "",
  unanswered: null, // {text, key, number}: the last message, until its turn arrives
  token: null, // only if staff typed it here
  ...stored(),
};

export function remember(changes) {
  Object.assign(memory, changes);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(memory));
  } catch {
    // A browser may forbid storage. The page then works until it is reloaded.
  }
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY));
  } catch {
    return null;
  }
}
