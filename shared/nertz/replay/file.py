"""The replay file, as we write it."""

import msgspec
from msgspec import UNSET, Struct, UnsetType

from nertz.rules.cards import Decks
from nertz.rules.events import Event
from nertz.rules.intents import Level
from nertz.rules.presets import Rules

FORMAT = 1


class Player(Struct, omit_defaults=True):
    player: str | None
    name: str
    bot: bool
    level: Level | None
    away: bool = False
    """Whether a bot stood in for them at the deal."""
    namesake: int = 0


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
    replays: list[str] | UnsetType = UNSET
    """In a file of one stored hand, the ids of all its match's hands."""

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)
