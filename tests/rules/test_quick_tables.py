from nertz.rules.intents import Leave, Ready
from tests.support.game import Game, kinds


def quick(preset):
    return Game(preset, seats=6, public=True, quick=True)


def test_a_lone_person_gets_bots_after_a_few_seconds_and_is_dealt_in():
    game = quick("blitz")
    assert game.timers("bots") == []
    game.sit("south").send("south", Ready)

    [wait] = game.timers("bots")

    assert (wait.length_ms, kinds(game.judge(wait))[:3]) == (4000, ["seated", "seated", "dealt"])
    assert game.timers("bots") == []


def test_bots_come_only_for_the_seats_that_people_have_not_taken():
    game = quick("blitz").sit("south", "east")
    assert kinds(game.judge(*game.timers("bots"))) == ["seated"]

    assert quick("blitz").sit("south", "east", "north").timers("bots") == []


def test_no_bots_come_to_an_empty_table_or_to_one_that_quick_play_did_not_open():
    game = quick("classic").sit("south")
    game.send("south", Leave)

    assert game.timers("bots") == Game(public=True).sit("south").timers("bots") == []


def test_two_who_are_ready_for_a_game_of_three_at_any_public_table_get_a_bot_in_the_end():
    game = Game("blitz", public=True).sit("south", "east")
    game.send("south", Ready)
    assert game.timers("bots") == []
    game.send("east", Ready)

    [wait] = game.timers("bots")

    assert (wait.length_ms, kinds(game.judge(wait))[:2]) == (20_000, ["seated", "dealt"])
