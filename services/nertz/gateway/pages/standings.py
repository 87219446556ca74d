"""The page of a table's standings, and its spreadsheet for a plain link."""

from fastapi import Request, Response

from nertz.gateway.api import standings as api
from nertz.gateway.api.identity import Visitor
from nertz.gateway.api.lookup import FoundTable, no_table
from nertz.gateway.context import Allowed, Gateway
from nertz.gateway.pages.document import document
from nertz.gateway.pages.page import page_router
from nertz.gateway.pages.table import table_or_notice

TONIGHT_HOURS = 12
"""Counted back from now, so that players in every time zone see the same."""

router = page_router()


@router.get("/t/{table}/standings")
async def standings_page(
    table: str, request: Request, visitor: Visitor, gateway: Gateway, allowance: Allowed
) -> Response:
    loaded = await table_or_notice(table, request, visitor, gateway, allowance)
    if isinstance(loaded, Response):
        return loaded
    view = loaded.table.view
    since_ms = gateway.clock.now_ms() - TONIGHT_HOURS * 60 * 60 * 1000
    return document(
        request,
        visitor,
        "standings.html",
        view=view,
        is_lasting=loaded.table.is_lasting,
        hours=TONIGHT_HOURS,
        since_ms=since_ms,
        tonight=await api.read_standings(gateway, allowance, view.table, since_ms),
        all_time=await api.read_standings(gateway, allowance, view.table),
    )


@router.get("/t/{table}/standings.csv")
async def standings_file(
    loaded: FoundTable, gateway: Gateway, allowance: Allowed, since_ms: api.SinceMs = 0
) -> Response:
    if loaded is None:
        raise no_table()
    table = loaded.table.view.table
    return api.as_spreadsheet(table, await api.read_standings(gateway, allowance, table, since_ms))
