"""The only way to the store. It has no hidden retry, a limit on every wait, and one error type."""

import asyncio
import copy
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from redis.exceptions import AskError, MovedError, NoScriptError, RedisError, TryAgainError

from nertz.store.driver.commands import Command, Script
from nertz.store.driver.pool import Pool, as_info
from nertz.store.driver.resp import Arg, RespConnection
from nertz.store.driver.topology import Topology
from nertz.store.driver.url import Address
from nertz.store.errors import StoreError, as_store_error

CALL_S_MAX = 3
CALLS_AT_ONCE_MAX = 64
REPLICAS_MS_MAX = 1000
REDIRECT_REST_S = 0.01
SCAN_KEYS = 500

_NOT_RUN = (AskError, MovedError, NoScriptError, TryAgainError)
_SWAP = Script(__file__, "swap.lua")

StreamEntry = tuple[bytes, list[bytes]]
"""An id, and its fields' names and values."""

PrimaryTerm = tuple[Address, int]
"""A server, for as long as it is sure to be the same one. One address can lead to another server
after any break in the links to it, so this is the address and a count of those breaks."""


@dataclass
class Replication:
    """How many replicas to wait for. All of a process's connections share one of these."""

    least: int = 0
    """What this process waits for, whatever the site's setting is."""
    setting: int | None = None
    has_replicas: bool = False
    """Whether each primary had a replica in step when it was last asked."""

    @property
    def count(self) -> int:
        """The count to wait for. With no setting it is any replica, since that may be promoted."""
        return max(self.least, int(self.has_replicas) if self.setting is None else self.setting)


class Connection:
    """Sends commands. A `replicated` write returns only once `replicas` replicas hold it."""

    def __init__(
        self, pool: Pool, topology: Topology, replicas: int = 0, database: int = 0
    ) -> None:
        self.replication = Replication(least=replicas)
        self._database = database
        self._pool = pool
        self._topology = topology
        self._turns = asyncio.Semaphore(CALLS_AT_ONCE_MAX)

    @property
    def replicas(self) -> int:
        return self.replication.count

    @property
    def can_fail_over(self) -> bool:
        return self._topology.can_fail_over

    def with_own_queue(self, at_once: int = CALLS_AT_ONCE_MAX) -> Self:
        other = copy.copy(self)
        other._turns = asyncio.Semaphore(at_once)
        return other

    def channel(self, name: str) -> str:
        """Returns this site's name for a channel, since a server's databases share channels."""
        return f"{name}@{self._database}" if self._database else name

    async def call(self, name: str, key: str, *arguments: Arg, replicated: bool = False) -> Any:
        async with as_store_error(CALL_S_MAX), self._turns:
            return await self._send(key, (name, key, *arguments), replicated)

    async def call_all(self, commands: Sequence[Command]) -> list[Any]:
        """Sends commands that are safe to repeat, in one round trip to each server."""
        by_server: defaultdict[Address, list[int]] = defaultdict(list)
        for at, command in enumerate(commands):
            by_server[self.address_of(command.key)].append(at)
        words = [one.words for one in commands]
        replies: dict[int, Any] = {}
        async with as_store_error(CALL_S_MAX), self._turns:
            for server, places in by_server.items():
                try:
                    found = await self._pool.exchange(server, *(words[at] for at in places))
                except (AskError, MovedError, TryAgainError):
                    found = [await self._send(commands[at].key, words[at]) for at in places]
                replies.update(zip(places, found, strict=True))
        return [replies[at] for at in range(len(commands))]

    async def run(
        self, script: Script, keys: Sequence[str], *arguments: Arg, replicated: bool = False
    ) -> Any:
        rest = (len(keys), *keys, *arguments)
        async with as_store_error(CALL_S_MAX), self._turns:
            try:
                return await self._send(keys[0], ("EVALSHA", script.sha, *rest), replicated)
            except NoScriptError:
                return await self._send(keys[0], ("EVAL", script.source, *rest), replicated)

    async def run_each(self, script: Script, calls: dict[str, list[Arg]]) -> list[Any]:
        """Runs a script for each key, with that key's arguments, in one round trip.

        The keys share a server. Returns a reply or a StoreError for each, unless the trip fails.
        """
        commands = [("EVALSHA", script.sha, 1, key, *args) for key, args in calls.items()]
        async with as_store_error(CALL_S_MAX), self._turns:
            replies = await self._pool.pipeline(self.address_of(next(iter(calls))), *commands)
        for at, key in enumerate(calls):
            try:
                if isinstance(replies[at], _NOT_RUN):
                    replies[at] = await self.run(script, [key], *calls[key])
                elif isinstance(replies[at], RedisError):
                    raise StoreError(str(replies[at])) from replies[at]
            except StoreError as error:
                replies[at] = error
        return replies

    async def compare_and_set(self, key: str, old: bytes, new: Arg) -> bool:
        """Sets a string only if it still has the old value, which is b"" for a missing one."""
        return bool(await self.run(_SWAP, [key], old, new, replicated=True))

    async def read_stream(
        self, key: str, after: str, count: int, block_ms: int
    ) -> list[StreamEntry]:
        """Returns a stream's next ids and fields. It waits up to `block_ms` for one, if not 0."""
        block = ("BLOCK", block_ms) if block_ms else ()
        async with as_store_error(CALL_S_MAX + block_ms / 1000):
            streams = await self._send(
                key, ("XREAD", "COUNT", count, *block, "STREAMS", key, after)
            )
        return streams[0][1] if streams else []

    async def wake(self, key: str) -> None:
        """Has a key's server end its overdue reads, as it does after any command."""
        await self.ask(self.address_of(key), "PING")

    def primaries(self) -> list[Address]:
        return sorted(self._topology.primaries())

    async def ask(self, server: Address, *command: Arg) -> Any:
        """Sends a command that names no key to one server."""
        async with as_store_error(CALL_S_MAX), self._turns:
            return (await self._pool.exchange(server, command))[0]

    async def info(self, server: Address, *sections: str) -> dict[str, str]:
        return as_info(await self.ask(server, "INFO", *sections))

    async def scan(self, pattern: str, only: Address | None = None) -> AsyncIterator[list[str]]:
        """Yields keys by the page, from every primary or only from one. A key may come twice."""
        for server in [only] if only else self.primaries():
            cursor = None
            while cursor != b"0":
                scan = ("SCAN", cursor or 0, "MATCH", pattern, "COUNT", SCAN_KEYS)
                cursor, found = await self.ask(server, *scan)
                # Only damage gives a key any other letters, and then nothing refers to it.
                yield [key.decode() for key in found if key.isascii()]

    def address_of(self, key: str) -> Address:
        return self._topology.address_of(key)

    def server_of(self, key: str) -> PrimaryTerm:
        address = self._topology.address_of(key)
        return address, self._pool.breaks[address]

    async def dial(self, address: Address) -> RespConnection:
        async with as_store_error(CALL_S_MAX):
            return await self._pool.dial(address)

    async def _send(self, key: str, command: Sequence[Arg], replicated: bool = False) -> Any:
        # WAIT covers only what was written on its own connection.
        wanted = self.replicas if replicated else 0
        wait = [("WAIT", wanted, REPLICAS_MS_MAX)] if wanted else []
        address, (reply, *holders) = await self._follow_redirects(key, [command, *wait])
        if holders:
            if holders[0] < wanted:
                raise StoreError(f"{holders[0]} replicas answer, and --replicas is {wanted}")
            await self._topology.vouch_for(address)
        return reply

    async def _follow_redirects(
        self, key: str, commands: list[Sequence[Arg]]
    ) -> tuple[Address, list[Any]]:
        """Sends commands, and follows redirects, each of which means that nothing was done."""
        while True:
            address = self.address_of(key)
            try:
                try:
                    return address, await self._pool.exchange(address, *commands)
                except MovedError:
                    raise
                except AskError as ask:
                    address = (ask.host or address[0], ask.port)
                    return address, (await self._pool.exchange(address, ["ASKING"], *commands))[1:]
            except MovedError as move:
                self._topology.moved(move.slot_id, (move.host or address[0], move.port))
            except TryAgainError:
                pass
            await asyncio.sleep(REDIRECT_REST_S)
