"""The read model of public tables, in the order of their ids."""

from msgspec import Struct

from nertz.rules.view import Phase
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.records import pack, unpack

PAGE_TABLES = 50

_LIST_TABLE = Script("list_table")
_KEYS = [keys.LOBBY_ORDER, keys.LOBBY_ROWS]


class Listing(Struct):
    table: str
    preset: str
    phase: Phase
    seats: int
    people: list[str]
    bots: int


class Lobby:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def put(self, listing: Listing) -> None:
        await self._connection.run(
            _LIST_TABLE, _KEYS, listing.table, pack(listing), replicated=True
        )

    async def remove(self, table: str) -> None:
        await self._connection.run(_LIST_TABLE, _KEYS, table, replicated=True)

    async def page(self, after: str) -> tuple[list[Listing], str | None]:
        """The tables after that id, and the `after` of the next page if there is one."""
        ids = await self._connection.call(
            "ZRANGE", keys.LOBBY_ORDER, f"({after}", "+", "BYLEX", "LIMIT", 0, PAGE_TABLES + 1
        )
        shown = ids[:PAGE_TABLES]
        rows = await self._connection.call("HMGET", keys.LOBBY_ROWS, *shown) if shown else []
        listings = [unpack(row, Listing) for row in rows if row]
        return listings, shown[-1].decode() if len(ids) > PAGE_TABLES else None
