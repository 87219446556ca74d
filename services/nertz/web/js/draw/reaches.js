// Draws rivals' reaches. The card lifts at its seat, and its outline hovers over the place that it
// is aimed at. An outline, since the card under it must still be read.

/** @import { Reach } from "../game/reaches.js" */
/** @import { View } from "../game/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Box } from "./canvas.js" */
/** @import { CardAnimator } from "./card-animator.js" */
/** @import { CardSprite } from "./card-sprite.js" */
/** @import { Rival } from "./rival.js" */
import { isCentre } from "../game/view.js";
import { isNew } from "../lib/dom.js";
import { slide } from "./motions.js";
import { ReachOutline, SeatOutline } from "./reach-sprites.js";
import { keyOf } from "./seat.js";

const SLIDE_MS = 100;

export class ReachLayer {
  /** @type {Map<number, Mark>} By seat. */
  marks = new Map();
  /** @type {Map<number, Rival> | undefined} The rivals that the marks were made for. */
  rivals;

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  /** @param {Reach[]} reaches @param {View | null} view */
  draw(reaches, view) {
    const { centre, rivals, animator, config } = this.board;
    if (rivals !== this.rivals) {
      this.rivals = rivals;
      this.marks = new Map([...rivals].map(([seat, rival]) => [seat, new Mark(rival, animator)]));
    }

    const layout = `${centre.grid?.cardPx} ${centre.grid?.cells.length} ${view?.centre.length}`;
    for (const [seat, mark] of this.marks) {
      const reach = reaches.find((one) => one.seat === seat);
      if (!reach) {
        if (isNew(mark, "")) mark.hide();
      } else if (isNew(mark, `${reach.card} ${reach.over} ${layout} ${view?.seats[seat]?.work}`)) {
        const to = this.targetOf(reach, mark.rival);
        mark.lift(reach.card);
        mark.aim(
          reach.card,
          to,
          to ? this.freeRank(mark, to) : 0,
          !config.appearance().reducesMotion,
        );
      }
    }
  }

  /** The lowest rank that no other outline over this box has. @param {Mark} mark @param {Box} to */
  freeRank(mark, { x, y }) {
    const others = [...this.marks.values()].filter(
      (one) => one !== mark && one.to?.x === x && one.to.y === y,
    );
    let rank = 0;
    while (others.some(({ outline }) => outline.rank === rank)) rank++;
    return rank;
  }

  /** @param {Reach} reach @param {Rival} rival @returns {Box | undefined} */
  targetOf({ card, over }, rival) {
    if (over === null) return undefined;
    const { animator, centre } = this.board;
    const place = isCentre(over) ? centre.places.get(over) : rival.cards.places.get(over);
    if (!place) return isCentre(over) ? centre.boxForAce(card) : undefined;
    const top = isCentre(over) ? undefined : animator.cardsAt(place).pop();
    return top?.rest ?? animator.cardBox(place);
  }
}

/** One rival's lifted card and outline. */
class Mark {
  /** @type {CardSprite | undefined} */
  lifted;
  /** @type {Box | undefined} */
  to;

  /** @param {Rival} rival @param {CardAnimator} animator */
  constructor(rival, animator) {
    const seat = rival.cards.number;
    this.rival = rival;
    this.animator = animator;
    this.outline = new ReachOutline(seat, animator.look);
    this.seatOutline = new SeatOutline(seat, animator.boxOf(rival.element));
  }

  /** Outlines the whole seat, if there is no room to show the card. @param {string | null} card */
  lift(card) {
    const { canvas, cards } = this.animator;
    const sprite = card ? cards.get(keyOf(this.rival.cards.number, card)) : undefined;
    const before = this.lifted;
    this.lifted = sprite;
    for (const one of [before, sprite]) {
      if (!one || !canvas.sprites.has(one)) continue;
      one.isLifted = one === sprite;
      canvas.put(one);
    }
    if (card && !sprite) canvas.put(this.seatOutline);
    else canvas.remove(this.seatOutline);
  }

  /** @param {string} card @param {Box | undefined} to @param {number} rank @param {boolean} animates */
  aim(card, to, rank, animates) {
    const { outline, animator } = this;
    const { canvas } = animator;
    const hasMoved = to?.x !== this.to?.x || to?.y !== this.to?.y;
    this.to = to;
    if (!to) return canvas.remove(outline);
    const { x, y } = outline.shown ?? animator.boxOf(this.rival.pileCount);
    Object.assign(outline, { card, rank, rest: to });
    canvas.put(outline);
    if (hasMoved && animates) canvas.move(outline, slide({ ...to, x, y }, SLIDE_MS));
  }

  hide() {
    this.lift(null);
    this.aim("", undefined, 0, false);
  }
}
