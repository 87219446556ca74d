"""Someone at a page, with a mouse or with fingers."""

import contextlib
import re
import time

from playwright.async_api import expect

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}
TALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 844}}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 844, "height": 390}}
TABLET = PHONE | {"viewport": {"width": 820, "height": 1180}}

KEYS = {"pile": "a", "work:0": "s", "work:1": "d", "work:2": "f", "work:3": "g", "waste": "k"}

_MOUSE = {"touchStart": "mousePressed", "touchMove": "mouseMoved", "touchEnd": "mouseReleased"}

expect.set_options(timeout=30_000)


class Visitor:
    def __init__(self, page, devtools, is_touch):
        self.page = page
        self.devtools = devtools
        self.is_touch = is_touch
        # Input is stamped by this clock, so a busy machine turns no tap into a hold or two taps.
        self._now_s = time.time()

    @property
    def table(self):
        return re.search(r"/t/(\w+)", self.page.url)[1]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, card):
        return self.page.locator(f'.mine [data-card="{card}"]')

    def place(self, place):
        mine = "" if place.startswith("centre") else ".mine "
        return self.page.locator(f'{mine}[data-place="{place}"]')

    def rival(self, seat):
        return self.page.locator(f'[data-rival="{seat}"]')

    def row(self, seat):
        return self.page.locator(f'[data-row="{seat}"]')

    async def press(self, name):
        await (self.button(name).tap() if self.is_touch else self.button(name).click())

    async def sit(self, name):
        await self.sees_button("Sit down")
        await self.page.locator("#name").fill(name)
        await self.press("Sit down")
        await self.sees_button("Leave")

    async def choose(self, *settings):
        """Changes these in the settings."""
        await self.press("Settings")
        for label in settings:
            await self.page.locator("#settings label", has_text=label).locator("input").click()
        await self.press("Close")

    async def sees(self, text):
        shown = self.page.locator(":not(#speech, #speech *)").and_(self.page.get_by_text(text))
        await expect(shown.filter(visible=True).first).to_be_visible()

    async def reads(self, title):
        await expect(self.page.locator("#title")).to_have_text(title)

    async def sees_button(self, name):
        await expect(self.button(name)).to_be_visible()

    async def sees_at(self, place, cards):
        shown = self.place(place).locator("[data-card]")
        await expect(shown).to_have_count(len(cards.split()))
        for depth, card in enumerate(cards.split()):
            await expect(shown.nth(depth)).to_have_attribute("data-card", card)

    async def until_playing(self):
        await expect(self.page.locator('[data-phase="playing"]')).to_be_visible()
        await expect(self.page.locator("#sheet")).to_be_hidden()

    async def until_drawn(self):
        """Until the page has drawn all that it knows. After a tap, that takes two frames."""
        await self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    async def spot(self, target):
        """Near the top, which is all that shows of a card that others lie on."""
        await expect(target).to_be_visible()
        await self.until_drawn()
        box = await target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + 12

    async def point(self, kind, *points, after_s=0.0):
        """`points` are all the fingers that are down; or, for "touchEnd", the one that lifts."""
        self._now_s += after_s
        if self.is_touch:
            fingers = [{"x": x, "y": y, "id": more[0] if more else 0} for x, y, *more in points]
            event = {"type": kind, "touchPoints": fingers, "timestamp": self._now_s}
            await self.devtools.send("Input.dispatchTouchEvent", event)
            return
        [(x, y)] = points
        event = {"type": _MOUSE[kind], "x": x, "y": y, "timestamp": self._now_s}
        held = {"button": "left", "buttons": int(kind != "touchEnd"), "clickCount": 1}
        await self.devtools.send("Input.dispatchMouseEvent", event | held)

    async def tap(self, target, after_s=1.0, held_s=0.0):
        at = target if isinstance(target, tuple) else await self.spot(target)
        await self.point("touchStart", at, after_s=after_s)
        await self.point("touchEnd", at, after_s=held_s)

    async def lift(self, card, to):
        """Drags a card to a point, and keeps hold of it."""
        await self.point("touchStart", await self.spot(self.card(card)), after_s=1)
        await self.point("touchMove", to, after_s=0.1)

    async def drag(self, card, to):
        end = to if isinstance(to, tuple) else await self.spot(self.place(to))
        await self.lift(card, end)
        await self.point("touchEnd", end, after_s=0.1)

    @contextlib.asynccontextmanager
    async def time_stopped(self):
        """No card's cooldown ends, and no wait for the server runs out."""
        await self.page.evaluate(
            "{ const now = performance.now(); performance.now = () => now; } 0"
        )
        yield
        await self.page.evaluate("delete performance.now")

    async def count_sounds(self):
        """From now on, the page's `tones` is how many it has played."""
        await self.page.evaluate(
            """() => {
                const { start } = OscillatorNode.prototype;
                window.tones = 0;
                OscillatorNode.prototype.start = function (at) {
                    tones += 1;
                    start.call(this, at);
                };
            }"""
        )


async def in_a_hand(site, visit, table, device=DESKTOP, **options):
    """The page in seat 0, and a plain socket in seat 1."""
    ana = await seated(site, visit, table, device, **options)
    [bo] = await site.seat(table, "Bo")
    await bo.do("ready")
    await ana.press("Deal")
    await ana.until_playing()
    await bo.event("started")
    return ana, bo


async def seated(site, visit, table, device=DESKTOP, name="Ana", **options):
    """As someone who has opened the table from the home page."""
    guest = await site.guest(name)
    visitor = await visit(f"/t/{table}#sit", device, guest=guest, **options)
    visitor.guest = guest
    await visitor.sees_button("Leave")
    return visitor


def plays_of(socket, seat=0):
    """What a socket has been told that a seat did, such as "AC centre:0", "flipped" or "beaten"."""
    kinds = ("moved", "flipped", "refused")
    return [
        f"{event['card']} {event['to']}"
        if event["type"] == "moved"
        else event.get("code", "flipped")
        for event in socket.events
        if event["type"] in kinds and event.get("seat") == seat
    ]


async def in_new_tab(visitor, link):
    async with visitor.page.context.expect_page() as opened:
        await visitor.page.get_by_role("link", name=link).click()
    page = await opened.value
    return Visitor(page, await page.context.new_cdp_session(page), visitor.is_touch)
