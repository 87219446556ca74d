"""The table at which a completed hand was played."""

from collections.abc import Mapping

from nertz.replay.file import Player
from nertz.rules.presets import Rules
from nertz.rules.view import Seat, View


def view_before(rules: Rules, players: Mapping[int, Player]) -> View:
    """Who sits where, ready for the hand's events to be folded in."""
    view = View("", rules, seats=[None] * (max(players) + 1))
    for seat, who in players.items():
        view.seats[seat] = Seat(who.player, who.name, who.bot, who.level, away=who.away)
    return view
