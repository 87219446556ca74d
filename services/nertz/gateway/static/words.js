// The page's words. They stand in words/, and the server puts a copy in each page.

import { suit } from "./game/cards.js";

/** @type {Omit<typeof import("./words/table.json"), "pages">} */
export const words = JSON.parse(document.getElementById("words")?.textContent ?? "");

/** Fills in a sentence's {blanks}. @param {string} text @param {Record<string, unknown>} values */
export const fill = (text, values) =>
  text.replace(/{(\w+)}/g, (_, blank) =>
    // Isolated, or a name that is written from right to left would turn the sentence round.
    blank === "name" && RIGHT_TO_LEFT.test(String(values.name))
      ? `\u2068${values.name}\u2069`
      : String(values[blank]),
  );

/** What sets a name apart from a like one at the table. @param {{namesake?: number}} who */
export const markOf = (who) => (who.namesake ? fill(words.namesake, who) : "");

/** @param {{name: string, namesake?: number} | null | undefined} who */
export const nameOf = (who) => (who?.namesake ? `${who.name} ${markOf(who)}` : (who?.name ?? ""));

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u202a-\u202e\u2066-\u2069]/;

/** @template T @param {Record<string, T>} choices @param {string} key */
export const pick = (choices, key) => choices[key];

/** @param {string} card */
export function cardName(card) {
  const letter = card.charAt(0);
  const rank = pick(words.ranks, letter) ?? letter;
  return fill(words.card, { rank, suit: pick(words.suits, suit(card)) });
}

/** @param {string} place */
export function placeName(place) {
  const [kind = "", number] = place.split(":");
  return fill(pick(words.places, kind) ?? "", { number: Number(number) + 1 });
}

/** In small letters, which cannot be taken for a rank. @param {string} key */
export const keyName = (key) => pick(words.key_names, key) ?? key;
