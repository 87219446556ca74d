"""The table's news on its way to one socket. A slow socket holds up nobody else."""

import asyncio
from collections import deque
from typing import NoReturn

from nertz.gateway.socket.line import CloseError, Line
from nertz.wire.encodings import Data
from nertz.wire.frames import Close

FRAMES_MAX = 512


class Outbox:
    def __init__(self) -> None:
        self._frames: deque[Data] = deque()
        self._has_work = asyncio.Event()
        self.close_code: Close | None = None

    @property
    def is_full(self) -> bool:
        return len(self._frames) >= FRAMES_MAX

    def put(self, data: Data) -> None:
        if self.close_code is None:
            self._frames.append(data)
            self._has_work.set()

    def clear(self) -> None:
        self._frames.clear()

    def close(self, code: Close) -> None:
        """Closes the socket once all that is here has been sent. The first reason stands."""
        self.close_code = self.close_code or code
        self._has_work.set()

    async def drain_into(self, line: Line) -> NoReturn:
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            while self._frames:
                await line.send_encoded(self._frames.popleft())
            if self.close_code:
                raise CloseError(self.close_code)
