from nertz.rules.intents import React
from tests.support.game import EAST, Game, kinds


def test_anyone_seated_reacts_in_any_phase_and_the_view_stays_as_it_is():
    for game in (Game().sit("south", "east"), Game().sit("south", "east").deal()):
        before = repr(game.view)
        [reacted] = game.send("east", React, "wow")
        assert (reacted.seat, reacted.reaction, repr(game.view)) == (EAST, "wow", before)
        assert game.send("west", React, "wow")[0].code == "not_seated"


def test_a_seat_reacts_once_a_second_and_a_refusal_does_not_make_it_wait_longer():
    game = Game().sit("south", "east")
    game.send("south", React, "clap")

    game.now_ms += 999
    assert game.send("south", React, "oops")[0].code == "too_soon"
    assert kinds(game.send("east", React, "oops")) == ["reacted"]
    game.now_ms += 1
    assert kinds(game.send("south", React, "oops")) == ["reacted"]
