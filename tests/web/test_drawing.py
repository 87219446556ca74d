"""What keeps a tap quick: the cards' bitmaps, and the order in which things are drawn."""

import re

import pytest
from playwright.async_api import expect

from tests.support.decks import stacked
from tests.support.relay import Relay
from tests.support.visitor import PHONE, in_a_hand

pytestmark = pytest.mark.asyncio(loop_scope="module")

# As a browser that guards against fingerprinting may, for the first picture alone.
ONE_WHITE_CANVAS = """{
    const { prototype } = CanvasRenderingContext2D;
    const { getImageData } = prototype;
    prototype.getImageData = () => {
        prototype.getImageData = getImageData;
        return { data: [255, 255, 255, 255] };
    };
}"""

# An SVG fits its box by itself, and a bitmap does not.
UNSCALED_BITMAPS = """() => [...document.querySelectorAll(".card, .emblem")].filter((element) =>
    [null, "::before", "::after"]
        .map((part) => getComputedStyle(element, part))
        .some((style) => style.backgroundImage.includes("png") && style.backgroundSize === "auto"),
).map(({ className }) => className)"""

# What the pile shows in each of the two frames after a tap.
WATCH_PILE = """() => {
    const pile = document.querySelector(".mine .pile");
    const look = () => new Promise((resolve) => requestAnimationFrame(() => resolve(
        [pile.querySelector("[data-card=AC]") !== null, pile.querySelector(".count").textContent],
    )));
    window.seen = new Promise((resolve) => {
        addEventListener("pointerup", async () => resolve([await look(), await look()]));
    });
}"""


async def test_drawings_become_bitmaps_but_for_one_that_the_browser_spoils(site, visit):
    table = await site.table(decks={"0": stacked("AC")})
    ana, _ = await in_a_hand(site, visit, table, script=ONE_WHITE_CANVAS)

    small_suit_and_pip = re.compile(r'^url\("data:image/svg.*url\("data:image/png')
    await expect(ana.card("AC")).to_have_css("background-image", small_suit_and_pip)
    assert await ana.page.evaluate(UNSCALED_BITMAPS) == []


async def test_a_taps_frame_moves_the_card_and_the_next_draws_the_count(site, visit):
    table = await site.table(rules={"pile_size": 5}, decks={"0": stacked("AC")})
    async with Relay(site.url) as relay:
        ana, _ = await in_a_hand(site, visit, table, PHONE, origin=relay.url)
        await ana.page.evaluate(WATCH_PILE)
        with relay.holding():
            await ana.tap(ana.card("AC"))
            assert await ana.page.evaluate("seen") == [[False, "5"], [False, "4"]]


async def test_a_finger_that_stays_down_does_not_keep_a_rivals_count_waiting(site, visit):
    table = await site.table(rules={"pile_size": 5}, decks={"0": stacked("9C"), "1": stacked("AC")})
    ana, bo = await in_a_hand(site, visit, table, PHONE)

    await ana.point("touchStart", await ana.spot(ana.card("9C")))
    await bo.move("AC", "pile", "centre")

    await expect(ana.rival(1).locator(".left")).to_have_text("4")
