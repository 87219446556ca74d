"""Reaches, the chat, watchers and the table's title, as people meet them."""

import pytest
from playwright.async_api import expect

from tests.support.axe import violations
from tests.support.canvas import assert_painted_as_told, colour_at
from tests.support.decks import stacked
from tests.support.extras import joined
from tests.support.site import bearer
from tests.support.visitor import PHONE, in_a_hand, plays_of, seated
from tests.support.waiting import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")

DECKS = {"0": stacked("2C 9C 9S 9D  AC 8D 9H KS"), "1": stacked("2C 3S 4S 9C  AC 8D 9H KS")}
RULES = {"pile_size": 4}
CALL = "https://meet.example/family?pin=1"


async def reach_of(socket, card, over):
    """Waits for this reach, past any on the way to it."""
    while {"card": card, "over": over}.items() - (await socket.frame("reach")).items():
        pass


async def write(visitor, text):
    await visitor.page.get_by_label("Your message").fill(text)
    await visitor.page.keyboard.press("Enter")


def messages(visitor):
    return visitor.page.get_by_role("log").locator("p")


async def test_a_picked_up_card_is_told_to_the_table_and_let_go_after_its_move(site, visit):
    table = await site.table(rules=RULES, decks=DECKS)
    ana, bo = await in_a_hand(site, visit, table)
    cy = await joined(site, table, "Cy")
    await bo.move("AC", "work:0", "centre")

    foundation = await ana.spot(ana.place("centre:0"))
    await ana.lift("2C", foundation)
    await reach_of(cy, "2C", "centre:0")
    await ana.point("touchEnd", foundation)
    await reach_of(cy, None, None)
    assert plays_of(cy) == ["2C centre:0"]

    await ana.page.mouse.move(0, 0)
    await ana.page.keyboard.press("Shift+D")
    await reach_of(cy, "8D", None)
    await ana.place("work:2").hover()
    await reach_of(cy, "8D", "work:2")
    await ana.page.keyboard.press("Escape")
    await reach_of(cy, None, None)


async def test_a_rivals_reach_hovers_over_its_target_takes_no_tap_and_can_be_hidden(site, visit):
    table = await site.table(rules=RULES, decks=DECKS)
    ana = await seated(site, visit, table)
    bo = await joined(site, table, "Bo")
    await bo.do("sit")
    await ana.press("Deal")
    await ana.until_playing()
    await bo.move("AC", "work:0", "centre")
    await ana.sees_at("centre:0", "AC")
    under = await ana.place("centre:0").bounding_box()
    beside = (under["x"] + under["width"] + 2, under["y"] + under["height"] / 2)
    held = await ana.rival(1).locator('[data-card="2C"]').bounding_box()
    above = (held["x"] + held["width"] / 2, held["y"] - 0.16 * held["width"] - 2)

    async def shows(*wanted):
        """Whether Bo's colour outlines the foundation, and his lifted card."""
        return tuple([await colour_at(ana, *at) == "#5cb0f7" for at in (beside, above)]) == wanted

    async with ana.time_stopped():
        await bo.send(type="reach", card="2C", over="centre:0")
        await eventually(lambda: shows(True, True))
        await ana.place("centre:0").click(trial=True)

        await ana.choose("See which card each player picks up")
        await eventually(lambda: shows(False, False))
        await ana.choose("See which card each player picks up")
        await eventually(lambda: shows(True, True))
        await bo.move("2C", "pile", "centre")
        await ana.sees_at("centre:0", "2C")
        await assert_painted_as_told(ana)


async def test_the_chat_lies_beside_a_wide_table_and_holds_only_text_and_links(site, visit):
    table = await site.table(rules=RULES, decks=DECKS)
    ana, bo = await in_a_hand(site, visit, table)
    cy = await joined(site, table, "Cy")
    first = f"<b>Hi</b> {CALL}."
    await cy.send(type="say", text=first)
    await ana.press("Chat, 1 new message")

    await expect(messages(ana)).to_have_text([first])
    link = ana.page.get_by_role("link", name=CALL, exact=True)
    await expect(link).to_have_attribute("href", CALL)
    await expect(link).to_have_attribute("rel", "noopener noreferrer")
    felt, chat = [await ana.page.locator(part).bounding_box() for part in ("#felt", "#chat")]
    assert felt["x"] + felt["width"] <= chat["x"]
    assert await violations(ana.page) == []

    # Each of these letters is a key of the game, and a pause must not take the field's focus.
    await ana.page.keyboard.type("a sad")
    await bo.do("pause")
    await ana.reads("Paused")
    await bo.do("resume")
    await ana.until_playing()
    await ana.page.keyboard.type(" map\n")
    await expect(messages(ana)).to_have_text([first, "a sad map"])
    await expect(ana.page.get_by_label("Your message")).to_have_value("")
    await bo.do("flip")
    assert plays_of(bo) == []

    await write(ana, "x" * 301)
    await expect(ana.page.locator("#chat").get_by_role("alert")).to_contain_text("300")
    await expect(ana.page.get_by_label("Your message")).to_have_value("x" * 301)

    await ana.page.evaluate("dispatchEvent(new Event('online'))")
    await cy.send(type="say", text="Again")
    await expect(messages(ana)).to_have_text([first, "a sad map", "Again"])
    (await site.http.delete("/api/me", headers=bearer(cy.guest))).raise_for_status()
    await expect(messages(ana)).to_have_text(["a sad map"])


async def test_on_a_phone_the_chat_shuts_at_the_deal_and_the_title_fits_the_bar(site, visit):
    table = await site.table()
    bo = await joined(site, table, "Bo")
    await bo.do("sit")
    ana = await seated(site, visit, table, PHONE)
    title = "Großmutters Donnerstagabendkartenrunde"
    await bo.do("set_title", title=title)
    await expect(ana.page).to_have_title(f"{title} · Nertz")
    await ana.press("Chat")
    await write(ana, "Hello")
    assert (await bo.frame("said"))["text"] == "Hello"
    assert await violations(ana.page) == []

    await bo.do("start")
    await ana.until_playing()
    await expect(ana.page.locator("#chat, #open-chat").filter(visible=True)).to_have_count(0)
    await bo.send(type="say", text="Good luck")
    await expect(ana.page.locator(".ticker")).to_contain_text("Bo: Good luck")
    await expect(ana.page.get_by_role("heading", name=title)).to_be_in_viewport(ratio=1)
    await expect(ana.button("Settings")).to_be_in_viewport(ratio=1)
    await ana.press("Pause")
    await ana.sees_button("Chat, 1 new message")


async def test_the_host_silences_a_watcher_and_turns_the_chat_off(site, visit):
    table = await site.table()
    ana = await seated(site, visit, table)
    cy = await visit(f"/t/{table}", PHONE)
    await cy.press("Chat")
    await cy.page.get_by_label("Give your name to chat").fill("Cy")
    await cy.page.keyboard.press("Enter")
    await expect(ana.page.locator("#watchers li")).to_have_text(["Cy"])
    await expect(cy.page.get_by_text("Who can chat")).to_be_hidden()

    await ana.press("Chat")
    await ana.page.get_by_text("Who can chat").click()
    await ana.press("Silence Cy")
    await cy.sees("The host has silenced you.")
    await expect(cy.page.get_by_label("Your message")).to_be_hidden()
    await ana.press("Let Cy chat")
    await write(cy, "Sorry")
    await expect(messages(ana)).to_have_text(["Sorry"])
    await ana.press("Turn the chat off")
    await cy.sees("The host has turned the chat off.")
    await cy.press("Close the chat")
    await expect(cy.page.locator("#open-chat")).to_be_hidden()


async def test_a_watcher_gives_a_name_cheers_waits_in_line_and_is_seated_in_turn(site, visit):
    table = await site.table(seats=2)
    _, bo = await site.seat(table, "Ana", "Bo")
    cy = await joined(site, table, "Cy")
    await cy.send(type="queue", on=True)
    di = await visit(f"/t/{table}", PHONE)
    await di.page.locator("#name").fill("Di")
    await di.press("Just watch")
    await di.sees("2 people are watching")
    await di.press("React")
    await di.press("Wow")
    cheered = await cy.frame("cheered")
    assert (cheered["name"], cheered["reaction"]) == ("Di", "wow")

    await di.press("Wait for a seat")
    await di.sees("You are number 2 in line for a seat.")
    assert await violations(di.page) == []
    await di.press("Stop waiting")
    await expect(di.page.get_by_text("number 2 in line")).to_have_count(0)
    await di.press("Wait for a seat")
    await di.sees("You are number 2 in line for a seat.")

    await cy.send(type="queue", on=False)
    await di.sees("You are number 1 in line for a seat.")
    await bo.do("leave")
    await di.sees_button("Leave")
    await expect(di.row(1)).to_contain_text("Di")


async def test_a_public_table_has_no_chat(site, visit):
    ana = await seated(site, visit, await site.table(public=True))
    await expect(ana.page.locator("#delay")).not_to_be_empty()
    await expect(ana.page.locator("#open-chat")).to_be_hidden()
