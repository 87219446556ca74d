"""The table in WebKit and in Firefox: `./run test tests/engines/play.py`.

This file's name keeps it out of the default run, which needs neither browser.
"""

from tests.support.decks import stacked
from tests.support.waiting import eventually

# The pile, from its top, and then the four work piles.
DECKS = {"0": stacked("AC 8S  9H TS KD 5C"), "1": stacked("KC QC")}
RULES = {"pile_size": 2, "target": 1, "turn_piles": False}


def place(name):
    return f'.mine [data-place="{name}"]'


def card(name):
    return f'.mine [data-card="{name}"]'


async def sees_at(page, name, cards):
    await page.until_shown(f"{place(name)} [data-card]", cards.split())


async def in_a_hand(site, page):
    """The page in seat 0, and a plain socket in seat 1."""
    table = await site.table("classic", rules=RULES, decks=DECKS)
    await page.open(f"{site.url}/t/{table}")
    await page.click("#name")
    await page.type("Ana")
    await page.click("button", "Sit down")
    await page.until_shown("#start")
    await site.seat(table, "Bo")
    await page.click("#start")
    await page.until_shown('#table[data-phase="playing"]')
    return table


async def test_a_hand_is_won_by_click_drag_and_call(site, page, screenshots):
    table = await in_a_hand(site, page)
    await screenshots(page, "dealt")

    await page.click(card("AC"))
    await page.until_shown("#centre [data-card]", ["AC"])
    await page.drag(card("8S"), place("work:0"))
    await sees_at(page, "work:0", "9H 8S")
    await page.drag(card("9H"), place("work:1"))
    await sees_at(page, "work:1", "TS 9H 8S")
    await screenshots(page, "played")
    await page.click("#call")
    await page.until_shown("#title")

    view = await site.view(table)
    assert view["seats"][0]["name"] == "Ana"
    assert view["seats"][0]["work"] == [[], ["TS", "9H", "8S"], ["KD"], ["5C"]]
    assert view["centre"] == [{"top": "AC", "seat": 0}]
    assert view["result"]["scores"] == {"0": 1, "1": -4}
    assert view["winner"] == 0
    assert await page.shown("#old-browser") == []


async def test_the_space_bar_flips(site, page):
    table = await in_a_hand(site, page)
    assert (await site.view(table))["seats"][0]["waste"]["top"] is None

    await page.type(" ")

    await page.until_shown(f"{place('waste')} [data-card]")
    top = (await page.shown(f"{place('waste')} [data-card]"))[-1]

    async def the_site_agrees():
        return (await site.view(table))["seats"][0]["waste"]["top"] == top

    await eventually(the_site_agrees)


async def test_an_error_on_a_page_is_seen(site, unchecked_page):
    await unchecked_page.open(site.url)

    await unchecked_page.run("setTimeout(() => { throw new Error('On purpose.'); })")

    assert await eventually(unchecked_page.errors)
