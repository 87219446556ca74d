// The foundations. They lie in a grid, each suit in its own columns while those last. A foundation
// keeps its cell, even when a rival's ace is numbered before it. Only when the grid is full do all
// shrink into a finer one, and that waits while the player is aiming at one or playing on one.

/** @import { Prediction } from "../game/predict.js" */
/** @import { CardAnimator, Change, Placement } from "./card-animator.js" */
/** @import { Grid } from "./layout.js" */
import { rank, suit } from "../game/cards.js";
import { isNew, make, set } from "../lib/dom.js";
import { CARD_RATIO } from "./card.js";
import { planCentre } from "./layout.js";
import { keyOf } from "./seat.js";

const SUITS = "SHCD";
/** How long the grid stays after the player's last touch or play: longer than any card flies. */
const STILL_MS = 400;
/** The width of a foundation that waits for a cell, on the mat's lower edge. */
const WAITING_PX = 24;

const DONE_OPACITY = 0.45;
/** Where a card waits whose foundation a rival took first, until the server has judged the move. */
const CONTESTED = { x: 0.22, y: 0.22 };

/** @typedef {{element: HTMLElement, lane: number, isCleared: boolean, place: string, cell?: number}} Slot */

export class Centre {
  /** @type {Map<string, Slot>} By suit, and order within the suit. */
  slots = new Map();
  /** @type {Map<string, HTMLElement>} The slots' elements, by their names as places. */
  places = new Map();
  /** @type {Set<Slot>} Those whose elements are out of date. */
  undrawn = new Set();
  /** @type {Grid | undefined} */
  grid;
  /** True while the foundations wait for another grid. */
  isGridDue = true;
  stillUntil = 0;

  /**
   * @param {HTMLElement} element @param {CardAnimator} animator
   * @param {number} most How many foundations the hand can have. @param {number} mostPx
   */
  constructor(element, animator, most, mostPx) {
    element.replaceChildren();
    this.element = element;
    this.animator = animator;
    this.most = most;
    this.mostPx = mostPx;
    const { x, y } = animator.boxOf(element);
    const { clientLeft, clientTop, clientWidth: width, clientHeight: height } = element;
    this.mat = { x: x + clientLeft, y: y + clientTop, width, height };
  }

  get isResized() {
    const { element, mat } = this;
    return element.clientWidth !== mat.width || element.clientHeight !== mat.height;
  }

  /** Keeps every foundation where it is, for as long as a card can fly. */
  holdStill() {
    this.stillUntil = performance.now() + STILL_MS;
  }

  /** Where on the screen an ace would land now, if a cell is free. @param {string} ace */
  boxForAce(ace) {
    const { grid, slots } = this;
    const used = new Set([...slots.values()].map(({ cell }) => cell));
    const cell = grid?.cells[freeCell(grid, used, SUITS.indexOf(suit(ace))) ?? -1];
    return grid && cell && this.boxAt(cell, grid.cardPx);
  }

  /** @param {{x: number, y: number}} cell @param {number} width */
  boxAt({ x, y }, width) {
    return { x: this.mat.x + x, y: this.mat.y + y, width, height: width * CARD_RATIO };
  }

  /**
   * @param {Prediction} prediction @param {number | null} mySeat
   * @param {(seat: number) => HTMLElement | undefined} originOf @param {boolean} animates
   * @returns {Change[]}
   */
  draw({ view, contested }, mySeat, originOf, animates) {
    const facts = view.centre.map(({ top, seat }) => top + seat).join() + JSON.stringify(contested);
    if (!isNew(this, facts) && !this.isGridDue) return [];

    /** @type {Change[]} */
    const changes = [];
    const gone = new Map(this.slots);
    this.places.clear();
    const inSuit = [0, 0, 0, 0];
    view.centre.forEach(({ top, seat }, number) => {
      const lane = SUITS.indexOf(suit(top));
      inSuit[lane] = (inSuit[lane] ?? 0) + 1;
      const key = `${lane} ${inSuit[lane]}`;
      const slot = gone.get(key) ?? this.addSlot(key, lane);
      gone.delete(key);
      const { element } = slot;
      const place = `centre:${number}`;
      this.places.set(place, element);
      const over = contested
        .filter(({ foundation }) => foundation === place)
        .map(({ card }) => card);
      if (!isNew(element, `${number} ${top} ${seat} ${over}`)) return;

      const isDone = rank(top) === view.rules.top_rank;
      Object.assign(slot, { place, isCleared: isDone && view.rules.top_rank === 10 });
      this.undrawn.add(slot);

      /** @type {(card: string, owner: number) => Placement} */
      const placement = (card, owner) => ({
        key: keyOf(owner, card),
        card,
        seat: owner,
        role: "centre",
        origin: originOf(owner),
      });
      const opacity = slot.isCleared ? 0 : isDone ? DONE_OPACITY : undefined;
      /** @type {Placement[]} */
      const waiting = over.map((card) => ({
        ...placement(card, mySeat ?? 0),
        ...{ offset: CONTESTED, marks: ["contested"] },
      }));
      changes.push([element, [{ ...placement(top, seat), opacity }, ...waiting]]);
    });
    // A replay has gone back, or an ace was refused.
    for (const [key, slot] of gone) {
      this.slots.delete(key);
      this.undrawn.delete(slot);
      slot.element.remove();
      changes.push([slot.element, []]);
      this.isGridDue = true;
    }
    this.placeSlots(animates);
    return changes;
  }

  drawElements() {
    for (const { element, place, isCleared } of this.undrawn) {
      const { x, y, width } = this.animator.boxOf(element);
      set(element, "data-place", place);
      set(element, "--x", `${x - this.mat.x}px`);
      set(element, "--y", `${y - this.mat.y}px`);
      set(element, "--w", `${width}px`);
      element.classList.toggle("cleared", isCleared);
      if (!element.isConnected) this.element.append(element);
    }
    this.undrawn.clear();
  }

  /** @param {string} key @param {number} lane @returns {Slot} */
  addSlot(key, lane) {
    const slot = { element: make("div.slot"), lane, isCleared: false, place: "" };
    this.slots.set(key, slot);
    return slot;
  }

  /** Gives a cell to each foundation that has none. @param {boolean} animates */
  placeSlots(animates) {
    const { mat, slots } = this;
    // A foundation that has been cleared away leaves its cell to another.
    for (const slot of slots.values()) if (slot.isCleared) slot.cell = undefined;
    const inPlay = [...slots.values()].filter(({ isCleared }) => !isCleared);
    // One cell is kept for the next ace, so that it seldom has to wait.
    const count = inPlay.length + Number(slots.size < this.most);
    this.isGridDue ||= count > (this.grid?.cells.length ?? 0);
    if (!this.grid || (this.isGridDue && performance.now() >= this.stillUntil)) {
      const grid = planCentre(mat, count, Math.max(count, this.most), this.mostPx);
      if (grid.cells.length !== this.grid?.cells.length) {
        this.grid = grid;
        for (const slot of inPlay) slot.cell = undefined;
      }
      this.isGridDue = false;
    }

    const { grid = { columns: 1, cardPx: 0, cells: [] } } = this;
    const used = new Set(inPlay.map(({ cell }) => cell));
    let waitingX = 0;
    for (const slot of inPlay.filter(({ cell }) => cell === undefined)) {
      slot.cell = freeCell(grid, used, slot.lane);
      used.add(slot.cell);
      const cell = grid.cells[slot.cell ?? -1];
      const spot = cell ?? { x: waitingX % (mat.width - WAITING_PX), y: mat.height - 4 };
      if (!cell) waitingX += WAITING_PX + 2;
      const box = this.boxAt(spot, cell ? grid.cardPx : WAITING_PX);
      this.animator.movePlace(slot.element, box, animates);
      this.undrawn.add(slot);
    }
  }
}

/**
 * The free cell in a suit's own columns that is nearest the middle row. Failing that, an outer one
 * close by, which its neighbour will need last.
 * @param {Grid} grid @param {Set<number | undefined>} used @param {number} lane
 */
function freeCell({ columns, cells }, used, lane) {
  /** @param {number} cell */
  const cost = (cell) => {
    const rowsAway = Math.abs(Math.floor(cell / columns) + 0.75 - cells.length / columns / 2);
    const lanesAway = Math.abs((((cell % columns) + 0.5) * 4) / columns - lane - 0.5);
    return lanesAway <= 0.5 ? rowsAway + lanesAway / 2 : 100 + 4 * lanesAway - rowsAway;
  };
  return [...cells.keys()].filter((cell) => !used.has(cell)).sort((a, b) => cost(a) - cost(b))[0];
}
