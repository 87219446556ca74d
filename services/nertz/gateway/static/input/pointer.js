// Taps and drags, by finger, pen or mouse.

/** @import { Plays } from "./plays.js" */
import { Ghost } from "../draw/ghost.js";

/** A press that moves further than this is a drag, and no longer a tap. */
const DRAG_PX = 8;

/**
 * @typedef {object} Press
 * @property {PointerEvent} down
 * @property {string} place
 * @property {ReturnType<Plays["grip"]>} grip
 * @property {Ghost} [ghost]
 * @property {DOMRect} [at] Where the dragged card is.
 */

/** @param {HTMLElement} table @param {Plays} plays */
export function listenToPointers(table, plays) {
  const { state } = plays;
  /** @type {Press | null} */
  let press = null;

  table.addEventListener("pointerdown", (down) => {
    const touched = down.target instanceof Element ? down.target : null;
    const place = touched?.closest(".mine [data-place], #centre")?.getAttribute("data-place");
    if (!place || down.button !== 0) return;
    if (place === "stock") {
      // At once, and by any finger: the other hand may be in mid-drag.
      plays.flip();
    } else if (!press || press.down.pointerId === down.pointerId) {
      release();
      const card = touched?.closest("[data-card]")?.getAttribute("data-card") ?? undefined;
      press = { down, place, grip: plays.grip(place, card) };
      // On the table and not the card, which an event from the server may replace.
      table.setPointerCapture(down.pointerId);
    }
  });

  table.addEventListener("pointermove", (event) => {
    if (!press?.grip || press.down.pointerId !== event.pointerId) return;
    const [dx, dy] = [event.clientX - press.down.clientX, event.clientY - press.down.clientY];
    if (!press.ghost && Math.hypot(dx, dy) > DRAG_PX) {
      const home = table.querySelector(`.mine [data-card="${press.grip.card}"]`);
      if (!home || state.seat === null) return;
      press.ghost = new Ghost(press.grip.run, home.getBoundingClientRect(), state.seat);
      Object.assign(state, { dragged: press.grip, selected: null }).changed();
    }
    if (press.ghost) press.at = press.ghost.moveBy(dx, dy);
  });

  table.addEventListener("pointerup", (event) => {
    if (press?.down.pointerId !== event.pointerId) return;
    const { place, grip, at } = press;
    release();
    if (grip && at) plays.drop(grip, placesUnder(table, at));
    else plays.tap(place, grip);
  });

  table.addEventListener("pointercancel", (event) => {
    if (press?.down.pointerId === event.pointerId) release();
  });
  table.addEventListener("contextmenu", (event) => event.preventDefault());

  function release() {
    press?.ghost?.remove();
    press = null;
    Object.assign(state, { dragged: null }).changed();
  }
}

/** The places that a card overlaps, most first. @param {HTMLElement} table @param {DOMRect} card */
function placesUnder(table, card) {
  return [...table.querySelectorAll(".mine [data-place], #centre")]
    .map((place) => ({ place, area: overlap(card, place.getBoundingClientRect()) }))
    .filter(({ area }) => area > (card.width * card.height) / 8)
    .sort((a, b) => b.area - a.area)
    .map(({ place }) => place.getAttribute("data-place") ?? "");
}

/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}
