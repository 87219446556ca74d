"""The short timers of a partition's tables, on the steady clock."""

import heapq
from collections.abc import Collection

from nertz.rules.timers import Wait


class Schedule:
    def __init__(self) -> None:
        self._ends_ms: dict[str, dict[Wait, int]] = {}
        self._left_ms: dict[str, dict[Wait, int]] = {}
        # A timer that is dropped stays here until its time comes, ten minutes at most.
        self._queue: list[tuple[int, str, Wait]] = []

    def set(
        self, table: str, running: Collection[Wait], stopped: Collection[Wait], now_ms: int
    ) -> None:
        """A timer keeps the time that it has left for as long as it is one of these."""
        ends_ms, left_ms = self._ends_ms.pop(table, {}), self._left_ms.pop(table, {})
        for wait in running:
            if wait not in ends_ms:
                ends_ms[wait] = now_ms + left_ms.get(wait, wait.length_ms)
                heapq.heappush(self._queue, (ends_ms[wait], table, wait))
            self._ends_ms.setdefault(table, {})[wait] = ends_ms[wait]
        for wait in stopped:
            left = ends_ms[wait] - now_ms if wait in ends_ms else left_ms.get(wait, wait.length_ms)
            self._left_ms.setdefault(table, {})[wait] = left

    def forget(self, table: str) -> None:
        self._ends_ms.pop(table, None)
        self._left_ms.pop(table, None)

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
