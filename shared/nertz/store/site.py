"""The store as the services are handed it, and the checks that a server must pass."""

import contextlib
import re
from collections.abc import AsyncIterator
from typing import Any

from redis.exceptions import AuthenticationError, RedisClusterException

from nertz.process.clock import Clock
from nertz.process.errors import OperatorError
from nertz.store import keys
from nertz.store.announcements import Announcements
from nertz.store.archive import Archive
from nertz.store.connection import Connection, StoreError
from nertz.store.intents import Intents
from nertz.store.leases import Lease, Leases
from nertz.store.lobby import Lobby
from nertz.store.log import Logs
from nertz.store.milestones import Milestones
from nertz.store.partition import Partition
from nertz.store.players import Players
from nertz.store.results import Results

OLDEST_VERSION = 7


class Store:
    def __init__(self, connection: Connection, clock: Clock) -> None:
        self._connection = connection
        self.clock = clock
        self.leases = Leases(connection, clock)
        self.intents = Intents(connection)
        self.logs = Logs(connection)
        self.announcements = Announcements(connection)
        self.players = Players(connection)
        self.lobby = Lobby(connection)
        self.archive = Archive(connection)
        self.results = Results(connection)

    def partition(self, lease: Lease) -> Partition:
        return Partition(self._connection, lease)

    def milestones(self, lease: Lease) -> Milestones:
        return Milestones(self._connection, lease)

    async def bot_tables(self, partition: int) -> set[str]:
        """The tables at which a house bot has cards to play."""
        tables = await self._connection.call("SMEMBERS", keys.bot_tables(partition))
        return {table.decode() for table in tables}


@contextlib.asynccontextmanager
async def open_store(url: str, clock: Clock | None = None) -> AsyncIterator[Store]:
    """Raises OperatorError unless the URL leads to a server that can be trusted with games."""
    shown = _without_password(url)
    try:
        connection = Connection(url)
    except (ValueError, TypeError, RedisClusterException):
        raise OperatorError(
            f"{shown} is not a store's URL: give --redis-url as redis://HOST:PORT, "
            "rediss://HOST:PORT, redis+cluster://HOST:PORT or unix:///PATH."
        ) from None

    store = Store(connection, clock or Clock())
    try:
        await _check(connection, shown, is_cluster="+cluster:" in url.lower())
        yield store
    finally:
        await store.announcements.close()
        await connection.close()


async def _check(connection: Connection, shown: str, *, is_cluster: bool) -> None:
    try:
        servers = await connection.info()
    except (StoreError, TypeError) as error:
        if isinstance(error.__cause__, AuthenticationError):
            advice = "put the right ones in --redis-url, as in redis://USER:PASSWORD@HOST:PORT"
            raise OperatorError(
                f"The store at {shown} refused the name and password: {advice}."
            ) from None
        reason = str(error).rstrip(". ")
        raise OperatorError(
            f"The store at {shown} cannot be reached ({reason}): start it, or correct --redis-url."
        ) from None
    for server in servers:
        if fault := _fault(server, is_cluster):
            raise OperatorError(f"The store at {shown} {fault}.")


def _fault(server: dict[str, Any], is_cluster: bool) -> str | None:
    version = str(server.get("redis_version", "0"))
    if int(version.split(".")[0]) < OLDEST_VERSION:
        return (
            f"is Redis {version}, which is too old: use Redis {OLDEST_VERSION} or later, or Valkey"
        )
    if (policy := server.get("maxmemory_policy", "noeviction")) != "noeviction":
        return f"may evict games ({policy}): set its maxmemory-policy to noeviction"
    if server.get("cluster_enabled") and not is_cluster:
        return "is a node of a Cluster: start --redis-url with redis+cluster://"
    if server.get("role") == "slave":
        return "is a replica: point --redis-url at its primary"
    return None


def _without_password(url: str) -> str:
    url = re.sub(r"(?<=[?&]password=)[^&]*", "***", url)
    return re.sub(r"^(\s*[\w+]+://)?.*@", r"\1***@", url, flags=re.DOTALL)
