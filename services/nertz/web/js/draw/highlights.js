// What the player is doing with their cards, as marks on those cards and classes on their places.

/** @import { Picked } from "../game/moves.js" */
/** @import { Intent } from "../game/types.js" */
/** @import { Mark } from "./card-animator.js" */

/**
 * @typedef {object} Highlights
 * @property {Picked | null} selected
 * @property {Picked | null} dragged
 * @property {string[]} coolingDown
 * @property {string[]} targets The places that would take the card in hand.
 * @property {Intent | null} advice
 */

/** @param {Highlights} highlights */
export const advisedPlace = ({ advice }) =>
  advice?.type === "move" ? advice.to : advice?.type === "flip" && "stock";

/** @param {HTMLElement[]} places @param {Highlights} highlights */
export function highlightPlaces(places, highlights) {
  for (const place of places) {
    const name = place.dataset.place ?? "";
    place.classList.toggle("target", highlights.targets.includes(name));
    place.classList.toggle("advised", name === advisedPlace(highlights));
  }
}

/** The marks of each of a place's cards.
 * @param {string} place @param {string[]} cards @param {Highlights} highlights
 */
export function marksOf(place, cards, { selected, dragged, coolingDown, targets, advice }) {
  /** A picked card brings those on top. @param {Picked | null} picked */
  const depthOf = (picked) => (picked ? cards.indexOf(picked.card) : -1);
  const [selectedAt, heldAt] = [depthOf(selected), depthOf(dragged)];
  const advised = advice?.type === "move" ? advice : null;
  return cards.map((card, depth) => {
    const isTop = depth === cards.length - 1;
    /** @type {Mark[]} */
    const marks = [];
    if (selectedAt >= 0 && depth >= selectedAt) marks.push("selected");
    if (heldAt >= 0 && depth >= heldAt) marks.push("held");
    if (coolingDown.includes(card)) marks.push("cooling-down");
    if (isTop && targets.includes(place)) marks.push("target");
    if (advised?.card === card) marks.push("advised");
    if (isTop && advised?.to === place) marks.push("advised-target");
    return marks;
  });
}
