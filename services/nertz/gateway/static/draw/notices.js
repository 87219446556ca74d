// Things that are said once, and are not part of the state.

/** @import { State } from "../game/state.js" */
/** @import { StampedEvent } from "../game/types.js" */
import { fill, words } from "../words.js";
import { byId } from "./dom.js";

const TOAST_MS = 2500;

let toastTimer = 0;

/** Says it on the sheet if that is up, and else over the centre. @param {string} text */
export function notify(text) {
  const isOnSheet = !byId("sheet").hidden;
  byId("problem").textContent = isOnSheet ? text : "";
  byId("toast").textContent = isOnSheet ? "" : text;
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => notify(""), isOnSheet ? 3 * TOAST_MS : TOAST_MS);
}

/** @param {State} state @param {StampedEvent} event */
export function announce(state, event) {
  if (event.type === "shifted" && state.seat !== null) {
    notify(Object.keys(event.piles).length ? words.piles_turned : words.shifted);
  } else if (event.type === "refused" && event.by === state.player) {
    const winner = event.winner === undefined ? null : state.confirmed?.seats[event.winner];
    if (winner) notify(fill(words.beaten, { name: winner.name, margin: event.margin_ms }));
    // Cards that were in the air as the hand ended just go back.
    else if (event.code !== "not_playing") notify(event.message);
  }
}
