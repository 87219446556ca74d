"""Starts a table's broadcast for its first socket at this gateway, and ends it after the last."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from weakref import WeakValueDictionary

from nertz.gateway.access.table_id_limit import load_or_wake
from nertz.gateway.limits import Allowance
from nertz.gateway.play.outbound import Member, TableBroadcast
from nertz.process.tasks import cancel_all
from nertz.store.errors import StoppedError
from nertz.store.parking.parked_tables import ParkedTables
from nertz.store.tables.follower import Follower
from nertz.store.tables.log_reader import LogReader
from nertz.store.tables.pubsub import PubSub
from nertz.wire.frames import Close

LOAD_S_MAX = 5
LINGER_S = 10
"""How long a table is still followed with nobody at it, so that a second try needs no load."""


class Broadcasts:
    def __init__(self, logs: LogReader, parked: ParkedTables, pubsub: PubSub) -> None:
        self._logs, self._parked, self._pubsub = logs, parked, pubsub
        self._by_table: dict[str, TableBroadcast] = {}
        self._tasks: dict[TableBroadcast, asyncio.Task[None]] = {}
        self._endings: dict[TableBroadcast, asyncio.TimerHandle] = {}
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @contextlib.asynccontextmanager
    async def joined(self, table: str | None, member: Member) -> AsyncIterator[Follower | None]:
        """Yields the table's follower, or None if there is no such table."""
        allowance = member.connection.allowance
        broadcast = table and (self._running(table) or await self._start(table, allowance))
        if not broadcast:
            yield None
            return
        self._cancel_ending(broadcast)
        broadcast.members[member] = member.outbox
        try:
            yield broadcast.follower
        finally:
            del broadcast.members[member]
            if not broadcast.members and broadcast in self._tasks:
                loop = asyncio.get_running_loop()
                self._endings[broadcast] = loop.call_later(LINGER_S, broadcast.follower.close)

    def count(self) -> int:
        return len(self._by_table)

    def reconnect_all(self) -> None:
        for broadcast in self._tasks:
            broadcast.close_all(Close.RECONNECT)

    async def aclose(self) -> None:
        await cancel_all(self._tasks.values())

    def _running(self, table: str) -> TableBroadcast | None:
        broadcast = self._by_table.get(table)
        return broadcast if broadcast and not broadcast.follower.is_closed else None

    async def _start(self, table: str, allowance: Allowance) -> TableBroadcast | None:
        # After a gateway's death a table's sockets come together, and one load does for all.
        async with (
            allowance.reading() as charge,
            asyncio.timeout(LOAD_S_MAX),
            self._loading.setdefault(table, asyncio.Lock()),
        ):
            if not self._running(table) and (
                loaded := await load_or_wake(self._logs, self._parked, table, allowance)
            ):
                charge(loaded.events_read)
                new = self._by_table[table] = TableBroadcast(self._logs, loaded)
                self._tasks[new] = asyncio.create_task(self._follow(table, new))
        return self._running(table)

    async def _follow(self, table: str, broadcast: TableBroadcast) -> None:
        try:
            await broadcast.follower.run(self._pubsub)
        except StoppedError:
            broadcast.close_all(Close.TABLE_CLOSED)
        finally:
            broadcast.follower.close()
            broadcast.close_all(Close.RECONNECT)
            self._cancel_ending(broadcast)
            del self._tasks[broadcast]
            if self._by_table.get(table) is broadcast:
                del self._by_table[table]

    def _cancel_ending(self, broadcast: TableBroadcast) -> None:
        if ending := self._endings.pop(broadcast, None):
            ending.cancel()
