"""All of a gateway's sockets at one table. They share one feed, and one encoding of each entry."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Protocol
from weakref import WeakValueDictionary

from nertz.gateway.limits import Allowance
from nertz.gateway.socket.greeting import view_frame
from nertz.process.tasks import cancel_all
from nertz.rules.events import besides_play
from nertz.store.errors import StoppedError
from nertz.store.feed import Feed
from nertz.store.log import Entry, Loaded
from nertz.store.site import Store
from nertz.wire.encodings import Data, Encoding
from nertz.wire.frames import Close, EventsFrame, ServerFrame, calls_for_a_view

VIEW_OWED = "view"
"""A cursor that is never good, so that a client cut off just before a view gets one on return."""


class News:
    """The frames that tell of a feed's latest entry, encoded at most once for each encoding."""

    def __init__(self, entry: Entry, feed: Feed) -> None:
        self.besides_play = besides_play(entry.events)
        self._frames: list[ServerFrame] = [EventsFrame(feed.position.cursor, entry.events)]
        if self.besides_play and calls_for_a_view(self.besides_play):
            self._frames = [EventsFrame(VIEW_OWED, entry.events), view_frame(feed)]
        self._encoded: dict[str, list[Data]] = {}

    def encoded(self, encoding: Encoding) -> list[Data]:
        if encoding.name not in self._encoded:
            self._encoded[encoding.name] = [encoding.encode(frame) for frame in self._frames]
        return self._encoded[encoding.name]


class Member(Protocol):
    def hear(self, news: News) -> None: ...

    def check_what_was_sent(self) -> None: ...

    def dismiss(self, code: Close) -> None: ...


class _Audience:
    def __init__(self, store: Store, loaded: Loaded) -> None:
        self.members: list[Member] = []
        self.feed = Feed(store.logs, loaded, self._tell, self._have_each_check)
        self.task = asyncio.create_task(self._follow(store))

    async def _follow(self, store: Store) -> None:
        code = Close.RECONNECT
        try:
            await self.feed.run(store.announcements)
        except StoppedError:
            code = Close.TABLE_CLOSED
        finally:
            self.feed.is_lost = True
            self.dismiss(code)

    def dismiss(self, code: Close) -> None:
        for member in self.members:
            member.dismiss(code)

    def _have_each_check(self) -> None:
        for member in self.members:
            member.check_what_was_sent()

    def _tell(self, entry: Entry) -> None:
        news = News(entry, self.feed)
        for member in self.members:
            member.hear(news)


class Audiences:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_table: dict[str, _Audience] = {}
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @contextlib.asynccontextmanager
    async def joined(
        self, table: str | None, member: Member, allowance: Allowance, *, may_play: bool
    ) -> AsyncIterator[Feed | None]:
        """Yields the table's feed, as new as the log; or None if there is no such table."""
        if table is None:
            yield None
            return
        is_new = False
        if not self._is_followed(table):
            # After a gateway's death a table's sockets come together, and one load does for all.
            async with (
                allowance.reading() as charge,
                self._loading.setdefault(table, asyncio.Lock()),
            ):
                if not self._is_followed(table) and (loaded := await self._store.logs.load(table)):
                    charge(loaded.events_read)
                    self._by_table[table], is_new = _Audience(self._store, loaded), True
            if not self._is_followed(table):
                yield None
                return

        audience = self._by_table[table]
        audience.members.insert(0 if may_play else len(audience.members), member)
        try:
            if not is_new:
                await audience.feed.catch_up()
            yield audience.feed
        finally:
            audience.members.remove(member)
            if not audience.members:
                if self._by_table.get(table) is audience:
                    del self._by_table[table]
                await cancel_all([audience.task])

    def dismiss_all(self, code: Close) -> None:
        for audience in self._by_table.values():
            audience.dismiss(code)

    def _is_followed(self, table: str) -> bool:
        audience = self._by_table.get(table)
        return audience is not None and not audience.feed.is_lost
