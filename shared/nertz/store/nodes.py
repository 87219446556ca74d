"""Connections to servers, by address. Replies come as the protocol gives them."""

from collections.abc import Sequence
from typing import Any

from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ResponseError

from nertz.store.url import Address

Word = str | bytes | int
"""A part of a command."""

_OPTIONS: dict[str, Any] = {
    # Each version of the protocol gives replies in a shape of its own.
    "protocol": 2,
    # A command that is sent again may be carried out twice. Callers decide for themselves.
    "retry": Retry(NoBackoff(), 0),
    # redis-py's own timeouts take no account of BLOCK, and can swallow a cancellation.
    "socket_timeout": None,
    "socket_connect_timeout": None,
    # Calls queue in `Connection`, where a full pool would fail them.
    "max_connections": 2**16,
}


class Nodes:
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options | _OPTIONS
        self._pools: dict[Address, ConnectionPool] = {}

    async def exchange(self, address: Address, *commands: Sequence[Word]) -> list[Any]:
        """Sends commands on one connection. Returns their replies, or raises the first error."""
        pool = self._pool(address)
        line: Any = await pool.get_connection()  # type: ignore[no-untyped-call]
        replies: list[Any] = []
        try:
            await line.send_packed_command(line.pack_commands(commands))
            for _ in commands:
                try:
                    replies.append(await line.read_response())
                except ResponseError as error:
                    replies.append(error)
        finally:
            # If a reply is still to come, redis-py has closed the connection.
            await pool.release(line)
        for reply in replies:
            if isinstance(reply, ResponseError):
                raise reply
        return replies

    async def dial(self, address: Address) -> Any:
        """A connection outside the pool, which the caller closes."""
        line: Any = self._pool(address).make_connection()  # type: ignore[no-untyped-call]
        try:
            await line.connect()
        except BaseException:
            await line.disconnect(nowait=True)
            raise
        return line

    async def close(self) -> None:
        for pool in self._pools.values():
            # Not `pool.disconnect`, which waits for a frozen server to say goodbye over TLS.
            for line in pool._available_connections:
                await line.disconnect(nowait=True)

    def _pool(self, address: Address) -> ConnectionPool:
        if address not in self._pools:
            host, port = address
            where: dict[str, Any] = {"host": host, "port": port} if port else {"path": host}
            self._pools[address] = ConnectionPool(**self._options, **where)
        return self._pools[address]


def as_dict(flat: Sequence[bytes]) -> dict[bytes, bytes]:
    """A reply that lists each field, then its value."""
    return dict(zip(flat[::2], flat[1::2], strict=True))
