"""Cards and decks. A card is its rank and its suit, such as "AC" or "TD"."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

RANKS = "A23456789TJQK"
SUITS = "CDHS"

Card = Annotated[str, Meta(pattern=r"^[A2-9TJQK][CDHS]$", max_length=2)]
Decks = dict[int, list[Card]]
"""Each seat's whole deck, in the order in which it is dealt."""

_RANK_OF = {letter: number for number, letter in enumerate(RANKS, start=1)}


def rank(card: Card) -> int:
    return _RANK_OF[card[0]]


def suit(card: Card) -> str:
    return card[1]


def is_ace(card: Card) -> bool:
    return card[0] == "A"


def is_red(card: Card) -> bool:
    return card[1] in "DH"


def fits_on_foundation(card: Card, top: Card) -> bool:
    return suit(card) == suit(top) and rank(card) == rank(top) + 1


def fits_on_work(card: Card, under: Card) -> bool:
    return rank(card) + 1 == rank(under) and is_red(card) != is_red(under)


def new_deck(top_rank: int) -> list[Card]:
    return [letter + suit for suit in SUITS for letter in RANKS[:top_rank]]


def tidy_card(typed: str) -> str:
    """A card as a person may type it, such as " 10h", spelt our way."""
    return typed.strip().upper().replace("10", "T")


def deck_fault(cards: Sequence[str], top_rank: int) -> str | None:
    """What keeps these cards from being one whole deck, if anything does."""
    whole, held = Counter(new_deck(top_rank)), Counter(cards)
    if strays := [card for card in held if card not in whole]:
        return f"holds {strays[0][:12]!r}, which is not a card of this game"
    if doubles := held - whole:
        return f"holds {next(iter(doubles))} more than once"
    if missing := whole - held:
        return f"lacks {next(iter(missing))}"
    return None
