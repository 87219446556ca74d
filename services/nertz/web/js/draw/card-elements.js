// An unseen element under each card that the canvas paints: for touches, screen readers and programs.

/** @import { Placement } from "./card-animator.js" */
import { all, isNew, make, set } from "../lib/dom.js";
import { cardName } from "../lib/words.js";

/** A place keeps its elements, since to change their attributes lays nothing out.
 * @param {HTMLElement} place @param {Placement[]} placements
 */
export function drawCardElements(place, placements) {
  const elements = all(place, ".card");
  for (const spare of elements.slice(placements.length)) spare.remove();
  placements.forEach(({ card, seat, role, offset, marks = [] }, depth) => {
    const element = elements[depth] ?? place.appendChild(make("span"));
    const folded = offset?.isFolded ? ["folded"] : [];
    set(element, "class", ["card", ...folded, ...marks].join(" "));
    set(element, "data-owner", seat);
    if (card) set(element, "data-card", card);
    else element.removeAttribute("data-card");
    // Any other place's label names its cards.
    if (card && role === "centre") {
      set(element, "role", "img");
      set(element, "aria-label", cardName(card));
    }
    const { x = 0, y = 0 } = offset ?? {};
    if (isNew(element, `${x} ${y}`))
      Object.assign(element.style, { left: `${x}em`, top: `${y}em` });
  });
}
