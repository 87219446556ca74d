"""Telling apart those at one table whose names look alike."""

import itertools
from collections.abc import Mapping

from nertz.rules.likeness import are_alike


def shown_name(name: str, namesake: int) -> str:
    return f"{name} #{namesake}" if namesake else name


class Nameplates:
    """What each seat is shown as. No two look alike, even if a name is typed with a number."""

    def __init__(self, names: Mapping[int, tuple[str, int]] = {}) -> None:
        self._shown = {seat: shown_name(*name) for seat, name in names.items()}

    def put(self, seat: int, name: str) -> int:
        """Returns 0 if the name is like no other; else the number, from 2, that sets it apart."""
        self._shown.pop(seat, None)
        namesake = next(
            number
            for number in itertools.chain([0], itertools.count(2))
            if not any(are_alike(shown_name(name, number), it) for it in self._shown.values())
        )
        self._shown[seat] = shown_name(name, namesake)
        return namesake
