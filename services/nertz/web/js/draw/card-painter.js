// Paints a card's face or back on a canvas, with its corner at the origin and WIDTH units wide.

import { rank, suit } from "../game/cards.js";
import { CARD_RATIO } from "./card.js";
import { DRAWINGS } from "./drawings.js";

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {{isNumbers: boolean, isFourColour: boolean, isLarge: boolean}} Deck */
/** @typedef {[x: number, y: number, width: number]} Spot */

/**
 * @typedef {object} Face
 * @property {keyof typeof LAYOUTS} layout
 * @property {number} [squeeze] The scale of the rank and the suit.
 * @property {string} [paper] In place of the usual colour.
 * @property {boolean} [hidesEmblem]
 */

export const WIDTH = 100;
export const HEIGHT = WIDTH * CARD_RATIO;
export const RADIUS = 10;
const TILE_PX = 12;
const EMBLEM_INK = "#1b1d29";

/**
 * Where a face has its rank, its small suit and its pip. A number card has its figure in place of the
 * small suit, and its sign as its pip.
 * @satisfies {Record<string, {rank: Spot, small?: Spot, pip?: Spot}>}
 */
const LAYOUTS = {
  usual: { rank: [6.4, 4.5, 42], small: [60.3, 5.5, 33], pip: [20.9, 51.7, 62] },
  court: { rank: [6.4, 4.5, 42], small: [60.3, 5.5, 33], pip: [26, 65.5, 48] },
  small: { rank: [5.8, 6.7, 66], pip: [35.1, 60.2, 61] },
  figured: { rank: [3.6, 4.2, 55], small: [61.6, 5.5, 33], pip: [28.8, 64.2, 52] },
  buried: { rank: [6.4, 4.5, 42], small: [60.3, 6, 33] },
  folded: { rank: [1, 2, 54], small: [56.4, 6, 40] },
};

/** @type {Record<string, string>} */
const INKS = { C: "#17161d", D: "#dc1f2e", H: "#dc1f2e", S: "#17161d" };
/** Red is warm and light and black is cool and dark, so the two stay plain.
 * @type {Record<string, string>}
 */
const FOUR_INKS = { ...INKS, C: "#10339b", D: "#cf5f00" };

/** @template T, U @param {Record<string, T>} things @param {(thing: T, key: string) => U} change */
const mapped = (things, change) =>
  new Map(Object.entries(things).map(([key, thing]) => [key, change(thing, key)]));

/** @param {string} text */
const path = (text) => new Path2D(text);

/** @param {number} x @param {number} y @param {number} scale */
const placed = (x, y, scale) => ({ a: scale, d: scale, e: x, f: y });

const RANKS = mapped(DRAWINGS.ranks, path);
const ONE = path(DRAWINGS.one);
const FIGURES = mapped(DRAWINGS.figures, path);
const HOLLOWS = mapped(DRAWINGS.hollows, String);
const SUITS = mapped(DRAWINGS.suits, (shape, key) => ({
  small: path(shape),
  pip: path(shape + (HOLLOWS.get(key) ?? "")),
}));
const NUMBERS = mapped(DRAWINGS.numbers, ({ paper, ink, figure, sign }) => ({
  ...{ paper, ink, small: FIGURES.get(figure), pip: path(sign) },
}));
const EMBLEMS = DRAWINGS.seats.map(({ emblem }) => path(emblem));
const CROWN = path(DRAWINGS.crown);
const FOOT = path("M.5 125h99a10 10 0 0 1-9.5 7H10a10 10 0 0 1-9.5-7z");
const FOOT_AND_CORNER = path(
  "M0 102h16a13 13 0 0 1 13 13v10h70.5a10 10 0 0 1-9.5 7H10A10 10 0 0 1 0 122z",
);
const CORNER_EDGE = path("M1.5 102H16a13 13 0 0 1 13 13v10");
const CORNER_EMBLEMS = EMBLEMS.map((emblem) => {
  const shape = new Path2D();
  shape.addPath(emblem, placed(14.5, 116.5, 29 / 24));
  return shape;
});
const DISC = path("M0-12a12 12 0 1 0 .01 0z");
export const OUTLINE = rounded(0, 0, WIDTH, HEIGHT, RADIUS);
const INSIDE = rounded(6, 6, WIDTH - 12, HEIGHT - 12, RADIUS - 6);

/** @type {Map<string, Path2D>} Drawings at their spots on a face, which then take one call each. */
const compositions = new Map();

/** The deck that this player has chosen, or that the game calls for. @returns {Deck} */
export function chosenDeck() {
  const { classList, dataset } = document.documentElement;
  return {
    isNumbers: dataset.deck === "numbers",
    isFourColour: classList.contains("four-colour"),
    isLarge: classList.contains("large"),
  };
}

/** @param {number} seat */
export const colourOf = (seat) => DRAWINGS.seats[seat]?.colour ?? "";

/**
 * Safari 15 has no `roundRect`.
 * @param {number} x @param {number} y @param {number} width @param {number} height
 * @param {number} radius
 */
export function rounded(x, y, width, height, radius) {
  const shape = new Path2D();
  const [right, bottom] = [x + width, y + height];
  shape.moveTo(x + radius, y);
  shape.arcTo(right, y, right, bottom, radius);
  shape.arcTo(right, bottom, x, bottom, radius);
  shape.arcTo(x, bottom, x, y, radius);
  shape.arcTo(x, y, right, y, radius);
  shape.closePath();
  return shape;
}

/** @param {Context} context @param {string} card @param {number} seat @param {Deck} deck @param {Face} face */
export function paintFace(context, card, seat, deck, { layout, squeeze = 1, paper, hidesEmblem }) {
  const number = deck.isNumbers ? NUMBERS.get(suit(card)) : undefined;
  const ink = number?.ink ?? (deck.isFourColour ? FOUR_INKS : INKS)[suit(card)] ?? "";
  const { small, pip } = number ?? SUITS.get(suit(card)) ?? {};
  const isCourt = layout === "usual" && rank(card) > 10;
  /** @type {{rank: Spot, small?: Spot, pip?: Spot}} */
  const spots = LAYOUTS[isCourt ? "court" : layout];

  fill(context, OUTLINE, paper ?? number?.paper ?? "#fff");
  if (isCourt) fill(context, CROWN, "#ffc53d70");
  const key = `${isCourt ? "court" : layout} ${squeeze} ${deck.isNumbers}`;
  const suits = composed(`${key} ${suit(card)}`, (shape) => {
    if (small && spots.small) {
      const [x, y, width] = spots.small;
      const left = x + 0.9 * width * (1 - squeeze);
      shape.addPath(small, placed(left, y * squeeze, (width * squeeze) / 100));
    }
    if (pip && spots.pip)
      shape.addPath(pip, placed(spots.pip[0], spots.pip[1], spots.pip[2] / 100));
  });
  fill(context, suits, ink);

  // A numeral's box is 44 wide, from (-6, -4).
  const [x, y, width] = spots.rank;
  const scale = (width * squeeze) / 44;
  const numeral = composed(`${key} ${rank(card)}`, (shape) => {
    const strokes = number && rank(card) === 1 ? ONE : RANKS.get(card.charAt(0));
    if (strokes) shape.addPath(strokes, placed(x + 6 * scale, y * squeeze + 4 * scale, scale));
  });
  context.lineCap = context.lineJoin = "round";
  stroke(context, numeral, ink, 6.5 * scale);

  if (layout === "buried" || layout === "folded") return;
  if (number && !hidesEmblem) stroke(context, CORNER_EDGE, "#fff", 3);
  fill(context, hidesEmblem ? FOOT : FOOT_AND_CORNER, colourOf(seat));
  if (!hidesEmblem) fill(context, CORNER_EMBLEMS[seat] ?? DISC, EMBLEM_INK);
}

/** @param {Context} context @param {number} seat @param {number} pixel A CSS pixel, in units. */
export function paintBack(context, seat, pixel) {
  fill(context, OUTLINE, "#fff");
  const pattern = patternOf(context, seat);
  pattern?.setTransform({ a: pixel / devicePixelRatio, d: pixel / devicePixelRatio });
  context.imageSmoothingEnabled = false;
  fill(context, INSIDE, pattern ?? colourOf(seat));
  paintEmblem(context, seat, WIDTH / 2, HEIGHT / 2, 46, ["#fff", 4]);
}

/**
 * A seat's emblem on a disc, around a point.
 * @param {Context} context @param {number} seat @param {number} x @param {number} y
 * @param {number} size @param {[colour: string, width: number]} rim
 */
export function paintEmblem(context, seat, x, y, size, [rimColour, rimWidth]) {
  context.save();
  context.transform(size / 24, 0, 0, size / 24, x, y);
  stroke(context, DISC, rimColour, (48 * rimWidth) / size);
  fill(context, DISC, colourOf(seat));
  fill(context, EMBLEMS[seat] ?? DISC, EMBLEM_INK);
  context.restore();
}

/** @param {Context} context @param {Path2D} shape @param {string | CanvasPattern} colour */
export function fill(context, shape, colour) {
  context.fillStyle = colour;
  context.fill(shape);
}

/** @param {Context} context @param {Path2D} shape @param {string} colour @param {number} width */
export function stroke(context, shape, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(shape);
}

/** @param {string} key @param {(shape: Path2D) => void} compose Called only the first time. */
function composed(key, compose) {
  const known = compositions.get(key);
  if (known) return known;
  const shape = new Path2D();
  compose(shape);
  compositions.set(key, shape);
  return shape;
}

/** A back's tile, in the screen's own pixels. @param {Context} context @param {number} seat */
function patternOf(context, seat) {
  const width = Math.round(TILE_PX * devicePixelRatio);
  const size = { width, height: width };
  const tile = Object.assign(document.createElement("canvas"), size).getContext("2d");
  const drawing = DRAWINGS.seats[seat];
  if (!tile || !drawing) return null;
  tile.fillStyle = drawing.colour;
  tile.fillRect(0, 0, width, width);
  tile.scale(width / TILE_PX, width / TILE_PX);
  fill(tile, path(drawing.tile), drawing.tileInk);
  return context.createPattern(tile.canvas, "repeat");
}
