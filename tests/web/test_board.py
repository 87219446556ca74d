"""How the table is drawn: many seats, a centre that grows, scores, partners and the two decks."""

import pytest
from playwright.async_api import expect

from tests.support.axe import violations
from tests.support.boxes import assert_apart_and_on_screen, boxes, resize
from tests.support.canvas import assert_painted_as_told, paper_of
from tests.support.decks import stacked
from tests.support.visitor import DESKTOP, PHONE, in_a_hand, seated

pytestmark = pytest.mark.asyncio(loop_scope="module")

SMALL_PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 640, "height": 360}}
MINUS = "\N{MINUS SIGN}"
ACES = ["AC", "AD", "AH", "AS"]


async def dealt(site, visit, table, names):
    """The page in seat 0 of a phone, and plain sockets in the other seats."""
    ana = await seated(site, visit, table, PHONE)
    others = await site.seat(table, *names)
    await ana.press("Deal")
    await ana.until_playing()
    for other in others:
        await other.event("started")
    return ana, others


async def play_aces(sockets, aces=ACES):
    for socket in sockets:
        for ace in aces:
            await socket.move(ace, "pile", "centre")


async def test_twelve_seats_and_48_foundations_can_be_seen_and_played_on(site, visit):
    decks = {str(seat): stacked(" ".join([*ACES, "2S"]), 10) for seat in range(12)}
    teams = [[seat, seat + 6] for seat in range(6)]
    table = await site.table("blitz-posts", rules={"teams": teams}, seats=12, decks=decks)
    ana, others = await dealt(site, visit, table, [letter * 24 for letter in "BCDEFGHIJKW"])
    for ace in ACES:
        await ana.tap(ana.card(ace))
    await others[0].event("moved", seat=0, card="AS")
    await play_aces(others)
    await expect(ana.page.locator("#centre [data-card]")).to_have_count(48)

    for device in (DESKTOP, SMALL_PHONE_ON_ITS_SIDE, PHONE):
        await resize(ana, device)
        await assert_painted_as_told(ana)
        foundations = await boxes(ana, "#centre [data-card]")
        seats = await boxes(ana, ".rival, .mine .place, #stuck, .my-score .score-now")
        assert_apart_and_on_screen(foundations + seats, device)
        assert_apart_and_on_screen(foundations + await boxes(ana, ".score-now"), device)
        assert min(box["width"] for box in foundations) >= 24, device
    assert min(box["width"] for box in foundations) >= 28
    assert await ana.page.evaluate("document.scrollingElement.scrollHeight") == 640

    await ana.tap(ana.rival(11))
    label = ana.page.locator(".whole-name")
    await expect(label).to_have_text("W" * 24)
    await expect(label).to_be_in_viewport(ratio=1)
    assert await label.evaluate("one => one.scrollWidth <= one.clientWidth")
    assert await violations(ana.page) == []

    await ana.tap(ana.card("2S"), held_s=1)
    await expect(label).to_have_count(0)
    await ana.tap(ana.place("centre:47"))
    assert (await others[0].event("moved", card="2S"))["to"] == "centre:47"
    await ana.sees_at("centre:47", "2S")
    await assert_painted_as_told(ana)

    await ana.rival(2).focus()
    await expect(label).to_have_text("C" * 24)
    await ana.page.keyboard.press("Escape")
    await expect(label).to_have_count(0)


async def test_foundations_shrink_to_make_room_but_never_under_a_held_card(site, visit):
    decks = {str(seat): stacked(" ".join(ACES)) for seat in range(1, 4)} | {"0": stacked("2H")}
    table = await site.table(decks=decks)
    ana, (bo, *others) = await dealt(site, visit, table, ["Bo", "Cy", "Di"])
    slots = ana.page.locator(".slot")
    await expect(slots).to_have_count(0)
    await play_aces([bo])
    await expect(slots).to_have_count(4)
    before = await boxes(ana, ".slot")

    aim = await ana.spot(ana.place("centre:2"))
    await ana.lift("2H", aim)
    await expect(ana.place("centre:2")).to_contain_class("target")
    await play_aces(others)
    await expect(slots).to_have_count(12)
    held = await boxes(ana, ".slot")
    assert held[:4] == before
    assert_apart_and_on_screen(held + await boxes(ana, ".mine .place"), PHONE)

    await ana.point("touchEnd", aim, after_s=0.1)
    assert (await bo.event("moved", card="2H"))["to"] == "centre:2"
    await expect(slots.first).not_to_have_css("width", f"{before[0]['width']}px")
    after = await boxes(ana, ".slot")
    [width] = {round(box["width"]) for box in after}
    assert 40 <= width < before[0]["width"]
    assert_apart_and_on_screen(after + await boxes(ana, ".mine .place, .rival"), PHONE)


async def test_each_team_has_one_score_as_it_stands_which_can_be_heard(site, visit):
    decks = {str(seat): stacked("AC AD") for seat in range(4)}
    rules = {"teams": [[0, 2], [1, 3]], "pile_size": 2, "call": "auto"}
    table = await site.table("classic", rules=rules, decks=decks)
    ana, (bo, cy, di) = await dealt(site, visit, table, ["Bo", "Cy", "Di"])
    ours = ana.page.locator(".my-score .score-now")
    theirs = ana.page.locator('.team:has([data-rival="1"]):has([data-rival="3"]) .score-now')
    await expect(ana.page.locator('.team:has([data-rival="2"]) .score-now')).to_have_text("partner")

    await play_aces([cy], ["AC"])
    await expect(ours).to_have_text(f"{MINUS}5")
    await expect(theirs).to_have_text(f"{MINUS}8")
    await expect(ana.page.locator(".leading")).to_have_text(f"{MINUS}5")

    await play_aces([bo], ["AC", "AD"])
    ended = await di.event("hand_ended")
    await ana.press("Deal the next hand")
    await di.event("started", after=ended["seq"])
    await play_aces([di], ["AC"])
    await expect(theirs).to_have_accessible_name(
        f"Score so far: {MINUS}7 in the match, with {MINUS}5 in this hand"
    )
    await expect(ours).to_have_text(f"{MINUS}13{MINUS}8")
    await ana.page.keyboard.press("r")
    await expect(ana.page.locator("#speech")).to_contain_text(
        f"Score for Ana and Cy: {MINUS}13 in the match, with {MINUS}8 in this hand. "
        f"Score for Bo and Di: {MINUS}7"
    )


async def test_the_game_from_the_box_has_number_cards_and_its_words_unless_one_chooses(site, visit):
    table = await site.table("blitz-posts", decks={"0": stacked("AH 7D", 10)})
    ana, _ = await in_a_hand(site, visit, table, PHONE | {"color_scheme": "dark"})
    pile = ana.place("pile")
    await expect(pile).to_have_accessible_name("Blitz pile: red 1, 10 in all.")
    assert await paper_of(ana, "AH") == "#cf1b2b"
    posts = await boxes(ana, ".mine .work")
    assert len(posts) == 5
    assert_apart_and_on_screen(posts, PHONE)
    await ana.tap(ana.card("AH"))
    await ana.tap(ana.card("7D"), held_s=1)
    await expect(ana.page.locator("#speech")).to_contain_text("Picked up the blue 7.")
    await expect(ana.page.locator('#keys [data-action="waste"]')).to_contain_text("Wood pile")
    assert await violations(ana.page) == []

    await ana.choose("Playing cards")
    await expect(pile).to_have_accessible_name("Pile: 7 of diamonds, 9 in all.")
    assert await paper_of(ana, "7D") == "#ffffff"
    await expect(ana.page.locator('#keys [data-action="waste"]')).to_contain_text("Waste")

    await ana.choose("Number cards")
    for preset, deck in (("blitz", "numbers"), ("classic", "cards")):
        await ana.page.goto(f"{site.url}/t/{await site.table(preset)}")
        await expect(ana.page.locator("html")).to_have_attribute("data-deck", deck)
