"""The reading of a player's own delay."""

import re

import pytest
from playwright.async_api import expect

from tests.support.visitor import SMALL_PHONE, in_a_hand, seated

pytestmark = pytest.mark.asyncio(loop_scope="module")

SLOW_FLIPS = """{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (frame) {
        if (frame.includes("flip")) setTimeout(() => send.call(this, frame), 1000);
        else send.call(this, frame);
    };
}"""


async def test_the_delay_counts_the_answers_to_moves_and_is_spoken_only_when_asked(site, visit):
    ana, _ = await in_a_hand(site, visit, await site.table(), script=SLOW_FLIPS)

    for _ in range(5):
        await ana.page.keyboard.press("Space")

    await expect(ana.page.locator("#delay")).to_have_text(re.compile(r"^\d{4} ms$"))
    assert await ana.page.locator(":is([aria-live], [role=status]) #delay").count() == 0
    await ana.press("Delay to the server")
    await ana.sees("a lower delay wins close races")
    await expect(ana.page.locator("#speech")).to_contain_text(re.compile(r"is \d+ ms"))


async def test_a_small_phone_shows_the_delay_beside_a_title_between_hands(site, visit):
    ana = await seated(site, visit, await site.table(), SMALL_PHONE)
    await ana.page.locator("#new-title").evaluate(
        "(field) => { field.value = 'The long Friday night game'; field.form.requestSubmit(); }"
    )

    await expect(ana.page.locator("#game")).to_have_text("The long Friday night game")
    await expect(ana.page.locator("#delay")).to_be_in_viewport(ratio=1)
    await ana.press("Delay to the server")
    await ana.sees("a lower delay wins close races")
