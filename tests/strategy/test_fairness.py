"""`bench.fairness` finds an edge only where there is a distance."""

from bench.fairness import NEAR_MS, count_deal, ratio


def test_only_a_player_who_is_farther_away_plays_first_and_loses_the_race():
    deals = [count_deal(str(seed), "hard", [NEAR_MS, 350], waits=True) for seed in range(12)]
    equal, unequal = zip(*deals, strict=True)

    assert ratio(equal, "races", "hands")[0] > 0
    assert ratio(equal, "races_decided", "races") == (0, 0)
    assert 0 < ratio(unequal, "races_decided", "races")[0] < ratio(unequal, "races_won", "races")[0]
