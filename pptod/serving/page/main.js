// Finds out who is looking, and shows them the chat and, if they are staff, the staff view.

import { request } from "./api.js";
import { notify, resume, startChat } from "./chat.js";
import { ask, byId, element } from "./dom.js";
import { memory, remember } from "./memory.js";

async function identify() {
  try {
    return await request("GET", "viewer");
  } catch (failure) {
    if (failure.status !== 401 || !memory.token) throw failure;
    remember({ token: null }); // the server has another by now
    return identify();
  }
}

async function start() {
  try {
    const { staff, slots, topics } = await identify();
    byId("topics").replaceChildren(...topics.map((topic) => element("li", {}, topic)));
    byId("topics-lead").hidden = !topics.length;
    byId("sign-in").hidden = staff;
    byId("sign-out").hidden = !memory.token;
    if (staff) (await import("./staff.js")).startStaffView(slots);
  } catch (failure) {
    return notify(failure.message, "Try again", start);
  }
  await resume();
}

/** The reload leaves nothing on the page that only the earlier viewer may see. */
function switchTo(token) {
  remember({ token });
  location.reload();
}

async function signIn() {
  const token = byId("token").value.trim();
  if (!/^[ -~]+$/.test(token)) throw new Error("That is not the token."); // no header could carry it
  await request("GET", "viewer", { token });
  switchTo(token);
}

byId("sign-in").onclick = () => ask(byId("sign-in-dialog"), signIn);
byId("sign-out").onclick = () => switchTo(null);
startChat();
start();
