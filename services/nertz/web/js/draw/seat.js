// One seat's places and cards. The player's own and a rival's differ only in their style.

/** @import { Seat } from "../game/types.js" */
/** @import { Offset } from "./fan.js" */
/** @import { Change, Mark, Placement } from "./card-animator.js" */
import { isWork, workPile } from "../game/view.js";
import { icon, isNew, make, set, write } from "../lib/dom.js";
import { cardName, fill, placeName, words } from "../lib/words.js";

/** @param {number} seat @param {string} card */
export const keyOf = (seat, card) => `${seat} ${card}`;

/** @param {string} name @returns {name is "pile" | "waste" | "stock"} */
const isStack = (name) => !isWork(name);

export class SeatPlaces {
  wasteCount = 0;
  /** @type {number | undefined} */
  stockOpacity;
  /** @type {Map<string, HTMLElement>} The places whose cards are newer than their labels. */
  unlabelled = new Map();

  /**
   * @param {number} number @param {string[]} names The places to show.
   * @param {(count: number) => Offset[]} offsetsOf @param {"player" | "replayed" | "rival"} role
   */
  constructor(number, names, offsetsOf, role) {
    this.number = number;
    this.offsetsOf = offsetsOf;
    this.role = role;
    this.isMine = role !== "rival";
    this.places = new Map(names.map((name) => [name, this.makePlace(name)]));
    /** @param {string[]} some */
    const elements = (some) => some.flatMap((name) => this.places.get(name) ?? []);
    const row = elements(names.filter(isWork));
    const parts = [...elements(["pile"]), row.length ? make("div.work-row", {}, ...row) : ""];
    this.element = make("div.places", {}, ...parts, ...elements(["waste", "stock"]));
  }

  /** @param {string} name */
  makePlace(name) {
    const kind = name.split(":")[0];
    const attributes = { "data-place": name, "data-seat": this.number };
    const place =
      this.role === "player"
        ? make(`button.place.${kind}`, attributes, make("kbd", { "aria-hidden": "true" }))
        : make(`div.place.${kind}`, { ...attributes, role: "img" });
    if (!this.isMine) return place;

    if (name === "stock") place.append(icon("turn"));
    if (isStack(name)) place.append(make("span.count", { "aria-hidden": "true" }));
    return place;
  }

  /**
   * Returns the cards of the places that have changed.
   * @param {Seat} seat @param {(place: string, cards: string[]) => Mark[][]} [marksOf]
   * @returns {Change[]}
   */
  draw(seat, marksOf) {
    /** @type {Change[]} */
    const changes = [];
    for (const [name, place] of this.places) {
      const count = isStack(name) ? seat[name].count : 0;
      const cards = !isStack(name) ? workPile(seat, name) : [topAt(seat, name) ?? ""];
      const marks = marksOf?.(name, cards) ?? [];
      if (!isNew(place, `${count} ${cards} ${marks.join("/")}`)) continue;

      this.unlabelled.set(name, place);
      const placements = isStack(name)
        ? this.stack(seat, name, marks[0])
        : this.fanOut(seat, cards, marks);
      changes.push([place, placements]);
    }
    return changes;
  }

  /** Draws the counts and names of the places that have changed. @param {Seat} seat */
  drawLabels(seat) {
    for (const [name, place] of this.unlabelled) {
      set(place, "aria-label", describe(seat, name));
      if (!this.isMine) continue;
      const count = isStack(name) ? seat[name].count : workPile(seat, name).length;
      place.classList.toggle("bare", count === 0);
      write(place.querySelector(".count"), String(count || ""));
    }
    this.unlabelled.clear();
  }

  /** @param {Seat} seat @param {string[]} cards @param {Mark[][]} marks @returns {Placement[]} */
  fanOut(seat, cards, marks) {
    const offsets = this.offsetsOf(cards.length);
    // A card that was not in sight has been dealt, or has refilled a space as it turned up.
    const origin = this.places.get(seat.played ? "pile" : "stock");
    return cards.map((card, depth) =>
      this.placement(card, card, { offset: offsets[depth], origin, marks: marks[depth] }),
    );
  }

  /**
   * A stack's top card, over one that stands for all the others.
   * @param {Seat} seat @param {"pile" | "waste" | "stock"} name @param {Mark[]} [marks]
   * @returns {Placement[]}
   */
  stack(seat, name, marks) {
    const { count } = seat[name];
    const hasFlipped = name === "waste" && count > this.wasteCount;
    if (name === "waste") this.wasteCount = count;
    if (count === 0) return [];
    if (name === "stock") return [this.placement(name, null, { opacity: this.stockOpacity })];

    const card = seat[name].top;
    const origin = hasFlipped ? this.places.get("stock") : undefined;
    const turns = card !== null;
    const top = this.placement(card ?? `${name} ${count}`, card, { origin, marks, turns });
    // Only a card that can be picked up, or is still on its way, can uncover the others.
    const uncovers = this.isMine && count > 1 && (card !== null || hasFlipped);
    return uncovers ? [this.placement(name, null, { isBlank: name === "waste" }), top] : [top];
  }

  /** @param {string} name @param {string | null} card @param {Partial<Placement>} more
   * @returns {Placement}
   */
  placement(name, card, { offset, origin, turns, isBlank, opacity, marks }) {
    const { number: seat } = this;
    const key = keyOf(seat, name);
    const role = this.isMine ? "mine" : "rival";
    return { key, card, seat, role, offset, origin, turns, isBlank, opacity, marks };
  }
}

/** @param {Seat} seat @param {"pile" | "waste" | "stock"} name */
const topAt = (seat, name) => (name === "stock" ? null : seat[name].top);

/** A place and what is in it, in words. @param {Seat} seat @param {string} name */
export function describe(seat, name) {
  const place = placeName(name);
  if (!isStack(name)) {
    const cards = workPile(seat, name).map(cardName);
    const [top, first] = [cards[cards.length - 1], cards[0]];
    const sentence = [words.holds.nothing, words.holds.one][cards.length] ?? words.holds.run;
    return fill(sentence, { place, top, first });
  }
  const { count } = seat[name];
  const top = topAt(seat, name);
  const sentence = top ? words.holds.stack : count ? words.holds.face_down : words.holds.nothing;
  return fill(sentence, { place, count, top: top && cardName(top) });
}
