// A card's face and its back, and the emblem that marks each seat's deck. CSS draws them.

import { rank, suit } from "../game/cards.js";
import { make } from "../lib/dom.js";
import { cardName } from "../lib/words.js";

/** A card's height, in widths. */
export const CARD_RATIO = 1.32;

/** Makes an element look like a card, whatever it was before.
 * @param {HTMLElement} element @param {string | null} card Null for a back. @param {number} seat
 */
export function styleAsCard(element, card, seat) {
  const court = card && rank(card) > 10 ? " court" : "";
  const side = card ? `face${court} rank-${card[0]} suit-${suit(card)}` : "back";
  element.className = `card ${side} seat-${seat}`;
  if (card) {
    element.dataset.card = card;
    element.setAttribute("role", "img");
    element.setAttribute("aria-label", cardName(card));
    element.removeAttribute("aria-hidden");
  }
  return element;
}

/** @param {string} card @param {number} seat */
export const face = (card, seat) => styleAsCard(make("span"), card, seat);

/** @param {number} seat */
export const back = (seat) => styleAsCard(make("span"), null, seat);

/** @param {number} seat */
export const emblem = (seat) => make(`span.emblem.seat-${seat}`);
