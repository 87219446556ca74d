from nertz.rules.cards import new_deck
from nertz.rules.events import FaceUp
from nertz.rules.intents import Leave
from tests.support.game import EAST, SOUTH, Game, kinds

DECK = new_deck(13)


def test_a_deck_is_read_as_pile_then_work_piles_then_stock():
    game = Game(decks={SOUTH: DECK}).sit("south", "east").deal()

    south = game.seat("south")
    assert (south.pile.count, south.pile.top) == (13, "AC")
    assert south.work == [["AD"], ["2D"], ["3D"], ["4D"]]
    assert (south.stock.count, south.waste.count) == (35, 0)
    assert game.last[1].seats[SOUTH] == FaceUp("AC", ["AD", "2D", "3D", "4D"])
    assert game.flip("south").shows == "7D"
    assert game.play("south", "AC to centre").shows == "2C"


def test_a_handicap_changes_one_seats_pile():
    game = Game(pile_sizes={"1": 9}, decks={EAST: DECK}).sit("south", "east").deal()

    assert [game.seat(who).pile.count for who in ("south", "east")] == [13, 9]
    assert game.seat("east").work[0] == ["TC"]
    assert game.seat("east").stock.count == 39


def test_blitz_has_no_court_cards():
    game = Game("blitz").sit("south", "east", "north").deal()

    assert sorted(game.log[-1].decks[SOUTH]) == sorted(new_deck(10))
    assert game.seat("south").stock.count == 27


def test_each_deck_is_shuffled_on_its_own_and_a_fixed_one_never():
    game = Game(decks={SOUTH: DECK}).sit("south", "east", "north").deal()
    first = game.log[-1].decks
    for who in ("south", "east", "north"):
        game.send(who, Leave)
    second = game.sit("south", "east").deal().log[-1].decks

    assert first[SOUTH] == second[SOUTH] == DECK
    assert len({tuple(deck) for deck in (*first.values(), second[EAST])}) == 4


def test_cards_show_in_the_countdown_but_cannot_be_played():
    game = Game(countdown_s=3, decks={SOUTH: DECK}).sit("south", "east").deal()

    assert (game.view.phase, game.view.starts_at_ms) == ("countdown", game.now_ms + 3000)
    assert game.play("south", "AC to centre").code == "not_playing"
    assert kinds(game.expire("countdown")) == ["started"]
    assert game.play("south", "AC to centre").to == "centre:0"
