"""Someone at a page, with a mouse or with fingers."""

from playwright.async_api import expect

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 844, "height": 390}}

expect.set_options(timeout=30_000)


class Visitor:
    def __init__(self, page, is_touch):
        self.page = page
        self.is_touch = is_touch

    @property
    def table(self):
        return self.page.url.rpartition("/t/")[2].partition("#")[0]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, card):
        return self.page.locator(f'.mine [data-card="{card}"]')

    def place(self, place):
        mine = "" if place.startswith("centre") else ".mine "
        return self.page.locator(f'{mine}[data-place="{place}"]')

    async def press(self, name):
        await (self.button(name).tap() if self.is_touch else self.button(name).click())

    async def sit(self, name):
        await self.page.get_by_label("Your name").fill(name)
        await self.press("Sit down")
        await self.sees_button("Leave")

    async def sees(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    async def sees_button(self, name):
        await expect(self.button(name)).to_be_visible()

    async def sees_at(self, place, cards):
        shown = self.place(place).locator("[data-card]")
        await expect(shown).to_have_count(len(cards.split()))
        for depth, card in enumerate(cards.split()):
            await expect(shown.nth(depth)).to_have_attribute("data-card", card)

    async def until_playing(self):
        await expect(self.page.locator('[data-phase="playing"]')).to_be_visible()

    async def tap(self, target):
        x, y = await _spot(target)
        await (self.page.touchscreen.tap(x, y) if self.is_touch else self.page.mouse.click(x, y))

    async def drag(self, card, place):
        start, end = await _spot(self.card(card)), await _spot(self.place(place))
        if not self.is_touch:
            await self.page.mouse.move(*start)
            await self.page.mouse.down()
            await self.page.mouse.move(*end, steps=4)
            await self.page.mouse.up()
            return
        screen = await self.page.context.new_cdp_session(self.page)
        for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
            fingers = [{"x": x, "y": y} for x, y in points]
            await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


async def _spot(target):
    """Near the top, which is all that shows of a card that others lie on."""
    await expect(target).to_be_visible()
    box = await target.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + 10
