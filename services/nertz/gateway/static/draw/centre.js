// The foundations. There is a slot for every ace in the deal, so none ever has to move.

/** @import { View } from "../game/types.js" */
import { rank } from "../game/cards.js";
import { taken } from "../game/view.js";
import { face } from "./card.js";
import { make, redraw } from "./dom.js";

const CARD_RATIO = 1.36;
const SLOT_TO_CARD = 1.12;
const CARD_PX_MAX = 92;

/** @param {HTMLElement} centre @param {View} view */
export function drawCentre(centre, view) {
  const slots = Math.max(4 * Math.max(2, taken(view).length), view.centre.length);
  redraw(centre, slots, () => Array.from({ length: slots }, () => make("div.slot")));
  fitCentre(centre);

  [...centre.children].forEach((slot, number) => {
    const foundation = view.centre[number];
    redraw(slot, foundation ?? null, () => {
      if (!foundation) return [];
      const place = make(`div.place.seat-${foundation.seat}`, { "data-place": `centre:${number}` });
      const isClearedAway = view.rules.top_rank === 10 && rank(foundation.top) === 10;
      if (!isClearedAway) place.append(face(foundation.top));
      return [place];
    });
  });
}

/** Picks the columns that give the largest cards with no scrolling. @param {HTMLElement} centre */
export function fitCentre(centre) {
  const slots = centre.children.length;
  let best = { columns: 1, width: 0 };
  for (let rows = 1; rows <= slots; rows++) {
    const columns = Math.ceil(slots / rows);
    const slotPx = Math.min(centre.clientWidth / columns, centre.clientHeight / rows / CARD_RATIO);
    const width = Math.min(CARD_PX_MAX, Math.floor(slotPx / SLOT_TO_CARD));
    if (width > best.width) best = { columns, width };
  }
  centre.style.setProperty("--columns", String(best.columns));
  centre.style.setProperty("--w", `${best.width}px`);
}
