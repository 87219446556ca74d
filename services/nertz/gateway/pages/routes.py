"""The home page and the table's page."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.templating import Jinja2Templates

from nertz.gateway.api.identity import COOKIE, remember
from nertz.gateway.pages.assets import WORDS
from nertz.gateway.parts import Gateway, Parts
from nertz.rules.presets import PRESETS
from nertz.store.ids import read_table_id

router = APIRouter(include_in_schema=False)

_templates = Jinja2Templates(Path(__file__).parent / "templates")

_PLAYERS = {name: (preset.players[0], preset.players[-1]) for name, preset in PRESETS.items()}

_HEADERS = {
    # A page holds its visitor's name, and a private table's address is its key.
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@router.api_route("/", methods=["GET", "HEAD"])
async def home(request: Request, gateway: Gateway) -> Response:
    return await _page(request, gateway, "home.html", {})


@router.api_route("/t/{typed_id}", methods=["GET", "HEAD"])
async def table_page(typed_id: str, request: Request, gateway: Gateway) -> Response:
    table = read_table_id(typed_id)
    if table is None or not await gateway.store.logs.exists(table):
        return await _page(request, gateway, "no_table.html", {}, status=404)
    is_local = gateway.links.origin(request).is_local
    link = None if is_local else gateway.links.table(request, table)
    return await _page(request, gateway, "table.html", {"table": table, "link": link})


async def _page(
    request: Request, gateway: Parts, template: str, facts: dict[str, Any], status: int = 200
) -> Response:
    token = request.cookies.get(COOKIE)
    player = await gateway.store.players.with_token(token) if token else None
    me = {"player": player.id, "name": player.name} if player else None
    context = {"facts": {**facts, "me": me, "players": _PLAYERS}, "words": WORDS}
    response = _templates.TemplateResponse(request, template, context, status, _HEADERS)
    if token and player:
        remember(request, response, token)
    elif token:
        # From a site that once had this address. Left there, it would get the socket refused.
        response.delete_cookie(COOKIE)
    return response
