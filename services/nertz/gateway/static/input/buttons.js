// The buttons that send an intent, and the one that copies the link.

/** @import { State } from "../game/state.js" */
/** @import { Intent } from "../game/types.js" */
import { byId, field } from "../draw/dom.js";
import { words } from "../words.js";

const COPIED_MS = 2000;
const DOUBLE_TAP_MS = 450;

/** @param {State} state @param {(intent: Intent) => void} send */
export function listenToButtons(state, send) {
  document.addEventListener("click", ({ target }) => {
    const button = target instanceof Element ? target.closest("button") : null;
    const type = button?.dataset.intent;
    if (button) settle();
    if (type === "leave" && endsMatchToLeave(state) && !confirm(words.leave_for_good)) return;
    if (type === "add_bot") send({ type, level: field("level").value });
    else if (type === "free") send({ type, seat: Number(button?.value) });
    else if (type) send(/** @type {Intent} */ ({ type }));
  });
  byId("reload").addEventListener("click", () => location.reload());
  document.getElementById("copy")?.addEventListener("click", copyLink);
}

function settle() {
  const { classList } = byId("sheet");
  classList.add("settling");
  setTimeout(() => classList.remove("settling"), DOUBLE_TAP_MS);
}

/** @param {State} state */
function endsMatchToLeave({ confirmed }) {
  const people = confirmed?.seats.filter((seat) => seat?.player && !seat.leaving);
  return confirmed?.phase !== "waiting" && people?.length === 1;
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
