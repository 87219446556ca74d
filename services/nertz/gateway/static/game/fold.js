// How each event changes the view. A copy of the engine's rules/fold.py, held to it by a test.

/** @import { Dealt, Flipped, GameEvent, Moved, Seat, Seated, View } from "./types.js" */
import { isProgress } from "./moves.js";
import { isWork, numberOf, seatAt, taken, workPile } from "./view.js";

const REMOVED_MAX = 64;

/** @param {View} view @param {GameEvent} event */
export function fold(view, event) {
  switch (event.type) {
    case "flipped":
      flip(seatAt(view, event.seat), event);
      break;
    case "moved":
      move(view, event);
      break;
    case "stuck":
      seatAt(view, event.seat).stuck = true;
      break;
    case "shifted":
      for (const [number, seat] of taken(view)) {
        gatherWaste(seat);
        seat.pile.top = event.piles[number] ?? seat.pile.top;
      }
      unstick(view, view.stalls + 1);
      break;
    case "dealt":
      deal(view, event);
      break;
    case "started":
    case "resumed":
      enter(view, "playing");
      break;
    case "paused":
      enter(view, "paused");
      view.paused_by = event.seat ?? null;
      break;
    case "resuming":
      enter(view, "countdown");
      view.starts_at_ms = event.starts_at_ms;
      break;
    case "hand_ended":
      enter(view, "between");
      view.result = { out: event.out, scores: event.scores };
      for (const [number, seat] of taken(view)) seat.total += event.scores[number] ?? 0;
      break;
    case "match_ended":
      enter(view, "waiting");
      view.winner = event.winner;
      if (event.winner !== null) seatAt(view, event.winner).wins += 1;
      break;
    case "removed": {
      const others = view.removed.filter((player) => player !== event.player);
      view.removed = [...others, event.player].slice(-REMOVED_MAX);
      break;
    }
    case "readmitted":
      view.removed = [];
      break;
    case "rules_changed":
      changeRules(view, event.rules, event.seats);
      break;
    case "closed":
      view.closed = true;
      break;
    default:
      changeSeat(view, event);
      view.host = host(view);
  }
}

/** @param {View} view @param {View["phase"]} phase */
function enter(view, phase) {
  Object.assign(view, { phase, starts_at_ms: null, paused_by: null });
}

/** @param {Seat} seat @param {Flipped} event */
function flip(seat, event) {
  if (event.count === 0) {
    gatherWaste(seat);
  } else {
    seat.stock.count -= event.count;
    seat.waste = { count: seat.waste.count + event.count, top: event.shows };
  }
}

/** @param {Seat} seat */
function gatherWaste(seat) {
  seat.stock.count += seat.waste.count;
  seat.waste = { count: 0, top: null };
}

/** @param {View} view @param {Moved} event */
function move(view, event) {
  const seat = seatAt(view, event.seat);
  let run = [event.card];
  if (event.from === "pile" || event.from === "waste") {
    seat[event.from] = { count: seat[event.from].count - 1, top: event.shows };
  } else {
    const source = workPile(seat, event.from);
    run = source.splice(source.indexOf(event.card));
  }

  if (isWork(event.to)) {
    workPile(seat, event.to).push(...run);
  } else {
    view.centre[numberOf(event.to)] = { top: event.card, seat: event.seat };
    seat.played += 1;
  }
  if (isProgress(event)) unstick(view, 0);
}

/** @param {View} view @param {number} stalls */
function unstick(view, stalls) {
  view.stalls = stalls;
  for (const [, seat] of taken(view)) seat.stuck = false;
}

/** @param {View} view @param {Dealt} event */
function deal(view, { match, hand, starts_at_ms, seats, replay }) {
  enter(view, "countdown");
  view.replay = replay ?? null;
  Object.assign(view, { match, hand, starts_at_ms, centre: [], result: null, winner: null });
  unstick(view, 0);
  for (const [number, { pile, work }] of Object.entries(seats)) {
    const seat = seatAt(view, Number(number));
    seat.pile = { count: view.rules.pile_sizes[number] ?? view.rules.pile_size, top: pile };
    seat.work = work.map((card) => [card]);
    seat.stock = { count: 4 * view.rules.top_rank - seat.pile.count - work.length };
    seat.waste = { count: 0, top: null };
    seat.played = 0;
    seat.ready = seat.player === null;
    if (hand === 1) seat.total = 0;
  }
}

/** @param {View} view @param {View["rules"]} rules @param {number} count */
function changeRules(view, rules, count) {
  const seats = Array.from({ length: count }, (_, number) => view.seats[number] ?? null);
  Object.assign(view, { rules, seats, centre: [], result: null, winner: null, stalls: 0 });
  for (const [, seat] of taken(view)) {
    Object.assign(seat, undealt(), { ready: seat.player === null });
  }
}

/** A seat's cards and score before any deal. */
function undealt() {
  return {
    stuck: false,
    total: 0,
    played: 0,
    pile: { count: 0, top: null },
    work: [],
    stock: { count: 0 },
    waste: { count: 0, top: null },
  };
}

/** @param {View} view @param {GameEvent} event */
function changeSeat(view, event) {
  switch (event.type) {
    case "seated":
      view.seats[event.seat] = seated(view.seats[event.seat] ?? null, event);
      break;
    case "left":
      view.seats[event.seat] = null;
      break;
    case "renamed":
      seatAt(view, event.seat).name = event.name;
      seatAt(view, event.seat).namesake = event.namesake ?? 0;
      break;
    case "readied":
      seatAt(view, event.seat).ready = true;
      break;
    case "connected":
    case "disconnected":
      seatAt(view, event.seat).connected = event.type === "connected";
      break;
    case "away": {
      const seat = seatAt(view, event.seat);
      seat.away = true;
      seat.leaving = event.leaving ?? false;
      seat.connected &&= !seat.leaving;
      break;
    }
    case "back":
      seatAt(view, event.seat).away = false;
      break;
  }
}

/**
 * Whoever takes a seat over takes its cards and its total too.
 * @param {Seat | null} before @param {Seated} event @returns {Seat}
 */
function seated(before, { player, name, namesake = 0, bot, level, wins, seq }) {
  return {
    away: false,
    ...undealt(),
    ...before,
    ...{ player, name, namesake, bot, level: level ?? null, wins: wins ?? 0, since_seq: seq },
    ...{ connected: false, leaving: false, ready: player === null },
  };
}

/** @param {View} view */
function host(view) {
  const present = taken(view).filter(([, seat]) => !view.public && seat.player && !seat.away);
  return present.sort(([, a], [, b]) => a.since_seq - b.since_seq)[0]?.[0] ?? null;
}
