"""Shares a role's partitions out among its processes, and runs a worker for each one held."""

import asyncio
import contextlib
import itertools
import logging
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn, TypeVarTuple

from nertz.process.meters import LeaseChange, Meters
from nertz.process.tasks import cancel_all, first_of
from nertz.store.coordination.leases import Lease, Leases, Role
from nertz.store.errors import FormatError, StoreError

STEP_MS: dict[Role, int] = {"sequencer": 200, "projector": 400, "bots": 400}
"""How often a process renews its leases and looks at its share. Moves wait for a sequencer."""
SILENT_STEPS = 5
"""A process that misses this many is replaced, if another is there to take over."""
BRIEF_S = 0.5
STAND_ASIDE_S = 10

Work = Callable[[Lease], Coroutine[Any, Any, None]]
_Args = TypeVarTuple("_Args")

log = logging.getLogger(__name__)


class LeaseRunner:
    """A worker that fails is not patched up: it loses its lease, and a new one starts afresh.

    So after a commit whose result is unknown, no memory is trusted, and if that commit is still
    on its way, the new token shuts it out.
    """

    def __init__(
        self, leases: Leases, role: Role, work: Work, name: str = "", meters: Meters | None = None
    ) -> None:
        self._leases = leases
        self._role = role
        self._work = work
        self._member = name or secrets.token_hex(6)
        self._meters = meters or Meters()
        self._workers: dict[Lease, asyncio.Task[None]] = {}
        self._step_ms = STEP_MS[role]
        self._silent_ms = SILENT_STEPS * self._step_ms
        self._has_joined = False
        self._logged: set[int] = set()
        self._is_outdated = False

    @property
    def held(self) -> set[int]:
        return {lease.partition for lease in self._workers}

    async def run(self) -> None:
        try:
            with self._meters.following(("held", self._role), self._count_working):
                await self._keep_stepping()
        finally:
            await self.stop()

    async def step(self) -> None:
        """Takes or gives up leases to match this process's share, moving as few as it can."""
        members = await self._leases.heartbeat(self._role, self._member, self._silent_ms)
        partitions = await self._leases.partition_count()
        share = len(range(members.index(self._member), partitions, len(members)))

        await self._give_up([lease for lease, worker in self._workers.items() if worker.done()])
        if (surplus := list(self._workers)[share:]) or not self._has_joined:
            await self._give_up(surplus)
            await self._leases.nudge(self._role)
            self._has_joined = True
        if len(self._workers) < share:
            for partition in await self._free(sorted(set(range(partitions)) - self.held)):
                terms = (self._role, partition, self._member, self._silent_ms)
                if len(self._workers) < share and (lease := await self._leases.acquire(*terms)):
                    self._workers[lease] = asyncio.create_task(self._serve(lease))
                    self._count("acquired")
        self._log_any_change()

    async def stop(self) -> None:
        """Hands everything over, so that the others need not wait for it to lapse."""
        await self._give_up(list(self._workers))
        self._log_any_change()
        await _briefly(self._leases.resign, self._role, self._member)
        await _briefly(self._leases.nudge, self._role)

    async def _keep_stepping(self) -> NoReturn:
        last_nudge = "0"
        while True:
            try:
                await self.step()
                last_nudge = await self._leases.await_nudge(self._role, last_nudge, self._step_ms)
            except StoreError as error:
                fields = {"role": self._role}
                log.warning("The %s cannot use the store: %s", self._role, error, extra=fields)
                await asyncio.sleep(self._step_ms / 1000)
            if self._is_outdated:
                await self._stand_aside()

    async def _stand_aside(self) -> None:
        """Gives up every partition for a while, since others take only their share otherwise."""
        await self.stop()
        await asyncio.sleep(STAND_ASIDE_S)
        self._is_outdated = self._has_joined = False

    async def _free(self, partitions: list[int]) -> list[int]:
        asks = [_briefly(self._leases.is_free, self._role, n, self._silent_ms) for n in partitions]
        return list(itertools.compress(partitions, await asyncio.gather(*asks)))

    async def _give_up(self, leases: list[Lease]) -> None:
        workers = [self._workers.pop(lease) for lease in leases]
        self._count("released", sum(not worker.done() for worker in workers))
        await cancel_all(workers)
        await asyncio.gather(*(_briefly(self._leases.release, lease) for lease in leases))

    async def _serve(self, lease: Lease) -> None:
        role, partition, _ = lease
        fields = {"role": role, "partition": partition}
        try:
            await first_of(self._work(lease), self._keep(lease))
        except FormatError as error:
            self._is_outdated = True
            log.error("The %s stands aside: partition %d %s.", role, partition, error, extra=fields)
        except StoreError as error:
            log.warning(
                "The %s of partition %d starts over: %s", role, partition, error, extra=fields
            )
        except Exception:
            log.exception("The %s of partition %d failed", role, partition, extra=fields)
        self._count("lost")

    async def _keep(self, lease: Lease) -> NoReturn:
        while True:
            await asyncio.sleep(self._step_ms / 1000)
            if not await self._leases.renew(lease):
                raise StoreError("it has lost its lease")

    def _count_working(self) -> int:
        return sum(not worker.done() for worker in self._workers.values())

    def _count(self, change: LeaseChange, times: int = 1) -> None:
        self._meters.add(("leases", self._role, change), times)

    def _log_any_change(self) -> None:
        if self.held != self._logged:
            self._logged, held = self.held, sorted(self.held)
            fields = {"role": self._role, "partitions": held}
            log.info("Partitions held as %s: %s", self._role, held or "none", extra=fields)


async def _briefly(call: Callable[[*_Args], Awaitable[bool | None]], *args: *_Args) -> bool | None:
    """Makes a call, or returns None if it fails or is slow, so one shard holds up no other."""
    with contextlib.suppress(StoreError, TimeoutError):
        async with asyncio.timeout(BRIEF_S):
            return await call(*args)
    return None
