// How a rival's reach looks on the table's canvas.

/** @import { Box, Pose } from "./canvas.js" */
/** @import { Deck } from "./card-painter.js" */
import { colourOf, paintEmblem, paintFace, rounded, stroke, WIDTH } from "./card-painter.js";

/** Above every card. */
const DEPTH = 1e11;
const EDGE = "#17161d";
/** An outline narrower than this has room for the emblem alone. */
const ROOMY_PX = 64;
const DEGREE = Math.PI / 180;

/** Hovers over the place that a card is aimed at. */
export class ReachOutline {
  /** @type {Pose} */
  rest = { x: 0, y: 0, width: 0, height: 0 };
  /** @type {Pose | undefined} */
  shown;
  card = "";
  /** Several over one place differ in this, and so lie at different angles. */
  rank = 0;

  /** @param {number} seat @param {Deck} deck */
  constructor(seat, deck) {
    this.seat = seat;
    this.deck = deck;
    this.depth = DEPTH + 1 + seat;
  }

  get margin() {
    const { width } = this.rest;
    return 7 + width * (width < ROOMY_PX ? 0.05 : 0.2);
  }

  /** @param {CanvasRenderingContext2D} context @param {Pose} pose */
  paint(context, { width, height }) {
    const { seat, rank } = this;
    const line = Math.max(3, 0.05 * width);
    const [across, down] = [width + 8 - line, height + 8 - line];
    const shape = rounded(-across / 2, -down / 2, across, down, 0.13 * width);
    context.save();
    context.translate(width / 2, height / 2);
    context.rotate((Math.min(rank, 2) - 1) * 3.5 * DEGREE);
    stroke(context, shape, EDGE, line + 2);
    stroke(context, shape, colourOf(seat), line);
    context.restore();

    // The marks keep to the one corner of a face that has no rank or suit.
    const size = Math.max(14, 0.27 * width);
    const isRoomy = width >= ROOMY_PX;
    const left = isRoomy ? Math.min(rank, 3) * 0.26 * width - 5 : -5;
    const bottom = height + (isRoomy ? 0.1 * width : 4 - Math.min(rank, 1) * 11);
    if (isRoomy) this.paintCard(context, width, height);
    paintEmblem(context, seat, left + size / 2, bottom - size / 2, size, [EDGE, 1]);
  }

  /** @param {CanvasRenderingContext2D} context @param {number} width @param {number} height */
  paintCard(context, width, height) {
    const scale = (0.34 * width) / WIDTH;
    context.save();
    context.translate(-0.17 * width, height - 0.62 * width);
    context.rotate(-8 * DEGREE);
    context.scale(scale, scale);
    paintFace(context, this.card, this.seat, this.deck, { layout: "small" });
    context.restore();
  }
}

/** Surrounds the seat of a rival whose cards there is no room to show. */
export class SeatOutline {
  depth = DEPTH;
  margin = 4;

  /** @param {number} seat @param {Box} box */
  constructor(seat, box) {
    this.seat = seat;
    this.rest = box;
    this.shape = rounded(-1, -1, box.width + 2, box.height + 2, 10);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    stroke(context, this.shape, colourOf(this.seat), 3);
  }
}
