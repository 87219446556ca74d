"""An answer that costs the store something, and so is shared by all who ask at about one time."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from nertz.process.clock import Clock

_Answer = TypeVar("_Answer")


class Recent(Generic[_Answer]):
    def __init__(self, ask: Callable[[], Awaitable[_Answer]], clock: Clock, keep_ms: int) -> None:
        self._ask, self._clock, self._keep_ms = ask, clock, keep_ms
        self._asking = asyncio.Lock()
        self._good_until_ms = 0

    async def get(self) -> _Answer:
        async with self._asking:
            if self._clock.steady_ms() >= self._good_until_ms:
                self._answer = await self._ask()
                self._good_until_ms = self._clock.steady_ms() + self._keep_ms
        return self._answer
