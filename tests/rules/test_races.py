import pytest

from tests.support.game import EAST, SOUTH, laid_out

RACE = """
    centre  2C 2H
    south   pile 3C 7H   work 9H 5S KD 4D
    east    pile 3C 2S   work JD 6C QS 8H
"""


@pytest.mark.parametrize("aim", ["centre:0", "centre"])
def test_the_second_three_of_clubs_goes_back(aim):
    hand = laid_out(RACE)
    hand.play("south", "3C to centre:0")
    hand.now_ms += 40

    refusal = hand.play("east", f"3C to {aim}")

    assert (refusal.code, refusal.winner, refusal.margin_ms) == ("beaten", SOUTH, 40)
    assert (refusal.seat, refusal.card, refusal.to) == (EAST, "3C", aim)
    assert "south" not in refusal.message.lower()
    assert hand.seat("east").pile.top == "3C"


@pytest.mark.parametrize(("late_ms", "code"), [(2000, "beaten"), (2001, "does_not_fit")])
def test_a_race_lasts_two_seconds(late_ms, code):
    hand = laid_out(RACE)
    hand.play("south", "3C to centre")
    hand.now_ms += late_ms
    assert hand.play("east", "3C to centre").code == code


def test_a_card_aimed_elsewhere_was_not_beaten():
    hand = laid_out(RACE)
    hand.play("south", "3C to centre")
    assert hand.play("east", "3C to centre:1").code == "does_not_fit"
    assert hand.play("east", "3C to work:0").code == "does_not_fit"


def test_a_card_is_beaten_even_if_the_foundation_has_moved_on():
    hand = laid_out(RACE.replace("3C 7H", "3C 4C 7H"))
    hand.play("south", "3C to centre")
    hand.play("south", "4C to centre")
    assert hand.play("east", "3C to centre:0").code == "beaten"


def test_a_card_that_is_not_there_is_not_beaten():
    hand = laid_out(RACE)
    hand.play("south", "3C to centre")
    assert hand.play("east", "3C from waste to centre").code == "not_there"


def test_stamps_never_run_backwards():
    hand = laid_out(RACE)
    hand.play("south", "3C to centre")
    hand.now_ms -= 5000
    assert hand.play("east", "3C to centre").margin_ms == 0
