"""Writes a site into an empty store, which is marked as unfinished until the very end."""

import secrets
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator, Sequence

from nertz.process.tasks import a_few_at_once
from nertz.store import keys
from nertz.store.coordination.consumer import record_fields
from nertz.store.coordination.format_version import FormatVersion
from nertz.store.driver.commands import Command, Script, flatten
from nertz.store.driver.connection import Connection
from nertz.store.driver.key_dump import KeyChunk
from nertz.store.errors import UnfitError
from nertz.store.ids import is_table_id, partition_of
from nertz.store.tables.log_reader import Checkpoint, LogReader
from nertz.store.tables.milestone_writer import owing
from nertz.store.tables.milestones import SetAside, pack_milestone
from nertz.store.tables.wakeups import Wakeups

KEYS_AT_ONCE = 32

_WRITE_ALL = Script(__file__, "write_all.lua")
_LEFT_BY_A_LOOK = {keys.PARTITIONS, keys.FORMAT, keys.RESTORING}


class SiteWriter:
    def __init__(self, connection: Connection, format_version: FormatVersion) -> None:
        self._connection = connection
        self._format_version = format_version
        self._token = secrets.token_hex(12)

    async def check_empty(self) -> bool:
        """Raises UnfitError if the store holds a site. True if it holds an unfinished restore."""
        await self._format_version.check_format()
        if await self._connection.call("EXISTS", keys.RESTORING):
            return True
        async for page in self._connection.scan(keys.EVERY_KEY):
            if set(page) - _LEFT_BY_A_LOOK:
                raise UnfitError(
                    "is not empty, so nothing was written: restore into a new store or a new "
                    "--data folder, before any server is started on it"
                )
        return False

    async def begin(self) -> None:
        """Marks the store, which lets the next restore empty it, and so must follow the check."""
        if await self.check_empty():
            await self._connection.call("SET", keys.RESTORING, self._token, "XX")
            async for page in self._connection.scan(keys.EVERY_KEY):
                left = [Command("UNLINK", key, []) for key in page if key != keys.RESTORING]
                await self._connection.call_all(left)
        await self._connection.call("SET", keys.RESTORING, self._token, replicated=True)

    async def check_alone(self) -> None:
        """Refuses to go on if another restore has begun. Taking the mark back stops that too."""
        holder = await self._connection.call("SET", keys.RESTORING, self._token, "XX", "GET")
        if holder != self._token.encode():
            raise UnfitError("has had another restore begun on it: run one at a time")

    async def finish(self) -> None:
        await self.check_alone()
        await self._format_version.mark_format()
        await self._connection.call("DEL", keys.RESTORING, replicated=True)

    async def write(self, chunks: Sequence[KeyChunk]) -> None:
        """Writes chunks, a few keys at once, and those of one key in their order."""

        async def in_order(of_one_key: list[KeyChunk]) -> None:
            for chunk in of_one_key:
                await self._run(chunk.commands())

        by_key: defaultdict[str, list[KeyChunk]] = defaultdict(list)
        for chunk in chunks:
            by_key[chunk.key].append(chunk)
        async for _ in a_few_at_once(in_order, list(by_key.values()), KEYS_AT_ONCE):
            pass

    async def tables(self) -> AsyncIterator[list[str]]:
        async for page in self._connection.scan(keys.EVERY_LOG):
            yield list(filter(is_table_id, map(keys.owner, page)))

    async def will_expire(self, table: str) -> bool:
        """True if a table's log has an expiry: it has closed, and has been projected."""
        return bool(await self._connection.call("PTTL", keys.log(table)) >= 0)

    async def checkpoints(self, table: str) -> AsyncGenerator[Checkpoint, None]:
        """Yields the checkpoints after a log's first entry, which has been projected already."""
        logs = LogReader(self._connection)
        seq = (await logs.checkpoints(table, 0, count=1)).next_seq
        while seq:
            found, seq = await logs.checkpoints(table, seq)
            for checkpoint in found:
                yield checkpoint

    async def trim(self, table: str, checkpoint_seq: int) -> None:
        await self._run([Command("XTRIM", keys.log(table), ("MINID", checkpoint_seq))])

    async def owe_milestones(self, table: str, seq: int) -> None:
        """Has the table's sequencer write its milestones from there on."""
        await self._run([owing(table, seq)])

    async def mark_set_aside(self, table: str) -> None:
        stream = keys.milestones(partition_of(table))
        fields = record_fields(pack_milestone(SetAside(table)))
        await self._connection.call("XADD", stream, "*", *fields, replicated=True)

    async def set_wakeups(self, table: str, wakeups: Wakeups) -> None:
        await self._run(list(wakeups.changes(table, Wakeups())))

    async def _run(self, commands: Sequence[Command]) -> None:
        if commands:
            touched = list({command.key for command in commands})
            args = flatten([command.words for command in commands])
            await self._connection.run(_WRITE_ALL, touched, *args, replicated=True)
