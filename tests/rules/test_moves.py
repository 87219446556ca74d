import pytest

from nertz.rules.events import Moved
from nertz.rules.intents import Call, Flip
from nertz.rules.moves import legal_moves
from tests.support.game import SOUTH, kinds, laid_out


def lands(game, words):
    return isinstance(game.play("south", words), Moved)


def test_a_card_goes_on_anyones_card_of_the_same_suit_one_rank_lower():
    hand = laid_out("""
        centre  2C 2H
        south   pile 3H 7H   work 3S 4C 2C AD
    """)

    assert [lands(hand, f"{card} to centre") for card in ("3S", "4C", "2C")] == [False] * 3
    assert hand.play("south", "3H to centre").to == "centre:1"
    assert (hand.view.centre[1].top, hand.view.centre[1].seat) == ("3H", SOUTH)
    assert (hand.seat("south").played, hand.seat("south").pile.top) == (1, "7H")


def test_an_ace_starts_the_next_foundation_whatever_number_it_names():
    hand = laid_out("""
        centre  KC
        south   pile AC AD 7H
    """)

    assert hand.play("south", "AC to centre:0").to == "centre:1"
    assert hand.play("south", "AD to centre:999").to == "centre:2"
    assert hand.view.centre[0].top == "KC"


def test_plain_centre_takes_the_lowest_foundation_and_a_numbered_one_is_never_changed():
    hand = laid_out("""
        centre  5H 2C 2C 2C
        south   pile 3C 7H
        east    pile 3C 7H
    """)

    assert hand.play("south", "3C to centre:0").code == "does_not_fit"
    assert hand.play("south", "3C to centre:4").code == "does_not_fit"
    assert hand.play("south", "3C to centre:3").to == "centre:3"
    assert hand.play("east", "3C to centre").to == "centre:1"


def test_work_piles_build_down_in_the_other_colour_and_do_not_wrap():
    hand = laid_out("south   pile 8S KS 7H   work 9C 7H AD 9H")

    assert not lands(hand, "8S to work:0")
    assert not lands(hand, "8S to work:1")
    assert lands(hand, "8S to work:3")
    assert not lands(hand, "KS to work:2")
    assert hand.seat("south").work[3] == ["9H", "8S"]


def test_blitz_never_builds_on_the_row():
    assert not lands(laid_out("south  pile 8S 2C   work 9H 3C 4C", "blitz"), "8S to work:0")
    assert lands(laid_out("south  pile 8S 2C   work 9H 3C 4C", "blitz-posts"), "8S to work:0")


RUN = "south   pile 2C 3C   work TC,9H,8S,7D TS - 8C"


def test_night_one_moves_only_the_top_card():
    hand = laid_out(RUN)

    assert hand.play("south", "9H to work:1").code == "not_there"
    assert hand.play("south", "7D to work:3").shows == "8S"


def test_in_classic_a_card_takes_the_cards_on_top_of_it_along():
    hand = laid_out(RUN, "classic")

    assert hand.play("south", "9H to work:1").shows == "TC"
    assert hand.seat("south").work[:2] == [["TC"], ["TS", "9H", "8S", "7D"]]
    assert hand.play("south", "8S to work:2").shows == "9H"
    assert hand.seat("south").work[2] == ["8S", "7D"]


def test_a_buried_card_cannot_go_to_the_centre():
    hand = laid_out(f"centre 8H \n {RUN}", "classic")
    assert hand.play("south", "9H to centre").code == "not_there"


@pytest.mark.parametrize(
    ("refill", "pile", "sources"),
    [
        ("any", "2C 3C", {"pile", "waste", "work:1", "work:2", "work:3"}),
        ("pile", "2C 3C", {"pile"}),
        ("pile", "", {"waste"}),
        ("auto", "", {"waste"}),
    ],
)
def test_what_may_fill_a_space(refill, pile, sources):
    picture = f"south   pile {pile}   work - KH KD KS   waste 5D"
    hand = laid_out(picture, refill=refill, call="manual")
    assert {move.source for move in legal_moves(hand.view, SOUTH) if move.to == "work:0"} == sources


def test_an_automatic_refill_directly_follows_the_move_that_made_the_space():
    hand = laid_out("south   pile 8S 2C   work 9H AC 4C", "blitz")

    hand.play("south", "AC to centre")

    move, refill = hand.last
    assert (move.by, move.shows) == ("south", None)
    assert (refill.card, refill.source, refill.to, refill.shows) == ("8S", "pile", "work:1", "2C")
    assert (refill.by, refill.id) == (None, None)


def test_a_stock_of_four_shows_c_then_d_then_nothing_then_c():
    hand = laid_out("south   pile KH   stock 4S 5S 6S 7S")

    flips = [hand.flip("south") for _ in range(4)]

    assert [(f.count, f.shows) for f in flips] == [(3, "6S"), (1, "7S"), (0, None), (3, "6S")]


def test_playing_from_the_waste_shows_the_card_under_it():
    hand = laid_out("south   pile KH   stock 4S AS 7S", flip=2)
    hand.flip("south")

    assert hand.play("south", "AS to centre").shows == "4S"
    assert [hand.flip("south").shows for _ in range(3)] == ["7S", None, "7S"]


def test_with_stock_and_waste_both_empty_a_flip_is_refused():
    assert laid_out("south   pile KH").flip("south").code == "nothing_to_flip"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("AC from pile to centre", "not_there"),
        ("AS from stock to centre", "not_there"),
        ("2C from centre:0 to work:0", "not_there"),
        ("3H from work:9 to centre", "not_there"),
        ("KH from pile to work:9", "does_not_fit"),
        ("KH from pile to waste", "does_not_fit"),
        ("3H from work:0 to work:0", "does_not_fit"),
        ("3H from work:0 to pile", "does_not_fit"),
    ],
)
def test_a_refused_move_changes_nothing(words, code):
    hand = laid_out("centre 2C \n south   pile KH AC   work 3H 4D 5D 6D   stock AS")
    before = repr((hand.view, hand.table.hidden))

    refusal = hand.play("south", words)

    assert (refusal.code, refusal.seat, refusal.card) == (code, SOUTH, words[:2])
    assert repr((hand.view, hand.table.hidden)) == before


def test_a_places_number_is_written_plainly_in_the_event():
    moved = laid_out("south  pile KH   work 8S 9H 2C 2D").play(
        "south", "8S from work:000 to work:01"
    )
    assert (moved.source, moved.to) == ("work:0", "work:1")


def test_someone_with_no_seat_cannot_play():
    hand = laid_out("south   pile KH")
    assert [hand.send("west", kind)[0].code for kind in (Flip, Call)] == ["not_seated"] * 2
    assert kinds(hand.last) == ["refused"]
