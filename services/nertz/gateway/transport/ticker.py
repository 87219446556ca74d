"""Calls every socket once a second. With a timer for each, that took 3% of a busy gateway."""

import asyncio
from collections import deque
from typing import Protocol

TICK_S = 1
GROUPS = 50
"""Sockets are called a group at a time, so that no move waits behind all of them."""


class Ticked(Protocol):
    def on_tick(self) -> None: ...


class Ticker:
    def __init__(self) -> None:
        self._groups: deque[set[Ticked]] = deque(set() for _ in range(GROUPS))
        self._timer: asyncio.TimerHandle | None = None
        self._due_s = 0.0

    def add(self, member: Ticked) -> set[Ticked]:
        """Returns the member's group, from which it removes itself when it has ended."""
        group = min(self._groups, key=len)
        group.add(member)
        if not self._timer:
            self._plan()
        return group

    def _plan(self) -> None:
        """Skips the empty groups, so that a quiet gateway seldom wakes."""
        self._timer = None
        for skipped, group in enumerate(self._groups, start=1):
            if group:
                self._groups.rotate(-skipped)
                loop = asyncio.get_running_loop()
                # It makes up for lateness, but not for a freeze, which would be taken for silence.
                self._due_s = max(self._due_s, loop.time() - TICK_S / 2) + skipped * TICK_S / GROUPS
                self._timer = loop.call_at(self._due_s, self._tick, group)
                return

    def _tick(self, group: set[Ticked]) -> None:
        self._plan()
        for member in list(group):
            member.on_tick()
