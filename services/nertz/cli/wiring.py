"""Opens the store, and runs a process's roles until a signal comes."""

import contextlib
import functools
import gc
import logging
import os
import random
import secrets
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from importlib import metadata
from typing import NamedTuple

import uvloop

from nertz.cli.listener import Listener
from nertz.cli.progress import server_progress
from nertz.database.errors import DatabaseError
from nertz.gateway.api import health, metrics
from nertz.gateway.app import app_with, serving_gateway
from nertz.gateway.transport.server import serving
from nertz.ops.roles import new_bots, new_gateway, new_recorder, new_sequencer, run_projector
from nertz.ops.safety import join_site
from nertz.ops.settings import shown_settings
from nertz.process.errors import OperatorError
from nertz.process.huge_pages import use_huge_pages
from nertz.process.logs import start_logging
from nertz.process.meters import Meters
from nertz.process.open_files import raise_open_file_limit
from nertz.process.tasks import in_background, stop_on_signals, supervise
from nertz.process.usage import Usage
from nertz.rules.formats import FORMAT
from nertz.store.coordination.leases import Role
from nertz.store.coordination.processes import Process
from nertz.store.coordination.runner import LeaseRunner, Work
from nertz.store.driver.url import without_passwords
from nertz.store.errors import StoreError, UnfitError
from nertz.store.open import Store, open_store
from nertz.store.site.settings import Changes

ALL_ROLES: list[Role] = ["gateway", "sequencer", "projector", "bots"]
GC_THRESHOLDS = (4000, 0, 300)
"""A collection stops every table while it lasts, so those of young objects are kept small. Sockets
and tables, which are many and live long, leave no cycles behind, so a full one can be rare."""
VERSION = metadata.version("nertz")

log = logging.getLogger(__name__)


class StoreOptions(NamedTuple):
    """What a server's flags say of its store and its site."""

    url: str
    changes: Changes
    allow_data_loss: bool
    partitions: int = 1
    owns_store: bool = False
    is_worker: bool = False
    """True if other workers may be running on the store, even if it is the site's own."""


def run(
    options: StoreOptions,
    roles: Sequence[Role],
    listener: Listener | None,
    *,
    on_ready: Callable[[], None] | None = None,
    meters: Meters | None = None,
    usage: Usage | None = None,
) -> None:
    """Runs the roles until a signal. Once up, it prints its directions or calls `on_ready`."""

    async def until_stopped() -> None:
        async with opened(options) as store:
            stop = stop_on_signals()
            async with running(store, roles, listener, meters=meters, usage=usage):
                started = (VERSION, ", ".join(roles), without_passwords(options.url))
                log.info("Nertz %s has started as %s, on %s", *started, extra={"version": VERSION})
                if on_ready:
                    on_ready()
                elif listener and "gateway" in roles:
                    print(listener.directions(shown_settings(store)), flush=True)
                else:
                    lines = [f"Running: {roles[0]}", *shown_settings(store).lines()]
                    print("\n".join(lines), flush=True)
                await stop.wait()
        log.info("Nertz has stopped")

    start_logging()
    raise_open_file_limit()
    use_huge_pages()
    gc.freeze()
    gc.set_threshold(*GC_THRESHOLDS)
    uvloop.run(until_stopped())


@contextlib.asynccontextmanager
async def opened(options: StoreOptions) -> AsyncIterator[Store]:
    url, allowed = options.url, options.allow_data_loss
    async with open_store(url, partitions=options.partitions, allow_data_loss=allowed) as store:
        try:
            await join_site(
                store, options.changes, allow_data_loss=allowed, owns_store=options.owns_store
            )
        except DatabaseError as error:
            raise OperatorError(str(error)) from None
        except UnfitError as error:
            raise OperatorError(f"The store at {without_passwords(url)} {error}.") from None
        if options.owns_store and not options.is_worker:
            with contextlib.suppress(StoreError):
                await store.leases.forget_all()
            await _migrate(store)
        # Our own store is mended before it starts.
        upkeep = [] if options.owns_store else [supervise(store.aof_rewriter().run)]
        async with in_background(*upkeep):
            yield store


async def _migrate(store: Store) -> None:
    """Moves an older data folder's history into its database, while nobody is playing yet."""
    # After a failure the projector goes on with it, and logs the cause.
    with contextlib.suppress(DatabaseError, StoreError), server_progress() as report:
        await new_recorder(store).fill(report)


@contextlib.asynccontextmanager
async def running(
    store: Store,
    roles: Sequence[Role],
    listener: Listener | None,
    *,
    meters: Meters | None = None,
    usage: Usage | None = None,
) -> AsyncIterator[None]:
    meters, process = meters or Meters(), _this_process(store, roles)
    work: dict[Role, Work] = {
        "sequencer": lambda lease: new_sequencer(store, lease, random.SystemRandom(), meters).run(),
        "projector": lambda lease: run_projector(store, lease),
        "bots": lambda lease: new_bots(store, lease, random.Random(), meters).run(),
    }
    runners = [
        LeaseRunner(store.leases, role, work[role], process.name, meters)
        for role in roles
        if role in work
    ]
    async with contextlib.AsyncExitStack() as stack:
        await stack.enter_async_context(store.processes.listing(process))
        if meters.is_shared:
            await stack.enter_async_context(in_background(meters.keep_fresh()))
        if {"gateway", "projector"} & set(roles):
            folding = supervise(new_recorder(store).keep_temporary)
            await stack.enter_async_context(in_background(folding))
        if listener:
            trusted, stats, leases = listener.settings.trusted_clients, store.stats, store.leases
            checks = health.router(stats, leases)
            scrapes = functools.partial(
                metrics.router, stats, leases, store.database, meters, roles, trusted
            )
            private: socket.socket | None = listener.main_socket
            if "gateway" in roles:
                gateway = new_gateway(store, listener.settings, usage, meters)
                app = app_with(checks, scrapes(is_public=True))
                public = serving_gateway(gateway, app, listener.main_socket, meters)
                await stack.enter_async_context(public)
                private = listener.metrics_socket
            if private:
                app = app_with(checks, scrapes(is_public=False))
                await stack.enter_async_context(serving(app, private))
        # Last in and so first out: a handover does not wait for the port to close.
        async with in_background(*(supervise(runner.run) for runner in runners)):
            yield


def _this_process(store: Store, roles: Sequence[Role]) -> Process:
    return Process(
        name=secrets.token_hex(6),
        roles=list(roles),
        host=socket.gethostname(),
        pid=os.getpid(),
        version=VERSION,
        started_ms=store.clock.now_ms(),
        replicas=store.replicas,
        format=FORMAT,
    )
