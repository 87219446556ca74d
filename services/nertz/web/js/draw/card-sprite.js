// One card on the table's canvas: its side, its shadow, and the marks of what is being done with it.

/** @import { Motion, Pose, Area } from "./canvas.js" */
/** @import { Deck, Face } from "./card-painter.js" */
/** @import { Placement } from "./card-animator.js" */
import { paintOrCopy } from "./bitmaps.js";
import {
  colourOf,
  fill,
  HEIGHT,
  OUTLINE,
  paintBack,
  paintFace,
  stroke,
  WIDTH,
} from "./card-painter.js";

/** @typedef {Deck & {focus: string, target: string}} Look The deck, and the theme's colours. */

/** A card narrower than this gives its whole face to one rank and one suit. */
const SMALL_PX = { mine: 0, rival: 36, centre: 50 };
/** How far a rival lifts a card, in widths. */
const LIFT = 0.16;
const OUTLINE_PX = 4;

export class CardSprite {
  /** @type {Pose} */
  rest = { x: 0, y: 0, width: 0, height: 0 };
  depth = 0;
  /** Whether a rival has picked it up. */
  isLifted = false;
  /** @type {Motion | undefined} */
  motion;
  /** @type {Pose | undefined} */
  shown;
  /** @type {Area | undefined} */
  area;

  /** @param {Placement} placement @param {HTMLElement} place @param {Look} look */
  constructor(placement, place, look) {
    this.placement = placement;
    this.place = place;
    this.look = look;
  }

  get margin() {
    if (this.isLifted) return 4 + this.rest.width * LIFT;
    return this.placement.marks?.length ? 12 : 2;
  }

  /** @param {import("./card-animator.js").Mark} mark */
  has(mark) {
    return this.placement.marks?.includes(mark) ?? false;
  }

  /** @param {CanvasRenderingContext2D} context @param {Pose} pose */
  paint(context, { width, height, opacity = 1, glow = 0 }) {
    if (opacity === 0) return;
    const { rest, look } = this;
    const { card, seat, offset, isBlank, marks } = this.placement;
    if (width !== rest.width) context.scale(width / rest.width, height / rest.height);
    // Upwards, it would cover the card that it lies on.
    if (this.isLifted) context.translate(0, Math.round(rest.width * (offset ? LIFT : -LIFT)));
    if (this.has("held")) this.fillAround(context, "#0003", 2, 7);
    if (this.isLifted) this.fillAround(context, colourOf(seat), 3, 0);
    if (this.has("selected")) this.fillAround(context, look.focus, 3, 0);

    const { face } = this;
    const key = `${card} ${seat} ${isBlank} ${rest.width * devicePixelRatio} ${Object.values(face)}`;
    paintOrCopy(context, key, rest, (onto) => this.paintSide(onto, face));

    if (marks?.length) this.paintOutline(context, glow);
    if (opacity < 1) {
      context.globalCompositeOperation = "destination-out";
      context.globalAlpha = 1 - opacity;
      this.fillAround(context, "#000", 2, 0);
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Face} face */
  paintSide(context, face) {
    const { card, seat, isBlank } = this.placement;
    const hasRim = this.look.isNumbers && card;
    this.fillAround(context, "#2a18063d", hasRim ? 2 : 1, hasRim ? 0 : 1);
    if (hasRim) this.fillAround(context, "#fff", 1, 0);
    context.save();
    this.scaleToOutline(context, 0, 0);
    if (card) paintFace(context, card, seat, this.look, face);
    else if (isBlank) fill(context, OUTLINE, "#fff");
    else paintBack(context, seat, WIDTH / this.rest.width);
    context.restore();
  }

  /** @param {CanvasRenderingContext2D} context @param {number} glow */
  paintOutline(context, glow) {
    const isAdvised = this.has("advised") || this.has("advised-target");
    if (!isAdvised && !this.has("target")) return;
    const width = (OUTLINE_PX * WIDTH) / this.rest.width;
    context.save();
    this.scaleToOutline(context, (isAdvised ? 2 + 4 * glow : 1) + OUTLINE_PX / 2, 0);
    if (!this.has("advised")) context.setLineDash([2 * width, width]);
    stroke(context, OUTLINE, isAdvised ? this.look.focus : this.look.target, width);
    context.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} context @param {string} colour @param {number} spread
   * @param {number} drop
   */
  fillAround(context, colour, spread, drop) {
    context.save();
    this.scaleToOutline(context, spread, drop);
    fill(context, OUTLINE, colour);
    context.restore();
  }

  /** Fits the painter's outline to this card, with pixels to spare on every side, and more at its foot.
   * @param {CanvasRenderingContext2D} context @param {number} spread @param {number} drop
   */
  scaleToOutline(context, spread, drop) {
    const { width, height } = this.rest;
    const [across, down] = [(width + 2 * spread) / WIDTH, (height + 2 * spread + drop) / HEIGHT];
    context.transform(across, 0, 0, down, -spread, -spread);
  }

  /** @returns {Face} */
  get face() {
    const { role, offset } = this.placement;
    const { isNumbers, isLarge } = this.look;
    const isSmall = this.rest.width < SMALL_PX[role];
    // A foundation needs no figure, but a card that can be built on always does.
    const isFigured = isNumbers && (role === "mine" || (role === "rival" && isSmall));
    const whole = isFigured ? "figured" : isSmall || isLarge ? "small" : "usual";
    const selected = this.has("selected") && !isNumbers ? "#fff3c4" : undefined;
    return {
      layout: offset?.isFolded ? "folded" : offset?.squeeze === undefined ? whole : "buried",
      squeeze: offset?.squeeze,
      paper: this.has("cooling-down") ? (isNumbers ? "#8a8580" : "#cfcac4") : selected,
      hidesEmblem: role === "rival",
    };
  }
}
