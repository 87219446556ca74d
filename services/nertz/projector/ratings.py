"""Which matches are rated, how they rank their players, and what that does to ratings."""

from collections.abc import Mapping

from openskill.models import PlackettLuce

from nertz.store.careers import Career, Change, Rating
from nertz.store.results import Summary

FIRST_POINTS = 1000
POINTS_A_UNIT = 20
CHART_MATCHES = 100

_MODEL = PlackettLuce()


def rate(summary: Summary, careers: Mapping[str, Career]) -> dict[str, Change]:
    """Changes the careers in place."""
    players = [
        p for p, entrant in summary.entrants.items() if entrant.is_starter and not entrant.bot
    ]
    if not (summary.public and summary.is_standard and len(players) >= 2):
        return {}
    preset = summary.rules.preset
    new = Rating(_MODEL.mu, _MODEL.sigma, FIRST_POINTS)
    before = [careers[player].ratings.get(preset, new) for player in players]
    standings = [_standing(summary, player) for player in players]
    ranks = [float(sum(other > one for other in standings)) for one in standings]
    after = _MODEL.rate([[_MODEL.rating(one.mu, one.sigma)] for one in before], ranks=ranks)

    changes = {}
    for player, was, [now] in zip(players, before, after, strict=True):
        points = round(FIRST_POINTS + POINTS_A_UNIT * now.ordinal())
        chart = [*was.chart, (summary.ended_at_ms, points)][-CHART_MATCHES:]
        careers[player].ratings[preset] = Rating(now.mu, now.sigma, points, was.matches + 1, chart)
        changes[player] = Change(was.points, points)
    return changes


def _standing(summary: Summary, player: str) -> tuple[bool, int]:
    """Those who stayed rank by their totals; below them, those who quit, by how long they stayed.

    Being away is quitting only if the match was abandoned: otherwise a bot played it out.
    """
    entrant = summary.entrants[player]
    has_quit = entrant.has_left or (entrant.gone_seq > 0 and summary.winner is None)
    return not has_quit, entrant.gone_seq if has_quit else summary.totals[entrant.seat]
