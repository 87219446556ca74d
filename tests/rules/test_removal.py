from nertz.rules.inputs import BotPlay
from nertz.rules.intents import Flip, Readmit, Remove, Sit
from nertz.rules.view import REMOVED_MAX
from tests.support.decks import stacked
from tests.support.game import EAST, NORTH, SOUTH, WEST, Game, kinds


def test_someone_who_is_removed_cannot_sit_until_the_host_readmits_them():
    game = Game().sit("south", "east")

    removed, left = game.send("south", Remove, EAST)

    assert (removed.seat, removed.player, removed.by) == (EAST, "east", "south")
    assert (kinds([left]), game.view.seats[EAST], game.view.removed) == (["left"], None, ["east"])
    assert [game.send("east", Sit, seat)[0].code for seat in (None, NORTH)] == ["removed"] * 2

    assert kinds(game.send("south", Readmit)) == ["readmitted"]
    assert kinds(game.send("east", Sit)) == ["seated", "connected"]


def test_in_mid_match_a_bot_plays_the_seat_and_it_is_given_up_at_the_end():
    game = Game(pile_size=1, decks={0: stacked("AC")}).sit("south", "east").deal()

    _, away = game.send("south", Remove, EAST)

    assert (away.seat, away.leaving) == (EAST, True)
    assert game.send("east", Flip)[0].code == "not_seated"
    assert [game.send("east", Sit, seat)[0].code for seat in (None, EAST)] == ["removed"] * 2
    assert game.connect("east") == []
    assert kinds(game.judge(BotPlay(EAST, away.seq, Flip()))) == ["flipped"]
    game.play("south", "AC to centre")
    assert (game.view.seats[EAST], game.view.removed) == (None, ["east"])


def test_someone_away_can_be_removed_and_is_listed_once_however_often():
    game = Game().sit("south", "east").deal()
    game.go_away("east")
    for _ in range(2):
        assert kinds(game.send("south", Remove, EAST)) == ["removed", "away"]
    assert game.view.removed == ["east"]


def test_only_the_host_removes_or_readmits_and_only_another_person():
    game = Game(bots=["easy"]).sit("south", "east")
    assert game.send("east", Remove, SOUTH)[0].code == "not_host"
    assert game.send("east", Readmit)[0].code == "not_host"
    for seat in (SOUTH, NORTH, WEST, 999):
        assert game.send("south", Remove, seat)[0].code == "cannot_remove"


def test_a_table_forgets_those_it_removed_longest_ago():
    game = Game().sit("south")
    pests = [f"pest{number}" for number in range(REMOVED_MAX + 1)]
    for pest in pests:
        game.sit(pest).send("south", Remove, EAST)
    assert game.view.removed == pests[1:]
