// A card's face and its back.

import { isRed, suit } from "../game/cards.js";
import { fill, words } from "../words.js";
import { make } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} card */
export function face(card) {
  const letter = card.charAt(0);
  const attributes = { "data-card": card, role: "img", "aria-label": spoken(card) };
  const index = make("span.index", {}, letter === "T" ? "10" : letter, pip(card));
  return make(`div.card.${isRed(card) ? "red" : "black"}`, attributes, index, pip(card));
}

export const back = () => make("div.card.back");

/** @param {string} card */
function pip(card) {
  const use = document.createElementNS(SVG, "use");
  use.setAttribute("href", `#suit-${suit(card)}`);
  const svg = document.createElementNS(SVG, "svg");
  svg.append(use);
  return svg;
}

/** @param {string} card */
function spoken(card) {
  /** @type {Record<"ranks" | "suits", Record<string, string>>} */
  const { ranks, suits } = words;
  const letter = card.charAt(0);
  return fill(words.card, { rank: ranks[letter] ?? letter, suit: suits[suit(card)] });
}
