"""The way out, from top to bottom: an entry of a table's log becomes bytes on each of its sockets.

`Follower` calls `TableBroadcast.on_entry`, and the last step calls `WebSocketProtocol.write`. An
entry is encoded once for all sockets, and no slow socket or crowd of spectators holds a player up.
"""

import asyncio
from collections import deque
from typing import Protocol

from nertz.gateway.transport.connection import ClientConnection
from nertz.gateway.transport.framing import message_frame
from nertz.rules.events import Event, non_card_events
from nertz.store.tables.follower import Follower
from nertz.store.tables.log_entry import Entry
from nertz.store.tables.log_reader import Loaded, LogReader
from nertz.wire.encodings import Encoding
from nertz.wire.frames import Close, EventsFrame, ViewFrame, calls_for_a_view

PENDING_BYTES_MAX = 64 * 1024
"""A socket that is further behind than this gets a view in place of the events."""
SPECTATORS_A_TURN = 4
SPECTATORS_A_SECOND = 20_000
"""Long turns of the loop write to more spectators, at this rate, which is a fifth of a core."""
VIEW_OWED = "view"
"""A cursor that is never good, so that a client cut off just before a view gets one on return."""


class Member(Protocol):
    """A socket at a table. The one that implements this is `Session`."""

    outbox: "Outbox"
    connection: ClientConnection

    def on_non_card_events(self, events: list[Event]) -> None: ...
    def on_log_read(self) -> None: ...


class TableBroadcast:
    """All of a gateway's sockets at one table, which share one follower."""

    def __init__(self, logs: LogReader, loaded: Loaded) -> None:
        self.members: dict[Member, Outbox] = {}
        self.follower = Follower(logs, loaded, self.on_entry, self._on_log_read)

    def on_entry(self, entry: Entry) -> None:
        encoded = EncodedEntry(entry, self.follower)
        for outbox in self.members.values():
            outbox.add(encoded)
        if encoded.non_card_events:
            for member in self.members:
                member.on_non_card_events(encoded.non_card_events)

    def _on_log_read(self) -> None:
        for member in self.members:
            member.on_log_read()

    def close_all(self, code: Close) -> None:
        for member in self.members:
            member.connection.close(code)


class EncodedEntry:
    """The frames that tell of a follower's latest entry, built at most once for each encoding."""

    __slots__ = ("_events", "_frames", "follower", "non_card_events")

    def __init__(self, entry: Entry, follower: Follower) -> None:
        self.follower = follower
        self.non_card_events = non_card_events(entry.events)
        self._events = entry.events
        self._frames: dict[Encoding, bytes] = {}

    def frames(self, encoding: Encoding) -> bytes:
        if encoding not in self._frames:
            happened = self.non_card_events
            has_view = bool(happened) and calls_for_a_view(happened, self.follower.table.view)
            cursor = VIEW_OWED if has_view else self.follower.position.cursor
            events = message_frame(encoding.encode(EventsFrame(cursor, self._events)))
            view = view_frame(self.follower, encoding) if has_view else b""
            self._frames[encoding] = events + view
        return self._frames[encoding]


def view_frame(follower: Follower, encoding: Encoding) -> bytes:
    frame = ViewFrame(follower.position.seq, follower.position.cursor, follower.table.view)
    return message_frame(encoding.encode(frame))


class Outbox:
    """The frames that wait to be written to one socket."""

    __slots__ = (
        "_encoding",
        "_pending",
        "_scheduler",
        "_transport",
        "is_collecting",
        "is_open",
        "is_player",
    )

    def __init__(self, connection: ClientConnection, scheduler: "FlushScheduler") -> None:
        self._encoding, self._transport = connection.encoding, connection.transport
        self._scheduler = scheduler
        self._pending = b""
        self.is_collecting = False
        """True from the instant that the answer to the hello describes."""
        self.is_open = False
        """True once that answer has been sent."""
        self.is_player = False

    def add(self, entry: EncodedEntry) -> None:
        if not self.is_collecting:
            return
        if not self._pending:
            self._scheduler.schedule(self)
        if len(self._pending) < PENDING_BYTES_MAX:
            self._pending += entry.frames(self._encoding)
        else:
            self._pending = view_frame(entry.follower, self._encoding)

    def flush(self, is_last: bool = False) -> None:
        if self._pending and self.is_open and (is_last or not self._transport.is_blocked):
            pending, self._pending = self._pending, b""
            self._transport.write(pending)


class Flushable(Protocol):
    is_player: bool

    def flush(self) -> None: ...


class FlushScheduler:
    """On each turn of the loop, flushes every player's outbox that has frames, and a few others.

    Writes cost less side by side than between other work, and one can carry several frames.
    """

    def __init__(self) -> None:
        self._players: list[Flushable] = []
        self._spectators: deque[Flushable] = deque()
        self._is_planned = False

    def schedule(self, outbox: Flushable) -> None:
        (self._players if outbox.is_player else self._spectators).append(outbox)
        if not self._is_planned:
            self._plan()

    def _plan(self) -> None:
        self._is_planned = True
        loop = asyncio.get_running_loop()
        loop.call_soon(self._flush, loop.time())

    def _flush(self, planned_s: float) -> None:
        outboxes, self._players, self._is_planned = self._players, [], False
        earned = int((asyncio.get_running_loop().time() - planned_s) * SPECTATORS_A_SECOND)
        for _ in range(min(max(SPECTATORS_A_TURN, earned), len(self._spectators))):
            outboxes.append(self._spectators.popleft())
        try:
            for outbox in outboxes:
                outbox.flush()
        finally:
            if self._spectators:
                self._plan()
