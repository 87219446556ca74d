// A card, with any on top of it, that follows a finger or a mouse. pointer.js makes a `Drag`, and
// its `drop` calls `Plays.endDrag` with the places under the card.

/** @import { Board } from "../draw/board.js" */
/** @import { Picked } from "../game/moves.js" */
/** @import { Plays } from "./plays.js" */
import { CARD_RATIO } from "../draw/card.js";
import { all } from "../lib/dom.js";

/** A card that has gone no further than this goes home, whatever it touches. */
const SLIP_PX = 24;
/** The share of a card that must lie over a place. */
const OVERLAP_MIN = 0.12;

export class Drag {
  dx = 0;
  dy = 0;

  /** @param {Board} board @param {Plays} plays @param {Picked} picked */
  constructor(board, plays, picked) {
    this.board = board;
    this.plays = plays;
    this.picked = picked;
    const pickable = plays.pickable(picked.from);
    const depth = pickable.indexOf(picked.card);
    this.cards = depth < 0 ? [] : pickable.slice(depth);
    const { x = 0, y = 0 } = board.cardAt(picked.card)?.rest ?? {};
    const width = board.mine?.places.get(picked.from)?.offsetWidth ?? 0;
    this.home = { x, y, width, height: width * CARD_RATIO };
    plays.startDrag(picked, () => this.placesUnder());
  }

  /** False once the table has taken the card back, as when the stock shifts or the hand ends. */
  get isHeld() {
    return this.plays.state.dragged === this.picked;
  }

  /** @param {number} dx @param {number} dy */
  moveBy(dx, dy) {
    if (!this.isHeld) return;
    Object.assign(this, { dx, dy });
    this.board.drag(this.cards, dx, dy);
  }

  /** @param {number} x @param {number} y Where the pointer was released. */
  drop(x, y) {
    const isInWindow = x >= 0 && y >= 0 && x <= innerWidth && y <= innerHeight;
    if (!this.isHeld || !isInWindow || Math.hypot(this.dx, this.dy) <= SLIP_PX) this.cancel();
    else this.plays.endDrag(this.placesUnder());
  }

  cancel() {
    if (this.isHeld || !this.plays.state.dragged) this.plays.endDrag([]);
  }

  /** The places under the card, most covered first. A foundation comes before the whole centre. */
  placesUnder() {
    const { x, y, width, height } = this.home;
    const card = new DOMRect(x + this.dx, y + this.dy, width, height);
    return all(this.board.table, ".mine [data-place], .centre, .centre [data-place]")
      .map((place) => {
        const area = overlap(card, place.getBoundingClientRect());
        const least = OVERLAP_MIN * width * height;
        return {
          place,
          area: place.dataset.place === "centre" ? Math.min(area, least) : area,
          least,
        };
      })
      .filter(({ area, least }) => area >= least)
      .sort((a, b) => b.area - a.area)
      .map(({ place }) => place.dataset.place ?? "");
  }
}

/** @param {DOMRect} a @param {DOMRect} b */
function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}
