"""How the reading of a player's delay is smoothed, under Node."""

from pathlib import Path

from tests.support.nodejs import run_node


def test_the_figure_ignores_one_slow_trip_follows_many_and_changes_only_at_a_pong():
    pongs = [("notePong", trip_ms) for trip_ms in (20.4, 900, 22)]
    trips = [*pongs, *[("noteAnswer", 80)] * 3, ("notePong", 21)]

    shown = run_node(Path(__file__).with_name("delay.js"), given=trips)

    assert shown == [20, 20, 22, 22, 22, 22, 80]
