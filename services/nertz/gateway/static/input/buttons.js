// The buttons that send an intent, and the one that copies the link.

/** @import { Intent } from "../game/types.js" */
import { byId, field } from "../draw/dom.js";
import { words } from "../words.js";

const COPIED_MS = 2000;

/** @param {(intent: Intent) => void} send */
export function listenToButtons(send) {
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const type = button?.dataset.intent;
    if (type === "add_bot") send({ type, level: field("level").value });
    else if (type === "free") send({ type, seat: Number(button?.value) });
    else if (type) send(/** @type {Intent} */ ({ type }));
  });
  byId("reload").addEventListener("click", () => location.reload());
  byId("copy").addEventListener("click", copyLink);
}

async function copyLink() {
  const link = field("link");
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
  } catch {
    // Plain HTTP has no clipboard. If the old way fails too, the link is at least selected.
    if (!document.execCommand("copy")) return;
  }
  byId("copy").textContent = words.copied;
  setTimeout(() => byId("copy").replaceChildren(words.copy_link), COPIED_MS);
}
