"""A table's log: one entry for each judgement, named by the `seq` of its last event."""

import re
from typing import NamedTuple, Self

from msgspec import Struct

from nertz.rules.cards import Decks
from nertz.rules.events import Event
from nertz.rules.table import Table, apply
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.records import unpack

PAGE_ENTRIES = 200

_READ_LOG = Script("read_log")


class Position(NamedTuple):
    """A point in one history. A log that is rewound reaches the same `seq` with another tag."""

    seq: int
    tag: int

    @property
    def cursor(self) -> str:
        return f"{self.seq}.{self.tag:x}"

    @classmethod
    def of_cursor(cls, cursor: str) -> Self | None:
        found = re.fullmatch(r"([0-9]{1,15})\.([0-9a-f]{1,16})", cursor)
        return cls(int(found[1]), int(found[2], 16)) if found else None


START = Position(0, 0)


class Entry(Struct, array_like=True):
    """The public part of a judgement, as it is stored and as it is announced."""

    after_tag: int
    tag: int
    events: list[Event]

    @property
    def after(self) -> Position:
        return Position(self.events[0].seq - 1, self.after_tag)

    @property
    def position(self) -> Position:
        return Position(self.events[-1].seq, self.tag)


class Loaded(NamedTuple):
    table: Table
    position: Position


class _Row(NamedTuple):
    entry: Entry
    checkpoint: bytes
    decks: Decks | None


class Logs:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def exists(self, table: str) -> bool:
        return bool(await self._connection.call("EXISTS", keys.log(table)))

    async def load(self, table: str, *, with_decks: bool = False) -> Loaded | None:
        """Folds the entries since the last checkpoint into it. None if there is no such table."""
        since: list[_Row] = []
        newest: int | str = "+"
        while page := await self._read(table, "XREVRANGE", newest, "-", with_decks):
            for row in page:
                if row.checkpoint:
                    return _fold(row, since[::-1])
                since.append(row)
            newest = page[-1].entry.after.seq
        return None

    async def after(self, table: str, position: Position) -> list[Entry] | None:
        """The next entries, none if there are no more; None if the log lacks this position."""
        # From the position itself, since a read from a trimmed one jumps ahead with no error.
        page = await self._read(table, "XRANGE", position.seq, "+", with_decks=False)
        if not page or page[0].entry.position != position:
            return None
        return [row.entry for row in page[1:]]

    async def hand(self, table: str, dealt_seq: int, ended_seq: int) -> tuple[Decks, list[Event]]:
        """The decks and events of a hand that is over."""
        rows: list[_Row] = []
        seq = dealt_seq
        while seq <= ended_seq:
            page = await self._read(table, "XRANGE", seq, "+", with_decks=True)
            if not page:
                break
            rows += page
            seq = page[-1].entry.position.seq + 1
        events = [e for row in rows for e in row.entry.events if dealt_seq <= e.seq <= ended_seq]
        if len(events) != ended_seq - dealt_seq + 1 or not rows[0].decks:
            raise LookupError(f"The log of table {table} lacks events {dealt_seq} to {ended_seq}.")
        return rows[0].decks, events

    async def _read(
        self, table: str, command: str, start: int | str, end: str, with_decks: bool
    ) -> list[_Row]:
        secrets = "decks" if with_decks else ""
        rows = await self._connection.run(
            _READ_LOG, [keys.log(table)], command, start, end, PAGE_ENTRIES, secrets
        )
        return [
            _Row(unpack(entry, Entry), checkpoint, unpack(decks, Decks) if decks else None)
            for entry, checkpoint, decks in rows
        ]


def _fold(checkpoint: _Row, since: list[_Row]) -> Loaded:
    table, position = unpack(checkpoint.checkpoint, Table), checkpoint.entry.position
    for entry, _, decks in since:
        if entry.after != position:
            raise LookupError(f"The log of table {table.view.table} breaks at {position.seq}.")
        for event in entry.events:
            apply(table, event, decks)
        position = entry.position
    return Loaded(table, position)
