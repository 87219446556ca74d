// One seat's cards. The player's own and a rival's differ only in their style.

/** @import { Grip, Seat, Stack } from "../game/types.js" */
import { words } from "../words.js";
import { back, face } from "./card.js";
import { make, redraw } from "./dom.js";

/**
 * @typedef {object} Marks What the player is doing with their cards.
 * @property {Grip | null} selected
 * @property {Grip | null} dragged
 * @property {string[]} targets The places that would take the card in hand.
 */

/** @type {Marks} */
const NO_MARKS = { selected: null, dragged: null, targets: [] };

/** The empty places of a seat. @param {number} number @param {number} workPiles */
export function places(number, workPiles) {
  /** @param {"pile" | "work" | "waste" | "stock"} kind @param {string} name */
  const place = (kind, name = kind) =>
    make(`div.place.${kind}`, {
      "data-place": name,
      "data-seat": number,
      "data-label": words.places[kind],
      role: "group",
      "aria-label": words.places[kind],
    });
  const work = Array.from({ length: workPiles }, (_, at) => place("work", `work:${at}`));
  const row = make("div.work-row", {}, ...work);
  const cards = [place("pile"), row, place("waste"), place("stock")];
  return make(`div.places.seat-${number}`, { "--work-piles": workPiles }, ...cards);
}

/** @param {Element} root @param {Seat} seat @param {Marks} marks */
export function drawCards(root, seat, marks = NO_MARKS) {
  for (const place of root.querySelectorAll("[data-place]")) {
    const name = place.getAttribute("data-place") ?? "";
    if (name === "pile" || name === "waste") {
      redraw(place, seat[name], () => stack(seat[name]));
    } else if (name === "stock") {
      redraw(place, seat.stock, () => stack({ ...seat.stock, top: null }));
      place.classList.toggle("turns-over", seat.stock.count === 0 && seat.waste.count > 0);
    } else {
      const cards = seat.work[Number(name.split(":")[1])] ?? [];
      redraw(place, cards, () => fan(cards));
    }
    place.classList.toggle("target", marks.targets.includes(name));
    mark(place, "selected", marks.selected?.from === name ? marks.selected.card : null);
    mark(place, "dragged", marks.dragged?.from === name ? marks.dragged.card : null);
  }
}

/** @param {Stack} cards */
function stack({ count, top }) {
  return count ? [top ? face(top) : back(), make("span.count", {}, String(count))] : [];
}

/** @param {string[]} cards */
export function fan(cards) {
  return cards.map((card, depth) => {
    const element = face(card);
    element.style.setProperty("--depth", String(depth));
    element.style.setProperty("--steps", String(Math.max(1, cards.length - 1)));
    return element;
  });
}

/** Marks a card, and all on top of it. @param {Element} place @param {string} name @param {string | null} first */
function mark(place, name, first) {
  let isMarked = false;
  for (const card of place.querySelectorAll("[data-card]")) {
    isMarked ||= card.getAttribute("data-card") === first;
    card.classList.toggle(name, isMarked);
  }
}
