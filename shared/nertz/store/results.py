"""Each match's summary, kept for good in one stream, and each player's index into it."""

from msgspec import Struct

from nertz.rules.presets import Rules
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.nodes import as_dict
from nertz.store.records import pack, unpack

HISTORY_MATCHES = 100

_ADD_RESULT = Script("add_result")
_INDEX_RESULT = Script("index_result")


class Summary(Struct):
    table: str
    match: int
    rules: Rules
    public: bool
    fixed_decks: bool
    ended_at_ms: int
    hands: int
    winner: int | None
    totals: dict[int, int]
    entrants: dict[str, int]
    """The seat of each player who held cards."""


class Results:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def add(self, summary: Summary) -> None:
        """Adding the same match again changes nothing."""
        result_id = await self._connection.run(
            _ADD_RESULT,
            [keys.RESULTS, keys.RESULT_IDS],
            f"{summary.table}/{summary.match}",
            pack(summary),
            replicated=True,
        )
        for player in summary.entrants:
            index = [keys.player_matches(player)]
            await self._connection.run(
                _INDEX_RESULT, index, summary.ended_at_ms, result_id, replicated=True
            )

    async def of_player(self, player: str) -> list[Summary]:
        """The latest matches, newest first."""
        index = keys.player_matches(player)
        ids = await self._connection.call("ZRANGE", index, 0, HISTORY_MATCHES - 1, "REV")
        # One at a time, so that a long history takes no more of the store than a short one.
        found = [await self._connection.call("XRANGE", keys.RESULTS, one, one) for one in ids]
        return [unpack(as_dict(fields)[b"record"], Summary) for rows in found for _, fields in rows]
