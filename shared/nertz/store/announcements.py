"""Sharded pub/sub, which tells readers of new entries. It is a hint: the log is the truth."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Protocol

import redis.asyncio

from nertz.process.tasks import cancel_all, first_of
from nertz.store import keys
from nertz.store.connection import CALL_S_MAX, Connection, StoreError, as_store_error
from nertz.store.ids import partition_of

PING_S = 1
RETRY_S = 0.25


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
        self._partition = partition
        self._subscribers: dict[bytes, list[Subscriber]] = {}
        self._changed: set[bytes] = set()
        self._has_changes = asyncio.Event()
        self.task = asyncio.create_task(self._run())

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
        self._changed.add(channel)
        self._has_changes.set()

    async def _run(self) -> None:
        while True:
            with contextlib.suppress(StoreError):
                line = await self._connection.own_line(keys.intents(self._partition))
                try:
                    self._changed = set(self._subscribers)
                    await first_of(self._speak(line), self._listen(line))
                finally:
                    await line.disconnect(nowait=True)
            await asyncio.sleep(RETRY_S)

    async def _speak(self, line: redis.asyncio.Connection) -> None:
        while line.is_connected:
            self._has_changes.clear()
            changed, self._changed = self._changed, set()
            commands = [
                ("SSUBSCRIBE" if channel in self._subscribers else "SUNSUBSCRIBE", channel)
                for channel in changed
            ]
            async with as_store_error(CALL_S_MAX):
                await line.send_packed_command(line.pack_commands(commands or [("PING",)]))
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PING_S):
                    await self._has_changes.wait()

    async def _listen(self, line: redis.asyncio.Connection) -> None:
        while True:
            async with as_store_error(PING_S + CALL_S_MAX):
                reply = await line.read_response()
            match reply:
                case [b"smessage", channel, record]:
                    for subscriber in self._subscribers.get(channel, []):
                        subscriber.hear(record)
                case [b"ssubscribe", channel, _]:
                    for subscriber in self._subscribers.get(channel, []):
                        subscriber.doubt()
                case [b"sunsubscribe", channel, _] if channel in self._subscribers:
                    # Either it was wanted again meanwhile, or its slot has moved. If it has,
                    # the answer to this is an error, and the line is opened anew.
                    self._change(channel)
