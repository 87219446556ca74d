"""The table's news on its way to one socket. No slow socket or crowd holds a player up."""

import asyncio
from collections import deque

from nertz.gateway.socket.line import Line
from nertz.gateway.socket.news import News, view_frame

FRAMES_MAX = 512
TRICKLE_SOCKETS = 4


class Trickle:
    """Writes to a few spectators on each turn of the loop, so that moves pass in between."""

    def __init__(self) -> None:
        self._queue: deque[Outbox] = deque()

    def add(self, outbox: "Outbox") -> None:
        if not self._queue:
            asyncio.get_running_loop().call_soon(self._drip)
        self._queue.append(outbox)

    def _drip(self) -> None:
        try:
            for _ in range(min(TRICKLE_SOCKETS, len(self._queue))):
                self._queue.popleft().flush()
        finally:
            if self._queue:
                asyncio.get_running_loop().call_soon(self._drip)


class Outbox:
    """It holds news from `listen` until `open`, and while the client makes no room for it."""

    def __init__(self, line: Line, trickle: Trickle) -> None:
        self._line = line
        self._trickle = trickle
        self._held: list[bytes] = []
        self._is_listening = self._is_open = self._is_urgent = False

    def listen(self) -> None:
        self._is_listening = True

    def open(self) -> None:
        self._is_open = True
        self._line.on_unclog = self.flush
        self.flush()

    def hurry(self) -> None:
        """From now on it is a player's, and does not wait behind a crowd."""
        self._is_urgent = True
        self.flush()

    def put(self, news: News) -> None:
        line = self._line
        if self._is_urgent and self._is_open and not line.transport.is_clogged:
            line.transport.write(news[line.encoding])
        elif len(self._held) >= FRAMES_MAX:
            self._held = [view_frame(news.feed, line.encoding)]
        elif self._is_listening:
            if not self._held:
                self._trickle.add(self)
            self._held.append(news[line.encoding])

    def flush(self, *, is_last: bool = False) -> None:
        transport = self._line.transport
        if self._is_open and self._held and (is_last or not transport.is_clogged):
            held, self._held = self._held, []
            transport.write(b"".join(held))
