// The cards that follow a finger or a mouse.

import { make } from "./dom.js";
import { fan } from "./seat.js";

export class Ghost {
  /** @param {string[]} cards @param {DOMRect} home Where the first of them lies. @param {number} seat */
  constructor(cards, home, seat) {
    this.home = home;
    this.element = make(`div.ghost.seat-${seat}`, { "--w": `${home.width}px` }, ...fan(cards));
    // The real cards keep their marks, so that each card is on the page once.
    for (const card of this.element.children) card.removeAttribute("data-card");
    document.body.append(this.element);
  }

  /** Returns where the first card now is. @param {number} dx @param {number} dy */
  moveBy(dx, dy) {
    const { x, y, width, height } = this.home;
    this.element.style.transform = `translate(${x + dx}px, ${y + dy}px)`;
    return new DOMRect(x + dx, y + dy, width, height);
  }

  remove() {
    this.element.remove();
  }
}
