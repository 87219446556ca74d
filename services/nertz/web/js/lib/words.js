// The page's words. They stand in words/, and each page loads them before its modules.

import { verbatim } from "./verbatim.js";

/** The table's words, and then any of the page's own. */
export const catalogues = Reflect.get(window, "catalogues");

/**
 * @type {Omit<typeof import("../../words/page.json") & typeof import("../../words/games.json")
 *   & typeof import("../../words/board.json") & typeof import("../../words/talk.json")
 *   & typeof import("../../words/sheet.json") & typeof import("../../words/problems.json"), "pages">}
 */
export const words = catalogues[0];

/** The page's language, for `Intl`. */
export const language = document.documentElement.lang;

// Ratings, years and delays read badly in groups.
const numbers = new Intl.NumberFormat(language, { useGrouping: false });
const plurals = new Intl.PluralRules(language);
const lists = new Intl.ListFormat(language);

/** A number as the page's language writes it, with a true minus sign. @param {number} number */
export const signed = (number) => numbers.format(number || 0).replace("-", "−");

/** Fills in a sentence's {blanks}. A {name} is marked, so that it is shown as it is.
 * @param {string} text @param {Record<string, unknown>} values
 */
export const fill = (text, values) =>
  text.replace(/{(\w+)}/g, (_, blank) => {
    const value = values[blank];
    if (typeof value === "number") return signed(value);
    return blank === "name" ? verbatim(value) : String(value);
  });

/** The number that tells a name from a like one at the table, or "".
 * @param {{namesake?: number}} who
 */
export const namesakeOf = (who) => (who.namesake ? fill(words.namesake, who) : "");

/**
 * @typedef {{name: string, namesake?: number, nameless?: "guest" | "deleted" | null,
 *   rung?: keyof typeof words.rungs | null}} Named
 */

/** A name without its number: in the page's words, for a bot of the ladder or someone nameless.
 * @param {Named} who
 */
export function bareNameOf({ name, nameless, rung }) {
  if (rung) return words.rungs[rung];
  return nameless ? words.nameless[nameless] : name;
}

/** @param {Named | null | undefined} who */
export const nameOf = (who) => (who ? `${bareNameOf(who)} ${namesakeOf(who)}`.trim() : "");

/** The name of whoever plays a seat's cards, such as "Ana's bot".
 * @param {(Named & {away?: boolean}) | undefined} who
 */
export const playerOf = (who) =>
  who?.away ? fill(words.their_bot, { name: nameOf(who) }) : nameOf(who);

/** The sentence for a count. `zero` is a sentence of its own, and the rest are plural forms.
 * @param {{zero?: string, one: string, other: string}} forms @param {number} count
 * @param {Record<string, unknown>} [values] The sentence's other blanks.
 */
export function counted(forms, count, values) {
  const form = count === 0 && forms.zero ? "zero" : plurals.select(count);
  return fill(lookUp(forms, form) ?? forms.other, { ...values, count });
}

/** Names in a list, such as "Ana and Ben". @param {string[]} names */
export const listOf = (names) => lists.format(names.map(verbatim));

/**
 * What to tell a player of an error. The server's message says more, but is in English. An error
 * with no code is the page's own.
 * @param {{code?: string, message: string}} error
 */
export const problemText = ({ code, message }) =>
  language === "en" || !code ? message : (lookUp(words.problems, code) ?? words.problems.unknown);

/** @template T @param {Record<string, T>} choices @param {string} key */
export const lookUp = (choices, key) => choices[key];

/** @param {string} card */
export function cardName(card) {
  const letter = card.charAt(0);
  const rank = lookUp(words.ranks, letter) ?? letter;
  return fill(words.card, { rank, suit: lookUp(words.suits, card.charAt(1)) });
}

/** @param {string} place */
export function placeName(place) {
  const [kind = "", number] = place.split(":");
  return fill(lookUp(words.places, kind) ?? "", { number: Number(number) + 1 });
}

/** A key's name. A letter stays small, so that it is not read as a rank. @param {string} key */
export const keyName = (key) => lookUp(words.key_names, key) ?? key;

/** A length of time, such as "1:07". @param {number} ms */
export function clockTime(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
