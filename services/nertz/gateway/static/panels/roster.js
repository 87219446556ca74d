// Who is at the table; and after a hand, each seat's arithmetic and the race to the target.

/** @import { Seat, View } from "../game/types.js" */
import { emblem } from "../draw/card.js";
import { icon, make, redraw } from "../draw/dom.js";
import { absenceOf, kindOf } from "../draw/tags.js";
import { inHand, taken } from "../game/view.js";
import { fill, markOf, nameOf, words } from "../words.js";
import { isRemoved } from "./join.js";
import { isRaceAgain, originalOf } from "./originals.js";
import { isReported, mayReport, reportButton } from "./report.js";
import { signed, workingOf } from "./sums.js";

/**
 * @param {HTMLElement} list @param {View} view @param {number | null} mySeat
 * @param {string | null} me This visitor's player.
 */
export function drawRoster(list, view, mySeat, me) {
  const isChoosing = !isRemoved(view, me) && isRaceAgain(view) && view.phase === "waiting";
  const seats = taken(view);
  if (view.result) seats.sort(([, a], [, b]) => b.total - a.total || a.pile.count - b.pile.count);
  const rows = seats.map(([number, seat]) => ({
    number,
    name: nameOf(seat),
    plate: { name: seat.name, mark: markOf(seat) },
    tags: tagsOf(view, number, seat, mySeat),
    score: view.result ? scoreOf(view, number, seat) : null,
    removal: mySeat === view.host && mySeat !== number ? removalOf(view, seat) : null,
    original: originalOf(view, number, gainOf(view, number, seat)),
    isOffered: isChoosing && seat.player === null,
    isReportable: mayReport(seat, me),
  }));

  redraw(list, rows, () =>
    rows.map(({ number, name, plate, tags, score, removal, original, isOffered, isReportable }) => {
      const marks = tags.map(([text, tone]) => make(`span.tag.${tone}`, {}, text));
      const named = [make("bdi.name", {}, plate.name), make("span.namesake", {}, plate.mark)];
      const who = make("div.who", {}, ...named, ...marks);
      const row = make(`li.seat-${number}`, { "data-row": number }, emblem(number), who);
      row.classList.toggle("scored", score !== null);
      if (isReportable) row.append(reportButton(number, name));
      if (score) row.append(...scoreParts(score));
      if (original) row.append(originalPart(original));
      if (isOffered) row.append(takeButton(number, name));
      else if (removal) row.append(removeButton(removal, number, name));
      else if (rows.some((other) => other.removal || other.isOffered))
        row.append(make("span.square.remove"));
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
  // Once a match is over, nobody is late for the next.
  const isLate = isAwaited && !seat.ready && seat.connected && view.winner === null;
  /** @type {[string | false | null, string][]} */
  const tags = [
    [number === mySeat && words.tags.you, "plain"],
    [number === view.host && words.tags.host, "plain"],
    [kindOf(seat), "plain"],
    [absenceOf(seat), "warning"],
    [isAwaited && seat.ready ? words.tags.ready : null, "good"],
    [isLate ? words.tags.not_ready : null, "plain"],
    [seat.wins > 0 && fill(words.tags.wins, seat), "plain"],
    [isReported(seat) && words.tags.reported, "plain"],
  ];
  return tags.flatMap(([text, tone]) => (text ? [[text, tone]] : []));
}

/** The hand's score, if the seat was dealt in. @param {View} view @param {number} number @param {Seat} seat */
const gainOf = ({ result }, number, seat) =>
  seat.work.length > 0 ? result?.scores[number] : undefined;

/** @param {View} view @param {number} number @param {Seat} seat */
function scoreOf(view, number, seat) {
  const { rules } = view;
  const score = gainOf(view, number, seat);
  const share = (/** @type {number} */ total) => Math.min(1, Math.max(0, total / rules.target));
  return {
    working: score === undefined ? "" : workingOf(view, number, seat),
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
  return [make("strong.total", {}, total, make("small", {}, words.total)), sum, race ? track : ""];
}

/** @param {{text: string, change: string, tone: string}} original */
const originalPart = ({ text, change, tone }) =>
  make("p.original", {}, `${text} `, make(`span.tag.${tone}`, {}, change));

/** @param {number} number @param {string} name */
function takeButton(number, name) {
  const attributes = { "data-take": number, "aria-label": fill(words.take_seat_of, { name }) };
  return make("button.take", attributes, words.take_seat);
}

/** The intent by which the host gets rid of a seat's holder, if they can. @param {View} view @param {Seat} seat */
function removalOf(view, seat) {
  // Each deck of a deal that is raced again needs its player.
  if (view.host === null || (isRaceAgain(view) && seat.player === null)) return null;
  if (view.phase === "waiting" && (seat.player === null || seat.away)) return "free";
  return seat.player && !seat.leaving ? "remove" : null;
}

/** @param {string} intent @param {number} number @param {string} name */
function removeButton(intent, number, name) {
  const label = fill(words.remove, { name });
  const attributes = { "data-intent": intent, value: number, "aria-label": label, title: label };
  return make("button.quiet.square.remove", attributes, icon("close"));
}
