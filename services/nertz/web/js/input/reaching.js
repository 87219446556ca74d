// Tells the table which card the player holds, and over which place. It looks on a timer of its
// own, and only while no intent is unanswered, so it never comes before a move or delays one.

/** @import { TableSocket } from "../net/socket.js" */
/** @import { Plays } from "./plays.js" */
import { isCentre, isWork, numberOf, rivalsOf } from "../game/view.js";
import { closest } from "../lib/dom.js";

/** Under the gateway's 20 a second. */
const LOOK_MS = 70;
/** A card that is still being dragged is told again, before the rivals' REACH_MS runs out. */
const REPEAT_MS = 2000;

export class Reaching {
  /** @type {{card: string | null, over: string | null, at: number}} */
  sent = { card: null, over: null, at: 0 };
  /** The place that the mouse or the keyboard's focus is on, at which a selected card is aimed. */
  pointedAt = "";
  timer = 0;

  /** @param {Plays} plays @param {TableSocket} socket @param {HTMLElement} felt */
  constructor(plays, socket, felt) {
    this.plays = plays;
    this.socket = socket;
    /** @param {Event} event */
    const point = (event) => {
      const place = closest(event, ".mine [data-place], .centre, .centre [data-place]");
      this.pointedAt = place?.dataset.place ?? "";
    };
    felt.addEventListener("mouseover", point);
    felt.addEventListener("focusin", point);
    felt.addEventListener("mouseleave", point);
  }

  /** Starts looking, if a card has been picked up. Called after each drawing. */
  wake() {
    const { dragged, selected } = this.plays.state;
    if (!this.timer && (dragged || selected)) this.timer = setTimeout(() => this.look());
  }

  look() {
    const { state } = this.plays;
    const card = (state.dragged ?? state.selected)?.card ?? null;
    if (state.inFlight.length === 0 && this.hasAudience) this.tell(card);
    const isDone = card === null && (this.sent.card === null || !this.hasAudience);
    this.timer = isDone ? 0 : setTimeout(() => this.look(), LOOK_MS);
  }

  /** @param {string | null} card */
  tell(card) {
    const { sent } = this;
    const [over, at] = [this.aim, performance.now()];
    const isDue = this.plays.state.dragged !== null && at - sent.at > REPEAT_MS;
    if (card === sent.card && over === sent.over && !isDue) return;
    this.socket.sendExtra({ type: "reach", card, over });
    this.sent = { card, over, at };
  }

  /** The place that the card would land on if it were let go, or else the one that it is over. */
  get aim() {
    const { plays } = this;
    const { dragged, selected } = plays.state;
    const picked = dragged ?? selected;
    if (!picked) return null;
    const places = (dragged ? plays.placesUnderDrag() : [this.pointedAt]).filter(
      (place) => place !== picked.from && (isCentre(place) || isWork(place)),
    );
    const found = places.map((place) => plays.moveTo(picked, place)).find(Boolean);
    const isAce = found?.foundation && !plays.table?.view.centre[numberOf(found.foundation)];
    return isAce ? "centre" : (found?.foundation ?? found?.move.to ?? places[0] ?? null);
  }

  get hasAudience() {
    const { confirmed: view, seat, watching } = this.plays.state;
    if (watching && watching.watchers.length + watching.unnamed > 0) return true;
    return view !== null && rivalsOf(view, seat).some(([, rival]) => rival.connected);
  }
}
