"""A match's replay file."""

from fastapi import APIRouter, Response

from nertz.gateway.api.lookup import FoundTable, no_table
from nertz.gateway.api.problems import ProblemError
from nertz.gateway.parts import Allowed, Gateway
from nertz.replay.file import Hand, Player, Replay
from nertz.rules.seating import BOT_NAMES
from nertz.store import players
from nertz.store.archive import KEEP_DAYS, ArchivedMatch, PackedHand
from nertz.store.ids import read_table_id
from nertz.store.log import Loaded
from nertz.store.site import Store

router = APIRouter()


@router.get("/api/tables/{table}/matches/{number}")
async def replay(
    table: str, number: int, loaded: FoundTable, gateway: Gateway, allowance: Allowed
) -> Response:
    store, table_id = gateway.store, read_table_id(table)
    async with allowance.reading() as charge:
        # The archive first, since a replay outlives its table.
        archived = await store.archive.get(table_id, number) if table_id else None
        file = await _with_names(store, archived) if archived else _empty(loaded, number)
        charge(sum(len(hand.events) for hand in file.hands))
    return Response(file.to_json(), media_type="application/json")


def _empty(loaded: Loaded | None, number: int) -> Replay:
    if loaded is None:
        raise no_table()
    view = loaded.table.view
    if not 1 <= number <= max(view.match, 1):
        raise ProblemError(404, "no_match", "That match has not been played at this table.")
    if number < view.match:
        raise ProblemError(404, "no_replay", f"A replay is kept for {KEEP_DAYS} days.")
    return Replay(rules=loaded.table.ledger.match_rules or view.rules, winner=None, hands=[])


async def _with_names(store: Store, archived: ArchivedMatch) -> Replay:
    ids = {sitter.player for hand in archived.hands for sitter in hand.seats.values()}
    people = {player: await store.players.get(player) for player in ids if player}
    hands = [Hand(_seats(hand, people), hand.decks, hand.events) for hand in archived.hands]
    return Replay(rules=archived.cover.rules, winner=archived.cover.winner, hands=hands)


def _seats(hand: PackedHand, people: dict[str, players.Player | None]) -> dict[int, Player]:
    seats = {}
    for seat, sitter in hand.seats.items():
        if sitter.player is None:
            seats[seat] = Player(None, BOT_NAMES[seat], bot=True, level=sitter.level)
        elif person := people[sitter.player]:
            seats[seat] = Player(person.id, person.name, person.bot, level=None)
    return seats
