"""Finished hands, packed and kept by match. They hold players' ids; names are joined on reading."""

import zlib
from typing import NamedTuple

from msgspec import Struct

from nertz.rules.cards import Decks
from nertz.rules.events import Event
from nertz.rules.ledger import Sitter
from nertz.rules.presets import Rules
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.nodes import Word, as_dict
from nertz.store.records import pack, unpack

KEEP_DAYS = 30

_ADD_TO_REPLAY = Script("add_to_replay")
_COVER = b"cover"


class Cover(Struct):
    rules: Rules
    winner: int | None


class PackedHand(Struct):
    number: int
    seats: dict[int, Sitter]
    decks: Decks
    events: list[Event]


class ArchivedMatch(NamedTuple):
    cover: Cover
    hands: list[PackedHand]


class Archive:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def put(self, table: str, match: int, cover: Cover, hand: PackedHand | None) -> None:
        """Both in one step, so that nobody reads a winning hand without its winner."""
        fields: list[Word] = [_COVER, pack(cover)]
        if hand:
            fields += [hand.number, pack(zlib.compress(pack(hand)))]
        keep_s = KEEP_DAYS * 24 * 60 * 60
        await self._connection.run(
            _ADD_TO_REPLAY, [keys.replay(table, match)], keep_s, *fields, replicated=True
        )

    async def get(self, table: str, match: int) -> ArchivedMatch | None:
        fields = as_dict(await self._connection.call("HGETALL", keys.replay(table, match)))
        if not fields:
            return None
        cover = unpack(fields.pop(_COVER), Cover)
        hands = [
            unpack(zlib.decompress(unpack(hand, bytes)), PackedHand) for hand in fields.values()
        ]
        return ArchivedMatch(cover, sorted(hands, key=lambda hand: hand.number))
