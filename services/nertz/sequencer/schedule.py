"""The short timers of a partition's tables, on the steady clock."""

import heapq
from collections.abc import Iterable

from nertz.rules.timers import Wait


class Schedule:
    def __init__(self) -> None:
        self._ends_ms: dict[str, dict[Wait, int]] = {}
        # A timer that is stopped stays here until its time comes, ten minutes at most.
        self._queue: list[tuple[int, str, Wait]] = []

    def set(self, table: str, waits: Iterable[Wait], now_ms: int) -> None:
        """Starts those that are new, leaves those that are running, and stops the others."""
        running = self._ends_ms.pop(table, {})
        for wait in waits:
            if wait not in running:
                running[wait] = now_ms + wait.length_ms
                heapq.heappush(self._queue, (running[wait], table, wait))
            self._ends_ms.setdefault(table, {})[wait] = running[wait]

    def next_end_ms(self) -> int | None:
        while self._queue:
            ends_ms, table, wait = self._queue[0]
            if self._ends_ms.get(table, {}).get(wait) == ends_ms:
                return ends_ms
            heapq.heappop(self._queue)
        return None

    def pop_ended(self, now_ms: int) -> tuple[str, Wait] | None:
        ends_ms = self.next_end_ms()
        if ends_ms is None or ends_ms > now_ms:
            return None
        _, table, wait = heapq.heappop(self._queue)
        del self._ends_ms[table][wait]
        return table, wait
