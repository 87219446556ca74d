// Puts each card's sprite in its place at once, then slides it from where it was. So the canvas always
// holds the present table, and no motion can strand a card. `Board.drawCards` calls it with only the
// places that changed. It remembers where each place is, since asking the browser would lay the page out.

/** @import { Box, Canvas, Motion } from "./canvas.js" */
/** @import { Look } from "./card-sprite.js" */
/** @import { Offset } from "./fan.js" */
import { CARD_RATIO } from "./card.js";
import { CardSprite } from "./card-sprite.js";
import { fade, glow, slide, slideMs, turn } from "./motions.js";

/**
 * @typedef {"selected" | "held" | "cooling-down" | "target" | "advised" | "advised-target"
 *   | "contested"} Mark
 */

/**
 * @typedef {object} Placement
 * @property {string} key The same for a card wherever it lies.
 * @property {string | null} card Null for one that is face down.
 * @property {number} seat
 * @property {"mine" | "rival" | "centre"} role A rival's cards slide only to the centre.
 * @property {Offset} [offset]
 * @property {HTMLElement} [origin] Where it comes from, if it was not in sight.
 * @property {boolean} [turns] Whether it turns face up as it comes into sight.
 * @property {boolean} [isBlank] Whether it stands for face-up cards that are not known.
 * @property {number} [opacity]
 * @property {Mark[]} [marks]
 */

/** @typedef {[place: HTMLElement, cards: Placement[]]} Change The cards are in order, lowest first. */

/** More than a place has cards. */
const DEPTH_STEP = 100;

export class CardAnimator {
  /** @type {Map<string, CardSprite>} By key. */
  cards = new Map();
  /** @type {Map<HTMLElement, string[]>} The keys of the cards in each place. */
  keys = new Map();
  /** @type {Map<HTMLElement, Box>} */
  boxes = new Map();
  /** The depth of the last card to slide. Each goes above all others, and stays there. */
  topDepth = 0;

  /** @param {Canvas} canvas @param {Canvas} hand For cards that are dragged. @param {Look} look */
  constructor(canvas, hand, look) {
    this.canvas = canvas;
    this.hand = hand;
    this.look = look;
  }

  /** @param {Change[]} changes @param {boolean} animates */
  draw(changes, animates) {
    const staying = new Set(changes.flatMap(([, placements]) => placements.map(({ key }) => key)));
    for (const [place, placements] of changes) {
      /** @type {CardSprite | undefined} */
      let below;
      for (const placement of placements) below = this.lay(placement, place, below, animates);
      for (const key of this.keys.get(place) ?? []) if (!staying.has(key)) this.retire(key, below);
      const keys = placements.map(({ key }) => key);
      this.keys.set(place, keys);
    }
  }

  /**
   * @param {Placement} placement @param {HTMLElement} place @param {CardSprite | undefined} below
   * @param {boolean} animates
   */
  lay(placement, place, below, animates) {
    const known = this.cards.get(placement.key);
    const isAbove = known && known.depth > (below?.depth ?? 0);
    // Most of a changed place's cards lie as they did, and need no painting.
    if (isAbove && known.place === place && looksSame(known.placement, placement)) return known;

    const sprite = known ?? new CardSprite(placement, place, this.look);
    const [wasHeld, wasAdvised] = [sprite.has("held"), known && isAdvised(known)];
    const hasMoved = sprite.place !== place;
    const start = known
      ? (known.shown ?? known.rest)
      : placement.origin && this.cardBox(placement.origin);
    this.cards.set(placement.key, Object.assign(sprite, { placement, place }));
    sprite.isLifted &&= !hasMoved;
    const isHeld = sprite.has("held");
    if (isHeld !== wasHeld) (wasHeld ? this.hand : this.canvas).remove(sprite);
    if (!(known && wasHeld && isHeld)) this.settle(sprite);
    sprite.depth = Math.max(sprite.depth, (below?.depth ?? 0) + 1);
    (isHeld ? this.hand : this.canvas).put(sprite);
    if (isHeld) return sprite;

    const isOnItsWay = !known || hasMoved || wasHeld;
    if (isOnItsWay) this.canvas.stop(sprite);
    if (animates && placement.role !== "rival") {
      if (start && isOnItsWay) this.slide(sprite, start);
      else if (!known && placement.turns) this.canvas.move(sprite, turn());
      else if (!wasAdvised && isAdvised(sprite)) this.canvas.move(sprite, glow());
    }
    return sprite;
  }

  /** @param {CardSprite} sprite */
  settle(sprite) {
    const { offset, opacity } = sprite.placement;
    sprite.rest = { ...this.cardBox(sprite.place, offset), opacity };
  }

  /** @param {CardSprite} sprite @param {Box} start */
  slide(sprite, start) {
    const motion = slide(start, slideMs(start, sprite.rest));
    this.topDepth = sprite.depth = Math.max(this.topDepth, sprite.depth) + DEPTH_STEP;
    this.canvas.move(sprite, motion);
    if (sprite.rest.opacity !== undefined) after(motion, () => this.canvas.move(sprite, fade()));
  }

  /** A stack's old top stays in sight until the new one has landed on it.
   * @param {string} key @param {CardSprite | undefined} top
   */
  retire(key, top) {
    const sprite = this.cards.get(key);
    if (!sprite) return;
    this.cards.delete(key);
    const isCovered = top?.motion && top.depth > sprite.depth && !sprite.placement.offset;
    if (sprite.has("held")) this.hand.remove(sprite);
    else if (isCovered && top.motion) after(top.motion, () => this.canvas.remove(sprite));
    else this.canvas.remove(sprite);
  }

  /** Notes where a place now is, and slides its cards there.
   * @param {HTMLElement} place @param {Box} box @param {boolean} animates
   */
  movePlace(place, box, animates) {
    this.boxes.set(place, box);
    for (const sprite of this.cardsAt(place)) {
      const start = sprite.shown ?? sprite.rest;
      this.settle(sprite);
      this.canvas.put(sprite);
      if (animates) this.canvas.move(sprite, slide(start, slideMs(start, sprite.rest)));
    }
  }

  /** @param {CardSprite} sprite @param {number} dx @param {number} dy From its place. */
  drag(sprite, dx, dy) {
    const home = this.cardBox(sprite.place, sprite.placement.offset);
    sprite.rest = { ...home, x: home.x + dx, y: home.y + dy };
    this.hand.put(sprite);
  }

  /** Lowest first. @param {HTMLElement} place */
  cardsAt(place) {
    return (this.keys.get(place) ?? []).flatMap((key) => this.cards.get(key) ?? []);
  }

  /** @param {HTMLElement} element @returns {Box} */
  boxOf(element) {
    const { x, y, width, height } = this.boxes.get(element) ?? element.getBoundingClientRect();
    const box = { x, y, width, height };
    this.boxes.set(element, box);
    return box;
  }

  /** Where a card lies in a place. @param {HTMLElement} place @param {Offset} [offset] @returns {Box} */
  cardBox(place, offset = { x: 0, y: 0 }) {
    const { x, y, width: whole } = this.boxOf(place);
    const width = offset.isFolded ? whole / 2 : whole;
    return { x: x + offset.x * whole, y: y + offset.y * whole, width, height: width * CARD_RATIO };
  }
}

/** @param {Placement} a @param {Placement} b */
const looksSame = (a, b) =>
  a.offset?.x === b.offset?.x &&
  a.offset?.y === b.offset?.y &&
  a.offset?.squeeze === b.offset?.squeeze &&
  a.offset?.isFolded === b.offset?.isFolded &&
  a.opacity === b.opacity &&
  `${a.marks}` === `${b.marks}`;

/** @param {CardSprite} sprite */
const isAdvised = (sprite) => sprite.has("advised") || sprite.has("advised-target");

/** @param {Motion} motion @param {() => void} work */
function after(motion, work) {
  const { onEnd } = motion;
  motion.onEnd = () => {
    onEnd?.();
    work();
  };
}
