"""The answer to a hello: `welcome`, then a view or the events since the client's cursor."""

import contextlib

from nertz.gateway.limits import LimitError
from nertz.gateway.socket.line import CloseError, Line
from nertz.gateway.socket.news import view_frame
from nertz.store.feed import Feed
from nertz.store.log import Entry, Logs, Position, Standing
from nertz.wire.frames import Close, EventsFrame, Welcome, calls_for_a_view

CATCH_UP_EVENTS_MAX = 25_000
"""More than a hand can have. A client that is further behind gets a view."""

ENTRIES_A_FRAME = 100


class Greeting:
    """Made at one instant of the feed. All that comes after that goes through the outbox."""

    def __init__(self, feed: Feed, player: str | None, line: Line) -> None:
        last_id = feed.table.ledger.last_id(player) if player else 0
        self._welcome = Welcome(player, last_id, feed.position.seq)
        self._view = view_frame(feed, line.encoding)
        self._table = feed.table.view.table
        self._position = feed.position
        self._line = line

    async def send(self, logs: Logs, cursor: str | None) -> None:
        known = Position.of_cursor(cursor) if cursor else None
        missed = None
        # Past the limit on reading, a view will do.
        with contextlib.suppress(LimitError):
            if known:
                async with self._line.allowance.reading() as charge:
                    missed = await self._entries_since(logs, known)
                    charge(len(missed or []))
        self._line.send(self._welcome)
        if missed is None or any(calls_for_a_view(entry.events) for entry in missed):
            self._line.transport.write(self._view)
            return
        for first in range(0, len(missed), ENTRIES_A_FRAME):
            entries = missed[first : first + ENTRIES_A_FRAME]
            events = [event for entry in entries for event in entry.events]
            await self._line.room()
            self._line.send(EventsFrame(entries[-1].position.cursor, events))

    async def _entries_since(self, logs: Logs, known: Position) -> list[Entry] | None:
        if self._position.seq - known.seq > CATCH_UP_EVENTS_MAX:
            return None
        if known.seq > self._position.seq:
            if await logs.standing(self._table, known) is Standing.GONE:
                return None
            # Just after a failover, a client can hold what this feed is still waiting for.
            raise CloseError(Close.TRY_LATER)
        missed: list[Entry] = []
        while known.seq < self._position.seq:
            page = await logs.after(self._table, known) or []
            page = [entry for entry in page if entry.position.seq <= self._position.seq]
            if not page:
                return None
            missed += page
            known = page[-1].position
        return missed if known == self._position else None
