"""The names of the places where cards lie."""

from typing import Annotated

from msgspec import Meta

PILE = "pile"
WASTE = "waste"
CENTRE = "centre"
"""As the target of a move: the lowest-numbered foundation that takes the card."""

# The look-ahead is there because "$" alone also matches before a final newline.
Place = Annotated[str, Meta(pattern=r"^(pile|stock|waste|centre|(work|centre):[0-9]{1,3})$(?!\n)")]


def work(number: int) -> Place:
    return f"work:{number}"


def centre(number: int) -> Place:
    return f"centre:{number}"


def is_work(place: Place) -> bool:
    return place.startswith("work")


def is_centre(place: Place) -> bool:
    return place.startswith(CENTRE)


def number_of(place: Place) -> int:
    return int(place.partition(":")[2])
