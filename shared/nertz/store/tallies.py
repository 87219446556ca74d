"""The figures of each hand of a match, kept until its summary is written."""

from msgspec import Struct

from nertz.analysis.figures import Figures
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.ids import DAY_MS
from nertz.store.records import pack, unpack

KEEP_MS = 30 * DAY_MS
"""For a match that never ends, as at a table that is set aside."""

_ADD_TO_MATCH = Script("add_to_match")


class Tally(Struct, array_like=True):
    hand: int
    replay: str
    figures: dict[str, Figures]
    play_ms: int


class Tallies:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(self, table: str, match: int, tally: Tally) -> None:
        key, fields = keys.tallies(table, match), (tally.hand, pack(tally))
        await self._connection.run(_ADD_TO_MATCH, [key], KEEP_MS, *fields, replicated=True)

    async def of(self, table: str, match: int) -> list[Tally]:
        records = await self._connection.call("HVALS", keys.tallies(table, match))
        return sorted((unpack(record, Tally) for record in records), key=lambda one: one.hand)
