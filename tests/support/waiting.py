"""Waiting for a condition, never for a length of time."""

import asyncio
import inspect

PATIENCE_S = 30


async def eventually(condition, patience_s=PATIENCE_S):
    """The first true result of a function, plain or async."""
    async with asyncio.timeout(patience_s):
        while True:
            result = condition()
            if inspect.isawaitable(result):
                result = await result
            if result:
                return result
            await asyncio.sleep(0.02)
