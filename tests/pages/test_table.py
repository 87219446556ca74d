import pytest
from playwright.async_api import expect

from tests.support.decks import stacked
from tests.support.relay import Relay
from tests.support.visitor import DESKTOP, PHONE, PHONE_ON_ITS_SIDE

DEVICES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])


async def in_a_hand(site, visit, table, device=DESKTOP, **options):
    """The page in seat 0, and a plain socket in seat 1."""
    ana = await visit(f"/t/{table}", device, **options)
    await ana.sit("Ana")
    [bo] = await site.seat(table, "Bo")
    await ana.sees("Bo")
    await ana.press("Deal")
    await ana.until_playing()
    return ana, bo


@DEVICES
async def test_from_the_home_page_to_a_hand_against_bots(site, visit, device):
    ana = await visit("/", device)
    await ana.page.get_by_label("Your name").fill("Ana")
    await ana.page.get_by_label("Dutch Blitz Ace").check()
    await ana.page.locator("#bots").select_option("1")
    await ana.press("Open a table")

    await ana.sees("This game needs 3 players")
    await ana.sees("Only this computer can reach this site")
    await expect(ana.button("Copy link")).to_be_hidden()
    await ana.page.get_by_label("Bot level").select_option("hard")
    await ana.press("Add a bot")
    await ana.press("Deal")
    await ana.until_playing()
    await ana.tap(ana.place("stock"))

    await expect(ana.place("waste").locator("[data-card]")).to_be_visible()
    view = await site.view(ana.table)
    await ana.sees_at("waste", view["seats"][0]["waste"]["top"])
    assert ana.page.url == f"{site.url}/t/{ana.table}"
    assert [seat["level"] for seat in view["seats"] if seat] == [None, "hard", "easy"]


@DEVICES
async def test_a_classic_hand_is_won_against_bots_by_tap_drag_and_call(site, visit, device):
    # The bots hold no low club, so they cannot take the foundation that Ana builds on.
    bots = stacked("KC QC 2C 3C  KD KS KH 4C")
    decks = {"0": stacked("AC 8S 2C 4D  9H TS 7D 5C"), "4": bots, "5": bots}
    rules = {"pile_size": 4, "target": 1, "countdown_s": 1, "turn_piles": False}
    table = await site.table("classic", rules=rules, seats=6, bots=["easy", "medium"], decks=decks)
    ana = await visit(f"/t/{table}", device)
    await ana.sit("Ana")
    await ana.press("Deal")
    await ana.until_playing()

    await ana.tap(ana.card("AC"))
    await ana.sees_at("pile", "8S")
    await ana.tap(ana.card("8S"))
    await ana.tap(ana.card("9H"))
    await ana.sees_at("work:0", "9H 8S")
    await ana.drag("7D", "work:0")
    await ana.sees_at("work:0", "9H 8S 7D")
    await ana.drag("9H", "work:1")
    await ana.sees_at("work:1", "TS 9H 8S 7D")
    await ana.drag("2C", "centre")
    await ana.sees_at("pile", "4D")
    await ana.drag("4D", "work:1")
    await ana.sees("That card does not fit there")
    await ana.tap(ana.card("4D"))
    await ana.tap(ana.place("work:0"))
    await ana.press("Nertz!")

    await ana.sees("You win the match!")
    await expect(ana.page.locator("tr.seat-0 .figure")).to_have_text(["2", "0", "+2", "2"])
    await ana.press("Play again")
    await ana.sees_at("pile", "AC")
    assert (await site.view(table))["match"] == 2


async def test_a_friend_follows_the_link_and_both_see_each_hands_scores(site, visit):
    decks = {"0": stacked("KC"), "1": stacked("AH")}
    table = await site.table(rules={"pile_size": 1, "target": 2}, decks=decks)
    # Through a name that is not this machine's, over plain HTTP, as on a home network.
    origin = site.url.replace("127.0.0.1", "nertz.test")
    ana = await visit(f"/t/{table}", origin=origin)
    await ana.sit("Ana")
    await ana.press("Copy link")
    await ana.sees_button("Copied")
    await expect(ana.page.locator("#link")).to_have_value(f"{origin}/t/{table}")

    name = "</script><b>Bo 😀"
    bo = await visit(f"/t/{table}", PHONE, origin)
    await bo.page.get_by_label("Your name").fill("x" * 30)
    await bo.press("Sit down")
    await bo.sees("A name has 1 to 24 characters.")
    await bo.sit(name)
    await bo.page.reload()
    await bo.press("Ready")
    await bo.sees("Waiting for Ana to deal.")
    await ana.press("Deal")
    await bo.until_playing()
    await bo.tap(bo.card("AH"))

    await ana.sees(f"{name} went out")
    await bo.sees("You went out!")
    await ana.sees_button("Deal the next hand")


async def test_a_double_tap_presses_one_button_and_the_last_to_leave_is_asked(site, visit):
    table = await site.table(bots=["easy"] * 3)
    ana = await visit(f"/t/{table}", PHONE)
    await ana.sit("Ana")
    await ana.press("Remove Ember")

    # Whichever button has moved under the finger meanwhile, it is out of reach for a moment.
    await expect(ana.button("Leave")).to_have_css("pointer-events", "auto")
    reach = await ana.button("Remove Fig").evaluate(
        """button => {
            button.click();
            return [...document.querySelectorAll("#sheet button")]
                .map((other) => getComputedStyle(other).pointerEvents);
        }"""
    )
    assert set(reach) == {"none"}

    for button in ("Deal", "Pause"):
        await ana.press(button)
    async with ana.page.expect_event("dialog") as asked:
        ana.page.once("dialog", lambda dialog: dialog.dismiss())
        await ana.press("Leave")
    assert "leaving ends the match" in (await asked.value).message
    await ana.press("Resume")
    await ana.until_playing()


async def test_a_reload_puts_you_back_in_your_seat(site, visit):
    ana, _ = await in_a_hand(site, visit, await site.table(decks={"0": stacked("AC 2C 9H")}))
    await ana.tap(ana.card("AC"))
    await ana.sees_at("pile", "2C")

    await ana.page.reload()

    await ana.sees_at("centre:0", "AC")
    await ana.tap(ana.card("2C"))
    await ana.sees_at("pile", "9H")


async def test_a_move_that_is_lost_with_the_connection_is_sent_again(site, visit):
    table = await site.table(decks={"0": stacked("AC 2C")})
    async with Relay(site.url) as relay:
        ana, bo = await in_a_hand(site, visit, table, origin=relay.url)
        relay.swallow("up")
        await ana.tap(ana.card("AC"))
        await ana.tap(ana.place("stock"))
        await ana.sees_at("centre:0", "AC")
        relay.cut()

        await bo.event("flipped")
        await ana.sees_at("pile", "2C")
        played = [
            event["type"] for event in bo.events if event["type"] in ("moved", "flipped", "refused")
        ]
        assert played == ["moved", "flipped"]


async def test_the_loser_of_a_race_is_told_who_won_and_keeps_the_card(site, visit):
    table = await site.table(decks={"0": stacked("2C"), "1": stacked("AC 2C")})
    ana, bo = await in_a_hand(site, visit, table)
    await bo.move("AC", "pile", "centre")
    await ana.sees_at("centre:0", "AC")
    await ana.card("2C").hover()
    await ana.page.mouse.down()
    await ana.page.mouse.move(720, 400)

    await bo.move("2C", "pile", "centre")
    await ana.page.mouse.up()

    await ana.sees("Bo got there first")
    await ana.sees_at("pile", "2C")


async def test_pause_stuck_leave_and_a_second_tab(site, visit):
    ana, bo = await in_a_hand(site, visit, await site.table())
    await bo.do("stuck")
    await expect(ana.page.locator(".rival .tag")).to_have_text("stuck")
    await ana.page.locator("#stuck").click()
    await ana.sees("every stock has shifted")
    await ana.press("Pause")
    await ana.sees("Ana paused the hand.")
    await ana.press("Leave")
    await ana.press("Take my seat back")
    await ana.press("Resume")
    await ana.until_playing()

    await (await ana.page.context.new_page()).goto(ana.page.url)

    await ana.sees("You opened this table somewhere else")


async def test_a_latecomer_watches_and_can_take_over_an_away_seat(site, visit):
    table = await site.table(rules={"away_s": 1})
    _, bo = await site.playing(table, "Ana", "Bo")
    late = await visit(f"/t/{table}", PHONE)
    await late.sees("You are watching")
    await expect(
        late.page.locator('[data-seat="1"][data-place="pile"] [data-card]')
    ).to_be_visible()

    await bo.close()
    await late.press("Are you Bo? Take this seat over")

    await expect(late.place("pile")).to_have_attribute("data-seat", "1")


async def test_a_cookie_from_another_site_at_this_address_is_forgotten(site, visit):
    ana = await visit("/")
    await ana.page.context.add_cookies([{"name": "nertz_token", "value": "old", "url": site.url}])
    await ana.page.goto(f"{site.url}/t/{await site.table()}")
    await ana.sit("Ana")


@pytest.mark.parametrize(
    "device", [DESKTOP, PHONE, PHONE_ON_ITS_SIDE], ids=["desktop", "phone", "side"]
)
async def test_the_fullest_table_fits_the_screen(site, visit, device):
    table = await site.table("classic", rules={"work_piles": 6}, bots=["easy"] * 6)
    ana, _ = await in_a_hand(site, visit, table, device)

    boxes = await ana.page.locator(".slot, .mine .place, .rival").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().toJSON())"
    )

    assert len(boxes) == 32 + 9 + 7
    for number, box in enumerate(boxes):
        assert 0 <= box["left"] < box["right"] - 22 < device["viewport"]["width"] - 22
        assert 0 <= box["top"] < box["bottom"] <= device["viewport"]["height"]
        for other in boxes[:number]:
            is_beside = box["left"] >= other["right"] or box["right"] <= other["left"]
            assert is_beside or box["top"] >= other["bottom"] or box["bottom"] <= other["top"]
