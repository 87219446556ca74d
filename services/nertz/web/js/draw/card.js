// A card's shape, and the elements for a card's back and for the emblem that marks each seat's deck.

import { make } from "../lib/dom.js";

/** A card's height, in widths. */
export const CARD_RATIO = 1.32;

/** @param {number} seat */
export const back = (seat) => make(`span.card.back.seat-${seat}`);

/** @param {number} seat */
export const emblem = (seat) => make(`span.emblem.seat-${seat}`);
