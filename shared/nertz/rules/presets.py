"""A game's rules: a preset, plus any keys that the host changes."""

import json
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace


class RulesError(ValueError):
    """The rules that were asked for are not a game. The message names the key."""


class Rules(Struct, frozen=True):
    preset: str
    top_rank: int = 13
    pile_size: int = 13
    pile_sizes: dict[int, int] = {}
    work_piles: int = 4
    flip: int = 3
    build: Literal["none", "single", "runs"] = "single"
    refill: Literal["auto", "pile", "any"] = "pile"
    call: Literal["auto", "manual"] = "auto"
    turn_piles: bool = True
    scoring: Literal["hands", "points"] = "hands"
    penalty: int = 2
    bonus: int = 0
    target: int = 1
    countdown_s: int = 3
    stall_s: int = 30
    away_s: int = 20

    @property
    def players(self) -> range:
        """The numbers of seats at which this game is played."""
        return PRESETS[self.preset].players

    @property
    def is_standard(self) -> bool:
        return self == PRESETS[self.preset].rules

    def pile_size_of(self, seat: int) -> int:
        return self.pile_sizes.get(seat, self.pile_size)


class Preset(NamedTuple):
    players: range
    rules: Rules


def _from_to(lowest: int, highest: int) -> range:
    return range(lowest, highest + 1)


_CLASSIC = Rules("classic", build="runs", refill="any", call="manual", scoring="points", target=100)
_BLITZ = Rules(
    "blitz",
    top_rank=10,
    pile_size=10,
    work_piles=3,
    build="none",
    refill="auto",
    turn_piles=False,
    scoring="points",
    target=150,
)
_BLITZ_POSTS = replace(_BLITZ, preset="blitz-posts", build="single", turn_piles=True, target=75)

PRESETS = {
    "night-one": Preset(_from_to(2, 6), Rules("night-one")),
    "classic": Preset(_from_to(2, 8), _CLASSIC),
    "blitz": Preset(_from_to(3, 8), _BLITZ),
    "blitz-posts": Preset(_from_to(2, 8), _BLITZ_POSTS),
}

Choices = range | tuple[object, ...]

ALLOWED: dict[str, Choices] = {
    "top_rank": (10, 13),
    "pile_size": _from_to(1, 20),
    "work_piles": _from_to(3, 6),
    "flip": _from_to(1, 3),
    "build": ("none", "single", "runs"),
    "refill": ("auto", "pile", "any"),
    "call": ("auto", "manual"),
    "turn_piles": (True, False),
    "scoring": ("hands", "points"),
    "penalty": _from_to(0, 5),
    "bonus": _from_to(0, 25),
    "target": _from_to(1, 500),
    "countdown_s": _from_to(0, 10),
    "stall_s": _from_to(1, 300),
    "away_s": _from_to(1, 600),
}


def read_rules(asked: Mapping[str, object]) -> Rules:
    """The rules that JSON such as `{"preset": "blitz", "target": 50}` asks for."""
    rules = PRESETS[_choose("preset", asked.get("preset"), tuple(PRESETS))].rules
    changes: dict[str, Any] = {}
    for key, value in asked.items():
        if key == "pile_sizes":
            changes[key] = _read_handicaps(value, range(rules.players[-1]))
        elif key in ALLOWED:
            changes[key] = _choose(key, value, ALLOWED[key])
        elif key != "preset":
            keys = ", ".join(Rules.__struct_fields__)
            raise RulesError(f"There is no rule {_quote(key)}. The keys are {keys}.")
    return replace(rules, **changes)


def check_seats(rules: Rules, seats: int) -> None:
    """Refuses a table of a size that these rules cannot be played at."""
    if seats not in rules.players:
        fewest, most = rules.players[0], rules.players[-1]
        raise RulesError(f"{rules.preset} takes {fewest} to {most} seats, not {seats}.")
    if absent := [seat for seat in rules.pile_sizes if seat >= seats]:
        raise RulesError(f"pile_sizes names seat {absent[0]}, but the seats are 0 to {seats - 1}.")


def _choose(key: str, value: object, choices: Choices) -> Any:
    tidy = value.strip().lower() if isinstance(value, str) else value
    # The types must match too, since True == 1 and 3.0 == 3.
    if type(tidy) is type(choices[0]) and tidy in choices:
        return tidy
    if isinstance(choices, range):
        allowed = f"a whole number from {choices[0]} to {choices[-1]}"
    else:
        allowed = "one of " + ", ".join(map(_quote, choices))
    raise RulesError(f"{key} must be {allowed}, not {_quote(value)}.")


def _read_handicaps(value: object, seats: range) -> dict[int, int]:
    numbers = {str(seat): seat for seat in seats}
    if not isinstance(value, Mapping) or any(str(seat) not in numbers for seat in value):
        raise RulesError(
            f'pile_sizes must give sizes to seats from 0 to {seats[-1]}, such as {{"1": 9}}, '
            f"not {_quote(value)}."
        )
    return {
        numbers[str(seat)]: _choose(f"pile_sizes for seat {seat}", size, ALLOWED["pile_size"])
        for seat, size in value.items()
    }


def _quote(value: object) -> str:
    text = json.dumps(value, default=repr)
    return text if len(text) <= 40 else text[:39] + "…"
