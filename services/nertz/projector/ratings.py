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


def _standing(summary: Summary, player: str) -> tuple[int, ...]:
    """Higher is better. Those who quit rank below those who stayed, by how long they stayed.

    Being away is not quitting if the match was played out, since a bot stood in; nor if all are
    away and none has left, which may be an outage.
    """
    entrant = summary.entrants[player]
    total = summary.totals[entrant.seat]
    is_abandoned = summary.winner is None
    if is_abandoned and not any(other.has_left for other in summary.entrants.values()):
        return total, entrant.gone_seq
    has_quit = entrant.has_left or (is_abandoned and entrant.gone_seq > 0)
    return (0, entrant.gone_seq) if has_quit else (1, total)
