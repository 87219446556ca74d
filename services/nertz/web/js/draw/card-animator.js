// Puts each card in its place at once, then animates it from where it was. So the page always holds
// the present table, and no animation can strand a card. `Board.drawCards` calls it. To be quick on
// a slow phone, it is given only the places that changed, and it works out where a card lies, since
// asking the browser would lay the page out twice.

/** @import { Offset } from "./fan.js" */
import { styleAsCard } from "./card.js";

/**
 * @typedef {object} Placement
 * @property {string} key The same for a card wherever it lies.
 * @property {string | null} card Null for one that is face down.
 * @property {number} seat
 * @property {Offset} [offset]
 * @property {HTMLElement} [origin] Where it comes from, if it was not in sight.
 * @property {boolean} [turns] Whether it turns face up as it comes into sight.
 * @property {boolean} [isStill] Whether it comes to this place with no animation.
 * @property {string} [classes]
 */

/** @typedef {[place: HTMLElement, cards: Placement[]]} Change The cards are in order, lowest first. */
/** @typedef {{x: number, y: number, width: number}} Box */

/**
 * @typedef {object} Drawn
 * @property {HTMLElement} element
 * @property {string} baseClasses The classes that it has wherever it lies.
 * @property {HTMLElement} [place]
 * @property {Offset} offset
 * @property {string} classes
 * @property {number} zIndex
 * @property {Animation} [animation]
 */

const EASING = "cubic-bezier(0.2, 0.8, 0.3, 1)";
const SLIDE_MS_MAX = 320;
const TURN = { transform: ["translateX(50%) scaleX(0)", "none"] };
const TURN_MS = 110;
/** @type {Offset} */
const NO_OFFSET = { x: 0, y: 0 };

export class CardAnimator {
  /** @type {Map<string, Drawn>} */
  cards = new Map();
  /** @type {Map<HTMLElement, string[]>} The keys of the cards in each place. */
  keys = new Map();
  /** @type {Map<HTMLElement, Drawn[]>} Cards that stay in sight while another lands on them. */
  covered = new Map();
  /** @type {Map<HTMLElement, Box>} */
  boxes = new Map();
  /** The highest z-index so far. A card that moves goes above all others, and stays there. */
  zIndex = 0;

  /** @param {Change[]} changes @param {boolean} animates */
  draw(changes, animates) {
    const staying = new Set(changes.flatMap(([, placements]) => placements.map(({ key }) => key)));
    const starts = changes.map(([place, placements]) =>
      placements.map((placement) => (animates ? this.startOf(placement, place) : undefined)),
    );
    changes.forEach(([place, placements], at) => {
      // To restyle the element of a card that has gone costs far less than to make a new one.
      const spares = this.covered.get(place)?.splice(0) ?? [];
      const gone = (this.keys.get(place) ?? []).filter((key) => !staying.has(key));
      const retired = gone.flatMap((key) => this.retire(key) ?? []);
      const isStack = placements.every(({ offset }) => !offset);
      if (isStack && starts[at]?.some(Boolean)) this.covered.set(place, retired);
      else spares.push(...retired);
      const keys = placements.map(({ key }) => key);
      this.keys.set(place, keys);

      let below = 0;
      let hasGrown = false;
      placements.forEach((placement, depth) => {
        const turns = animates && placement.turns && !this.cards.has(placement.key);
        const wasHere = this.cards.get(placement.key)?.place === place;
        const drawn = this.lay(placement, place, spares);
        // After a jump in time, a card can have come to lie under one that has stayed.
        if (wasHere && hasGrown && placement.offset) place.append(drawn.element);
        hasGrown ||= !wasHere;
        const start = starts[at]?.[depth];
        below = raise(drawn, start ? ++this.zIndex : below);
        if (start) slide(drawn, start, this.boxOf(place, placement.offset));
        else if (turns) drawn.element.animate(TURN, TURN_MS);
      });
      for (const { element } of spares) element.remove();
    });
  }

  /** Where a card is now, if it is about to be somewhere else.
   * @param {Placement} placement @param {HTMLElement} place @returns {Box | undefined}
   */
  startOf({ key, origin, isStill, classes }, place) {
    if (isStill) return undefined;
    const drawn = this.cards.get(key);
    if (!drawn?.place) return origin && this.boxOf(origin);
    const isLetGo = drawn.classes.includes("held") && !classes?.includes("held");
    if (drawn.place === place && !isLetGo) return undefined;
    const isMoving = isLetGo || drawn.animation?.playState === "running";
    return isMoving ? drawn.element.getBoundingClientRect() : this.boxOf(drawn.place, drawn.offset);
  }

  /** Notes where a place now is, and slides it from where it was.
   * @param {HTMLElement} element @param {Box} box @param {boolean} animates
   */
  movePlace(element, box, animates) {
    const start = this.boxes.get(element);
    this.boxes.set(element, box);
    if (start && animates) slide({ element }, start, box);
  }

  /** @param {HTMLElement} place @returns {Box} */
  boxOf(place, offset = NO_OFFSET) {
    const box = this.boxes.get(place) ?? place.getBoundingClientRect();
    this.boxes.set(place, box);
    const { x, y, width } = box;
    return {
      x: x + offset.x * width,
      y: y + offset.y * width,
      width: offset.isFolded ? width / 2 : width,
    };
  }

  /** @param {Placement} placement @param {HTMLElement} place @param {Drawn[]} spares */
  lay({ key, card, seat, offset = NO_OFFSET, classes = "" }, place, spares) {
    let drawn = this.cards.get(key);
    if (!drawn) {
      // A fan's order is that of its elements, so only a stack's card can be a spare.
      const spare = offset === NO_OFFSET ? spares.pop() : undefined;
      spare?.animation?.cancel();
      const element = styleAsCard(spare?.element ?? document.createElement("span"), card, seat);
      const fresh = { element, baseClasses: element.className, classes: "" };
      drawn = { offset: NO_OFFSET, zIndex: 0, ...spare, ...fresh };
      this.cards.set(key, drawn);
    }
    const { element } = drawn;
    if (drawn.place !== place) place.append(element);
    const hasSameOffset =
      offset === drawn.offset || JSON.stringify(offset) === JSON.stringify(drawn.offset);
    if (classes !== drawn.classes || !hasSameOffset) {
      const buried = offset.isFolded
        ? "buried folded"
        : offset.squeeze === undefined
          ? ""
          : "buried";
      element.className = [drawn.baseClasses, buried, classes].join(" ").trim();
      Object.assign(element.style, { left: `${offset.x}em`, top: `${offset.y}em` });
      element.style.setProperty("--squeeze", String(offset.squeeze ?? ""));
      if (!classes.includes("held")) element.style.transform = "";
    }
    return Object.assign(drawn, { place, offset, classes });
  }

  /** @param {string} key */
  retire(key) {
    const drawn = this.cards.get(key);
    this.cards.delete(key);
    if (!drawn) return undefined;
    drawn.element.removeAttribute("data-card");
    drawn.element.setAttribute("aria-hidden", "true");
    drawn.element.classList.remove("held");
    drawn.element.style.transform = "";
    return drawn;
  }
}

/** @param {HTMLElement} element */
export function shake(element) {
  const shifts = [0, -9, 8, -6, 4, 0].map((percent) => `translateX(${percent}%)`);
  element.animate({ transform: shifts }, 300);
}

/** @param {Drawn} drawn @param {number} least */
function raise(drawn, least) {
  if (least > drawn.zIndex) {
    drawn.zIndex = least;
    drawn.element.style.zIndex = String(least);
  }
  return drawn.zIndex;
}

/** @param {Pick<Drawn, "element" | "animation">} drawn @param {Box} start @param {Box} end */
function slide(drawn, start, end) {
  drawn.animation?.cancel();
  if (!start.width || !end.width) return;
  const [dx, dy] = [start.x - end.x, start.y - end.y];
  const from = `translate(${dx}px, ${dy}px) scale(${start.width / end.width})`;
  const duration = Math.min(SLIDE_MS_MAX, 110 + Math.hypot(dx, dy) / 2);
  drawn.animation = drawn.element.animate(
    { transform: [from, "none"] },
    { duration, easing: EASING },
  );
}
