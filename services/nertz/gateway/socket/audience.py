"""All of a gateway's sockets at one table. They share one feed, and one encoding of each entry."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Protocol
from weakref import WeakValueDictionary

from nertz.gateway.limits import Allowance
from nertz.gateway.socket.news import News
from nertz.gateway.socket.outbox import Outbox
from nertz.process.tasks import cancel_all
from nertz.rules.events import Event
from nertz.store.errors import StoppedError
from nertz.store.feed import Feed
from nertz.store.log import Entry, Loaded
from nertz.store.site import Store
from nertz.wire.frames import Close

LOAD_S_MAX = 5
LINGER_S = 10
"""How long a table is still followed with nobody at it, so that a second try needs no load."""


class Member(Protocol):
    outbox: Outbox

    def hear(self, events: list[Event]) -> None:
        """Those besides play."""

    def check_what_was_sent(self) -> None: ...

    def dismiss(self, code: Close) -> None: ...


class _Audience:
    def __init__(self, store: Store, loaded: Loaded) -> None:
        self.members: dict[Outbox, Member] = {}
        self.feed = Feed(store.logs, loaded, self._tell, self._have_each_check)
        self.task = asyncio.create_task(self._follow(store))
        self._ending: asyncio.TimerHandle | None = None

    def add(self, member: Member) -> None:
        self.members[member.outbox] = member
        if self._ending:
            self._ending.cancel()

    def remove(self, member: Member) -> None:
        del self.members[member.outbox]
        if not self.members and not self.task.done():
            self._ending = asyncio.get_running_loop().call_later(LINGER_S, self.feed.lose)

    async def _follow(self, store: Store) -> None:
        code = Close.RECONNECT
        try:
            await self.feed.run(store.announcements)
        except StoppedError:
            code = Close.TABLE_CLOSED
        finally:
            self.feed.lose()
            self.dismiss(code)

    def dismiss(self, code: Close) -> None:
        for member in self.members.values():
            member.dismiss(code)

    def _have_each_check(self) -> None:
        for member in self.members.values():
            member.check_what_was_sent()

    def _tell(self, entry: Entry) -> None:
        news = News(entry, self.feed)
        for outbox in self.members:
            outbox.put(news)
        if news.besides_play:
            for member in self.members.values():
                member.hear(news.besides_play)


class Audiences:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_table: dict[str, _Audience] = {}
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @contextlib.asynccontextmanager
    async def joined(
        self, table: str | None, member: Member, allowance: Allowance
    ) -> AsyncIterator[Feed | None]:
        """Yields the table's feed, or None if there is no such table."""
        if table is None:
            yield None
            return
        if not self._is_followed(table):
            # After a gateway's death a table's sockets come together, and one load does for all.
            async with (
                allowance.reading() as charge,
                asyncio.timeout(LOAD_S_MAX),
                self._loading.setdefault(table, asyncio.Lock()),
            ):
                if not self._is_followed(table) and (loaded := await self._store.logs.load(table)):
                    charge(loaded.events_read)
                    new = self._by_table[table] = _Audience(self._store, loaded)
                    new.task.add_done_callback(lambda _: self._forget(table, new))
            if not self._is_followed(table):
                yield None
                return

        audience = self._by_table[table]
        audience.add(member)
        try:
            yield audience.feed
        finally:
            audience.remove(member)

    def count(self) -> int:
        return len(self._by_table)

    async def aclose(self) -> None:
        await cancel_all(audience.task for audience in self._by_table.values())

    def dismiss_all(self, code: Close) -> None:
        for audience in self._by_table.values():
            audience.dismiss(code)

    def _is_followed(self, table: str) -> bool:
        audience = self._by_table.get(table)
        return audience is not None and not audience.feed.is_lost

    def _forget(self, table: str, audience: _Audience) -> None:
        if self._by_table.get(table) is audience:
            del self._by_table[table]
