"""Taps, drags and keys."""

import pytest
from playwright.async_api import expect

from tests.support.boxes import resize
from tests.support.canvas import assert_painted_as_told
from tests.support.decks import stacked
from tests.support.visitor import DESKTOP, PHONE, in_a_hand, plays_of

pytestmark = pytest.mark.asyncio(loop_scope="module")

DEVICES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])


async def dealt(site, visit, hers, his="KC", device=DESKTOP, preset="night-one"):
    decks = {"0": stacked(hers), "1": stacked(his)}
    table = await site.table(preset, rules={"pile_size": 4}, decks=decks)
    return await in_a_hand(site, visit, table, device)


async def judged_plays(ana, bo):
    """All that Ana has played, known by a flip that follows it."""
    flips = sum(play == "flipped" for play in plays_of(bo))
    await ana.page.keyboard.press("Space")
    while sum(play == "flipped" for play in plays_of(bo)) == flips:
        await bo.receive()
    return plays_of(bo)[:-1]


@DEVICES
async def test_a_double_tap_plays_one_card_whatever_the_setting(site, visit, device):
    ana, bo = await dealt(site, visit, "AC 2C 3C 9H", device=device)
    pile = await ana.spot(ana.place("pile"))

    await ana.tap(pile)
    await ana.sees_at("pile", "2C")
    await ana.tap(pile, after_s=0.15)
    assert await judged_plays(ana, bo) == ["AC centre:0"]

    await ana.choose("One tap plays")
    await ana.tap(pile)
    await expect(ana.card("2C")).to_contain_class("selected")
    await ana.tap(pile, after_s=0.15)
    await ana.sees_at("pile", "3C")
    assert await judged_plays(ana, bo) == ["AC centre:0", "flipped", "2C centre:0"]


async def test_two_quick_builds_on_one_pile_are_no_double_tap(site, visit):
    ana, _ = await dealt(site, visit, "8S 9C 9S 9D  9H 7D", device=PHONE)
    spots = [await ana.spot(ana.place(place)) for place in ("pile", "work:0", "work:1", "work:0")]

    for spot in spots:
        await ana.tap(spot, after_s=0.1)

    await ana.sees_at("work:0", "9H 8S 7D")


async def test_a_card_that_fits_the_centre_can_be_built_with_by_holding_it(site, visit):
    ana, _ = await dealt(site, visit, "AC 9C 9S 9H  2D", device=PHONE)

    await ana.tap(ana.card("AC"), held_s=0.6)
    await ana.tap(ana.place("work:0"))

    await ana.sees_at("work:0", "2D AC")


@DEVICES
async def test_a_card_that_overlaps_its_target_by_a_third_lands(site, visit, device):
    ana, _ = await dealt(site, visit, "8S AC 9C 9S  KD 9H", device=device)
    x, y = await ana.spot(ana.place("work:1"))
    box = await ana.card("8S").bounding_box()

    await ana.drag("8S", (x + box["width"] * 2 / 3, y))
    await ana.sees_at("work:1", "9H 8S")

    centre = await ana.place("centre").bounding_box()
    await ana.drag("AC", (x, centre["y"] + centre["height"] - box["height"] / 3 + 12))
    await ana.sees_at("centre:0", "AC")


async def test_a_card_goes_on_the_foundation_that_it_is_dropped_on(site, visit):
    ana, bo = await dealt(site, visit, "AC 2C", "AC")
    await bo.move("AC", "pile", "centre")
    await ana.tap(ana.card("AC"))
    await ana.sees_at("pile", "2C")

    await ana.drag("2C", "centre:1")

    assert (await bo.event("moved", card="2C"))["to"] == "centre:1"


async def test_a_second_finger_flips_while_the_first_drags(site, visit):
    ana, bo = await dealt(site, visit, "8S 7D 9C 9S  9H KS KD KC  QH QD AS", device=PHONE)
    work, stock = await ana.spot(ana.place("work:0")), await ana.spot(ana.place("stock"))

    async def flip_in_mid_drag(card, to):
        await ana.lift(card, (to[0] + 40, to[1] + 40))
        await ana.point("touchStart", (to[0] + 40, to[1] + 40, 0), (*stock, 1))
        await ana.point("touchEnd", (*stock, 1))
        await expect(ana.card(card)).to_contain_class("held")
        await ana.point("touchMove", to)
        await ana.point("touchEnd", to)

    await flip_in_mid_drag("8S", work)
    await ana.sees_at("waste", "AS")
    # This flip would bury the card in hand, so it waits until that is put down.
    await flip_in_mid_drag("AS", (180, 200))
    await ana.drag("7D", "work:0")

    await bo.event("moved", card="7D")
    assert plays_of(bo) == ["flipped", "8S work:0", "AS centre:0", "flipped", "7D work:0"]


async def test_the_space_bar_flips_in_mid_drag(site, visit):
    ana, bo = await dealt(site, visit, "8S 7D 9C 9S  9H")
    await ana.press("I’m stuck")  # noqa: RUF001
    work = await ana.spot(ana.place("work:0"))

    await ana.lift("8S", work)
    await ana.page.keyboard.press("Space")
    await ana.point("touchEnd", work)

    await bo.event("moved")
    assert plays_of(bo) == ["flipped", "8S work:0"]
    assert [event["type"] for event in bo.events].count("stuck") == 1


async def test_a_lost_pointer_and_a_short_drag_put_the_card_back(site, visit):
    ana, bo = await dealt(site, visit, "AC")
    x, y = await ana.spot(ana.card("AC"))

    for end in ((720, -30), (x + 20, y), (x, y - 20)):
        await ana.drag("AC", end)
        await assert_painted_as_told(ana)
    # All in one frame, as a sloppy tap is on a slow phone.
    await ana.point("touchStart", (x, y), after_s=1)
    await ana.card("AC").evaluate(
        """(card, [x, y]) => {
            const slip = { pointerId: 1, buttons: 1, clientX: x + 15, clientY: y, bubbles: true };
            card.dispatchEvent(new PointerEvent("pointermove", slip));
            card.dispatchEvent(new PointerEvent("pointerup", slip));
        }""",
        [x, y],
    )
    await ana.point("touchEnd", (x, y))
    await assert_painted_as_told(ana)
    await ana.lift("AC", (720, 400))
    await ana.devtools.send("Input.dispatchMouseEvent", {"type": "mouseMoved", "x": 700, "y": 400})

    await expect(ana.page.locator(".held, .selected, .cooling-down")).to_have_count(0)
    await assert_painted_as_told(ana)
    assert await judged_plays(ana, bo) == []


async def test_a_card_that_is_dragged_while_the_window_changes_leaves_no_copy(site, visit):
    ana, _ = await dealt(site, visit, "AC 2C")
    await ana.lift("AC", (720, 400))
    await resize(ana, {"viewport": {"width": 1300, "height": 900}})
    await ana.point("touchMove", (650, 400))
    await ana.point("touchEnd", (650, 400))

    await ana.sees_at("centre:0", "AC")
    await assert_painted_as_told(ana)


async def test_a_card_that_does_not_fit_cools_down_and_a_beaten_one_does_not(site, visit):
    ana, bo = await dealt(site, visit, "2C 3C 9C 9S  4D KS KD KC", "AC 3C")
    async with ana.time_stopped():
        await ana.tap(ana.card("2C"))
        await ana.sees("The 2 of clubs does not fit")
        await bo.move("AC", "pile", "centre")
        await ana.sees_at("centre:0", "AC")
        await ana.tap(ana.card("2C"))
        await ana.page.keyboard.press("a")
        assert await judged_plays(ana, bo) == []

    await expect(ana.card("2C")).not_to_contain_class("cooling-down")
    await ana.tap(ana.card("2C"))
    await ana.sees_at("pile", "3C")
    async with ana.time_stopped():
        await ana.lift("3C", (720, 400))
        await bo.move("3C", "pile", "centre")
        await ana.sees_at("centre:0", "3C")
        await ana.point("touchEnd", (720, 400))
        refusal = await bo.event("refused")
        await ana.sees(f"Bo got there first, by {refusal['margin_ms']} ms")
        await ana.sees_at("pile", "3C")
        await ana.drag("3C", "work:0")
        await ana.sees_at("work:0", "4D 3C")


async def test_keys_move_runs_and_can_be_changed(site, visit):
    ana, _ = await dealt(site, visit, "8S 7D AC 9S  9H AD TS KC", preset="classic")
    keyboard = ana.page.keyboard

    for keys, place, cards in [
        ("a s", "pile", "7D"),
        ("a s d s f", "work:2", "TS 9H 8S 7D"),
        ("Shift+KeyF Shift+KeyF s", "work:0", "8S 7D"),
    ]:
        for key in keys.split():
            await keyboard.press(key)
        await ana.sees_at(place, cards)

    await ana.press("Settings")
    await ana.page.locator('[data-action="pile"]').click()
    await keyboard.press("Space")
    await keyboard.press("Escape")
    await ana.page.reload()
    await ana.until_playing()
    await expect(ana.place("pile").locator("kbd")).to_have_attribute("data-key", "space")
    await expect(ana.place("stock").locator("kbd")).to_have_attribute("data-key", "a")
    await keyboard.press("Space")
    await ana.sees_at("pile", "9S")


async def test_tapping_on_as_a_rival_goes_out_presses_no_button(site, visit):
    table = await site.table(rules={"pile_size": 1, "target": 2}, decks={"1": stacked("AC")})
    ana, bo = await in_a_hand(site, visit, table, PHONE)
    # The page's own timer taps, since it cannot fall behind the timer that it is racing.
    await ana.page.evaluate(
        """() => new Promise((ready) => {
            window.pressed = new Promise((done) => {
                let tapsOnSheet = 0;
                const timer = setInterval(() => {
                    for (const y of [480, 520, 560, 600]) {
                        const target = document.elementFromPoint(100, y);
                        dispatchEvent(new PointerEvent("pointerdown"));
                        target.closest("#sheet button")?.click();
                    }
                    if (document.getElementById("sheet").hidden || ++tapsOnSheet < 8) return;
                    clearInterval(timer);
                    done();
                }, 250);
            });
            ready();
        })"""
    )

    await bo.move("AC", "pile", "centre")
    await ana.page.evaluate("pressed")

    assert (await site.view(table))["phase"] == "between"
    deal = await ana.button("Deal the next hand").bounding_box()
    assert deal["x"] < 100 < deal["x"] + deal["width"]
    assert any(deal["y"] < y < deal["y"] + deal["height"] for y in (480, 520, 560, 600))
    await ana.press("Deal the next hand")
    await ana.until_playing()
