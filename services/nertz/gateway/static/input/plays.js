// What a tap or a drop means. It knows nothing of pointers or the page.

/** @import { State } from "../game/state.js" */
/** @import { Grip, Intent } from "../game/types.js" */
import { landing } from "../game/moves.js";
import { isCentre, seatAt, topOf, workPile } from "../game/view.js";

export class Plays {
  /** @param {State} state @param {(intent: Intent) => void} send @param {() => void} onMisfit */
  constructor(state, send, onMisfit) {
    this.state = state;
    this.send = send;
    this.onMisfit = onMisfit;
  }

  /** The player's seat, while they can play. */
  get table() {
    const { view, seat, ending } = this.state;
    if (view?.phase !== "playing" || seat === null || ending) return null;
    return { view, seat, cards: seatAt(view, seat) };
  }

  /**
   * What a touch on a card picks up: that card and all on it, where runs move; else the top one.
   * @param {string} from @param {string | undefined} touched
   */
  grip(from, touched) {
    const { table } = this;
    const top = table && topOf(table.cards, from);
    if (!top) return null;
    const pile = table.view.rules.build === "runs" ? workPile(table.cards, from) : [];
    const depth = pile.indexOf(touched ?? "");
    const run = depth < 0 ? [top] : pile.slice(depth);
    return { from, card: run[0] ?? top, run };
  }

  flip() {
    const cards = this.table?.cards;
    if (cards && cards.stock.count + cards.waste.count > 0) this.send({ type: "flip" });
  }

  /**
   * A card that fits in the centre goes there. Any other waits for a tap on its target.
   * @param {string} place @param {Grip | null} grip
   */
  tap(place, grip) {
    const { selected } = this.state;
    this.state.selected = null;
    if (selected && (isCentre(place) || this.fits(selected, place))) {
      this.drop(selected, [place]);
    } else if (grip && this.fits(grip, "centre")) {
      this.drop(grip, ["centre"]);
    } else if (grip && grip.card !== selected?.card) {
      this.state.selected = grip;
    }
    this.state.changed();
  }

  /** @param {Grip} grip @param {string[]} places Those that the card touches, likeliest first. */
  drop({ card, from }, places) {
    // Any foundation that takes the card will do.
    const aims = places.map((place) => (isCentre(place) ? "centre" : place));
    const to = aims.find((aim) => this.fits({ card, from }, aim));
    if (to) {
      this.send({ type: "move", card, from, to });
    } else if (aims[0] === "centre" && this.table && card === topOf(this.table.cards, from)) {
      // It may have been beaten on its way there, and only the server knows by whom.
      this.send({ type: "move", card, from, to: "centre" });
    } else if (aims[0] && aims[0] !== from && this.table) {
      this.onMisfit();
    }
  }

  /** @param {Grip} grip @param {string} to */
  fits({ card, from }, to) {
    const { table } = this;
    return table !== null && landing(table.view, table.seat, { card, from, to }) !== null;
  }
}
