"""Whether the process lives, and whether it can do its work."""

import asyncio

from fastapi import APIRouter

from nertz.gateway.api.problems import ProblemError
from nertz.store.errors import StoreError
from nertz.store.site import Store

PROBE_S_MAX = 1.5
BELIEVE_MS = 200
"""A probe writes to the store, so however many ask, there is at most one in this time."""


class _Readiness:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._probing = asyncio.Lock()
        self._trouble: str | None = None
        self._good_until_ms = 0

    async def trouble(self) -> str | None:
        async with self._probing:
            if self._store.clock.steady_ms() >= self._good_until_ms:
                self._trouble = await self._probe()
                self._good_until_ms = self._store.clock.steady_ms() + BELIEVE_MS
        return self._trouble

    async def _probe(self) -> str | None:
        try:
            await asyncio.wait_for(self._store.probe(), PROBE_S_MAX)
        except (StoreError, TimeoutError) as error:
            # Not the error's own words, which can hold the store's address.
            if "maxmemory" in str(error):
                return "The store is full."
            return "The store lacks replicas." if "replicas" in str(error) else "The store is down."
        return None


def router(store: Store) -> APIRouter:
    routes, readiness = APIRouter(), _Readiness(store)

    @routes.get("/healthz")
    async def lives() -> dict[str, str]:
        return {"status": "alive"}

    @routes.get("/readyz")
    async def is_ready() -> dict[str, str]:
        if trouble := await readiness.trouble():
            raise ProblemError(503, "unavailable", trouble)
        return {"status": "ready"}

    return routes
