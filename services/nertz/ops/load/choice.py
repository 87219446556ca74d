"""What a seat plays when its turn on the schedule comes."""

from collections.abc import Iterable

from nertz.rules.intents import Flip, Intent, Move, Play, SayStuck
from nertz.rules.moves import legal_moves
from nertz.rules.places import CENTRE, WASTE, Place
from nertz.rules.view import View
from nertz.strategy.tactics import Worth, worth_of


def choose(view: View, seat: int, in_flight: Iterable[Intent]) -> Play:
    """A play that is legal now, and will still be once the seat's earlier ones have landed."""
    changing: set[Place] = set()
    for intent in in_flight:
        changing |= {intent.source, intent.to} - {CENTRE} if isinstance(intent, Move) else {WASTE}
    for move in legal_moves(view, seat):
        is_settled = move.source not in changing and move.to not in changing
        if is_settled and worth_of(view, seat, move, looks_ahead=False) > Worth.NOTHING:
            return move
    cards = view.seat(seat)
    return Flip() if cards.stock.count + cards.waste.count else SayStuck()
