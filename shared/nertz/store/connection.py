"""The one door to the server: no hidden retry, a limit on every wait, and one kind of error."""

import asyncio
import contextlib
import hashlib
from collections.abc import AsyncIterator, Sequence
from importlib import resources
from typing import Any

import redis.asyncio
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import NoScriptError, RedisClusterException, RedisError

Word = str | bytes | int
"""A part of a command."""

CALL_S_MAX = 3
CALLS_AT_ONCE_MAX = 64

_OPTIONS: dict[str, Any] = {
    # Each version of the protocol gives replies in a shape of its own.
    "protocol": 2,
    # A command that is sent again may be carried out twice. Callers decide for themselves.
    "retry": Retry(NoBackoff(), 0),
    # redis-py's own timeout takes no account of BLOCK, and can swallow a cancellation.
    "socket_timeout": None,
    # Calls queue at CALLS_AT_ONCE_MAX, where a full pool would fail them.
    "max_connections": 2**16,
}


class StoreError(Exception):
    """A call failed. If it was a write, it may or may not have taken effect."""


class Script:
    """A Lua file in `scripts/`."""

    def __init__(self, name: str) -> None:
        self.source = (resources.files(__package__) / "scripts" / f"{name}.lua").read_bytes()
        self.sha = hashlib.sha1(self.source, usedforsecurity=False).hexdigest()


class Connection:
    """One server, or a Cluster if the URL's scheme ends in `+cluster`."""

    def __init__(self, url: str) -> None:
        scheme, separator, rest = url.strip().partition("://")
        plain_scheme = scheme.lower().removesuffix("+cluster")
        kind = redis.asyncio.Redis if plain_scheme == scheme.lower() else redis.asyncio.RedisCluster
        self._redis: Any = kind.from_url(plain_scheme + separator + rest, **_OPTIONS)
        self._turns = asyncio.Semaphore(CALLS_AT_ONCE_MAX)

    async def call(self, *command: Word) -> Any:
        async with as_store_error(CALL_S_MAX), self._turns:
            return await self._redis.execute_command(*command)

    async def run(self, script: Script, keys: Sequence[str], *arguments: Word) -> Any:
        rest = (len(keys), *keys, *arguments)
        async with as_store_error(CALL_S_MAX), self._turns:
            try:
                return await self._redis.execute_command("EVALSHA", script.sha, *rest)
            except NoScriptError:
                return await self._redis.execute_command("EVAL", script.source, *rest)

    async def read_stream(
        self, key: str, after: str, count: int, block_ms: int
    ) -> list[tuple[bytes, dict[bytes, bytes]]]:
        """The next entries. It waits up to `block_ms` for one, or not at all for 0."""
        async with as_store_error(CALL_S_MAX + block_ms / 1000):
            streams = await self._redis.xread({key: after}, count, block_ms or None)
        return streams[0][1] if streams else []

    async def info(self) -> list[dict[str, Any]]:
        """What each primary says of itself."""
        async with as_store_error(CALL_S_MAX):
            if not isinstance(self._redis, redis.asyncio.RedisCluster):
                return [await self._redis.info()]
            await self._redis.initialize()
            nodes = self._redis.get_primaries()
            return [await self._redis.info(target_nodes=node) for node in nodes]

    async def own_line(self, key: str) -> Any:
        """A connection outside the pool to the server that holds a key. The caller closes it."""
        async with as_store_error(CALL_S_MAX):
            if isinstance(self._redis, redis.asyncio.RedisCluster):
                await self._redis.initialize()
                node: Any = self._redis.get_node_from_key(key)
                line = node.connection_class(**node.connection_kwargs)
            else:
                line = self._redis.connection_pool.make_connection()
            await line.connect()
        return line

    async def close(self) -> None:
        await self._redis.aclose()


@contextlib.asynccontextmanager
async def as_store_error(limit_s: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(limit_s):
            yield
    except TimeoutError:
        raise StoreError(f"no answer in {limit_s:.0f} s") from None
    except (RedisError, RedisClusterException, OSError) as error:
        raise StoreError(str(error)) from error
