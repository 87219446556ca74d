"""What the table's canvas paints, and the order in which things are drawn."""

import pytest
from playwright.async_api import expect

from tests.support.canvas import assert_painted_as_told, box_of, paper_of
from tests.support.decks import stacked
from tests.support.relay import Relay
from tests.support.visitor import DESKTOP, PHONE, in_a_hand

pytestmark = pytest.mark.asyncio(loop_scope="module")

TARGET = "#008a45"

# Whether the pile's ace has begun to leave, and the pile's count, in the two frames after a tap.
WATCH_PILE = """() => {
    const pile = document.querySelector(".mine .pile");
    const canvas = document.querySelector(".table-canvas");
    const before = canvas.toDataURL();
    const look = () => new Promise((resolve) => requestAnimationFrame(() => resolve(
        [canvas.toDataURL() !== before, pile.querySelector(".count").textContent],
    )));
    window.seen = new Promise((resolve) => {
        addEventListener("pointerup", async () => resolve([await look(), await look()]));
    });
}"""

LOSE_PIXELS = """() => {
    const canvas = document.querySelector(".table-canvas");
    canvas.width = canvas.width;
    canvas.dispatchEvent(new Event("contextrestored"));
}"""


@pytest.mark.parametrize("device", [DESKTOP, PHONE | {"device_scale_factor": 2.625}])
async def test_cards_are_painted_where_they_lie_and_leave_no_trail(site, visit, device):
    decks = {"0": stacked("8S 9H 2H KD  AH 4C"), "1": stacked("AC 2C 3D 4D  AD")}
    table = await site.table(rules={"pile_size": 4}, decks=decks)
    ana, bo = await in_a_hand(site, visit, table, device)
    await assert_painted_as_told(ana)

    await ana.tap(ana.card("8S"), held_s=1)
    await expect(ana.card("8S")).to_contain_class("selected")
    assert await paper_of(ana, "8S") == "#fff3c4"
    await ana.tap(ana.card("8S"))
    await ana.sees("does not fit")
    await ana.tap(ana.card("AH"))
    await ana.sees_at("centre:0", "AH")
    await bo.move("AC", "pile", "centre")
    await bo.move("2C", "pile", "centre")
    await ana.tap(ana.place("stock"))
    await ana.sees_at("centre:1", "2C")
    await expect(ana.place("waste").locator("[data-card]")).to_have_count(1)
    await expect(ana.page.locator(".cooling-down")).to_have_count(0)
    await assert_painted_as_told(ana)

    await ana.page.evaluate(LOSE_PIXELS)
    await assert_painted_as_told(ana)


async def test_a_card_that_would_take_the_one_in_hand_is_outlined(site, visit):
    table = await site.table(rules={"pile_size": 4}, decks={"0": stacked("8S 4H 2H KD  5C 9H")})
    ana, _ = await in_a_hand(site, visit, table, PHONE)
    assert await box_of(ana, TARGET) is None

    await ana.tap(ana.card("8S"))
    await expect(ana.card("9H")).to_contain_class("target")
    outline, card = await box_of(ana, TARGET), await ana.card("9H").bounding_box()
    assert (outline["left"], outline["top"]) == pytest.approx((card["x"] - 5, card["y"] - 5), abs=2)

    await ana.tap(ana.card("9H"))
    await ana.sees_at("work:1", "9H 8S")
    await assert_painted_as_told(ana)


async def test_the_first_key_leaves_the_places_and_their_focus_alone(site, visit):
    ana, _ = await in_a_hand(site, visit, await site.table())
    await ana.place("waste").focus()

    await ana.page.keyboard.press("Space")

    await expect(ana.place("waste").locator("[data-card]")).to_have_count(1)
    await expect(ana.place("waste")).to_be_focused()


async def test_a_taps_frame_moves_the_card_and_the_next_draws_the_count(site, visit):
    table = await site.table(rules={"pile_size": 5}, decks={"0": stacked("AC")})
    async with Relay(site.url) as relay:
        ana, _ = await in_a_hand(site, visit, table, PHONE, origin=relay.url)
        await assert_painted_as_told(ana)
        await ana.page.evaluate(WATCH_PILE)
        with relay.holding():
            await ana.tap(ana.card("AC"))
            assert await ana.page.evaluate("seen") == [[True, "5"], [True, "4"]]


async def test_a_finger_that_stays_down_does_not_keep_a_rivals_count_waiting(site, visit):
    table = await site.table(rules={"pile_size": 5}, decks={"0": stacked("9C"), "1": stacked("AC")})
    ana, bo = await in_a_hand(site, visit, table, PHONE)

    await ana.point("touchStart", await ana.spot(ana.card("9C")))
    await bo.move("AC", "pile", "centre")

    await expect(ana.rival(1).locator(".left")).to_have_text("4")
