"""The way into a partition's intent stream, whose order decides every race."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct

from nertz.process.tasks import cancel_all, persist
from nertz.rules.inputs import Disconnect, Input
from nertz.store import keys
from nertz.store.connection import Connection, Script
from nertz.store.errors import BacklogError, StoreError
from nertz.store.ids import partition_of
from nertz.store.records import pack
from nertz.store.url import Address

BACKLOG_MAX = 20_000
GATHER_S = 0.004
"""Busy, appends leave this often. So it is the most by which gathering can change a race."""
GATHER_MAX = 1000

_APPEND = Script("append")

Told = Callable[[StoreError | None], None]


class Addressed(Struct, array_like=True):
    table: str
    input: Input


class _Waiting(NamedTuple):
    record: bytes
    is_exempt: bool
    tell: Told


class Intents:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._entrances: dict[int, _Entrance] = {}

    def server_for(self, table: str) -> Address:
        return self._connection.address_of(keys.intents(partition_of(table)))

    def submit(self, table: str, arrival: Input, tell: Told) -> None:
        """Appends in the order of calling. After a failure is told, nothing earlier is sent."""
        partition = partition_of(table)
        if partition not in self._entrances:
            self._entrances[partition] = _Entrance(self._connection, partition)
        # Never refused: there is one for each socket, and no client is left to send it again.
        is_exempt = isinstance(arrival, Disconnect)
        self._entrances[partition].add(_Waiting(pack(Addressed(table, arrival)), is_exempt, tell))

    async def append(self, table: str, arrival: Input) -> None:
        outcome: asyncio.Future[StoreError | None] = asyncio.get_running_loop().create_future()
        self.submit(
            table, arrival, lambda error: None if outcome.done() else outcome.set_result(error)
        )
        if error := await outcome:
            raise type(error)(*error.args) from error.__cause__

    async def close(self) -> None:
        await cancel_all(entrance.task for entrance in self._entrances.values())


class _Entrance:
    """One partition's appends, one batch at a time. Those that come singly do not wait."""

    def __init__(self, connection: Connection, partition: int) -> None:
        self._connection = connection
        self._stream = [keys.intents(partition)]
        self._waiting: list[_Waiting] = []
        self._has_work = asyncio.Event()
        self.task = asyncio.create_task(persist(self._run))

    def add(self, waiting: _Waiting) -> None:
        if len(self._waiting) >= BACKLOG_MAX and not waiting.is_exempt:
            waiting.tell(_backlog())
        else:
            self._waiting.append(waiting)
            self._has_work.set()

    async def _run(self) -> None:
        loop, next_s = asyncio.get_running_loop(), 0.0
        while True:
            await self._has_work.wait()
            if (early_s := next_s - loop.time()) > 0:
                await asyncio.sleep(early_s)
            batch, self._waiting = self._waiting[:GATHER_MAX], self._waiting[GATHER_MAX:]
            left_s = loop.time()
            await self._send(batch)
            is_busy = len(batch) > 1 or self._waiting
            next_s = left_s + GATHER_S if is_busy else 0
            if not self._waiting:
                self._has_work.clear()

    async def _send(self, batch: list[_Waiting]) -> None:
        words = [word for one in batch for word in (int(one.is_exempt), one.record)]
        error: StoreError | None = None
        try:
            if not await self._connection.run(_APPEND, self._stream, BACKLOG_MAX, *words):
                error = _backlog()
        except StoreError as failure:
            error = failure
        if error:
            # What came since must fail too, or a socket's later intent could overtake its earlier.
            batch += [one for one in self._waiting if not one.is_exempt]
            self._waiting = [one for one in self._waiting if one.is_exempt]
        for one in batch:
            one.tell(None if one.is_exempt and isinstance(error, BacklogError) else error)


def _backlog() -> BacklogError:
    return BacklogError(f"{BACKLOG_MAX} intents are waiting for a sequencer")
