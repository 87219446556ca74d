// A rival's whole name, shown over their seat after a tap, or while the seat has the focus.

import { make } from "../lib/dom.js";

const label = make("p.whole-name", { "aria-hidden": "true" });
const hide = () => label.remove();

/** @param {HTMLElement} table @param {HTMLElement} rival */
export function showWholeName(table, rival) {
  if (!rival.isConnected) return;
  const name = make("bdi", {}, rival.getAttribute("aria-label") ?? "");
  // A chip has no room for its tag.
  label.replaceChildren(name, rival.querySelector(".tag")?.cloneNode(true) ?? "");
  table.append(label);
  addEventListener("pointerdown", hide, { capture: true, once: true });
  const [frame, seat] = [table.getBoundingClientRect(), rival.getBoundingClientRect()];
  const { offsetWidth: width, offsetHeight: height } = label;
  const left = Math.min(seat.x - frame.x + (seat.width - width) / 2, frame.width - width - 4);
  // Above the seat, it hides no foundation, and the finger does not hide it.
  label.style.left = `${Math.max(4, left)}px`;
  label.style.top = `${Math.max(0, seat.y - frame.y - height - 4)}px`;
}

addEventListener("focusout", hide, true);
addEventListener("keydown", ({ key }) => key === "Escape" && hide());
