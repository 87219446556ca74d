"""Playing a hand: moves, flips, stalls and going out.

Here and in the other deciding modules, each event is applied to the table as it is yielded, so
the line after a `yield` sees the table as that event left it.
"""

from collections.abc import Iterator

from nertz.rules import places
from nertz.rules.bookkeeping import RACE_MS
from nertz.rules.cards import Card
from nertz.rules.events import Event, Flipped, HandEnded, Moved, Refused, Shifted, Stop, Stuck
from nertz.rules.intents import Call, Flip, Move, Play, SayStuck
from nertz.rules.moves import is_aimed_at, is_there, landing
from nertz.rules.places import PILE, WASTE, Place
from nertz.rules.refusals import refuse
from nertz.rules.scoring import hand_scores
from nertz.rules.table import Table

TURNOVERS_TO_BE_STUCK = 2
FIRST_STALL_TO_TURN_PILES = 3
STALLS_TO_BLOCK = 7
HAND_EVENTS_MAX = 20_000


def play(table: Table, seat: int, intent: Play, at_ms: int) -> Iterator[Event]:
    if table.view.phase != "playing":
        yield refuse("not_playing", seat, intent)
        return
    match intent:
        case Move():
            yield from _move(table, seat, intent, at_ms)
        case Flip():
            yield from _flip(table, seat)
        case SayStuck():
            yield Stuck(seat)
        case Call() if table.view.seat(seat).pile.count:
            yield refuse("pile_not_empty", seat)
        case Call():
            yield end(table, out=seat)


def stall(table: Table) -> Event:
    view = table.view
    stalls = view.stalls + 1
    if stalls == STALLS_TO_BLOCK:
        return end(table, out=None)
    if not view.rules.turn_piles or stalls < FIRST_STALL_TO_TURN_PILES:
        return Shifted({})
    piles = {seat: cards.pile for seat, cards in table.hidden.items() if cards.pile}
    return Shifted({seat: _second(pile) or pile[-1] for seat, pile in piles.items()})


def end(
    table: Table, out: int | None, *, limit: bool = False, stopped: Stop | None = None
) -> HandEnded:
    return HandEnded(out, hand_scores(table.view, out), limit, stopped)


def settle(table: Table) -> Iterator[Event]:
    """Yields what follows from the state of the hand, whoever brought it about."""
    view = table.view
    if view.phase == "playing" and all(seat.stuck for seat in view.seats if seat):
        yield stall(table)
    if view.in_hand and table.bookkeeping.seq - table.bookkeeping.dealt_seq >= HAND_EVENTS_MAX:
        yield end(table, out=None, limit=True)


def _move(table: Table, seat: int, move: Move, at_ms: int) -> Iterator[Event]:
    view, cards = table.view, table.view.seat(seat)
    if not is_there(view, seat, move):
        yield refuse("not_there", seat, move)
        return
    to = landing(view, seat, move)
    if to is None:
        yield _beaten(table, seat, move, at_ms) or refuse("does_not_fit", seat, move)
        return

    moved = _moved(table, seat, move.card, move.source, to)
    yield moved
    made_space = places.is_work(moved.source) and moved.shows is None
    if view.rules.refill == "auto" and made_space and cards.pile.top:
        yield _moved(table, seat, cards.pile.top, PILE, moved.source)
    if view.rules.call == "auto" and cards.pile.count == 0:
        yield end(table, out=seat)


def _moved(table: Table, seat: int, card: Card, source: Place, to: Place) -> Moved:
    if source == PILE:
        return Moved(seat, card, source, to, shows=_second(table.hidden[seat].pile))
    if source == WASTE:
        return Moved(seat, card, source, to, shows=_second(table.hidden[seat].waste))
    number = places.number_of(source)
    pile = table.view.seat(seat).work[number]
    return Moved(seat, card, places.work(number), to, shows=_second(pile[: pile.index(card) + 1]))


def _second(stack: list[Card]) -> Card | None:
    """The card under the top one."""
    return stack[-2] if len(stack) > 1 else None


def _beaten(table: Table, seat: int, move: Move, at_ms: int) -> Refused | None:
    if not places.is_centre(move.to):
        return None
    for rival in reversed(table.bookkeeping.recent):
        same_spot = rival.card == move.card and is_aimed_at(move.to, rival.foundation)
        if same_spot and rival.seat != seat and at_ms - rival.at_ms <= RACE_MS:
            refusal = refuse("beaten", seat, move)
            refusal.winner, refusal.margin_ms = rival.seat, at_ms - rival.at_ms
            return refusal
    return None


def _flip(table: Table, seat: int) -> Iterator[Event]:
    cards = table.hidden[seat]
    if count := min(table.view.rules.flip, len(cards.stock)):
        yield Flipped(seat, count, shows=cards.stock[-count])
    elif cards.waste:
        yield Flipped(seat, count=0, shows=None)
        turnovers = table.bookkeeping.seats[seat].turnovers
        if turnovers >= TURNOVERS_TO_BE_STUCK and not table.view.seat(seat).stuck:
            yield Stuck(seat)
    else:
        yield refuse("nothing_to_flip", seat)
