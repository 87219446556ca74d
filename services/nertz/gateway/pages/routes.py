"""The home page and the table's page."""

from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from fastapi.templating import Jinja2Templates

from nertz.gateway.api.identity import COOKIE, Visitor, remember
from nertz.gateway.api.lookup import find_table
from nertz.gateway.limits import LimitError
from nertz.gateway.pages.assets import WORDS
from nertz.gateway.parts import Allowed, Gateway
from nertz.rules.presets import PRESETS
from nertz.store.errors import StoppedError, StoreError
from nertz.store.players import Player


class _PageRoute(APIRoute):
    """While the store is down, a person gets a page and not the interface's JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_outage(request: Request) -> Response:
            try:
                return await handle(request)
            except StoreError:
                return _unavailable(request)

        return handle_outage


router = APIRouter(include_in_schema=False, route_class=_PageRoute)

_templates = Jinja2Templates(Path(__file__).parent / "templates")

_PLAYERS = {name: (preset.players[0], preset.players[-1]) for name, preset in PRESETS.items()}

_HEADERS = {
    # A page holds its visitor's name, and a private table's address is its key.
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@router.api_route("/", methods=["GET", "HEAD"])
async def home(request: Request, visitor: Visitor) -> Response:
    return _page(request, visitor, "home.html", {})


@router.api_route("/t/{table}", methods=["GET", "HEAD"])
async def table_page(
    table: str, request: Request, visitor: Visitor, gateway: Gateway, allowance: Allowed
) -> Response:
    try:
        loaded = await find_table(table, visitor, gateway, allowance)
    except StoppedError:
        return _notice(request, visitor, 410, WORDS["endings"]["table_closed"], WORDS["stopped"])
    except LimitError as error:
        return _notice(request, visitor, 429, WORDS["slow_down"], str(error))
    if loaded is None:
        return _notice(request, visitor, 404, WORDS["endings"]["no_table"], WORDS["no_table_hint"])
    table = loaded.table.view.table
    is_local = gateway.links.origin(request).is_local
    link = None if is_local else gateway.links.table(request, table)
    return _page(request, visitor, "table.html", {"table": table, "link": link})


def _unavailable(request: Request) -> Response:
    """A page that loads itself again until the store is back. It leaves the cookie alone."""
    facts = {"title": WORDS["reconnecting"], "hint": WORDS["unavailable"], "will_pass": True}
    context = {"facts": facts, "words": WORDS}
    return _templates.TemplateResponse(
        request, "notice.html", context, 503, _HEADERS | {"Refresh": "3"}
    )


def _notice(
    request: Request, player: Player | None, status: int, title: str, hint: str
) -> Response:
    return _page(request, player, "notice.html", {"title": title, "hint": hint}, status)


def _page(
    request: Request, player: Player | None, template: str, facts: dict[str, Any], status: int = 200
) -> Response:
    token = request.cookies.get(COOKIE)
    me = {"player": player.id, "name": player.name} if player else None
    context = {"facts": {**facts, "me": me, "players": _PLAYERS}, "words": WORDS}
    response = _templates.TemplateResponse(request, template, context, status, _HEADERS)
    if token and player:
        remember(request, response, token)
    elif token:
        # From a site that once had this address. Left there, it would get the socket refused.
        response.delete_cookie(COOKIE)
    return response
