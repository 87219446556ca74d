"""A player, and the matches that they have finished."""

from fastapi import APIRouter

from nertz.gateway.api.identity import Visitor
from nertz.gateway.api.problems import ProblemError
from nertz.gateway.parts import Allowed, Gateway
from nertz.store.results import Summary
from nertz.wire.bodies import PlayedMatch, Profile

EVENTS_A_SUMMARY = 10
"""What reading one counts as, against the limit on reading events."""

router = APIRouter()


@router.get("/api/players/{player}")
async def profile(player: str, visitor: Visitor, gateway: Gateway, allowance: Allowed) -> Profile:
    found = await gateway.store.players.get(player)
    if found is None:
        raise ProblemError(404, "no_player", "There is no such player.")
    async with allowance.reading() as charge:
        summaries = await gateway.store.results.of_player(found.id)
        charge(EVENTS_A_SUMMARY * len(summaries))
    matches = [
        _played(summary, summary.entrants[found.id])
        for summary in summaries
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
