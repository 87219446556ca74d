"""Hands each role its parts, and runs them until a signal comes."""

import contextlib
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

import uvloop

from nertz.bots.house import House
from nertz.cli.door import Door
from nertz.gateway.app import gateway_app, health_app
from nertz.gateway.server import serving
from nertz.process.errors import OperatorError
from nertz.process.logs import start_logging
from nertz.process.tasks import in_background, stop_on_signals
from nertz.projector.projector import Projector
from nertz.sequencer.sequencer import Sequencer
from nertz.store.connection import StoreError
from nertz.store.leases import Lease, Role
from nertz.store.runner import LeaseRunner
from nertz.store.site import Store, open_store

ALL_ROLES: list[Role] = ["gateway", "sequencer", "projector", "bots"]

_WORKERS: dict[Role, Callable[[Store, Lease], Awaitable[None]]] = {
    "sequencer": lambda store, lease: Sequencer(store, lease, random.SystemRandom()).run(),
    "projector": lambda store, lease: Projector(store, lease).run(),
    "bots": lambda store, lease: House(store, lease, random.Random()).run(),
}


def run(url: str, roles: Sequence[Role], door: Door | None, *, owns_store: bool = False) -> None:
    start_logging()
    uvloop.run(_run(url, roles, door, owns_store))


async def _run(url: str, roles: Sequence[Role], door: Door | None, owns_store: bool) -> None:
    async with open_store(url) as store:
        try:
            await (store.leases.forget_all() if owns_store else store.leases.partition_count())
        except StoreError as error:
            raise OperatorError(
                f"The store refuses to be used ({error}): see to that first."
            ) from None
        stop = stop_on_signals()
        async with running(store, roles, door):
            is_site = door and "gateway" in roles
            print(door.directions() if door and is_site else f"Running: {roles[0]}", flush=True)
            await stop.wait()


@contextlib.asynccontextmanager
async def running(store: Store, roles: Sequence[Role], door: Door | None) -> AsyncIterator[None]:
    """The door closes first, so that the sequencer hears of the sockets that close with it."""
    runners = [_runner(store, role).run() for role in roles if role in _WORKERS]
    async with in_background(*runners), contextlib.AsyncExitStack() as stack:
        if door and "gateway" in roles:
            app = gateway_app(store, door.links, door.trusted_clients)
            await stack.enter_async_context(
                serving(await stack.enter_async_context(app), door.listener)
            )
        elif door:
            await stack.enter_async_context(serving(health_app(store), door.listener))
        yield


def _runner(store: Store, role: Role) -> LeaseRunner:
    return LeaseRunner(store.leases, role, lambda lease: _WORKERS[role](store, lease))
