// The table as it will be if the intents in flight all land.

/** @import { Intent, View } from "./types.js" */
import { fold } from "./fold.js";
import { landing } from "./moves.js";
import { seatAt } from "./view.js";

/**
 * A card that one of them would turn up stays face down until the server names it.
 * @param {View} confirmed @param {number | null} seat @param {Intent[]} inFlight
 */
export function predict(confirmed, seat, inFlight) {
  if (seat === null || inFlight.length === 0 || confirmed.phase !== "playing") return confirmed;
  /** @type {View} */
  const view = JSON.parse(JSON.stringify(confirmed));
  for (const intent of inFlight) {
    if (intent.type === "flip") {
      const count = Math.min(view.rules.flip, seatAt(view, seat).stock.count);
      fold(view, { type: "flipped", seat, count, shows: null });
    } else if (intent.type === "move") {
      const to = landing(view, seat, intent);
      if (to) fold(view, { ...intent, type: "moved", seat, to, shows: null });
    }
  }
  return view;
}
