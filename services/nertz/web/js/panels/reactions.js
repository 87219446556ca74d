// The tray of reactions that opens from the bar during a hand.

import { byId, set } from "../lib/dom.js";

export function listenToReactions() {
  const [button, tray] = [byId("react"), byId("tray")];
  /** @param {boolean} isOpen */
  const toggle = (isOpen) => {
    if (!isOpen && tray.contains(document.activeElement)) button.focus();
    tray.hidden = !isOpen;
    set(button, "aria-expanded", isOpen);
    if (isOpen) byId("felt").addEventListener("pointerdown", close, { once: true });
  };
  const close = () => toggle(false);
  button.addEventListener("click", () => toggle(Boolean(tray.hidden)));
  tray.addEventListener("click", close);
  addEventListener("keydown", ({ key }) => key === "Escape" && close());
}
