"""The table's news on its way to one socket. No slow socket or crowd holds a player up."""

import asyncio
from collections import deque
from collections.abc import Sequence

from nertz.gateway.socket.line import Line
from nertz.wire.encodings import Data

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
    """It holds frames until it is opened, and while the client makes no room for them."""

    def __init__(self, line: Line, trickle: Trickle) -> None:
        self._line = line
        self._trickle = trickle
        self._frames: list[Data] = []
        self._is_open = False

    def overflows(self) -> bool:
        """If so it is emptied, and the socket must be given a view."""
        if is_full := len(self._frames) >= FRAMES_MAX:
            self._frames.clear()
        return is_full

    def put(self, frames: Sequence[Data], *, is_urgent: bool) -> None:
        if not (is_urgent or self._frames):
            self._trickle.add(self)
        self._frames += frames
        if is_urgent:
            self.flush()

    def open(self) -> None:
        self._is_open = True
        self._line.on_unclog = self.flush
        self.flush()

    def flush(self, *, is_last: bool = False) -> None:
        transport = self._line.transport
        if self._is_open and self._frames and (is_last or not transport.is_clogged):
            frames, self._frames = self._frames, []
            transport.write(frames)
