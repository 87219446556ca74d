"""A player, and the matches that they have finished."""

from fastapi import APIRouter

from nertz.gateway.api.identity import Visitor
from nertz.gateway.api.problems import ProblemError
from nertz.gateway.parts import Gateway
from nertz.store.results import Summary
from nertz.wire.bodies import PlayedMatch, Profile

router = APIRouter()


@router.get("/api/players/{player}")
async def profile(player: str, visitor: Visitor, gateway: Gateway) -> Profile:
    found = await gateway.store.players.get(player)
    if found is None:
        raise ProblemError(404, "no_player", "There is no such player.")
    matches = [
        _played(summary, summary.entrants[found.id])
        for summary in await gateway.store.results.of_player(found.id)
        if summary.public or (visitor and visitor.id in summary.entrants)
    ]
    return Profile(player=found.id, name=found.name, bot=found.bot, ratings={}, matches=matches)


def _played(summary: Summary, seat: int) -> PlayedMatch:
    return PlayedMatch(
        table=summary.table,
        match=summary.match,
        preset=summary.rules.preset,
        public=summary.public,
        ended_at_ms=summary.ended_at_ms,
        hands=summary.hands,
        seat=seat,
        total=summary.totals[seat],
        winner=summary.winner,
    )
