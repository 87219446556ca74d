"""Who is asking: a bearer token, or the same token in our pages' cookie."""

from typing import Annotated

from fastapi import Depends, Request, Response

from nertz.gateway.api.problems import ProblemError
from nertz.gateway.links import asked_origin
from nertz.gateway.parts import Gateway
from nertz.store.players import Player

COOKIE = "nertz_token"
COOKIE_DAYS = 400
"""The longest that browsers keep one. Each page that is opened renews it."""


def remember(request: Request, response: Response, secret: str, cookie: str = COOKIE) -> None:
    response.set_cookie(
        cookie,
        secret,
        max_age=COOKIE_DAYS * 24 * 60 * 60,
        httponly=True,
        samesite="lax",
        secure=asked_origin(request).url.startswith("https:"),
    )


def token_of(request: Request) -> str:
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    return bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")


async def _visitor(request: Request, gateway: Gateway) -> Player | None:
    return await gateway.store.players.with_token(token_of(request))


Visitor = Annotated[Player | None, Depends(_visitor)]


async def _known_player(visitor: Visitor) -> Player:
    if visitor is None:
        message = "This needs a player's token: get one from POST /api/guests."
        raise ProblemError(401, "bad_token", message)
    return visitor


KnownPlayer = Annotated[Player, Depends(_known_player)]
