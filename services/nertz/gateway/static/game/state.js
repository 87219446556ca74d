// All that the table's page knows. The socket and the input change it; drawing only reads it.

/** @import { Memories } from "./memory.js" */
/** @import { Pending, Prediction } from "./predict.js" */
/** @import { Grip, StampedEvent, View } from "./types.js" */
import { ServerClock } from "./clock.js";
import { fold } from "./fold.js";
import { memoriesOf, remember } from "./memory.js";
import { isPlay, predict } from "./predict.js";
import { isCentre, seatOf, topOf, workPile } from "./view.js";

/** @typedef {"bad_token" | "banned" | "blocked" | "no_table" | "replaced" | "table_closed"} Ending */

/** The engine's figure: for this long after a card lands, its twin has been beaten by it. */
const RACE_MS = 2000;

export class State {
  /** @type {View | null} The table as the server has told it. */
  confirmed = null;
  /** @type {Memories} */
  memories = {};
  /** @type {Map<string, {spot: string, at: number}>} Where and when a rival last put each card. */
  landed = new Map();
  /** @type {string | null} */
  player = null;
  /** @type {Pending[]} */
  inFlight = [];
  /** @type {"connecting" | "live" | "reconnecting"} */
  connection = "connecting";
  /** @type {Ending | null} Why the socket is closed for good. */
  ending = null;
  clock = new ServerClock();
  /** @type {Grip | null} A card that has been tapped, and waits for a target. */
  selected = null;
  /** @type {Grip | null} */
  dragged = null;
  /** @type {Map<string, number>} Until when each card that did not fit cannot be played. */
  resting = new Map();
  /** When the player last played, or the hand last started. */
  actedAt = 0;
  /** The operator's notice, or "". Null until a socket has had the chance to bring it.
   * @type {string | null}
   */
  siteNotice = null;
  /** Whether a watcher has asked to sit as soon as the hand is over. */
  wantsSeat = false;
  /** @type {{to: string | null} | null} Set if the player's seat was taken over, or given up. */
  lostSeat = null;
  /** Whoever sat down after this event had no part in the result that the view holds. */
  resultSeq = 0;
  /** @type {{timer: number, at: number} | null} */
  alarm = null;
  /** @type {{from: unknown[], prediction: Prediction} | null} Until the server's next news. */
  kept = null;

  /** @param {() => void} changed To be called after each change. */
  constructor(changed) {
    this.changed = changed;
  }

  /** For what changes with time alone. Only the soonest is kept, so each drawing asks again.
   * @param {number} waitMs
   */
  changeIn(waitMs) {
    const at = performance.now() + waitMs;
    if (this.alarm && this.alarm.at <= at) return;
    clearTimeout(this.alarm?.timer);
    const ring = () => Object.assign(this, { alarm: null }).changed();
    this.alarm = { timer: setTimeout(ring, waitMs), at };
  }

  get seat() {
    return this.confirmed && seatOf(this.confirmed, this.player);
  }

  /** By the server's clock, so that it runs out everywhere at once. Null outside a countdown. */
  get countdownMs() {
    const view = this.confirmed;
    if (view?.phase !== "countdown") return null;
    const now = this.clock.now();
    return now === null ? Number.POSITIVE_INFINITY : (view.starts_at_ms ?? 0) - now;
  }

  /** The table to show, and to play on. @returns {Prediction | null} */
  get prediction() {
    const { confirmed, seat, countdownMs } = this;
    if (!confirmed) return null;
    const hasStarted = countdownMs !== null && countdownMs <= 0;
    /** @type {View} */
    const view = hasStarted ? { ...confirmed, phase: "playing" } : confirmed;
    if (seat === null) return { view, aloft: [] };

    // One tap asks many times. Intents are only ever pushed, or the whole list replaced.
    const { inFlight, kept } = this;
    const from = [inFlight, inFlight.length, hasStarted];
    if (kept?.from.every((one, at) => one === from[at])) return kept.prediction;
    this.kept = { from, prediction: predict(view, this.memories, seat, inFlight) };
    return this.kept.prediction;
  }

  /** @param {View} view @param {number} seq */
  takeView(view, seq) {
    if (view.match !== this.confirmed?.match || view.hand !== this.confirmed.hand) this.dropPlays();
    this.resultSeq = seq;
    this.confirmed = view;
    this.kept = null;
    this.memories = memoriesOf(view);
  }

  /** @param {StampedEvent} event */
  takeEvent(event) {
    const { confirmed, seat } = this;
    if (!confirmed) return;
    this.kept = null;
    fold(confirmed, event);
    remember(this.memories, confirmed, event);

    if (event.type === "moved" && event.seat !== seat && isCentre(event.to)) {
      this.landed.set(event.card, { spot: event.to, at: performance.now() });
    } else if (event.type === "refused" && event.by === this.player && event.card) {
      this.landed.delete(event.card);
    } else if (event.type === "started" || event.type === "resumed") {
      this.actedAt = performance.now();
    } else if (event.type === "dealt") {
      this.dropPlays();
    } else if (event.type === "hand_ended") {
      Object.assign(this, { resultSeq: event.seq, lostSeat: null });
    } else if (event.type === "left" && event.seat === seat && event.by !== this.player) {
      this.lostSeat = { to: null };
    } else if (event.type === "seated" && event.seat === seat) {
      this.lostSeat = { to: event.name };
    }
    if (this.seat !== null) this.lostSeat = null;
  }

  /** Those made with no connection were meant for a hand that is over. */
  dropPlays() {
    this.inFlight = this.inFlight.filter((pending) => !isPlay(pending));
  }

  /** The foundation on which a rival has only just put this card's twin. @param {string} card */
  beatenAt(card) {
    const twin = this.landed.get(card);
    return twin && performance.now() - twin.at < RACE_MS ? twin.spot : undefined;
  }

  /** @param {string} card */
  restMs(card) {
    return Math.max(0, (this.resting.get(card) ?? 0) - performance.now());
  }

  restingCards() {
    for (const card of this.resting.keys()) {
      if (this.restMs(card) > 0) this.changeIn(this.restMs(card));
      else this.resting.delete(card);
    }
    return [...this.resting.keys()];
  }

  /** Lets go of any card that is no longer there to be played. @param {View} view */
  checkGrips(view) {
    const cards = view.phase === "playing" && !this.ending ? view.seats[this.seat ?? -1] : null;
    /** @param {Grip | null} grip */
    const ifThere = (grip) =>
      grip && cards && [topOf(cards, grip.from), ...workPile(cards, grip.from)].includes(grip.card)
        ? grip
        : null;
    this.selected = ifThere(this.selected);
    this.dragged = ifThere(this.dragged);
  }
}
