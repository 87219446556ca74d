from tests.support.decks import stacked


async def test_a_house_bot_plays_after_the_countdown_and_wins_if_it_is_let(site):
    rules = {"pile_size": 2, "countdown_s": 1}
    table = await site.table(
        "classic", rules=rules, seats=2, bots=["hard"], decks={"1": stacked("AC 2C")}
    )
    [ana] = await site.playing(table, "Ana")

    ended = await ana.event("hand_ended")

    moves = [event for event in ana.events if event["type"] == "moved"]
    assert ([move["card"] for move in moves], ended["out"]) == (["AC", "2C"], 1)
    assert not any("by" in event or "id" in event for event in (*moves, ended))
    assert moves[0]["at_ms"] > (await ana.event("dealt"))["starts_at_ms"]


async def test_a_bot_stands_in_for_a_player_who_is_away(site):
    table = await site.table(rules={"away_s": 1}, decks={"1": stacked("AC")})
    ana, bo = await site.playing(table, "Ana", "Bo")

    await bo.close()

    away = await ana.event("away", seat=1)
    assert (await ana.event("moved", seat=1))["seq"] > away["seq"]
    await site.join(table, bo.guest)
    assert await ana.event("back", seat=1)
