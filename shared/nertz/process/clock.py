"""The two kinds of time that a process needs."""

import time
from collections.abc import Callable


class Clock:
    """A steady clock for timers, and the store's clock, by which all events are stamped."""

    def __init__(self, steady_s: Callable[[], float] = time.monotonic) -> None:
        self._steady_s = steady_s
        self._offset_ms = 0
        self.set_to(time.time_ns() // 1_000_000)

    def steady_ms(self) -> int:
        return int(self._steady_s() * 1000)

    def now_ms(self) -> int:
        return self.steady_ms() + self._offset_ms

    def set_to(self, now_ms: int) -> None:
        self._offset_ms = now_ms - self.steady_ms()
