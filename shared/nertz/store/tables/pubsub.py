"""Sharded pub/sub, which tells readers of new entries. It is a hint: the log is the truth.

`commit.lua` publishes each entry. This hands it to the table's `Follower.on_message`.
"""

import asyncio
import contextlib
import functools
import itertools
import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any, Protocol

from redis.exceptions import RedisError

from nertz.process.tasks import cancel_all, supervise
from nertz.store import keys
from nertz.store.driver.connection import CALL_S_MAX, Connection
from nertz.store.driver.resp import RespConnection
from nertz.store.driver.url import Address
from nertz.store.errors import StoreError
from nertz.store.ids import partition_of

PING_S = 0.5
RETRY_S = 0.1

log = logging.getLogger(__name__)


class Subscriber(Protocol):
    def on_message(self, record: bytes) -> None: ...

    def mark_stale(self) -> None:
        """Is told that announcements arrive from now on, and that some may have been missed."""


class PubSub:
    """Holds one connection for each partition in use, to the server that has that partition."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._subscriptions: dict[int, _Subscription] = {}

    def subscribed(self, table: str, subscriber: Subscriber) -> AbstractContextManager[None]:
        """Subscribes to the announcements of a table's log."""
        channel = self._connection.channel(keys.log(table))
        return self.on_channel(partition_of(table), channel, subscriber)

    @contextlib.contextmanager
    def on_channel(self, partition: int, name: str, subscriber: Subscriber) -> Iterator[None]:
        """Subscribes to a channel that has the partition's hash tag."""
        channel = name.encode()
        if partition not in self._subscriptions:
            self._subscriptions[partition] = _Subscription(self._connection, partition)
        subscription = self._subscriptions[partition]
        subscription.add(channel, subscriber)
        try:
            yield
        finally:
            subscription.remove(channel, subscriber)

    async def close(self) -> None:
        await cancel_all(subscription.task for subscription in self._subscriptions.values())


class _Subscription:
    def __init__(self, connection: Connection, partition: int) -> None:
        self._connection = connection
        self._takeovers = connection.channel(keys.takeovers(partition))
        self._subscribers: dict[bytes, list[Subscriber]] = {}
        self._changed: list[bytes] = []
        self._has_changes = asyncio.Event()
        self._silent_s = 0.0
        self._pushed: list[Any] = []
        self.task = asyncio.create_task(supervise(self._run))

    def add(self, channel: bytes, subscriber: Subscriber) -> None:
        self._subscribers.setdefault(channel, []).append(subscriber)
        # Subscribed again even if it is already, because the answer is what calls `mark_stale`.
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
            with contextlib.suppress(StoreError, RedisError):
                conn = await self._connection.dial(address)
                with contextlib.closing(conn):
                    conn.on_push = functools.partial(self._on_push_soon, conn)
                    await self._keep_subscribed(conn, address)
            self._changed = []
            await asyncio.sleep(RETRY_S)

    async def _keep_subscribed(self, conn: RespConnection, address: Address) -> None:
        """Returns when the server falls silent, or another has the partition."""
        self._changed, self._silent_s = list(self._subscribers), 0
        conn.send([("SSUBSCRIBE", self._takeovers)])
        while self._silent_s <= CALL_S_MAX and address == self._connection.address_of(
            self._takeovers
        ):
            self._has_changes.clear()
            commands = [
                ("SSUBSCRIBE" if channel in self._subscribers else "SUNSUBSCRIBE", channel)
                for channel in self._changed
            ]
            self._changed = []
            conn.send(commands or [("PING",)])
            began_s = asyncio.get_running_loop().time()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(PING_S):
                    await self._has_changes.wait()
            self._silent_s += min(PING_S, asyncio.get_running_loop().time() - began_s)

    def _on_push_soon(self, conn: RespConnection, reply: Any) -> None:
        """Lets a sequencer in this process send its next commit first, to keep the store busy."""
        if not self._pushed:
            asyncio.get_running_loop().call_soon(self._take_pushed, conn)
        self._pushed.append(reply)

    def _take_pushed(self, conn: RespConnection) -> None:
        replies, self._pushed, self._silent_s = self._pushed, [], 0
        for reply in replies:
            try:
                self._on_push(conn, reply)
            except Exception:
                log.exception("A subscriber failed")

    def _on_push(self, conn: RespConnection, reply: Any) -> None:
        match reply:
            case [b"smessage", channel, record] if channel in self._subscribers:
                for subscriber in self._subscribers[channel]:
                    subscriber.on_message(record)
            case [b"smessage", channel, _] if channel.decode() == self._takeovers:
                for subscriber in itertools.chain(*self._subscribers.values()):
                    subscriber.mark_stale()
            case [b"ssubscribe", channel, _]:
                for subscriber in self._subscribers.get(channel, []):
                    subscriber.mark_stale()
            case [b"sunsubscribe", channel, _] if channel.decode() == self._takeovers:
                conn.close()  # The partition's slot has moved.
            case RedisError():
                conn.close()
            case None:
                self._has_changes.set()


async def is_followed(connection: Connection, table: str) -> bool:
    """True if a gateway follows the table, as for spectators, of whom the log knows nothing."""
    key = keys.log(table)
    asked = ("PUBSUB", "SHARDNUMSUB", connection.channel(key))
    _, listeners = await connection.ask(connection.address_of(key), *asked)
    return bool(listeners)
