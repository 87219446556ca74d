"""Which processes live, and which of them holds each partition."""

import secrets
from typing import Literal, NamedTuple, get_args

from nertz.process.clock import Clock
from nertz.process.meters import LEASED_ROLES
from nertz.store import keys
from nertz.store.coordination.format_version import FormatVersion, read_count
from nertz.store.driver.commands import Script
from nertz.store.driver.connection import Connection
from nertz.store.driver.maxmemory import call_even_if_full

Role = Literal["gateway", "sequencer", "projector", "bots"]

LEASE_MS = 2000

_HEARTBEAT = Script(__file__, "heartbeat.lua")
_RAISE_COUNT = Script(__file__, "raise_count.lua")
_LIVING = Script(__file__, "living.lua")
_TAKE_LEASE = Script(__file__, "take_lease.lua")
_KEEP_LEASE = Script(__file__, "keep_lease.lua")


class Lease(NamedTuple):
    role: Role
    partition: int
    token: str
    """The holder's name and a random part, since a counter would repeat itself after a failover."""


class Leases:
    def __init__(
        self, connection: Connection, clock: Clock, partitions: int, format_version: FormatVersion
    ) -> None:
        self._connection = connection
        self._clock = clock
        self._partitions = partitions
        self._format_version = format_version

    async def partition_count(self) -> int:
        """Returns the most partitions that any process has asked for. Fewer would strand tables."""
        # Here, so that a store that was still loading at the start is vetted before any lease.
        await self._format_version.vet(will_write=self._partitions > 0)
        count = await read_count(self._connection, keys.PARTITIONS)
        if count < self._partitions:
            count = await self._connection.run(
                _RAISE_COUNT, [keys.PARTITIONS], self._partitions, replicated=True
            )
        return count

    async def heartbeat(self, role: Role, member: str, believe_ms: int = LEASE_MS) -> list[str]:
        """Says that this member lives, sets the clock, and returns all who live, in order."""
        asked_at_ms = self._clock.steady_ms()
        now_ms, members = await self._connection.run(
            _HEARTBEAT, [keys.members(role)], member, believe_ms
        )
        self._clock.correct(now_ms, asked_at_ms)
        return sorted(name.decode(errors="replace") for name in members)

    async def living(self, role: Role) -> set[str]:
        return {
            name.decode(errors="replace")
            for name in await self._connection.run(_LIVING, [keys.members(role)])
        }

    async def resign(self, role: Role, member: str) -> None:
        await self._connection.call("ZREM", keys.members(role), member)

    async def nudge(self, role: Role) -> None:
        """Tells a role's processes to look at their shares now."""
        nudge = ("MAXLEN", 1, "*", "nudge", "")
        await call_even_if_full(self._connection, "XADD", keys.nudges(role), *nudge)

    async def await_nudge(self, role: Role, last: str, block_ms: int) -> str:
        """Waits for a nudge that is newer than the last, and returns the id of the latest."""
        nudges = await self._connection.read_stream(keys.nudges(role), last, 1, block_ms)
        return nudges[0][0].decode() if nudges else last

    async def is_free(self, role: Role, partition: int, silent_ms: int) -> bool:
        """True if nobody has renewed the lease for that long."""
        return await self._take(Lease(role, partition, token=""), silent_ms)

    async def holders(self, partition: int) -> dict[Role, str | None]:
        tokens = await self._connection.call(
            "MGET", *(keys.lease(partition, role) for role in LEASED_ROLES)
        )
        names = [token and token.decode(errors="replace").partition(".")[0] for token in tokens]
        return dict(zip(LEASED_ROLES, names, strict=True))

    async def acquire(
        self, role: Role, partition: int, holder: str = "", silent_ms: int = LEASE_MS
    ) -> Lease | None:
        """Takes a lease that nobody has renewed for that long. The fence shuts its holder out."""
        lease = Lease(role, partition, f"{holder}.{secrets.token_hex(6)}")
        return lease if await self._take(lease, silent_ms) else None

    async def renew(self, lease: Lease) -> bool:
        return await self._keep(lease, LEASE_MS)

    async def release(self, lease: Lease) -> None:
        await self._keep(lease, 0)

    async def forget_all(self) -> None:
        """Drops every lease, so that a store's only process need not wait for them to lapse."""
        partitions = await self.partition_count()
        await self._connection.call("DEL", keys.PROCESSES)
        for role in get_args(Role):
            await self._connection.call("DEL", keys.members(role))
            for partition in range(partitions):
                await self._connection.call("DEL", keys.lease(partition, role))

    async def _take(self, lease: Lease, silent_ms: int) -> bool:
        key = keys.lease(lease.partition, lease.role)
        terms = (lease.token, LEASE_MS, max(0, LEASE_MS - silent_ms))
        return bool(await self._connection.run(_TAKE_LEASE, [key], *terms))

    async def _keep(self, lease: Lease, length_ms: int) -> bool:
        key = keys.lease(lease.partition, lease.role)
        return bool(await self._connection.run(_KEEP_LEASE, [key], lease.token, length_ms))
