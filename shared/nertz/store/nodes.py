"""Connections to servers, by address. Replies come as the protocol gives them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from nertz.store.link import Link, Word
from nertz.store.url import Address

_OPTIONS: dict[str, Any] = {
    # Each version of the protocol gives replies in a shape of its own.
    "protocol": 2,
    # Callers decide for themselves whether to try again, and how long to wait.
    "retry": Retry(NoBackoff(), 0),
    "socket_timeout": None,
    "socket_connect_timeout": None,
}


class Nodes:
    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options | _OPTIONS
        self._pools: dict[Address, ConnectionPool] = {}
        self._idle: defaultdict[Address, list[Link]] = defaultdict(list)

    async def exchange(self, address: Address, *commands: Sequence[Word]) -> list[Any]:
        """Sends commands on one connection. Returns their replies, or raises the first error."""
        link = self._idle_link(address) or await self.dial(address)
        try:
            replies = await link.ask(commands)
        except BaseException:
            link.close()  # A reply may be still to come.
            raise
        self._idle[address].append(link)
        for reply in replies:
            if isinstance(reply, RedisError):
                raise reply
        return replies

    async def dial(self, address: Address) -> Link:
        """A new connection, which the caller closes."""
        dialler: Any = self._pool(address).make_connection()  # type: ignore[no-untyped-call]
        try:
            await dialler.connect()
        except BaseException:
            await dialler.disconnect(nowait=True)
            raise
        return Link(dialler)

    async def close(self) -> None:
        for links in self._idle.values():
            while links:
                links.pop().close()

    def _idle_link(self, address: Address) -> Link | None:
        links = self._idle[address]
        while links:
            if (link := links.pop()).is_open:
                return link
        return None

    def _pool(self, address: Address) -> ConnectionPool:
        if address not in self._pools:
            host, port = address
            where: dict[str, Any] = {"host": host, "port": port} if port else {"path": host}
            self._pools[address] = ConnectionPool(**self._options, **where)
        return self._pools[address]


def as_dict(flat: Sequence[bytes]) -> dict[bytes, bytes]:
    """A reply that lists each field, then its value."""
    return dict(zip(flat[::2], flat[1::2], strict=True))


def as_info(text: bytes) -> dict[str, str]:
    """The reply to INFO."""
    rows = (row.partition(":") for row in text.decode().splitlines())
    return {name: value for name, _, value in rows}
