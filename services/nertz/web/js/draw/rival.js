// A rival: their name, the count of their pile, and where there is room their cards.

/** @import { Seat, View } from "../game/types.js" */
import { inHand } from "../game/view.js";
import { isNew, make, set, write } from "../lib/dom.js";
import { bareNameOf, fill, nameOf, namesakeOf, words } from "../lib/words.js";
import { back, emblem } from "./card.js";
import { rivalFan } from "./fan.js";
import { RIVAL_ROOM } from "./layout.js";
import { SeatPlaces } from "./seat.js";
import { absenceOf, kindOf } from "./tags.js";

/** A pile this small is about to end the hand. */
export const NEARLY_OUT = 3;

export class Rival {
  /** @param {number} number @param {string[]} shown The places that there is room for. */
  constructor(number, shown) {
    this.cards = new SeatPlaces(number, shown, (count) => rivalFan(count, RIVAL_ROOM), "rival");
    this.name = make("bdi.name");
    this.namesake = make("span.namesake");
    this.tag = make("span.tag");
    this.left = make("span.left");
    this.pileCount = make(
      "div.pile-count",
      { role: "img" },
      back(number),
      make("div.tally", {}, this.left),
    );
    const named = make("span.named", {}, this.name, this.namesake);
    const nameplate = make("div.nameplate", {}, emblem(number), named, this.tag);
    const attributes = { "data-rival": number, role: "group", tabindex: 0 };
    const parts = [nameplate, this.pileCount, this.cards.element];
    this.element = make(`div.rival.seat-${number}`, attributes, ...parts);
  }

  /** @param {Seat} seat @param {View} view */
  drawLabels(seat, view) {
    const facts = `${seat.pile.count} ${seat.stuck} ${absenceOf(seat)} ${view.phase} ${seat.since_seq} ${nameOf(seat)}`;
    if (isNew(this, facts)) this.drawNameplate(seat, view);
    this.cards.drawLabels(seat);
  }

  /** @param {Seat} seat @param {View} view */
  drawNameplate(seat, view) {
    const warning = absenceOf(seat) ?? (seat.stuck && inHand(view) ? words.tags.stuck : null);
    const { count } = seat.pile;
    set(this.element, "aria-label", nameOf(seat));
    set(this.name, "title", nameOf(seat));
    write(this.name, bareNameOf(seat));
    write(this.namesake, namesakeOf(seat));
    write(this.tag, warning ?? (kindOf(seat) ? words.tags.bot : ""));
    this.tag.classList.toggle("warning", warning !== null);
    write(this.left, String(count));
    set(this.pileCount, "aria-label", fill(words.cards_left, { count }));
    this.element.classList.toggle("nearly-out", inHand(view) && count <= NEARLY_OUT);
  }
}
