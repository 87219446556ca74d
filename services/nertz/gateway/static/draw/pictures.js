// The cards in a document's pictures, drawn as the table draws them.

import { back, face } from "./card.js";
import { all } from "./dom.js";

export function drawPictures() {
  for (const spot of all(document, "[data-picture]")) {
    const { picture = "", owner = "0" } = spot.dataset;
    spot.append(picture === "back" ? back(Number(owner)) : face(picture, Number(owner)));
  }
}
