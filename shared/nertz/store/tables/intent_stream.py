"""Appends to a partition's intent stream. The order in that stream decides every race.

A gateway's `inbound.py` and the bots call this, and it runs `append.lua`. The sequencer reads the
stream through `log_writer.py`.
"""

import asyncio
import logging
from collections.abc import Callable

from msgspec import Struct

from nertz.process.tasks import cancel_all
from nertz.rules.formats import format_of
from nertz.rules.inputs import CloseTable, Disconnect, Input
from nertz.store import keys
from nertz.store.codec import crc_of, pack
from nertz.store.coordination.consumer import record_fields
from nertz.store.driver.commands import Script
from nertz.store.driver.connection import Connection, PrimaryTerm
from nertz.store.driver.maxmemory import call_even_if_full
from nertz.store.driver.resp import Arg
from nertz.store.errors import BacklogError, StoreError
from nertz.store.ids import partition_of

BACKLOG_MAX = 20_000
BATCH_MAX = 1000

_APPEND = Script(__file__, "append.lua")

log = logging.getLogger(__name__)


class IntentRecord(Struct, array_like=True):
    table: str
    input: Input

    @property
    def min_format(self) -> int:
        return format_of(self.input)


class _Waiting(Struct):
    record: bytes
    is_exempt: bool
    on_failure: Callable[[StoreError], None]
    on_success: Callable[[], None] | None


class IntentBatcher:
    """What waits for one partition's stream. Only one batch is on its way, so order is kept."""

    def __init__(
        self, connection: Connection, partition: int, on_waiting: Callable[["IntentBatcher"], None]
    ) -> None:
        self.stream = keys.intents(partition)
        self._connection, self._on_waiting = connection, on_waiting
        self._waiting: list[_Waiting] = []
        self._sent: list[_Waiting] = []
        self._expected_primary = self.primary()
        """The primary that the waiting intents were checked against."""

    @property
    def has_waiting(self) -> bool:
        return bool(self._waiting)

    @property
    def is_ready(self) -> bool:
        return bool(self._waiting) and not self._sent

    def primary(self) -> PrimaryTerm:
        return self._connection.server_of(self.stream)

    def submit(
        self,
        table: str,
        cause: Input,
        on_failure: Callable[[StoreError], None],
        on_success: Callable[[], None] | None = None,
    ) -> None:
        """Queues an input to be appended in order. If one fails, all that are waiting do too."""
        # Never refused: there is one for each socket, and no client is left to send it again.
        is_exempt = isinstance(cause, Disconnect)
        if len(self._waiting) >= BACKLOG_MAX and not is_exempt:
            on_failure(_backlog())
            return
        record = pack(IntentRecord(table, cause))
        self._waiting.append(_Waiting(record, is_exempt, on_failure, on_success))
        if len(self._waiting) == 1:
            self._expected_primary = self.primary()
            self._on_waiting(self)

    async def append(self, table: str, cause: Input) -> None:
        outcome: asyncio.Future[StoreError | None] = asyncio.get_running_loop().create_future()

        def settle(error: StoreError | None = None) -> None:
            if not outcome.done():
                outcome.set_result(error)

        self.submit(table, cause, settle, settle)
        if error := await outcome:
            raise type(error)(*error.args) from error.__cause__

    def take(self) -> list[Arg] | None:
        """Starts a batch, and returns its arguments for `append.lua`, unless it fails at once."""
        self._sent, self._waiting = self._waiting[:BATCH_MAX], self._waiting[BATCH_MAX:]
        if (primary := self.primary()) != self._expected_primary:
            # The old one may have taken with it what these were meant to follow.
            self._expected_primary = primary
            self.settle(StoreError("its primary was replaced"))
            return None
        args: list[Arg] = [BACKLOG_MAX]
        for one in self._sent:
            args += (b"1" if one.is_exempt else b"0", one.record, crc_of(one.record))
        return args

    def settle(self, error: StoreError | None) -> None:
        """Tells the senders of the batch how it went."""
        batch, self._sent = self._sent, []
        if error:
            # What came since must fail too, or a socket's later intent could overtake its earlier.
            batch += [one for one in self._waiting if not one.is_exempt]
            self._waiting = [one for one in self._waiting if one.is_exempt]
        for one in batch:
            try:
                if error and not (one.is_exempt and isinstance(error, BacklogError)):
                    one.on_failure(error)
                elif one.on_success:
                    one.on_success()
            except Exception:
                log.exception("The sender of an intent failed")


class IntentStream:
    """Keeps one call on its way to each server, with the batches of all that server's partitions.

    No intent waits for a timer. A batch is what came while the last call was on its way.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._batchers: dict[int, IntentBatcher] = {}
        self._with_waiting: dict[IntentBatcher, None] = {}
        """The batchers that may have intents waiting, in the order in which they got them."""
        self._sending: dict[PrimaryTerm, asyncio.Task[None]] = {}

    def batcher(self, table: str) -> IntentBatcher:
        partition = partition_of(table)
        if partition not in self._batchers:
            self._batchers[partition] = IntentBatcher(self._connection, partition, self._start)
        return self._batchers[partition]

    def _start(self, batcher: IntentBatcher) -> None:
        self._with_waiting[batcher] = None
        if batcher.is_ready and (server := batcher.primary()) not in self._sending:
            self._sending[server] = asyncio.create_task(self._send(server))

    async def _send(self, server: PrimaryTerm) -> None:
        try:
            while batches := self._take(server):
                calls = {batcher.stream: args for batcher, args in batches.items()}
                try:
                    replies = await self._connection.run_each(_APPEND, calls)
                except Exception as error:
                    if not isinstance(error, StoreError):
                        log.exception("An append failed")
                        error = StoreError(repr(error))
                    replies = [error] * len(calls)
                for batcher, reply in zip(batches, replies, strict=True):
                    batcher.settle(_error_of(reply))
        finally:
            del self._sending[server]

    def _take(self, server: PrimaryTerm) -> dict[IntentBatcher, list[Arg]]:
        """Starts the batches for a server, and a call for any partition that has left it."""
        batches = {}
        batchers, self._with_waiting = self._with_waiting, {}
        for batcher in batchers:
            # A batch that fails at once leaves behind what is exempt.
            while batcher.is_ready and batcher.primary() == server:
                if args := batcher.take():
                    batches[batcher] = args
            if batcher.has_waiting:
                self._start(batcher)
        return batches

    async def append(self, table: str, cause: Input) -> None:
        await self.batcher(table).append(table, cause)

    async def close_table(self, table: str, order: CloseTable) -> None:
        """Appends an order to close a table. A full store takes it too, since it frees memory."""
        stream, fields = (
            keys.intents(partition_of(table)),
            record_fields(pack(IntentRecord(table, order))),
        )
        await call_even_if_full(self._connection, "XADD", stream, "*", *fields)

    async def close(self) -> None:
        await cancel_all(self._sending.values())


def _error_of(reply: StoreError | int | None) -> StoreError | None:
    if isinstance(reply, StoreError):
        return reply
    return None if reply else _backlog()


def _backlog() -> BacklogError:
    return BacklogError(f"{BACKLOG_MAX} intents are waiting for a sequencer")
