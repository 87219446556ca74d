// All that the table's page knows. The socket and the input change it; drawing only reads it.

/** @import { Grip, Intent, View } from "./types.js" */
import { predict } from "./predict.js";
import { seatOf, topOf, workPile } from "./view.js";

/** @typedef {"bad_token" | "no_table" | "replaced" | "table_closed"} Ending */

export class State {
  /** @type {View | null} The table as the server has told it. */
  confirmed = null;
  /** @type {string | null} */
  player = null;
  /** @type {{intent: Intent, id?: number, sentAt?: number}[]} Those with no outcome yet. */
  inFlight = [];
  /** @type {"connecting" | "live" | "reconnecting"} */
  connection = "connecting";
  /** @type {Ending | null} Why the socket is closed for good. */
  ending = null;
  /** The server's clock less this device's. */
  clockOffsetMs = 0;
  /** @type {Grip | null} A card that has been tapped, and waits for a target. */
  selected = null;
  /** @type {Grip | null} */
  dragged = null;

  /** @param {() => void} changed To be called after each change. */
  constructor(changed) {
    this.changed = changed;
  }

  get seat() {
    return this.confirmed && seatOf(this.confirmed, this.player);
  }

  /** The table to show, and to play on. */
  get view() {
    const intents = this.inFlight.map(({ intent }) => intent);
    return this.confirmed && predict(this.confirmed, this.seat, intents);
  }

  /** Lets go of a selected card that is no longer there to be played. */
  checkSelection() {
    const { view, seat, selected } = this;
    const cards = view?.phase === "playing" && seat !== null ? view.seats[seat] : null;
    if (!selected) return;
    const reach = cards ? [topOf(cards, selected.from), ...workPile(cards, selected.from)] : [];
    if (!reach.includes(selected.card)) this.selected = null;
  }
}
