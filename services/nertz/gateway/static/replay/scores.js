// The sheet at the end of the hand.

/** @import { View } from "../game/types.js" */
/** @import { Cast } from "./cast.js" */
import { emblem } from "../draw/card.js";
import { byId, make } from "../draw/dom.js";
import { kindOf } from "../draw/tags.js";
import { taken } from "../game/view.js";
import { signed, workingOf } from "../panels/sums.js";
import { words } from "../words.js";
import { outcome } from "./news.js";
import { written } from "./phrases.js";

/** @param {View} final The table as the hand left it. @param {Cast} cast */
export function drawScores(final, cast) {
  const scoreOf = (/** @type {number} */ number) => final.result?.scores[number] ?? 0;
  const seats = taken(final).sort(
    ([a, one], [b, other]) => scoreOf(b) - scoreOf(a) || one.pile.count - other.pile.count,
  );
  const rows = seats.map(([number, seat]) => {
    const tag = make("span.tag", {}, number === cast.me ? words.tags.you : (kindOf(seat) ?? ""));
    return make(
      `li.scored.seat-${number}`,
      { "data-row": number },
      emblem(number),
      make("div.who", {}, cast.link(number), tag),
      final.rules.scoring === "points" ? make("strong.total", {}, signed(scoreOf(number))) : "",
      make("p.working", {}, workingOf(final, number, seat)),
    );
  });
  byId("roster").replaceChildren(...rows);
  byId("outcome").replaceChildren(...written(outcome(final.result?.out ?? null, cast)));
}
