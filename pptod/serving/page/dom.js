// Builds elements from text nodes alone, so that nothing a user or a table says is read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function announce(text) {
  byId("announcer").replaceChildren(element("span", {}, text));
}

export const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** Runs `action` and shows in `place` why it failed. */
export async function reporting(place, action) {
  place.textContent = "";
  try {
    await action();
  } catch (error) {
    place.textContent = error.message;
  }
}

export function openDialog(dialog) {
  dialog.querySelector("form")?.reset();
  dialog.querySelector(".problem").textContent = "";
  dialog.querySelector("[data-close]").onclick = () => dialog.close();
  dialog.showModal();
}

/** Opens a dialog's form. It closes once `submit` succeeds, and keeps what was typed if that fails. */
export function ask(dialog, submit) {
  dialog.querySelector("form").onsubmit = (event) => {
    event.preventDefault();
    reporting(dialog.querySelector(".problem"), async () => {
      await submit();
      dialog.close();
    });
  };
  openDialog(dialog);
}
