// How a seat's score for a hand came about.

/** @import { Seat, View } from "../game/types.js" */
import { fill, words } from "../words.js";

/** @param {number} number */
export const signed = (number) => String(number).replace("-", "−");

/** @param {View} view @param {number} number @param {Seat} seat */
export function workingOf({ rules, result }, number, seat) {
  const isOut = result?.out === number;
  const terms = { ...rules, played: seat.played, left: seat.pile.count };
  const { sums } = words;
  const byPoints = [
    sums.played,
    seat.pile.count ? sums.left : "",
    isOut && rules.bonus ? sums.bonus : "",
  ];
  const byHands = [isOut ? sums.out : sums.not_out];
  return fill((rules.scoring === "points" ? byPoints : byHands).join(""), terms);
}
