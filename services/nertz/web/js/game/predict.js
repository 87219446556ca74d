// The table as it will be if every intent in flight lands. `State.prediction` calls `predict`,
// which runs `fold` over a copy of the confirmed view. A prediction is never patched: after each
// event it is made again, so a refused move simply drops out. tests/web/game holds it to the rules.

/** @import { Memories } from "./memory.js" */
/** @import { Move } from "./moves.js" */
/** @import { GameEvent, Intent, View } from "./types.js" */
import { fold } from "./fold.js";
import { recall, remember } from "./memory.js";
import { isThere, landing } from "./moves.js";
import { isWork, seatAt, topOf } from "./view.js";

/**
 * @typedef {object} Pending An intent that has had no outcome.
 * @property {Intent} intent
 * @property {string} [foundation] The foundation that a card for the centre set off towards.
 * @property {number} [id]
 * @property {number} [sentAt]
 */

/**
 * @typedef {object} Prediction
 * @property {View} view A card that has never shown is face down in it: its stack's top is null.
 * @property {{card: string, foundation: string}[]} contested Cards whose foundation a rival took
 *   first. Another may open before the server judges them, so they wait in the centre until then.
 */

/** @param {Pending} pending */
export const isPlay = ({ intent }) => ["move", "flip", "stuck", "call"].includes(intent.type);

/**
 * @param {View} confirmed @param {Memories} known @param {number} seat @param {Pending[]} inFlight
 * @returns {Prediction}
 */
export function predict(confirmed, known, seat, inFlight) {
  if (inFlight.length === 0 || confirmed.phase !== "playing")
    return { view: confirmed, contested: [] };
  const view = copyForPlay(confirmed, seat);
  const cards = seatAt(view, seat);
  const memory = known[seat];
  /** @type {Memories} */
  const memories = memory ? { [seat]: { pile: [...memory.pile], pass: [...memory.pass] } } : {};
  const contested = [];

  /** @param {GameEvent} event */
  const applyEvent = (event) => {
    fold(view, event);
    remember(memories, view, event);
    if (memories[seat]) recall(memories[seat], cards);
  };

  /** @param {Move} move */
  const play = ({ card, from, to }) => {
    applyEvent({ type: "moved", seat, card, from, to, shows: null });
    const isRefilled = view.rules.refill === "auto" && isWork(from) && !topOf(cards, from);
    if (isRefilled && cards.pile.top) play({ card: cards.pile.top, from: "pile", to: from });
  };

  for (const { intent, foundation } of inFlight) {
    if (intent.type === "flip") {
      const count = Math.min(view.rules.flip, cards.stock.count);
      applyEvent({ type: "flipped", seat, count, shows: null });
    } else if (intent.type === "stuck") {
      applyEvent({ type: "stuck", seat });
    } else if (intent.type === "move") {
      const to = landing(view, seat, intent);
      if (to) {
        play({ ...intent, to });
      } else if (foundation && isThere(view, seat, intent)) {
        play({ ...intent, to: `centre:${view.centre.length}` });
        view.centre.pop();
        contested.push({ card: intent.card, foundation });
      }
    }
  }
  return { view, contested };
}

/** Copies only what one seat's plays can change. @param {View} view @param {number} mine */
function copyForPlay(view, mine) {
  const seats = view.seats.map((seat, number) => {
    // A play that makes progress clears every seat's `stuck`.
    if (!seat || number !== mine) return seat && { ...seat };
    const { pile, waste, stock, work } = seat;
    const stacks = { pile: { ...pile }, waste: { ...waste }, stock: { ...stock } };
    return { ...seat, ...stacks, work: work.map((cards) => [...cards]) };
  });
  return { ...view, seats, centre: [...view.centre] };
}
