"""The way into a partition's intent stream, whose order decides every race."""

from msgspec import Struct

from nertz.rules.inputs import Disconnect, Input
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.errors import BacklogError
from nertz.store.ids import partition_of
from nertz.store.records import pack
from nertz.store.url import Address

BACKLOG_MAX = 20_000

_APPEND = Script("append")


class Addressed(Struct, array_like=True):
    table: str
    input: Input


class Intents:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def server_for(self, table: str) -> Address:
        return self._connection.address_of(keys.intents(partition_of(table)))

    async def append(self, table: str, arrival: Input) -> None:
        stream, record = keys.intents(partition_of(table)), pack(Addressed(table, arrival))
        if isinstance(arrival, Disconnect):
            # Never refused: there is one for each socket, and no client is left to send it again.
            await self._connection.call("XADD", stream, "*", "record", record)
        elif not await self._connection.run(_APPEND, [stream], record, BACKLOG_MAX):
            raise BacklogError(f"{BACKLOG_MAX} intents are waiting for a sequencer")
