"""The table's news on its way to one socket. No slow socket or crowd holds a player up."""

import asyncio
from collections import deque

from nertz.gateway.socket.line import Line
from nertz.gateway.socket.news import News, view_frame

HELD_BYTES_MAX = 64 * 1024
SPECTATORS_A_TURN = 4
SPECTATORS_A_SECOND = 20_000
"""When turns are long, it writes to more in each. At this rate they take about a fifth."""


class Rounds:
    """On each turn of the loop, writes to all the players who have news, and to a few spectators.

    Writes cost less side by side than between other work, and one can carry several frames.
    """

    def __init__(self) -> None:
        self._players: list[Outbox] = []
        self._spectators: deque[Outbox] = deque()
        self._is_planned = False

    def add(self, outbox: "Outbox") -> None:
        (self._players if outbox.is_player else self._spectators).append(outbox)
        if not self._is_planned:
            self._plan()

    def _plan(self) -> None:
        self._is_planned = True
        loop = asyncio.get_running_loop()
        loop.call_soon(self._go_round, loop.time())

    def _go_round(self, planned_s: float) -> None:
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


class Outbox:
    """It holds news from `listen` until `open`, and while the client makes no room for it."""

    __slots__ = ("_encoding", "_held", "_is_open", "_rounds", "_transport", "is_player")

    def __init__(self, line: Line, rounds: Rounds) -> None:
        self._transport, self._encoding = line.transport, line.encoding
        self._rounds = rounds
        self._held: bytes | None = None
        self._is_open = self.is_player = False

    def listen(self) -> None:
        self._held = b""

    def open(self) -> None:
        self._is_open = True
        self.flush()

    def put(self, news: News) -> None:
        if self._held == b"":
            self._held = news[self._encoding]
            self._rounds.add(self)
        elif self._held and len(self._held) < HELD_BYTES_MAX:
            self._held += news[self._encoding]
        elif self._held:
            self._held = view_frame(news.feed, self._encoding)

    def flush(self, is_last: bool = False) -> None:
        if self._held and self._is_open and (is_last or not self._transport.is_clogged):
            held, self._held = self._held, b""
            self._transport.write(held)
