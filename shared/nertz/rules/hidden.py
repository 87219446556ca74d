"""The cards that the view does not show, and how each event moves them."""

from msgspec import Struct

from nertz.rules import events, places
from nertz.rules.cards import Card, Decks
from nertz.rules.handicap import with_sizes
from nertz.rules.house_rules import Rules


class Hidden(Struct):
    """One seat's stacks, each with its top card last. The stock's top card is drawn first."""

    pile: list[Card]
    stock: list[Card]
    waste: list[Card] = []

    def gather_waste(self) -> None:
        """Puts the stock back in the order in which this pass began."""
        self.stock += reversed(self.waste)
        self.waste = []


def lay_out(rules: Rules, seat: int, decks: Decks) -> tuple[Hidden, events.FaceUp]:
    deck, pile_end = decks[seat], rules.pile_size_of(seat)
    work_end = pile_end + rules.work_piles_for(len(decks))
    hidden = Hidden(pile=deck[:pile_end][::-1], stock=deck[work_end:][::-1])
    size = pile_end if rules.handicap == "moving" else None
    return hidden, events.FaceUp(deck[0], deck[pile_end:work_end], size)


def deal_hidden(rules: Rules, dealt: events.Dealt, decks: Decks) -> dict[int, Hidden]:
    rules = with_sizes(rules, dealt.pile_sizes)
    return {seat: lay_out(rules, seat, decks)[0] for seat in decks}


def move_hidden(seats: dict[int, Hidden], event: events.Event) -> None:
    match event:
        case events.Flipped():
            cards = seats[event.seat]
            for _ in range(event.count):
                cards.waste.append(cards.stock.pop())
            if event.count == 0:
                cards.gather_waste()
        case events.Moved():
            if event.source == places.PILE:
                seats[event.seat].pile.pop()
            elif event.source == places.WASTE:
                seats[event.seat].waste.pop()
        case events.Shifted():
            for seat, cards in seats.items():
                cards.gather_waste()
                _top_to_bottom(cards.stock)
                if seat in event.piles:
                    _top_to_bottom(cards.pile)
        case events.HandEnded() | events.MatchEnded():
            seats.clear()


def _top_to_bottom(stack: list[Card]) -> None:
    if stack:
        stack.insert(0, stack.pop())
