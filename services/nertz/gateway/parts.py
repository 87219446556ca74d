"""What routes and sessions are handed."""

from typing import Annotated, NamedTuple

from fastapi import Depends
from starlette.requests import HTTPConnection

from nertz.gateway.limits import Limits
from nertz.gateway.links import Links
from nertz.gateway.pulse import Pulse
from nertz.gateway.socket.audience import Audiences
from nertz.store.site import Store


class Parts(NamedTuple):
    store: Store
    links: Links
    limits: Limits
    pulse: Pulse
    audiences: Audiences


async def _of_this_app(request: HTTPConnection) -> Parts:
    parts: Parts = request.app.state.parts
    return parts


Gateway = Annotated[Parts, Depends(_of_this_app)]


def address_of(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
