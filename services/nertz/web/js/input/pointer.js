// Where a move starts: taps and drags, by finger, pen or mouse. pages/table.js sets it up. A tap
// calls `Plays.tap`, a press on the stock calls `Plays.flip`, and a drag goes through `Drag`.

import { settings } from "../device/settings.js";
/** @import { Board } from "../draw/board.js" */
/** @import { Picked } from "../game/moves.js" */
/** @import { Plays } from "./plays.js" */
import { isCentre } from "../game/view.js";
import { closest } from "../lib/dom.js";
import { Drag } from "./drag.js";

/** A press that moves further than this is a drag, and no longer a tap. */
const DRAG_PX = 10;
const DOUBLE_TAP_MS = 300;
/** A press this long picks a card up, even if a tap would send it to the centre. */
const HOLD_MS = 500;

/**
 * @typedef {object} Press
 * @property {PointerEvent} down
 * @property {string} place
 * @property {Picked | null} picked
 * @property {boolean} [hasMoved]
 * @property {Drag} [drag]
 */

/**
 * @typedef {object} Hooks
 * @property {() => void} drawNow
 * @property {() => void} [onPress] A pointer has come down on a place, where it plays as it lifts.
 */

/** @param {Board} board @param {Plays} plays @param {Hooks} hooks */
export function listenToPointers(board, plays, { drawNow, onPress }) {
  const { table } = board;
  /** @type {Map<number, Press>} */
  const presses = new Map();
  let played = { place: "", at: 0 };
  board.isCentrePressed = () => [...presses.values()].some(({ place }) => isCentre(place));

  table.addEventListener("pointerdown", (down) => {
    if (down.button !== 0) return;
    letGo(down.pointerId);
    const { place, card } = touchedBy(down);
    if (place !== played.place) played = { place: "", at: 0 };
    if (place === "stock") {
      // The stock flips on the press, and by any finger: the other hand may be in mid-drag.
      plays.flip();
      drawNow();
    } else if (place) {
      presses.set(down.pointerId, { down, place, picked: plays.pickAt(place, card) });
      onPress?.();
    } else {
      plays.select(null);
    }
  });

  table.addEventListener("pointermove", (event) => {
    const press = presses.get(event.pointerId);
    if (!press) return;
    // The button came up where the page could not see it.
    if (event.pointerType === "mouse" && event.buttons === 0) return letGo(event.pointerId);
    const [dx, dy] = [event.clientX - press.down.clientX, event.clientY - press.down.clientY];
    if (!press.hasMoved && Math.hypot(dx, dy) > DRAG_PX) {
      press.hasMoved = true;
      // Capture would slow a tap. The table captures, since the server may move the card.
      table.setPointerCapture(event.pointerId);
      if (press.picked && !plays.state.dragged && !plays.isCoolingDown(press.picked)) {
        press.drag = new Drag(board, plays, press.picked);
        // The board must see the drag, even if it is let go before the next frame.
        drawNow();
      }
    }
    press.drag?.moveBy(dx, dy);
  });

  table.addEventListener("pointerup", (up) => {
    const press = presses.get(up.pointerId);
    if (!press) return;
    presses.delete(up.pointerId);
    const { down, place, picked, hasMoved, drag } = press;
    if (drag) {
      drag.drop(up.clientX, up.clientY);
      return drawNow();
    }
    // The second half of a double tap would play the card that the first has uncovered.
    const isDoubleTap = place === played.place && down.timeStamp - played.at < DOUBLE_TAP_MS;
    if (hasMoved || isDoubleTap) return;
    const isOneTap = settings.oneTap && up.timeStamp - down.timeStamp < HOLD_MS;
    if (plays.tap(place, picked?.card, isOneTap)) played = { place, at: up.timeStamp };
    drawNow();
  });

  // Or the browser would look for gestures, and imitate a mouse, ahead of the frame that shows a tap.
  /** @param {TouchEvent} start */
  const claim = (start) => start.cancelable && touchedBy(start).place && start.preventDefault();
  table.addEventListener("touchstart", claim, { passive: false });

  // A place that is clicked does not take the keyboard's focus.
  table.addEventListener("mousedown", (down) => touchedBy(down).place && down.preventDefault());

  table.addEventListener("pointercancel", ({ pointerId }) => letGo(pointerId));
  addEventListener("blur", () => [...presses.keys()].forEach(letGo));

  // Enter on a place, and some screen readers, click with no pointer.
  table.addEventListener("click", (click) => {
    const { place } = touchedBy(click);
    if (!place || click.detail !== 0) return;
    if (place === "stock") plays.flip();
    else plays.tap(place, undefined, settings.oneTap && !click.shiftKey);
  });

  /** @param {number} pointerId */
  function letGo(pointerId) {
    presses.get(pointerId)?.drag?.cancel();
    presses.delete(pointerId);
  }
}

/** @param {Event} event */
function touchedBy(event) {
  const place = closest(event, ".mine [data-place], .centre, .centre [data-place]")?.dataset.place;
  return { place, card: closest(event, "[data-card]")?.dataset.card };
}
