// All that the table's page knows. `TableSocket` and `Plays` change it, and then call `changed`;
// drawing only reads it. `applyEvent` calls `fold`, and `prediction` calls `predict`.

/** @import { Memories } from "./memory.js" */
/** @import { Pending, Prediction } from "./predict.js" */
/** @import { Picked } from "./moves.js" */
/** @import { GameEvent, View, Watcher } from "./types.js" */
import { ServerClock } from "./clock.js";
import { Delay } from "./delay.js";
import { fold } from "./fold.js";
import { memoriesOf, remember } from "./memory.js";
import { isPlay, predict } from "./predict.js";
import { isCentre, rivalsOf, seatOf, topOf, workPile } from "./view.js";

/** @typedef {"bad_token" | "banned" | "blocked" | "no_table" | "replaced" | "table_closed"} Ending */

/** For this long after a card lands, the server says that the same card from a rival was beaten. */
const RACE_MS = 2000;

export class State {
  /** @type {View | null} The table as the server has told it. */
  confirmed = null;
  /** @type {Memories} */
  memories = {};
  /** @type {Map<string, {foundation: string, at: number}>} Where and when a rival last put each card. */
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
  delay = new Delay();
  /** @type {Picked | null} A card that has been tapped, and waits for a target. */
  selected = null;
  /** @type {Picked | null} */
  dragged = null;
  /** @type {Map<string, number>} Until when each card that did not fit cannot be played. */
  cooldowns = new Map();
  /** When the player last played, or the hand last started. */
  actedAt = 0;
  /** The operator's notice, or "". Null until a socket has had the chance to bring it.
   * @type {string | null}
   */
  siteNotice = null;
  /** @type {"seat" | "deal" | null} A watcher will sit when their turn comes; for "deal", be ready too. */
  wish = null;
  /** @type {{watchers: Watcher[], unnamed: number} | null} Those in line for a seat come first. */
  watching = null;
  /** @type {{to: import("./types.js").Seated | null} | null} Set if the player's seat was taken over, or given up. */
  lostSeat = null;
  /** The `Date.now()` of the last frame before the connection was lost. */
  lastHeardDate = 0;
  /** True if the site answers HTTP but its sockets never open, as behind a bad proxy. */
  isUpgradeRefused = false;
  /** What the player has yet to be told: a bot's plays for them, and their own that were dropped.
   */
  missed = { hadBot: false, botCards: 0, dropped: 0 };
  /** @type {{timer: number, at: number} | null} */
  changeTimer = null;
  /** @type {{from: unknown[], prediction: Prediction} | null} Until the next event. */
  cached = null;

  /** @param {() => void} changed Asks for a drawing: `scheduleDraw` in pages/table.js. */
  constructor(changed) {
    this.changed = changed;
  }

  /** Calls `changed` after a wait. Only the soonest wait is kept, so each drawing must ask again.
   * @param {number} waitMs
   */
  changeIn(waitMs) {
    const at = performance.now() + waitMs;
    if (this.changeTimer && this.changeTimer.at <= at) return;
    clearTimeout(this.changeTimer?.timer);
    const fire = () => Object.assign(this, { changeTimer: null }).changed();
    this.changeTimer = { timer: setTimeout(fire, waitMs), at };
  }

  get seat() {
    return this.confirmed && seatOf(this.confirmed, this.player);
  }

  /** The players who are in line for a seat, in their order. */
  get queue() {
    return this.watching?.watchers.flatMap(({ player, queued }) => (queued ? player : [])) ?? [];
  }

  /** False once the socket is closed for good, or a bot may have moved the cards that are shown. */
  get canPlay() {
    return !this.ending && (this.graceMs ?? 1) > 0;
  }

  /** What is left of the countdown, or null. The server's clock makes it end everywhere at once. */
  get countdownMs() {
    const view = this.confirmed;
    if (view?.phase !== "countdown") return null;
    const now = this.clock.now();
    return now === null ? Number.POSITIVE_INFINITY : (view.starts_at_ms ?? 0) - now;
  }

  /** How long until a bot may take the seat over. Null while connected, or if the hand would pause.
   */
  get graceMs() {
    const { confirmed: view, seat } = this;
    if (this.connection === "live" || !view) return null;
    const hasCompany = rivalsOf(view, seat).some(([, rival]) => rival.connected);
    return hasCompany ? this.lastHeardDate + 1000 * view.rules.away_s - Date.now() : null;
  }

  /** The table to show, and to play on. @returns {Prediction | null} */
  get prediction() {
    const { confirmed, seat, countdownMs } = this;
    if (!confirmed) return null;
    const hasStarted = countdownMs !== null && countdownMs <= 0;
    /** @type {View} */
    const view = hasStarted ? { ...confirmed, phase: "playing" } : confirmed;
    if (seat === null) return { view, contested: [] };

    // One tap reads this many times. Intents are only ever pushed, or the whole list is replaced.
    const { inFlight, cached } = this;
    const from = [inFlight, inFlight.length, hasStarted];
    if (cached?.from.every((one, at) => one === from[at])) return cached.prediction;
    this.cached = { from, prediction: predict(view, this.memories, seat, inFlight) };
    return this.cached.prediction;
  }

  /** @param {View} view @param {boolean} hasSkippedEvents False if it only repeats what is known. */
  replaceView(view, hasSkippedEvents = true) {
    const isSameHand = view.match === this.confirmed?.match && view.hand === this.confirmed.hand;
    const known = isSameHand ? this.botPlayed : 0;
    this.confirmed = view;
    this.cached = null;
    if (!hasSkippedEvents) return;
    this.memories = memoriesOf(view);
    if (this.botPlayed > known) this.noteBotPlay(this.botPlayed - known);
    if (!isSameHand) this.dropPlays();
  }

  get botPlayed() {
    return this.confirmed?.seats[this.seat ?? -1]?.bot_played ?? 0;
  }

  /** Counts a bot's plays for the player, and drops plays made offline: their cards have moved.
   * @param {number} cards
   */
  noteBotPlay(cards) {
    this.missed.hadBot = true;
    this.missed.botCards += cards;
    if (this.connection !== "live") this.dropPlays();
  }

  /** @param {GameEvent} event */
  applyEvent(event) {
    const { confirmed, seat } = this;
    if (!confirmed) return;
    this.cached = null;
    fold(confirmed, event);
    remember(this.memories, confirmed, event);

    const isPlayed = event.type === "moved" || event.type === "flipped";
    if (isPlayed && event.seat === seat && !event.by && confirmed.seats[seat]?.away) {
      this.noteBotPlay(Number(event.type === "moved" && isCentre(event.to)));
    }

    if (event.type === "moved" && event.seat !== seat && isCentre(event.to)) {
      this.landed.set(event.card, { foundation: event.to, at: performance.now() });
    } else if (event.type === "refused" && event.by === this.player && event.card) {
      this.landed.delete(event.card);
    } else if (event.type === "started" || event.type === "resumed") {
      this.actedAt = performance.now();
    } else if (event.type === "dealt") {
      this.dropPlays();
    } else if (event.type === "hand_ended") {
      this.lostSeat = null;
      if (this.connection !== "live") this.dropPlays();
    } else if (event.type === "left" && event.seat === seat && event.by !== this.player) {
      this.lostSeat = { to: null };
    } else if (event.type === "seated" && event.seat === seat) {
      this.lostSeat = { to: event };
    }
    if (this.seat !== null) this.lostSeat = null;
  }

  dropPlays() {
    if (this.connection !== "live") this.missed.dropped += this.inFlight.filter(isPlay).length;
    this.inFlight = this.inFlight.filter((pending) => !isPlay(pending));
  }

  /** The foundation on which a rival has only just put the same card, if any.
   * @param {string} card
   */
  beatenAt(card) {
    const twin = this.landed.get(card);
    return twin && performance.now() - twin.at < RACE_MS ? twin.foundation : undefined;
  }

  /** @param {string} card */
  cooldownMs(card) {
    return Math.max(0, (this.cooldowns.get(card) ?? 0) - performance.now());
  }

  cardsCoolingDown() {
    for (const card of this.cooldowns.keys()) {
      if (this.cooldownMs(card) > 0) this.changeIn(this.cooldownMs(card));
      else this.cooldowns.delete(card);
    }
    return [...this.cooldowns.keys()];
  }

  /** Lets go of a selected or dragged card that is no longer there to be played.
   * @param {View} view
   */
  dropStalePicks(view) {
    const cards = view.phase === "playing" && this.canPlay ? view.seats[this.seat ?? -1] : null;
    /** @param {Picked | null} picked */
    const ifThere = (picked) =>
      picked &&
      cards &&
      [topOf(cards, picked.from), ...workPile(cards, picked.from)].includes(picked.card)
        ? picked
        : null;
    this.selected = ifThere(this.selected);
    this.dragged = ifThere(this.dragged);
  }
}
