// Who is at the table, and the scores once there are any.

/** @import { Seat, View } from "../game/types.js" */
import { inHand, taken } from "../game/view.js";
import { fill, words } from "../words.js";
import { make, redraw } from "./dom.js";
import { absenceOf, kindOf } from "./tags.js";

/** @param {HTMLElement} table @param {View} view @param {number | null} mySeat */
export function drawRoster(table, view, mySeat) {
  const canRemove = mySeat !== null && mySeat === view.host && view.phase === "waiting";
  const rows = taken(view).map(([number, seat]) => ({
    number,
    name: seat.name,
    tags: tagsOf(view, number, seat, mySeat),
    figures: figuresOf(view, number, seat),
    isRemovable: canRemove && (seat.player === null || seat.away),
  }));
  if (view.result) rows.sort((a, b) => totalAt(view, b.number) - totalAt(view, a.number));

  redraw(table, rows, () => {
    const { player, played, left, score, total } = words.columns;
    const headings = [player, played, left, score, total, ""];
    const head = make("tr", {}, ...headings.map((text) => make(text ? "th" : "td", {}, text)));
    const body = rows.map(({ number, name, tags, figures, isRemovable }) => {
      const who = [make("bdi.name", {}, name), ...tags.map((tag) => make("span.tag", {}, tag))];
      const cells = figures.map((figure) => make("td.figure", {}, figure));
      const last = make("td", {}, isRemovable ? removeButton(number, name) : "");
      return make(
        `tr.seat-${number}`,
        {},
        make("th.who", { scope: "row" }, ...who),
        ...cells,
        last,
      );
    });
    return [view.result ? make("thead", {}, head) : "", make("tbody", {}, ...body)];
  });
}

/** @param {View} view @param {number} number */
const totalAt = (view, number) => view.seats[number]?.total ?? 0;

/** @param {View} view @param {number} number @param {Seat} seat @param {number | null} mySeat */
function tagsOf(view, number, seat, mySeat) {
  const tags = [
    number === mySeat && words.tags.you,
    number === view.host && words.tags.host,
    kindOf(seat),
    absenceOf(seat),
    seat.player && seat.ready && !inHand(view) && words.tags.ready,
    seat.wins > 0 && fill(words.tags.wins, { wins: seat.wins }),
  ];
  return tags.flatMap((tag) => (tag ? [tag] : []));
}

/** @param {View} view @param {number} number @param {Seat} seat */
function figuresOf(view, number, seat) {
  if (!view.result) return [];
  const score = view.result.scores[number];
  const wasDealtIn = score !== undefined && seat.work.length > 0;
  const hand = wasDealtIn ? [seat.played, seat.pile.count, score > 0 ? `+${score}` : score] : [];
  const figures = [...(wasDealtIn ? hand : ["", "", ""]), seat.total];
  return figures.map((figure) => String(figure).replace("-", "−"));
}

/** @param {number} number @param {string} name */
function removeButton(number, name) {
  const label = fill(words.remove, { name });
  const attributes = { "data-intent": "free", value: number, "aria-label": label, title: label };
  return make("button.remove", attributes, "×");
}
