"""Connections to servers, by address. Replies come as the protocol gives them."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ReadOnlyError, RedisError

from nertz.store.driver.resp import Arg, RespConnection
from nertz.store.driver.url import Address

SILENT_S = 2.5
"""The silence that means a dead connection. It is longer than any read, and shorter than a call."""

_OPTIONS: dict[str, Any] = {
    # Each version of the protocol gives replies in a shape of its own.
    "protocol": 2,
    # Callers decide for themselves whether to try again, and how long to wait.
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": None,
    "socket_connect_timeout": None,
}


class Pool:
    """A pool of connections. Those to one address tend to fail together, so they go together."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options | _OPTIONS
        self._dialers: dict[Address, ConnectionPool] = {}
        self._idle: defaultdict[Address, list[RespConnection]] = defaultdict(list)
        self._all: defaultdict[Address, WeakSet[RespConnection]] = defaultdict(WeakSet)
        self.breaks: defaultdict[Address, int] = defaultdict(int)
        """How often the connections to each address have been found broken."""

    async def exchange(self, address: Address, *commands: Sequence[Arg]) -> list[Any]:
        """Sends commands on one connection. Returns their replies, or raises the first error."""
        replies = await self.pipeline(address, *commands)
        for reply in replies:
            if isinstance(reply, RedisError):
                raise reply
        return replies

    async def pipeline(self, address: Address, *commands: Sequence[Arg]) -> list[Any]:
        """Sends commands on one connection, and returns a reply or an error for each."""
        conn = self._idle_conn(address) or await self.dial(address)
        asked_s = time.monotonic()
        try:
            replies = await conn.ask(commands)
        except BaseException as error:
            conn.close()  # A reply may be still to come.
            if time.monotonic() - asked_s > SILENT_S:
                self._drop(address, unless_heard_since_s=time.monotonic() - SILENT_S)
            elif isinstance(error, RedisError):
                self.breaks[address] += 1
            raise
        self._idle[address].append(conn)
        for reply in replies:
            if isinstance(reply, ReadOnlyError):
                # A demoted primary keeps its clients, while its address leads to the new one.
                self._drop(address)
                break
        return replies

    async def dial(self, address: Address) -> RespConnection:
        """A new connection, which the caller closes."""
        dialler: Any = self._pool(address).make_connection()  # type: ignore[no-untyped-call]
        try:
            await dialler.connect()
        except BaseException:
            await dialler.disconnect(nowait=True)
            raise
        conn = RespConnection(dialler)
        self._all[address].add(conn)
        return conn

    async def close(self) -> None:
        for conns in self._idle.values():
            while conns:
                conns.pop().close()

    def _drop(self, address: Address, unless_heard_since_s: float = math.inf) -> None:
        self.breaks[address] += 1
        for conn in list(self._all[address]):
            if conn.heard_s < unless_heard_since_s:
                conn.close()
        self._idle[address] = [conn for conn in self._idle[address] if conn.is_open]

    def _idle_conn(self, address: Address) -> RespConnection | None:
        conns = self._idle[address]
        while conns:
            if (conn := conns.pop()).is_open:
                return conn
            self.breaks[address] += 1
        return None

    def _pool(self, address: Address) -> ConnectionPool:
        if address not in self._dialers:
            host, port = address
            where: dict[str, Any] = {"host": host, "port": port} if port else {"path": host}
            self._dialers[address] = ConnectionPool(**self._options, **where)
        return self._dialers[address]


def as_dict(flat: Sequence[bytes]) -> dict[bytes, bytes]:
    """A reply that lists each field, then its value."""
    return dict(zip(flat[::2], flat[1::2], strict=True))


def as_info(text: bytes) -> dict[str, str]:
    """The reply to INFO."""
    rows = (row.partition(":") for row in text.decode().splitlines())
    return {name: value for name, _, value in rows}
