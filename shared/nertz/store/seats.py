"""The tables at which a player may be sitting. Only a table's log can say for sure."""

from nertz.rules.timers import CLOSE_SHARED_MS
from nertz.store import keys
from nertz.store.connection import Connection, Script

TABLES_MAX = 100

_NOTE_SEAT = Script("note_seat")


class Seats:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def note(self, player: str, table: str, now_ms: int) -> None:
        """Call this before they sit, so that the list never lags."""
        noted = (now_ms, table, TABLES_MAX, CLOSE_SHARED_MS)
        await self._connection.run(_NOTE_SEAT, [keys.seats(player)], *noted)

    async def of(self, player: str) -> list[str]:
        """The latest first."""
        tables = await self._connection.call("ZRANGE", keys.seats(player), 0, -1, "REV")
        return [table.decode() for table in tables]

    async def forget(self, player: str) -> None:
        await self._connection.call("DEL", keys.seats(player))
