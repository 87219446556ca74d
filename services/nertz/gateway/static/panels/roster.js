// Who is at the table; and after a hand, each seat's arithmetic and the race to the target.

/** @import { Seat, View } from "../game/types.js" */
import { emblem } from "../draw/card.js";
import { icon, make, redraw } from "../draw/dom.js";
import { absenceOf, kindOf } from "../draw/tags.js";
import { inHand, taken } from "../game/view.js";
import { fill, words } from "../words.js";

/** @param {HTMLElement} list @param {View} view @param {number | null} mySeat */
export function drawRoster(list, view, mySeat) {
  const seats = taken(view);
  if (view.result) seats.sort(([, a], [, b]) => b.total - a.total || a.pile.count - b.pile.count);
  const rows = seats.map(([number, seat]) => ({
    number,
    name: seat.name,
    tags: tagsOf(view, number, seat, mySeat),
    score: view.result ? scoreOf(view, number, seat) : null,
    removal: mySeat === view.host && mySeat !== number ? removalOf(view, seat) : null,
  }));

  redraw(list, rows, () =>
    rows.map(({ number, name, tags, score, removal }) => {
      const marks = tags.map(([text, tone]) => make(`span.tag.${tone}`, {}, text));
      const who = make("div.who", {}, make("bdi.name", {}, name), ...marks);
      const row = make(`li.seat-${number}`, { "data-row": number }, emblem(number), who);
      row.classList.toggle("scored", score !== null);
      if (score) row.append(...scoreParts(score));
      if (removal) row.append(removeButton(removal, number, name));
      else if (rows.some((other) => other.removal)) row.append(make("span.square.remove"));
      return row;
    }),
  );
}

/**
 * @param {View} view @param {number} number @param {Seat} seat @param {number | null} mySeat
 * @returns {[text: string, tone: string][]}
 */
function tagsOf(view, number, seat, mySeat) {
  const isAwaited = seat.player && !seat.away && number !== view.host && !inHand(view);
  /** @type {[string | false | null, string][]} */
  const tags = [
    [number === mySeat && words.tags.you, "plain"],
    [number === view.host && words.tags.host, "plain"],
    [kindOf(seat), "plain"],
    [absenceOf(seat), "warning"],
    [isAwaited && seat.ready ? words.tags.ready : null, "good"],
    [isAwaited && !seat.ready && seat.connected ? words.tags.not_ready : null, "plain"],
    [seat.wins > 0 && fill(words.tags.wins, seat), "plain"],
  ];
  return tags.flatMap(([text, tone]) => (text ? [[text, tone]] : []));
}

/** @param {number} number */
const signed = (number) => String(number).replace("-", "−");

/** @param {View} view @param {number} number @param {Seat} seat */
function scoreOf({ rules, result }, number, seat) {
  const score = seat.work.length > 0 ? result?.scores[number] : undefined;
  const isOut = result?.out === number;
  const terms = { ...rules, played: seat.played, left: seat.pile.count };
  const { sums } = words;
  const byPoints = [
    sums.played,
    seat.pile.count ? sums.left : "",
    isOut && rules.bonus ? sums.bonus : "",
  ];
  const byHands = [isOut ? sums.out : sums.not_out];
  const working = fill((rules.scoring === "points" ? byPoints : byHands).join(""), terms);
  const share = (/** @type {number} */ total) => Math.min(1, Math.max(0, total / rules.target));
  return {
    working: score === undefined ? "" : working,
    gain: score === undefined || (rules.scoring === "hands" && !score) ? "" : signed(score),
    isSum: rules.scoring === "points",
    total: signed(seat.total),
    race: rules.target > 1 ? [share(seat.total - (score ?? 0)), share(seat.total)] : null,
    label: fill(words.total_of, { total: seat.total, target: rules.target }),
  };
}

/** @param {ReturnType<typeof scoreOf>} score */
function scoreParts({ working, gain, isSum, total, race, label }) {
  const sum = make("p.working", {}, working, isSum && gain ? make("b", {}, ` = ${gain}`) : "");
  if (!race && !isSum) return [sum];
  const [from = 0, to = 0] = race ?? [];
  const track = make(
    "div.track",
    { role: "img", "aria-label": label },
    make("i", { "--from": from, "--to": to }),
  );
  return [make("strong.total", {}, total, make("small", {}, words.total)), sum, track];
}

/** The intent by which the host gets rid of a seat's holder, if they can. @param {View} view @param {Seat} seat */
function removalOf(view, seat) {
  if (view.host === null) return null;
  if (view.phase === "waiting" && (seat.player === null || seat.away)) return "free";
  return seat.player && !seat.leaving ? "remove" : null;
}

/** @param {string} intent @param {number} number @param {string} name */
function removeButton(intent, number, name) {
  const label = fill(words.remove, { name });
  const attributes = { "data-intent": intent, value: number, "aria-label": label, title: label };
  return make("button.quiet.square.remove", attributes, icon("close"));
}
