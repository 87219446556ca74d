// Who played a hand, and how the viewer speaks of them: the visitor is "you".

/** @import { Phrase } from "./phrases.js" */
/** @import { Sitter } from "./types.js" */
import { make } from "../draw/dom.js";
import { nameOf } from "../words.js";
import { own, span } from "./phrases.js";

export class Cast {
  /** @param {Map<number, Sitter>} sitters @param {string | undefined} visitor */
  constructor(sitters, visitor) {
    this.sitters = sitters;
    /** The visitor's seat, if they played. */
    this.me = [...sitters].find(([, { player }]) => player === visitor)?.[0];
  }

  /** @param {number | null} seat */
  name(seat) {
    return nameOf(this.sitters.get(seat ?? -1));
  }

  /**
   * @param {number | null} seat @param {{mine: string, theirs: string}} forms
   * @param {Phrase[1]} [values] @returns {Phrase}
   */
  about(seat, forms, values) {
    return [seat === this.me ? forms.mine : forms.theirs, { ...values, name: this.name(seat) }];
  }

  /** @param {{card: string, winner: number, loser: number, marginMs: number}} race @returns {Phrase} */
  race({ card, winner, loser, marginMs }) {
    const { won, lost, theirs } = own.race;
    const text = winner === this.me ? won : loser === this.me ? lost : theirs;
    const names = { winner: this.name(winner), loser: this.name(loser) };
    return [text, { ...names, card, margin: span(marginMs) }];
  }

  /** A name that leads to its player's profile, if there is one. @param {number} seat */
  link(seat) {
    const player = this.sitters.get(seat)?.player;
    const name = make("bdi", {}, this.name(seat));
    return player
      ? make("a.name", { href: `/p/${encodeURIComponent(player)}` }, name)
      : make("span.name", {}, name);
  }
}
