"""The replay file, as we write it."""

import msgspec
from msgspec import Struct

from nertz.rules.cards import Decks
from nertz.rules.events import Event
from nertz.rules.intents import Level
from nertz.rules.presets import Rules

FORMAT = 1


class Player(Struct):
    player: str | None
    name: str
    bot: bool
    level: Level | None


class Hand(Struct):
    seats: dict[int, Player]
    """Who was dealt in."""
    decks: Decks
    events: list[Event]
    """From `dealt` to `hand_ended`."""


class Replay(Struct, kw_only=True):
    format: int = FORMAT
    rules: Rules
    winner: int | None
    hands: list[Hand]

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)
