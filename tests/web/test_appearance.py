"""That everything fits, and that everyone can read it."""

import base64
import itertools
import operator

import pytest
from playwright.async_api import expect

from tests.support.axe import violations
from tests.support.boxes import assert_apart_and_on_screen, boxes, resize
from tests.support.decks import stacked
from tests.support.visitor import (
    DESKTOP,
    PHONE,
    PHONE_ON_ITS_SIDE,
    TABLET,
    TALL_PHONE,
    in_a_hand,
    seated,
)

pytestmark = pytest.mark.asyncio(loop_scope="module")

SIZES = [DESKTOP, TABLET, PHONE_ON_ITS_SIDE, TALL_PHONE, PHONE]
NAMES = [
    "</script><b>Bo 😀",
    "W" * 24,
    "محمد عبد الرحمن",
    "山田 太郎",
    "Z" + "\u0300" * 5,
    "A B",
]


async def test_the_fullest_table_fits_every_screen_whatever_the_names(site, visit):
    table = await site.table("classic", rules={"work_piles": 6}, bots=["easy"])
    ana = await seated(site, visit, table, PHONE)
    await site.seat(table, *NAMES)
    for seat, name in enumerate(NAMES, start=1):
        await expect(ana.row(seat).locator(".name")).to_have_js_property("textContent", name)
    assert await ana.page.evaluate(
        '[...document.querySelectorAll(".body")].every((one) => one.scrollWidth <= one.clientWidth)'
    )
    await ana.press("Deal")
    await ana.until_playing()

    # A reach lifts its seat by 2 px, over the edge of the bar.
    for settings in (["Show the others"], ["Large cards", "Left-handed"]):
        await ana.choose(*settings)
        for device in SIZES:
            await resize(ana, device)
            mine = await boxes(ana, ".mine .place, #stuck")
            others = await boxes(ana, ".middle, .rival, .bar > :is(a, button):visible")
            # Only a desktop has room for the chat in a hand.
            assert (len(mine), len(others)) == (10, 1 + 7 + 5 + (device is DESKTOP))
            assert_apart_and_on_screen(mine + others, device)
            assert min(min(box["width"], box["height"]) for box in mine) >= 44
            for count in await ana.page.locator(".rival .left").all():
                await expect(count).to_be_in_viewport(ratio=1)
    pile, stock = await boxes(ana, ".mine :is(.pile, .stock)")
    assert pile["left"] > stock["left"]


async def test_all_24_foundations_of_six_seats_can_be_seen_and_played_on(site, visit):
    aces = ["AC", "AD", "AH", "AS"]
    decks = {str(seat): stacked(f"2S KD {' '.join(aces)}") for seat in range(6)}
    table = await site.table(rules={"pile_size": 2}, decks=decks)
    ana = await seated(site, visit, table, PHONE)
    others = await site.seat(table, *"BCDEF")
    await ana.press("Deal")
    await ana.until_playing()
    for number, ace in enumerate(aces):
        await ana.tap(ana.card(ace))
        for other in others:
            await other.event("moved", seat=0, card=ace)
            await other.move(ace, f"work:{number}", "centre")

    await expect(ana.page.locator("#centre [data-card]")).to_have_count(24)
    # The last may wait, small, until the player's own ace has landed.
    await expect(ana.place("centre:23")).not_to_have_css("width", "24px")
    foundations = await boxes(ana, "#centre [data-card]")
    assert_apart_and_on_screen(foundations + await boxes(ana, ".mine .place, .rival"), PHONE)
    assert min(box["width"] for box in foundations) >= 36
    await ana.drag("2S", "centre:23")
    assert (await others[0].event("moved", card="2S"))["to"] == "centre:23"
    assert await ana.page.evaluate("document.scrollingElement.scrollHeight") == 640


async def test_every_rank_and_suit_of_the_longest_work_pile_shows(site, visit):
    run = [rank + "SH"[at % 2] for at, rank in enumerate("KQJT98765432A")]
    table = await site.table(decks={"0": stacked(" ".join([*run[1:], "KD", run[0]]))})
    ana, _ = await in_a_hand(site, visit, table, PHONE)

    for card in run[1:]:
        await ana.sees_at("pile", card)
        for key in ("Shift+KeyA", "s"):
            await ana.page.keyboard.press(key)
    await ana.sees_at("work:0", " ".join(run))

    for device in SIZES:
        await resize(ana, device)
        *buried, top = cards = await boxes(ana, '.mine [data-place="work:0"] [data-card]')
        assert top["bottom"] <= device["viewport"]["height"]
        for depth, card in enumerate(buried):
            over = [one for one in cards[depth + 1 :] if abs(one["left"] - card["left"]) < 1]
            strip = min(one["top"] for one in [*over, top]) - card["top"]
            # A folded card's rank takes up half its width, and is about as tall.
            assert strip >= card["width"] * 0.49 >= 16, device


async def test_axe_finds_nothing_on_any_document(site, visit):
    for theme in ("light", "dark"):
        visitor = await visit("/", PHONE | {"color_scheme": theme})
        for route in ("/", "/rules/classic", "/rules/blitz", "/join?code=oops"):
            await visitor.page.goto(site.url + route)
            assert await violations(visitor.page) == [], (route, theme)
            assert await visitor.page.evaluate("document.scrollingElement.scrollWidth") == 360


@pytest.mark.parametrize(("device", "theme"), [(PHONE, "light"), (DESKTOP, "dark")])
async def test_axe_finds_nothing_at_a_table(site, visit, device, theme):
    table = await site.table("classic", rules={"pile_size": 1}, decks={"1": stacked("AC")})
    origin = site.url.replace("127.0.0.1", "nertz.test")
    ana = await visit(f"/t/{table}", device | {"color_scheme": theme}, origin)
    found = {}

    async def check(scene, sign):
        await ana.sees(sign)
        await expect(ana.page.locator(".guarded")).to_have_count(0)
        await ana.until_drawn()
        found[scene] = await violations(ana.page)

    await check("arriving", "Sit down")
    await ana.sit("Ana")
    [bo] = await site.seat(table, "Bo")
    await check("waiting", "not ready")
    for opener, sign in (("Change rules", "More rules"), ("Settings", "Theme")):
        await ana.press(opener)
        await check(opener, sign)
        await ana.page.keyboard.press("Escape")
        await expect(ana.button(opener)).to_be_focused()
    await ana.press("Deal")
    await ana.until_playing()
    await bo.move("AC", "pile", "centre")
    await check("playing", "stuck")
    await bo.do("call")
    await check("scores", "First to 100 points")

    assert found == {scene: [] for scene in found}


async def test_a_screen_reader_hears_only_what_matters_to_the_player(site, visit):
    decks = {"0": stacked("3C 9C 9D 9H 9S  KC KD KH KS  5D 5H 5S"), "1": stacked("AC 2C")}
    table = await site.table(rules={"pile_size": 5, "pile_sizes": {"1": 13}}, decks=decks)
    ana, bo = await in_a_hand(site, visit, table)
    speech = ana.page.locator("#speech")
    await expect(speech).to_contain_text("Pile: 3 of clubs, 5 in all. Work pile 1: king of clubs.")
    await speech.evaluate(
        """(region) => {
            window.heard = [];
            const listener = new MutationObserver(() => heard.push(region.textContent));
            listener.observe(region, { childList: true });
        }"""
    )

    for _ in range(5):
        await bo.do("flip")
    await bo.move("AC", "pile", "centre")
    await bo.move("2C", "pile", "centre")
    await expect(speech).to_contain_text("2 of clubs")
    await ana.button("Stock: 43 face down.").press("Enter")
    await expect(speech).to_contain_text("5 of spades")

    assert await ana.page.evaluate("heard") == ["In the centre: 2 of clubs.", "5 of spades"]
    await ana.page.keyboard.press("r")
    await expect(speech).to_contain_text("In the centre: 2 of clubs. Bo: 11 left in the pile.")


async def test_sound_and_motion_can_be_turned_off(site, visit):
    # Only a card that slides to another size, or turns, is scaled.
    spy = """window.animations = 0;
        const { prototype } = CanvasRenderingContext2D;
        const { scale } = prototype;
        prototype.scale = function (...by) {
            animations += this.canvas.isConnected;
            scale.apply(this, by);
        };"""
    table = await site.table(decks={"0": stacked("AC 2C 3C")})
    ana, _ = await in_a_hand(site, visit, table, script=spy)
    await ana.count_sounds()

    async def play(card, next_card):
        await ana.page.evaluate("tones = animations = 0")
        await ana.tap(ana.card(card))
        await ana.sees_at("pile", next_card)
        await ana.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")
        return await ana.page.evaluate("[tones > 0, animations > 0]")

    assert await play("AC", "2C") == [True, True]
    await ana.press("Mute")
    await ana.choose("Reduced motion")
    assert await play("2C", "3C") == [False, False]


async def test_an_old_browser_gets_a_sentence(site, visit):
    visitor = await visit("/", script="CSS.supports = () => false")
    await visitor.sees("This browser is too old")
    await expect(visitor.button("Play against bots")).to_be_hidden()


# Lays out four suits, then twelve owners, at the smallest size of a foundation.
LAY_OUT = """async () => {
    const { drawPictures } = await import("/static/any/js/draw/pictures.js");
    const cards = [..."CDHS"].map((suit) => [`9${suit}`, 0]);
    for (let seat = 0; seat < 12; seat++) cards.push(["9S", seat]);
    const spots = cards.map(([picture, owner], at) => {
        const spot = document.createElement("span");
        Object.assign(spot.dataset, { picture, owner });
        Object.assign(spot.style, { position: "fixed", top: 0, left: `${at * 50}px` });
        spot.style.fontSize = "36px";
        return spot;
    });
    document.querySelector("main").replaceChildren(...spots);
    drawPictures();
}"""

SHADES = """async (png) => {
    const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
    const picture = await createImageBitmap(new Blob([bytes]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    return Array.from({ length: 16 }, (_, at) => {
        const { data } = canvas.getImageData(at * 50, 0, 36, 48);
        const shade = (n) => 0.21 * data[n] + 0.72 * data[n + 1] + 0.07 * data[n + 2];
        return Array.from({ length: 36 * 48 }, (_, pixel) => shade(4 * pixel));
    });
}"""

USE_DECK = """(deck) => {
    document.documentElement.classList.add(deck);
    document.documentElement.dataset.deck = deck;
    dispatchEvent(new Event("deck"));
}"""

PAPER, PIP = 24 * 36 + 3, 29 * 36 + 18
FIGURE = [36 * y + x for y in range(2, 15) for x in range(21, 34)]

EYES = {
    "no red or green": ("Emulation.setEmulatedVisionDeficiency", {"type": "deuteranopia"}),
    "greyscale": ("Emulation.setEmulatedVisionDeficiency", {"type": "achromatopsia"}),
    "forced dark": ("Emulation.setAutoDarkModeOverride", {"enabled": True}),
    "forced colours": (
        "Emulation.setEmulatedMedia",
        {"features": [{"name": "forced-colors", "value": "active"}]},
    ),
}


async def test_suit_owner_and_red_from_black_can_be_told_by_shape_and_shade_alone(visit):
    for eyes, emulation in EYES.items():
        visitor = await visit("/")
        await visitor.devtools.send(*emulation)
        await visitor.page.reload()
        await visitor.page.evaluate(LAY_OUT)
        for deck in ("two-colour", "four-colour", "numbers"):
            await visitor.page.evaluate(USE_DECK, deck)
            shot = await visitor.page.screenshot(clip={"x": 0, "y": 0, "width": 800, "height": 60})
            cards = await visitor.page.evaluate(SHADES, base64.b64encode(shot).decode())
            inked = [[abs(shade - card[PAPER]) > 70 for shade in card] for card in cards]
            suits, owners = inked[:4], cards[4:]

            if deck == "numbers":
                # The red suits share a figure, and the black suits have another.
                green, blue, red, yellow = ([card[at] for at in FIGURE] for card in suits)
                assert sum(map(operator.ne, red, green)) >= 30, eyes
                assert sum(map(operator.ne, red, blue)) <= 15, eyes
                assert sum(map(operator.ne, green, yellow)) <= 15, eyes
            else:
                # A red pip is hollow.
                assert [card[PIP] for card in suits] == [True, False, False, True], (eyes, deck)
            for one, other in itertools.combinations(suits, 2):
                assert sum(map(operator.ne, one, other)) >= 50, (eyes, deck)
            for one, other in itertools.combinations(owners, 2):
                unlike = [abs(a - b) > 40 for a, b in zip(one, other, strict=True)]
                assert sum(unlike) >= 8, (eyes, deck)
