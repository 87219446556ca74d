"""Opening a table, the lobby, and a table's view."""

import asyncio
import secrets

import msgspec
from fastapi import APIRouter, Request, Response

from nertz.gateway import limits
from nertz.gateway.api.identity import KnownPlayer
from nertz.gateway.api.lookup import FoundTable, no_table
from nertz.gateway.api.problems import ProblemError
from nertz.gateway.parts import Allowed, Gateway
from nertz.rules.cards import Decks, deck_fault, tidy_card
from nertz.rules.inputs import Open
from nertz.rules.presets import RulesError, check_seats, read_rules
from nertz.store.ids import new_table_id
from nertz.store.site import Store
from nertz.wire.bodies import LobbyPage, LobbyTable, NewTable, TableLink

OPEN_S_MAX = 8

router = APIRouter()


@router.post("/api/tables", status_code=201)
async def open_table(
    body: NewTable, player: KnownPlayer, request: Request, gateway: Gateway, allowance: Allowed
) -> TableLink:
    try:
        opening = _opening(body)
    except RulesError as error:
        raise ProblemError(400, "bad_rules", str(error)) from None
    allowance.spend(limits.TABLES_OF_A_PLAYER, player.id)
    allowance.spend(limits.TABLES)

    store = gateway.store
    table = new_table_id(secrets.randbelow(await store.leases.partition_count()))
    await store.intents.append(table, opening)
    await _until_open(store, table)
    return TableLink(table=table, url=gateway.links.table(request, table))


@router.get("/api/tables")
async def lobby(request: Request, gateway: Gateway, after: str = "") -> LobbyPage:
    listings, next_after = await gateway.store.lobby.page(after)
    tables = [
        LobbyTable(url=gateway.links.table(request, row.table), **msgspec.structs.asdict(row))
        for row in listings
    ]
    return LobbyPage(tables=tables, next=next_after)


@router.get("/api/tables/{table}")
async def table_view(loaded: FoundTable) -> Response:
    if loaded is None:
        raise no_table()
    fields = {"seq": loaded.position.seq, **msgspec.structs.asdict(loaded.table.view)}
    return Response(msgspec.json.encode(fields), media_type="application/json")


def _opening(body: NewTable) -> Open:
    rules = read_rules(body.rules)
    seats = rules.players[-1] if body.seats is None else body.seats
    check_seats(rules, seats)
    if len(body.bots) >= seats:
        raise RulesError(f"bots must leave a seat free: {seats} seats take at most {seats - 1}.")
    return Open(rules, seats, body.public, body.bots, _decks(body, seats, rules.top_rank))


def _decks(body: NewTable, seats: int, top_rank: int) -> Decks:
    decks: Decks = {}
    for seat, typed in (body.decks or {}).items():
        if seat not in map(str, range(seats)):
            raise RulesError(f"decks names seat {seat[:12]!r}, but the seats are 0 to {seats - 1}.")
        deck = decks[int(seat)] = [tidy_card(card) for card in typed]
        if fault := deck_fault(deck, top_rank):
            raise RulesError(f"decks: seat {seat}'s deck {fault}.")
    return decks


async def _until_open(store: Store, table: str) -> None:
    waited_s = 0.0
    while not await store.logs.exists(table):
        if waited_s > OPEN_S_MAX:
            raise ProblemError(503, "unavailable", "No sequencer is running to open the table.")
        pause_s = min(0.002 + waited_s / 2, 0.1)
        await asyncio.sleep(pause_s)
        waited_s += pause_s
