"""python -m bench.page: how the table's page keeps up, on a slow CPU and against six bots."""

import asyncio
import statistics
import time

from playwright.async_api import CDPSession, Page

from bench.stage import Stage, staged
from nertz.client import Table
from nertz.rules import places
from nertz.strategy.tactics import best_move

SIZES = [(390, 844), (1440, 900)]
SLOWDOWN = 4
PLAY_S = 45
PRESS_S = 0.07
LOOK_S = 0.3
TAP_MS = 50
FRAME_MS = 17

TIME_FRAMES = """() => {
    const table = document.getElementById("table");
    window.frames_ms = [];
    let last = null;
    requestAnimationFrame(function frame(now) {
        if (last && table.dataset.phase === "playing") frames_ms.push(now - last);
        last = now;
        requestAnimationFrame(frame);
    });
}"""

# The browser's own Event Timing gives the time from an input until the next frame is on the screen,
# to the nearest 8 ms. It reports nothing under 16 ms, so each tap starts as 16.
TIME_TAPS = """() => {
    window.taps = new Map();
    // A flip is made as the finger lands, and any other play as it lifts.
    let isFlip = false;
    addEventListener("pointerdown", ({ target, timeStamp }) => {
        isFlip = Boolean(target.closest(".stock"));
        if (isFlip) taps.set(timeStamp, 16);
    }, true);
    addEventListener("pointerup", ({ timeStamp }) => isFlip || taps.set(timeStamp, 16));
    new PerformanceObserver((timings) => {
        for (const { name, startTime, duration } of timings.getEntries()) {
            const isTap = /^pointer(up|down)/.test(name) && taps.has(startTime);
            if (isTap) taps.set(startTime, duration);
        }
    }).observe({ type: "event", durationThreshold: 16 });
}"""

SPOTS = """(places) => Object.fromEntries(places.map((place) => {
    const { x, y, width, height } = place.getBoundingClientRect();
    return [place.dataset.place, [x + width / 2, y + height - 12]];
}))"""

IS_TOUCH = "navigator.maxTouchPoints > 0"

PLAIN_PAGE = """<meta name="viewport" content="width=device-width">
<div style="width: 80px; height: 80px; touch-action: none"
    onpointerup="this.style.background = `hsl(${Math.random() * 360} 80% 50%)`"></div>"""
PLAIN_TAPS = 25

BYTES = """() => ["navigation", "resource"]
    .flatMap((kind) => performance.getEntriesByType(kind))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


async def tap(devtools: CDPSession, x: float, y: float, is_touch: bool) -> None:
    for touch, mouse in (("touchStart", "mousePressed"), ("touchEnd", "mouseReleased")):
        if is_touch:
            fingers = [{"x": x, "y": y}] if touch == "touchStart" else []
            await devtools.send("Input.dispatchTouchEvent", {"type": touch, "touchPoints": fingers})
        else:
            click = {"type": mouse, "x": x, "y": y, "button": "left", "clickCount": 1}
            await devtools.send("Input.dispatchMouseEvent", click)
        await asyncio.sleep(PRESS_S)


async def play(page: Page, table: Table, is_touch: bool) -> None:
    """Taps as a good player would, hand after hand."""
    spots = await page.locator(".mine [data-place]").evaluate_all(SPOTS)
    devtools = await page.context.new_cdp_session(page)
    end_s = time.monotonic() + PLAY_S
    while time.monotonic() < end_s:
        if not table.view.in_hand:
            await page.evaluate('document.getElementById("start").click()')
        move, _ = best_move(table.view, 0, looks_ahead=False)
        taps = [move.source, move.to] if move else ["stock"]
        for place in taps if table.view.phase == "playing" else [places.CENTRE]:
            if place in spots:
                x, y = spots[place]
                await tap(devtools, x, y, is_touch)
            await asyncio.sleep(LOOK_S)


async def floor_ms(stage: Stage, size: tuple[int, int]) -> float:
    """The median tap on a page that only changes the colour of one box: this machine's best."""
    page = await stage.page("/healthz", size)
    await page.set_content(PLAIN_PAGE)
    devtools = await slowed(page)
    await page.evaluate(TIME_TAPS)
    for _ in range(PLAIN_TAPS):
        await tap(devtools, 40, 40, await page.evaluate(IS_TOUCH))
        await asyncio.sleep(LOOK_S)
    taps: list[float] = await page.evaluate("[...taps.values()]")
    await page.context.close()
    return statistics.median(taps)


async def slowed(page: Page) -> CDPSession:
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return devtools


async def measure(stage: Stage, size: tuple[int, int]) -> None:
    guest = await stage.site.guest("Ana", bot=False)
    rules = {"preset": "classic", "call": "auto", "countdown_s": 1, "target": 500}
    link = await stage.site.open_table(guest.token, rules, seats=7, bots=["hard"] * 6)
    page = await stage.page(f"/t/{link.table}#deal", size, guest.token)
    await page.wait_for_selector('[data-phase="playing"]')
    kilobytes = await page.evaluate(BYTES) / 1000
    await slowed(page)
    is_touch = await page.evaluate(IS_TOUCH)
    async with stage.site.table(link.table) as table:
        # One after the other, since timing the frames keeps the page busy in every one.
        await page.evaluate(TIME_TAPS)
        await play(page, table, is_touch)
        taps = await page.evaluate("[...taps.values()]")
        await page.evaluate(TIME_FRAMES)
        await play(page, table, is_touch)
        frames = await page.evaluate("frames_ms")
        events = table.seq
    await page.context.close()
    on_time = sum(frame <= FRAME_MS for frame in frames) / len(frames)
    print(
        f"{size[0]}x{size[1]}: {kilobytes:.1f} KB; {events} events; {len(taps)} taps drawn in"
        f" a median {statistics.median(taps):.0f} ms,"
        f" 95% in {statistics.quantiles(taps, n=20)[-1]:.0f} ms,"
        f" {sum(tap <= TAP_MS for tap in taps) / len(taps):.0%} within {TAP_MS} ms,"
        f" worst {max(taps):.0f} ms; {on_time:.1%} of {len(frames)} frames within {FRAME_MS} ms"
    )


async def main() -> None:
    async with staged() as stage:
        for size in SIZES:
            await measure(stage, size)
            print(f"    a plain page's tap takes a median {await floor_ms(stage, size):.0f} ms")


if __name__ == "__main__":
    asyncio.run(main())
