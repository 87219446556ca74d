"""Hands each role its parts, and runs them until a signal comes."""

import contextlib
import random
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from typing import Any

import uvloop

from nertz.bots.house import House
from nertz.cli.door import Door
from nertz.gateway.app import health_app, serving_gateway
from nertz.gateway.parts import Parts
from nertz.gateway.server import serving
from nertz.process.logs import start_logging
from nertz.process.tasks import in_background, persist, stop_on_signals
from nertz.projector.projector import Projector
from nertz.sequencer.sequencer import Sequencer
from nertz.store.errors import StoreError
from nertz.store.leases import Lease, Role
from nertz.store.opening import open_store
from nertz.store.runner import LeaseRunner
from nertz.store.site import Store

ALL_ROLES: list[Role] = ["gateway", "sequencer", "projector", "bots"]

_WORKERS: dict[Role, Callable[[Store, Lease], Coroutine[Any, Any, None]]] = {
    "sequencer": lambda store, lease: Sequencer(store, lease, random.SystemRandom()).run(),
    "projector": lambda store, lease: Projector(store, lease).run(),
    "bots": lambda store, lease: House(store, lease, random.Random()).run(),
}


def run(
    url: str,
    roles: Sequence[Role],
    door: Door | None,
    replicas: int,
    partitions: int = 1,
    *,
    owns_store: bool = False,
) -> None:
    async def until_stopped() -> None:
        async with open_store(url, replicas=replicas, partitions=partitions) as store:
            if owns_store:
                with contextlib.suppress(StoreError):
                    await store.leases.forget_all()
            stop = stop_on_signals()
            async with running(store, roles, door):
                is_site = "gateway" in roles
                print(door.directions() if door and is_site else f"Running: {roles[0]}", flush=True)
                await stop.wait()

    start_logging()
    uvloop.run(until_stopped())


@contextlib.asynccontextmanager
async def running(store: Store, roles: Sequence[Role], door: Door | None) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as stack:
        if door and "gateway" in roles:
            parts = Parts(store, door.links, door.trusted_clients)
            await stack.enter_async_context(
                serving_gateway(parts, door.listener, door.trusted_proxies)
            )
        elif door:
            await stack.enter_async_context(serving(health_app(store), door.listener))
        # Last in and so first out: a handover does not wait for the port to close.
        async with in_background(
            *(persist(_runner(store, role).run) for role in roles if role in _WORKERS)
        ):
            yield


def _runner(store: Store, role: Role) -> LeaseRunner:
    return LeaseRunner(store.leases, role, lambda lease: _WORKERS[role](store, lease))
