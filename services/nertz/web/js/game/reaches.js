// The cards that rivals have picked up. pages/reaches.js feeds it, and draw/reaches.js shows it.

/** @import { GameEvent, View } from "./types.js" */
import { sources, topOf, workPile } from "./view.js";

/** A reach that is not repeated ends after this long, since its letting go may have been lost. */
export const REACH_MS = 4500;

/** @typedef {{seat: number, card: string, from: string, over: string | null}} Reach */

export class Reaches {
  /** @type {Map<number, {card: string, over: string | null, until: number}>} By seat. */
  held = new Map();

  /** Returns false if that was only the letting go of a card that has been played.
   * @param {{seat: number, card?: string | null, over?: string | null}} frame @param {number} now
   */
  receive({ seat, card, over = null }, now) {
    if (!card) return this.held.delete(seat);
    this.held.set(seat, { card, over, until: now + REACH_MS });
    return true;
  }

  /** @param {GameEvent} event */
  applyEvent(event) {
    const isPlayed = event.type === "moved" && this.held.get(event.seat)?.card === event.card;
    if (isPlayed || event.type === "disconnected") this.held.delete(event.seat);
    else if (event.type === "paused" || event.type === "hand_ended") this.held.clear();
  }

  /**
   * The reaches that are true of a view. One whose card is not in sight is kept, since it may have
   * overtaken the event that turns the card up.
   * @param {View} view @param {number} now @returns {Reach[]}
   */
  shownIn(view, now) {
    return [...this.held].flatMap(([seat, { card, over, until }]) => {
      if (until <= now) this.held.delete(seat);
      const cards = until > now && view.phase === "playing" && view.seats[seat];
      if (!cards) return [];
      const from = sources(cards).find(
        (place) => topOf(cards, place) === card || workPile(cards, place).includes(card),
      );
      return from ? [{ seat, card, from, over }] : [];
    });
  }

  /** When the next reach ends by itself; infinite if there is none. */
  get nextEnd() {
    return Math.min(...[...this.held.values()].map(({ until }) => until));
  }
}
