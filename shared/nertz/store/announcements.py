"""Sharded pub/sub, which tells readers of new entries. It is a hint: the log is the truth."""

import asyncio
import contextlib
import itertools
from collections.abc import Iterator
from typing import Any, Protocol

from nertz.process.tasks import cancel_all, first_of, persist
from nertz.store import keys
from nertz.store.connection import CALL_S_MAX, Connection
from nertz.store.errors import StoreError, as_store_error
from nertz.store.ids import partition_of
from nertz.store.url import Address

PING_S = 0.5
RETRY_S = 0.1


class Subscriber(Protocol):
    def hear(self, record: bytes) -> None: ...

    def doubt(self) -> None:
        """Announcements reach it from now on, but earlier ones may have been missed."""


class Announcements:
    """Holds one line for each partition in use, to the server that has that partition."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._lines: dict[int, _Line] = {}

    @contextlib.contextmanager
    def subscribed(self, table: str, subscriber: Subscriber) -> Iterator[None]:
        partition, channel = partition_of(table), keys.log(table).encode()
        if partition not in self._lines:
            self._lines[partition] = _Line(self._connection, partition)
        line = self._lines[partition]
        line.add(channel, subscriber)
        try:
            yield
        finally:
            line.remove(channel, subscriber)

    async def close(self) -> None:
        await cancel_all(line.task for line in self._lines.values())


class _Line:
    def __init__(self, connection: Connection, partition: int) -> None:
        self._connection = connection
        self._takeovers = keys.takeovers(partition)
        self._subscribers: dict[bytes, list[Subscriber]] = {}
        self._changed: list[bytes] = []
        self._has_changes = asyncio.Event()
        self.task = asyncio.create_task(persist(self._run))

    def add(self, channel: bytes, subscriber: Subscriber) -> None:
        self._subscribers.setdefault(channel, []).append(subscriber)
        # Subscribed again even if it is already, because the answer is what calls `doubt`.
        self._change(channel)

    def remove(self, channel: bytes, subscriber: Subscriber) -> None:
        self._subscribers[channel].remove(subscriber)
        if not self._subscribers[channel]:
            del self._subscribers[channel]
            self._change(channel)

    def _change(self, channel: bytes) -> None:
        self._changed.append(channel)
        self._has_changes.set()

    async def _run(self) -> None:
        while True:
            address = self._connection.address_of(self._takeovers)
            with contextlib.suppress(StoreError):
                line = await self._connection.dial(address)
                try:
                    self._changed = list(self._subscribers)
                    await first_of(self._speak(line, address), self._listen(line))
                finally:
                    await line.disconnect(nowait=True)
            self._changed = []
            await asyncio.sleep(RETRY_S)

    async def _speak(self, line: Any, address: Address) -> None:
        """Returns when another server has the partition, though this one may still answer."""
        commands: list[tuple[str | bytes, ...]] = [("SSUBSCRIBE", self._takeovers)]
        while line.is_connected and address == self._connection.address_of(self._takeovers):
            self._has_changes.clear()
            for channel in self._changed:
                is_wanted = channel in self._subscribers
                commands.append(("SSUBSCRIBE" if is_wanted else "SUNSUBSCRIBE", channel))
            self._changed = []
            async with as_store_error(CALL_S_MAX):
                await line.send_packed_command(line.pack_commands(commands or [("PING",)]))
            commands = []
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PING_S):
                    await self._has_changes.wait()

    async def _listen(self, line: Any) -> None:
        """Returns when the server drops the partition's channels, because their slot has moved."""
        takeovers = self._takeovers.encode()
        while True:
            async with as_store_error(PING_S + CALL_S_MAX):
                reply = await line.read_response()
            match reply:
                case [b"smessage", channel, _] if channel == takeovers:
                    for subscriber in itertools.chain(*self._subscribers.values()):
                        subscriber.doubt()
                case [b"smessage", channel, record]:
                    for subscriber in self._subscribers.get(channel, []):
                        subscriber.hear(record)
                case [b"ssubscribe", channel, _]:
                    for subscriber in self._subscribers.get(channel, []):
                        subscriber.doubt()
                case [b"sunsubscribe", channel, _] if channel == takeovers:
                    return
