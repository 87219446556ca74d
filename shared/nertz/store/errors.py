"""How a use of the store can fail."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from redis.exceptions import RedisError


class StoreError(Exception):
    """A call failed. If it was a write, it may or may not have taken effect."""


class FencedError(StoreError):
    """A commit was refused whole: its writer is no longer the one who may write."""


class BacklogError(StoreError):
    """An intent was refused, and not stored, because too many are waiting."""


class StoppedError(Exception):
    """A table has been set aside."""


class BrokenLogError(StoppedError):
    """A table's log cannot be read. Its sequencer sets it aside when it finds that."""


@contextlib.asynccontextmanager
async def as_store_error(limit_s: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(limit_s):
            yield
    except TimeoutError:
        raise StoreError(f"no answer in {limit_s:.2g} s") from None
    except (RedisError, OSError) as error:
        raise StoreError(str(error)) from error
