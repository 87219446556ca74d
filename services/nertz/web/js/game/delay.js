// The player's delay: how long their latest intents and pings took to be answered.

const TRIPS = 5;

export class Delay {
  /** @type {number[]} */
  tripsMs = [];
  /** @type {number | null} The median of the last few trips, as it was at the last pong. */
  shownMs = null;

  /** @param {number} tripMs */
  noteAnswer(tripMs) {
    this.tripsMs = [...this.tripsMs, tripMs].slice(-TRIPS);
  }

  /** Only a pong changes the figure, so that it does not flicker with each move.
   * @param {number} tripMs
   */
  notePong(tripMs) {
    this.noteAnswer(tripMs);
    const sorted = [...this.tripsMs].sort((a, b) => a - b);
    this.shownMs = Math.round(sorted[Math.floor((sorted.length - 1) / 2)] ?? tripMs);
  }
}
