"""Shares a role's partitions out among its processes, and runs a worker for each one held."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Awaitable, Callable

from nertz.process.tasks import cancel_all
from nertz.store.connection import StoreError
from nertz.store.leases import Lease, Leases, Role

STEP_S = 0.5
FAREWELL_S = 1

log = logging.getLogger(__name__)


class LeaseRunner:
    """A worker that fails is not patched up: it loses its lease, and a new one starts afresh.

    So after a commit whose result is unknown, no memory is trusted, and if that commit is still
    on its way, the new token shuts it out.
    """

    def __init__(
        self, leases: Leases, role: Role, work: Callable[[Lease], Awaitable[None]]
    ) -> None:
        self._leases = leases
        self._role = role
        self._work = work
        self._member = secrets.token_hex(6)
        self._workers: dict[Lease, asyncio.Task[None]] = {}

    @property
    def held(self) -> set[int]:
        return {lease.partition for lease in self._workers}

    async def run(self) -> None:
        was_failing = False
        try:
            while True:
                try:
                    await self.step()
                    was_failing = False
                except StoreError as error:
                    if not was_failing:
                        log.warning("The %s cannot use the store: %s", self._role, error)
                    was_failing = True
                await asyncio.sleep(STEP_S)
        finally:
            await self.stop()

    async def step(self) -> None:
        members = await self._leases.heartbeat(self._role, self._member)
        partitions = await self._leases.partition_count()
        share = set(range(members.index(self._member), partitions, len(members)))
        await asyncio.gather(*(self._keep_or_drop(lease, share) for lease in self._workers))
        for partition in share - self.held:
            if lease := await self._leases.acquire(self._role, partition):
                self._workers[lease] = asyncio.create_task(self._serve(lease))

    async def stop(self) -> None:
        """Hands everything back, so that the others need not wait for it to lapse."""
        await cancel_all(self._workers.values())
        with contextlib.suppress(StoreError, TimeoutError):
            async with asyncio.timeout(FAREWELL_S):
                await self._leases.resign(self._role, self._member)
                await asyncio.gather(*map(self._leases.release, self._workers))
        self._workers.clear()

    async def _keep_or_drop(self, lease: Lease, share: set[int]) -> None:
        is_wanted = lease.partition in share and not self._workers[lease].done()
        if is_wanted and await self._leases.renew(lease):
            return
        if worker := self._workers.pop(lease, None):
            await cancel_all([worker])
            await self._leases.release(lease)

    async def _serve(self, lease: Lease) -> None:
        try:
            await self._work(lease)
        except StoreError as error:
            log.warning(
                "The %s of partition %d starts over: %s", lease.role, lease.partition, error
            )
        except Exception:
            log.exception("The %s of partition %d failed", lease.role, lease.partition)
