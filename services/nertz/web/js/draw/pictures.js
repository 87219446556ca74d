// The cards in a document's pictures, drawn as the table draws them.

import { showDeck } from "../device/deck.js";
import { all, make } from "../lib/dom.js";
import { cardName } from "../lib/words.js";
import { back, CARD_RATIO } from "./card.js";
import { chosenDeck, paintFace, WIDTH } from "./card-painter.js";

export function drawPictures() {
  if (document.querySelector('[data-deck="numbers"]')) showDeck("numbers");
  // A face is painted once its size is known, so that it is sharp.
  const sizes = new ResizeObserver((changes) => changes.map(({ target }) => paint(target)));
  for (const spot of all(document, "[data-picture]")) {
    const { picture = "", owner = "0" } = spot.dataset;
    if (picture === "back") {
      spot.append(back(Number(owner)));
    } else {
      spot.append(make("canvas.card.face", { role: "img", "aria-label": cardName(picture) }));
      sizes.observe(spot);
    }
  }
  for (const change of ["settings", "deck"]) {
    addEventListener(change, () => all(document, "[data-picture]").map(paint));
  }
}

/** @param {Element} spot */
function paint(spot) {
  const canvas = spot.querySelector("canvas");
  const context = canvas?.getContext("2d");
  if (!canvas || !context) return;
  const { picture = "", owner = "0" } = /** @type {HTMLElement} */ (spot).dataset;
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.width * CARD_RATIO);
  context.scale(canvas.width / WIDTH, canvas.width / WIDTH);
  const deck = chosenDeck();
  const layout = deck.isLarge || spot.closest(".small") ? "small" : "usual";
  paintFace(context, picture, Number(owner), deck, { layout });
}
