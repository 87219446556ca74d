"""The short timers of a partition's tables, on a steady clock that stands still in an outage."""

import heapq
from collections.abc import Collection

from nertz.process.clock import Clock
from nertz.rules.timers import Wait

GRACE_MS = 8000
"""For this long after a takeover only countdowns end, since players may still be reconnecting."""


class TimerQueue:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lost_ms = 0
        self._graced: set[str] = set()
        self._grace_ends_ms = 0
        self._ends_ms: dict[str, dict[Wait, int]] = {}
        self._left_ms: dict[str, dict[Wait, int]] = {}
        # A timer that is dropped stays here until its time comes, ten minutes at most.
        self._queue: list[tuple[int, str, Wait]] = []

    def now_ms(self) -> int:
        return self._clock.steady_ms() - self._lost_ms

    def put_back(self, lost_ms: int) -> None:
        """Gives every timer this much longer: our downtime is never the players' time."""
        self._lost_ms += lost_ms

    def give_grace(self, tables: Collection[str]) -> None:
        self._graced, self._grace_ends_ms = set(tables), self.now_ms() + GRACE_MS

    def keep(self, table: str, running: Collection[Wait], stopped: Collection[Wait]) -> None:
        """Sets a table's timers. One that stays running or stopped keeps the time it has left."""
        now_ms = self.now_ms()
        ends_ms, left_ms = self._ends_ms.pop(table, {}), self._left_ms.pop(table, {})
        for wait in running:
            if wait not in ends_ms:
                ends_ms[wait] = now_ms + left_ms.get(wait, wait.length_ms)
                if table in self._graced and wait.kind != "countdown":
                    ends_ms[wait] = max(ends_ms[wait], self._grace_ends_ms)
                heapq.heappush(self._queue, (ends_ms[wait], table, wait))
            self._ends_ms.setdefault(table, {})[wait] = ends_ms[wait]
        for wait in stopped:
            left = ends_ms[wait] - now_ms if wait in ends_ms else left_ms.get(wait, wait.length_ms)
            self._left_ms.setdefault(table, {})[wait] = left

    def forget(self, table: str) -> None:
        self._ends_ms.pop(table, None)
        self._left_ms.pop(table, None)

    def next_in_ms(self, at_most_ms: int) -> int:
        """How long it is until a timer ends, which is 0 if one has ended."""
        ends_ms = self._next_end_ms()
        return max(0, at_most_ms if ends_ms is None else min(at_most_ms, ends_ms - self.now_ms()))

    def _next_end_ms(self) -> int | None:
        while self._queue:
            ends_ms, table, wait = self._queue[0]
            if self._ends_ms.get(table, {}).get(wait) == ends_ms:
                return ends_ms
            heapq.heappop(self._queue)
        return None

    def pop_ended(self, by_ms: int) -> tuple[str, Wait] | None:
        """Removes and returns a timer that had ended by that time, with its table."""
        ends_ms = self._next_end_ms()
        if ends_ms is None or ends_ms > min(by_ms, self.now_ms()):
            return None
        _, table, wait = heapq.heappop(self._queue)
        del self._ends_ms[table][wait]
        return table, wait
