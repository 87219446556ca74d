"""The gateway as an ASGI application."""

import contextlib
from collections.abc import AsyncIterator, Sequence

from fastapi import FastAPI

from nertz.gateway.api import guests, health, players, problems, replays, tables
from nertz.gateway.api.body_limit import BodyLimit
from nertz.gateway.limits import Limits, Network
from nertz.gateway.links import Links
from nertz.gateway.pages import routes as pages
from nertz.gateway.pages.assets import Assets
from nertz.gateway.parts import Parts
from nertz.gateway.pulse import Pulse
from nertz.gateway.socket import route as socket
from nertz.gateway.socket.audience import Audiences
from nertz.process.tasks import in_background
from nertz.store.site import Store


@contextlib.asynccontextmanager
async def gateway_app(
    store: Store, links: Links, trusted_clients: Sequence[Network]
) -> AsyncIterator[FastAPI]:
    app = health_app(store)
    pulse = Pulse(store.leases)
    app.state.parts = Parts(
        store, links, Limits(trusted_clients, store.clock), pulse, Audiences(store)
    )
    app.add_middleware(BodyLimit)
    for resource in (guests, tables, replays, players, socket, pages):
        app.include_router(resource.router)
    app.mount("/static", Assets())

    await pulse.beat()
    async with in_background(pulse.run()):
        yield app


def health_app(store: Store) -> FastAPI:
    """All that the other roles serve."""
    # FastAPI's own documentation pages load scripts from another site.
    app = FastAPI(title="Nertz", docs_url=None, redoc_url=None, openapi_url="/api/openapi.json")
    problems.install(app)
    app.include_router(health.router(store))
    return app
