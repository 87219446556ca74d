// The sheet that lies over the table whenever the player is not racing: the waiting room, the
// scores, a pause, or the offer of a seat.

/** @import { State } from "../game/state.js" */
/** @import { View } from "../game/types.js" */
import { inHand, taken } from "../game/view.js";
import { fill, words } from "../words.js";
import { byId, make, redraw, show } from "./dom.js";
import { drawRoster } from "./roster.js";

/** @param {State} state @param {View | null} view @param {number} fewestPlayers */
export function drawSheet(state, view, fewestPlayers) {
  const { seat, ending } = state;
  const live = ending ? null : view;
  const isRacing = live !== null && inHand(live) && live.phase !== "paused";
  const isBetween = live !== null && !inHand(live);
  const isHost = seat !== null && seat === live?.host;
  const isReady = seat !== null && Boolean(live?.seats[seat]?.ready);
  const isShort = live !== null && taken(live).length < fewestPlayers;

  const sheet = show("sheet", ending !== null || (live !== null && !(isRacing && seat !== null)));
  sheet.classList.toggle("docked", isRacing);
  sheet.classList.toggle("scores", Boolean(live?.result));
  const [title, subtitle] = live ? headline(live, seat) : [ending ? words.endings[ending] : ""];
  if (byId("title").textContent !== title) sheet.scrollTop = 0;
  show("title", true, title);
  show("subtitle", Boolean(subtitle), subtitle);

  show("roster", live !== null && !isRacing);
  if (live) drawRoster(byId("roster"), live, seat);
  drawSeatOffers(live && seat === null ? seatOffers(live, state.player) : []);
  show("add-bot", isHost && isBetween && live.phase === "waiting" && live.seats.includes(null));
  show("invite", isBetween && seat !== null);

  const again = live?.phase === "waiting" && live.match > 0 ? words.play_again : null;
  const deal = again ?? (live?.phase === "between" ? words.deal_next : words.deal);
  show("start", isBetween && isHost, deal).toggleAttribute("disabled", isShort);
  show("ready", isBetween && seat !== null && !isHost && !isReady, again ?? words.ready);
  show("resume", live?.phase === "paused" && seat !== null);
  show("leave", live !== null && seat !== null);
  show("reload", ending === "replaced" || ending === "bad_token");
  show("new-table", ending === "no_table" || ending === "table_closed");

  const awaited = isBetween ? whatIsAwaited(live, state, isShort ? fewestPlayers : 0) : "";
  show("awaited", awaited !== "", awaited);
}

/** @param {View} view @param {number | null} mySeat @returns {[string, string]} */
function headline(view, mySeat) {
  /** @param {number | null} number */
  const nameAt = (number) => (number === null ? undefined : view.seats[number]?.name);
  /** @param {number | null} number @param {string} mine @param {string} theirs */
  const about = (number, mine, theirs) =>
    nameAt(number) && (number === mySeat ? mine : fill(theirs, { name: nameAt(number) }));

  if (view.phase === "paused") {
    const name = nameAt(view.paused_by);
    return [words.paused, name ? fill(words.paused_by, { name }) : words.paused_for_nobody];
  }
  if (inHand(view)) return [words.watching, words.watching_hint];

  const { rules, result } = view;
  const game = words.games[rules.preset].name;
  const out =
    result?.out === null
      ? words.blocked
      : about(result?.out ?? null, words.you_went_out, words.went_out);
  if (view.phase === "between") {
    const target = rules.scoring === "points" ? words.target_points : words.target_hands;
    return [out || game, rules.target > 1 ? fill(target, { target: rules.target }) : ""];
  }
  if (view.winner !== null)
    return [about(view.winner, words.you_won, words.won) || game, out || ""];
  if (view.match > 0) return [game, words.abandoned];
  return [game, [words.how_to_play, rules.build === "none" ? "" : words.how_to_build].join(" ")];
}

/**
 * The ways in which a watcher can sit down: a label, and the seat to name if any.
 * @param {View} view @param {string | null} player @returns {[string, number | ""][]}
 */
function seatOffers(view, player) {
  if (player && taken(view).some(([, seat]) => seat.player === player)) {
    return [[words.sit_again, ""]];
  }
  const away = taken(view).filter(([, seat]) => seat.away && !view.public);
  /** @type {[string, number | ""][]} */
  const offers = away.map(([number, { name }]) => [fill(words.sit_as, { name }), number]);
  return !inHand(view) && hasRoom(view) ? [[words.sit, ""], ...offers] : offers;
}

/** @param {View} view */
const hasRoom = (view) => view.seats.some((seat) => !seat?.player);

/** @param {[string, number | ""][]} offers */
function drawSeatOffers(offers) {
  show("join", offers.length > 0);
  show(
    "naming",
    offers.some(([, seat]) => seat === ""),
  );
  redraw(byId("seat-offers"), offers, () =>
    offers.map(([label, seat]) =>
      seat === ""
        ? make("button.primary", { value: seat }, label)
        : make("button", { value: seat, formnovalidate: "" }, label),
    ),
  );
}

/** @param {View} view @param {State} state @param {number} playersNeeded */
function whatIsAwaited(view, { seat, player }, playersNeeded) {
  if (seat === null) return seatOffers(view, player).length ? "" : words.table_full;
  if (playersNeeded) return fill(words.needs_players, { fewest: playersNeeded });
  if (view.host !== seat && !view.seats[seat]?.ready) return "";
  if (view.host === null) return words.waiting_for_ready;
  return view.host === seat
    ? ""
    : fill(words.waiting_for_host, { name: view.seats[view.host]?.name });
}
