"""The table's page, and the ways to it: a QR code, and a code to type."""

import io
import re

from fastapi import HTTPException, Request, Response

from nertz.gateway import links
from nertz.gateway.api.identity import Visitor
from nertz.gateway.api.lookup import find_table
from nertz.gateway.context import Allowed, Gateway
from nertz.gateway.pages.language import language_of
from nertz.gateway.pages.page import notice, page_router, player_page, redirect
from nertz.gateway.pages.withheld import withheld_notice
from nertz.gateway.problems import ProblemError
from nertz.rules.house_rules import HOUSE_RULES
from nertz.store.errors import StoppedError
from nertz.store.ids import read_table_id
from nertz.store.tables.log_reader import Loaded

TYPED_LENGTH_MAX = 200

router = page_router()


@router.get("/t/{table}")
async def table_page(
    table: str, request: Request, visitor: Visitor, gateway: Gateway, allowance: Allowed
) -> Response:
    loaded = await table_or_notice(table, request, visitor, gateway, allowance)
    if isinstance(loaded, Response):
        return loaded

    words, say = language_of(request).words, language_of(request).say
    view = loaded.table.view
    game = words["games"][view.rules.preset]["name"]
    link = gateway.links.table(request, view.table)
    context = {
        "title": view.title or game,
        "preview_title": say["preview_title"].format(game=game),
        "description": say["preview"],
        "link": link if gateway.links.is_for_others(request) else None,
        "house_rules": HOUSE_RULES,
        "facts": {"table": view.table},
    }
    return player_page(request, visitor, "table.html", context)


@router.get("/t/{table}/qr.svg")
async def qr_code(table: str, request: Request, gateway: Gateway) -> Response:
    """Draws the QR code of any well-formed id, so that it tells nobody which tables exist."""
    table_id = read_table_id(table)
    if table_id is None:
        raise HTTPException(404)
    drawing = io.BytesIO()
    code = links.qr_code(gateway.links.table(request, table_id))
    code.save(drawing, kind="svg", light="#fff", omitsize=True)
    return Response(drawing.getvalue(), 200, {"Cache-Control": "no-store"}, "image/svg+xml")


@router.get("/join")
async def join(request: Request, code: str = "") -> Response:
    """Takes a code as people type it, or a whole link."""
    typed = code[:TYPED_LENGTH_MAX]
    table = read_table_id(re.split("[/?#]", typed.lower().rpartition("/t/")[2])[0])
    return redirect(request, f"/t/{table}") if table else _no_table(request, "bad_code", typed)


async def table_or_notice(
    table: str, request: Request, visitor: Visitor, gateway: Gateway, allowance: Allowed
) -> Loaded | Response:
    """The table, or the page that says why it cannot be shown."""
    try:
        loaded = await find_table(table, visitor, gateway, allowance)
    except StoppedError:
        language = language_of(request)
        title = language.words["endings"]["table_closed"]
        return notice(request, 410, title, language.say["stopped"])
    except ProblemError as problem:
        return withheld_notice(request, problem, "table_hint")
    return _no_table(request, "no_table_hint", table) if loaded is None else loaded


def _no_table(request: Request, hint: str, typed: str) -> Response:
    language = language_of(request)
    title = language.words["endings"]["no_table"]
    return notice(request, 404, title, language.say[hint], typed=typed[:TYPED_LENGTH_MAX])
