"""Reads a stream for the holder of a lease, and commits what the holder makes of it.

A commit succeeds only if the lease and the saved offset are unchanged, which shuts out an old
holder and detects a rollback. `LogWriter` and `MilestoneReader` call this. It runs `commit.lua`.
"""

from collections.abc import Sequence
from typing import Generic, TypeVar

from msgspec import Struct

from nertz.rules.formats import FORMAT
from nertz.store import keys
from nertz.store.codec import crc_of, unpack
from nertz.store.coordination.damage import report_damage
from nertz.store.coordination.leases import Lease
from nertz.store.coordination.offsets import new_offset
from nertz.store.driver.commands import Command, Script, flatten
from nertz.store.driver.connection import Connection, StreamEntry
from nertz.store.driver.resp import Arg
from nertz.store.errors import DamagedError, FencedError

BATCH_MAX = 256

_COMMIT = Script(__file__, "commit.lua")
_Record = TypeVar("_Record")


def record_fields(packed: bytes) -> list[Arg]:
    """Returns the fields of a stream entry that holds this record."""
    return ["record", packed, "crc", crc_of(packed)]


class StreamItem(Struct, Generic[_Record]):
    at_ms: int
    """When the store took it, by the store's clock."""
    record: _Record | None
    """None if it is damaged, or is in a newer format."""
    newer: bytes | None = None
    """The record's bytes, if it is in a newer format."""


class LogAppend(Struct):
    log: str
    id: str
    fields: dict[str, bytes]
    """The first of these is what is announced."""

    @property
    def words(self) -> Sequence[Arg]:
        words: list[Arg] = [self.id]
        for field in self.fields.items():
            words += field
        return words


class StreamConsumer(Generic[_Record]):
    def __init__(
        self, connection: Connection, lease: Lease, stream: str, shape: type[_Record]
    ) -> None:
        self._connection = connection
        self._token = lease.token
        self._stream, self._shape = stream, shape
        self._lease_key = keys.lease(lease.partition, lease.role)
        self._offset_key = keys.offset(lease.partition, lease.role)
        self._offset: Arg = b""
        self._committed_to = self._read_to = "0-0"
        self._ahead: list[StreamEntry] = []
        """The entries that were waiting at the last commit."""

    async def resume(self) -> None:
        """Starts at the stream's first entry, so a damaged offset cannot make it skip any."""
        offset = self._offset = await self._connection.call("GET", self._offset_key) or b""
        # Each commit trims what it has dealt with, but format 1 left the offset's own entry.
        for first, _ in await self._connection.read_stream(self._stream, "0-0", 1, 0):
            if offset.startswith(first + b" "):
                self._committed_to = self._read_to = first.decode()

    async def read(self, block_ms: int) -> list[StreamItem[_Record]]:
        """Returns the next entries. With 0 it asks the store, and so gets all that are there."""
        entries, self._ahead = self._ahead, []
        if not (entries and block_ms):
            # Never from "$": entries added between two reads would be skipped.
            entries = await self._connection.read_stream(
                self._stream, self._read_to, BATCH_MAX, block_ms
            )
        items = await self.decode(entries)
        if entries:
            self._read_to = entries[-1][0].decode()
        return items

    async def decode(self, entries: list[StreamEntry]) -> list[StreamItem[_Record]]:
        items: list[StreamItem[_Record]] = []
        for entry_id, (_, data, *crc_field) in entries:
            item: StreamItem[_Record] = StreamItem(int(entry_id.partition(b"-")[0]), None)
            crc = crc_field[1] if crc_field else b""
            try:
                item.record = unpack(data, self._shape, crc)
            except DamagedError as error:
                # Only a newer version writes a sound record in a format that we do not know.
                if crc == crc_of(data) and data[0] > FORMAT:
                    item.newer = data
                else:
                    await report_damage(self._connection, f"an entry of {self._stream}", error)
            items.append(item)
        return items

    @property
    def has_uncommitted(self) -> bool:
        return self._read_to != self._committed_to

    async def commit(
        self,
        appends: Sequence[LogAppend] = (),
        writes: Sequence[Command] = (),
        *,
        replicated: bool = False,
        read_ahead: bool = False,
    ) -> set[str]:
        """Writes all this and moves the offset past all that was read, or raises FencedError.

        Each entry is announced, unless replicas must confirm it first. With `read_ahead` the answer
        brings what is waiting, which saves the next `read` a call. Returns the logs that refused.
        """
        # The trim takes the last entry too: records hold names, and a stream's node keeps the
        # bytes of its trimmed entries until all of them have gone.
        ms, _, number = self._read_to.partition("-")
        offset, keep_from = new_offset(self._read_to), f"{ms}-{int(number) + 1}"
        touched = [self._lease_key, self._offset_key, self._stream]
        args: list[Arg] = [self._token, self._offset, offset, keep_from]
        args += (BATCH_MAX if read_ahead else 0, int(not replicated), self._connection.channel(""))
        args += flatten([one.words for one in appends])
        args += flatten([write.words for write in writes])
        touched += [append.log for append in appends]
        touched += {write.key for write in writes}
        answer = await self._connection.run(_COMMIT, touched, *args, replicated=replicated)
        if isinstance(answer, bytes):
            raise FencedError(answer.decode())
        self._offset, self._committed_to = offset, self._read_to
        refused, self._ahead = answer
        return {log.decode() for log in refused}
