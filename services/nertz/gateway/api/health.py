"""Whether the process lives, and whether it can do its work."""

import asyncio

from fastapi import APIRouter

from nertz.gateway.api.problems import ProblemError
from nertz.gateway.api.recent import Recent
from nertz.store.errors import StoreError
from nertz.store.site import Store

PROBE_S_MAX = 1.5
BELIEVE_MS = 200
"""A probe writes to the store, so however many ask, there is at most one in this time."""


async def trouble_with(store: Store) -> str | None:
    try:
        await asyncio.wait_for(store.probe(), PROBE_S_MAX)
    except (StoreError, TimeoutError) as error:
        # Not the error's own words, which can hold the store's address.
        if "maxmemory" in str(error):
            return "The store is full."
        return "The store lacks replicas." if "replicas" in str(error) else "The store is down."
    return None


def router(store: Store) -> APIRouter:
    routes = APIRouter()
    recent = Recent(lambda: trouble_with(store), store.clock, BELIEVE_MS)

    @routes.get("/healthz")
    async def lives() -> dict[str, str]:
        return {"status": "alive"}

    @routes.get("/readyz")
    async def is_ready() -> dict[str, str]:
        if trouble := await recent.get():
            raise ProblemError(503, "unavailable", trouble)
        return {"status": "ready"}

    return routes
