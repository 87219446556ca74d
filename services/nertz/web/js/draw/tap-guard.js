// Keeps buttons that have only just appeared from being pressed by taps that were meant for cards.

import { closest } from "../lib/dom.js";

const DOUBLE_TAP_MS = 400;

/** @type {Map<HTMLElement, {quietMs: number, timer: number}>} */
const guarded = new Map();

/** Disables an element's buttons until there has been no tap or key for `quietMs`.
 * @param {HTMLElement} element @param {number} quietMs
 */
export function guardUntilQuiet(element, quietMs) {
  clearTimeout(guarded.get(element)?.timer);
  const timer = setTimeout(() => unguard(element), quietMs);
  guarded.set(element, { quietMs, timer });
  element.classList.add("guarded");
  addEventListener("pointerdown", prolong, true);
}

/** Enables an element's buttons again. Returns whether they were guarded.
 * @param {HTMLElement} element
 */
export function unguard(element) {
  clearTimeout(guarded.get(element)?.timer);
  element.classList.remove("guarded");
  const wasGuarded = guarded.delete(element);
  if (guarded.size === 0) removeEventListener("pointerdown", prolong, true);
  return wasGuarded;
}

/** Disables an element's buttons for the second half of a double tap, and no longer.
 * @param {HTMLElement} element
 */
export function guardBriefly(element) {
  element.classList.add("guarded-briefly");
  setTimeout(() => element.classList.remove("guarded-briefly"), DOUBLE_TAP_MS);
}

/** @param {Event} event */
function prolong(event) {
  if (event instanceof KeyboardEvent && event.key === "Tab") return;
  for (const [element, { quietMs }] of guarded) guardUntilQuiet(element, quietMs);
}

addEventListener("keydown", prolong, true);
// The style sheet blocks pointers. This blocks the clicks that keys make.
addEventListener(
  "click",
  (event) => {
    if (!closest(event, ".guarded, .guarded-briefly [data-intent]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
