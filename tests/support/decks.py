"""Decks that are stacked for a test."""

from nertz.rules.cards import new_deck


def stacked(first, top_rank=13):
    """A whole deck that starts with these cards. The rest follow from the highest rank down."""
    cards = first.split()
    rest = [card for card in new_deck(top_rank) if card not in cards]
    return cards + sorted(rest, key=lambda card: -"A23456789TJQK".index(card[0]))
