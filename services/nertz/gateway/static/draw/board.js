// The table itself: the bar, the rivals, the centre and the player's own cards.

/** @import { State } from "../game/state.js" */
/** @import { Seat, View } from "../game/types.js" */
import { landing } from "../game/moves.js";
import { inHand, seatAt, taken } from "../game/view.js";
import { fill, words } from "../words.js";
import { drawCentre } from "./centre.js";
import { byId, make, redraw, show } from "./dom.js";
import { drawCards, places } from "./seat.js";
import { absenceOf, kindOf } from "./tags.js";

/** @param {State} state @param {View} view */
export function drawBoard(state, view) {
  byId("table").dataset.phase = view.phase;
  drawBar(state, view);
  drawRivals(view, state.seat);
  drawMine(state, view);
  drawCentre(byId("centre"), view);
  drawCountdown(state, view);
}

/** @param {State} state @param {View} view */
function drawBar(state, view) {
  const game = words.games[view.rules.preset];
  const isLive = state.connection === "live" || state.ending !== null;
  const isLong = view.phase !== "waiting" && view.rules.target > 1;
  const title = isLong ? fill(words.hand_number, { game: game.name, hand: view.hand }) : game.name;
  show("status", true, isLive ? title : words.reconnecting).classList.toggle("warning", !isLive);

  const mine = state.seat === null ? null : seatAt(view, state.seat);
  const isRunning = mine !== null && inHand(view) && view.phase !== "paused";
  const stuck = show("stuck", isRunning);
  stuck.setAttribute("aria-pressed", String(mine?.stuck ?? false));
  stuck.toggleAttribute("disabled", view.phase !== "playing");
  show("pause", isRunning && !view.public);

  // From the confirmed view, or it would flash up in games where the call is automatic.
  const pile = state.seat === null ? null : state.confirmed?.seats[state.seat]?.pile;
  show("call", view.phase === "playing" && pile?.count === 0, game.call);
}

/** @param {View} view @param {number | null} mySeat */
function drawRivals(view, mySeat) {
  const root = byId("rivals");
  const rivals = taken(view).filter(([number]) => number !== mySeat);
  const workPiles = view.rules.work_piles;
  root.classList.toggle("crowded", rivals.length > 2);
  redraw(root, [rivals.map(([number]) => number), workPiles], () =>
    rivals.map(([number]) =>
      make(`article.rival.seat-${number}`, {}, make("header"), places(number, workPiles)),
    ),
  );
  rivals.forEach(([, seat], at) => {
    const rival = root.children[at];
    if (!rival?.firstElementChild) return;
    drawNameplate(rival.firstElementChild, seat, view);
    drawCards(rival, seat);
  });
}

/** @param {Element} plate @param {Seat} seat @param {View} view */
function drawNameplate(plate, seat, view) {
  const news = absenceOf(seat) ?? (seat.stuck && inHand(view) ? words.tags.stuck : null);
  const tag = news ?? (kindOf(seat) && words.tags.bot);
  redraw(plate, [seat.name, tag], () => [
    make("bdi.name", {}, seat.name),
    tag ? make(news ? "span.tag.warning" : "span.tag", {}, tag) : "",
  ]);
}

/** @param {State} state @param {View} view */
function drawMine({ seat, selected, dragged }, view) {
  const root = byId("mine");
  const workPiles = view.rules.work_piles;
  redraw(root, [seat, workPiles], () => (seat === null ? [] : [places(seat, workPiles)]));

  const inHandNow = dragged ?? selected;
  const everywhere = ["centre", ...Array.from({ length: workPiles }, (_, at) => `work:${at}`)];
  const targets = everywhere.filter(
    (to) => seat !== null && inHandNow && landing(view, seat, { ...inHandNow, to }),
  );
  byId("centre").classList.toggle("target", targets.includes("centre"));
  if (seat !== null) drawCards(root, seatAt(view, seat), { selected, dragged, targets });
}

let countdownTimer = 0;

/** @param {State} state @param {View} view */
function drawCountdown(state, view) {
  const leftMs = (view.starts_at_ms ?? 0) - (Date.now() + state.clockOffsetMs);
  const seconds = Math.min(Math.max(1, Math.ceil(leftMs / 1000)), view.rules.countdown_s);
  show("countdown", view.phase === "countdown", String(seconds));
  clearTimeout(countdownTimer);
  if (view.phase === "countdown" && leftMs > 0) {
    countdownTimer = setTimeout(state.changed, leftMs % 1000);
  }
}
