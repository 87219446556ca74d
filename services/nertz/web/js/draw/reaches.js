// Draws rivals' reaches. The card lifts at its seat, and its outline hovers over the place that it
// is aimed at. An outline, since the card under it must still be read.

/** @import { Reach } from "../game/reaches.js" */
/** @import { View } from "../game/types.js" */
/** @import { Rival } from "./rival.js" */
/** @import { Board } from "./board.js" */
import { isCentre } from "../game/view.js";
import { all, find, isNew, make, set } from "../lib/dom.js";
import { emblem, face } from "./card.js";

/** An outline narrower than this has room for the emblem alone. */
const ROOMY_PX = 64;

export class ReachLayer {
  element = make("div.reaches", { "aria-hidden": "true" });
  /** @type {Map<number, Mark>} By seat. */
  marks = new Map();
  /** @type {Map<number, Rival> | undefined} The rivals that the marks were made for. */
  rivals;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.felt = find(board.table, ".felt");
    this.felt.append(this.element);
  }

  /** @param {Reach[]} reaches @param {View | null} view */
  draw(reaches, view) {
    const { centre, rivals, animator } = this.board;
    if (rivals !== this.rivals) {
      this.rivals = rivals;
      // The board remembers these boxes, so a reach makes the browser lay nothing out.
      const origin = animator.boxOf(this.felt);
      const markOf = (/** @type {Rival} */ rival) =>
        new Mark(rival, animator.boxOf(rival.pileCount), origin);
      this.marks = new Map([...rivals].map(([seat, rival]) => [seat, markOf(rival)]));
      this.element.replaceChildren(...[...this.marks.values()].map(({ outline }) => outline));
    }

    const layout = `${centre.grid?.cardPx} ${centre.grid?.cells.length} ${view?.centre.length}`;
    for (const [seat, mark] of this.marks) {
      const reach = reaches.find((one) => one.seat === seat);
      if (!reach) {
        if (isNew(mark, "")) mark.hide();
      } else if (isNew(mark, `${reach.card} ${reach.over} ${layout} ${view?.seats[seat]?.work}`)) {
        const to = this.targetOf(reach, mark.rival);
        mark.lift(reach.card);
        mark.aim(reach, to, to ? this.freeRank(mark, to) : 0);
      }
    }
  }

  /** The lowest rank that no other outline over this box has. @param {Mark} mark @param {Box} to */
  freeRank(mark, { x, y }) {
    const others = [...this.marks.values()].filter(
      (one) => one !== mark && one.to?.x === x && one.to.y === y,
    );
    let rank = 0;
    while (others.some((one) => one.rank === rank)) rank++;
    return rank;
  }

  /** @param {Reach} reach @param {Rival} rival @returns {Box | undefined} */
  targetOf({ card, over }, rival) {
    if (over === null) return undefined;
    if (!isCentre(over)) {
      const place = rival.cards.places.get(over);
      return (place?.querySelector("[data-card]:last-child") ?? place)?.getBoundingClientRect();
    }
    // The board knows where a foundation is going, while its element may still be on the way.
    const foundation = all(this.board.centre.element, `[data-place="${over}"]`)[0];
    return foundation ? this.board.animator.boxOf(foundation) : this.board.centre.boxForAce(card);
  }
}

/** @typedef {{x: number, y: number, width: number}} Box */

/** One rival's lifted card and outline. The outline waits unseen at their seat, since to move it and
 * show it needs no layout.
 */
class Mark {
  /** @type {HTMLElement | undefined} */
  lifted;
  /** @type {Box | undefined} */
  to;
  rank = 0;

  /** @param {Rival} rival @param {Box} home @param {Box} origin The corner of the layer. */
  constructor(rival, home, origin) {
    const seat = rival.cards.number;
    this.rival = rival;
    this.home = home;
    this.origin = origin;
    this.picture = make("span.pictured.small");
    this.outline = make(`div.reach.seat-${seat}`, { "--rank": 0 }, this.picture, emblem(seat));
  }

  /** @param {string | null} card */
  lift(card) {
    const { element, cards } = this.rival;
    const isInSight = card && cards.places.size > 0;
    const source = card
      ? (isInSight && all(element, `[data-card="${card}"]`)[0]) || element
      : undefined;
    if (source === this.lifted) return;
    this.lifted?.removeAttribute("data-lifted");
    source?.setAttribute("data-lifted", "");
    this.lifted = source;
  }

  /** @param {Reach} reach @param {Box | undefined} to @param {number} rank */
  aim({ card, seat }, to, rank) {
    this.moveTo(to);
    if (!to) return;
    const { outline, picture } = this;
    const isRoomy = to.width >= ROOMY_PX;
    if (isNew(outline, `${to.width} ${rank}`)) {
      this.rank = rank;
      set(outline, "--rank", rank);
      outline.style.fontSize = `${to.width}px`;
      outline.classList.toggle("roomy", isRoomy);
    }
    if (isRoomy && isNew(picture, card)) picture.replaceChildren(pictureOf(card, seat));
  }

  hide() {
    this.lift(null);
    this.moveTo(undefined);
  }

  /** @param {Box | undefined} to */
  moveTo(to) {
    const { x, y } = to ?? this.home;
    this.to = to;
    this.outline.classList.toggle("aimed", to !== undefined);
    this.outline.style.transform = `translate(${x - this.origin.x}px, ${y - this.origin.y}px)`;
  }
}

/** @param {string} card @param {number} seat */
function pictureOf(card, seat) {
  const small = face(card, seat);
  small.removeAttribute("data-card");
  return small;
}
