"""Drops a connection whose client keeps it waiting."""

import asyncio

UNREAD_S_MAX = 10
"""How long a client may leave unread what the kernel has no room for."""


class Fuse:
    """Aborts a transport unless it is put out in time. `close` would wait for a client to read."""

    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def light(self, transport: asyncio.Transport, seconds: float) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(seconds, transport.abort)

    def put_out(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
