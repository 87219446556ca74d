"""Whether the process lives, and whether it can do its work."""

from fastapi import APIRouter

from nertz.store.site import Store


def router(store: Store) -> APIRouter:
    routes = APIRouter()

    @routes.get("/healthz")
    async def lives() -> dict[str, str]:
        return {"status": "alive"}

    @routes.get("/readyz")
    async def is_ready() -> dict[str, str]:
        await store.leases.partition_count()
        return {"status": "ready"}

    return routes
