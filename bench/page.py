"""python -m bench.page [LEVEL]: how the table's page keeps up with six bots, on a slow CPU."""

import asyncio
import json
import os
import statistics
import sys
import time

import msgspec
from playwright.async_api import CDPSession, Page

from bench.stage import Stage, staged
from nertz.client import Table
from nertz.rules import places
from nertz.rules.intents import Level
from nertz.strategy.tactics import best_move

SIZES = [(390, 844), (1440, 900)]
SLOWDOWN = 4
PLAY_S = 40
PRESS_S = 0.07
LOOK_S = 0.3
TAP_MS = 50
FRAME_MS = 17
PAGE_CORE, *OTHER_CORES = os.sched_getaffinity(0)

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

# A flip is made as the finger lands, and any other play as it lifts.
NOTE_TAPS = """() => {
    window.taps = [];
    let isFlip = false;
    addEventListener("pointerdown", ({ target, timeStamp }) => {
        isFlip = Boolean(target.closest(".stock"));
        if (isFlip) taps.push(["pointerdown", timeStamp]);
    }, true);
    addEventListener("pointerup", ({ timeStamp }) => isFlip || taps.push(["pointerup", timeStamp]));
}"""

SPOTS = """(places) => Object.fromEntries(places.map((place) => {
    const { x, y, width, height } = place.getBoundingClientRect();
    return [place.dataset.place, [x + width / 2, y + height - 12]];
}))"""

BYTES = """() => ["navigation", "resource"]
    .flatMap((kind) => performance.getEntriesByType(kind))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


async def give_the_page_a_core(stage: Stage) -> None:
    """A wait for a core, such as behind the server, would be slowed four times too."""
    devtools = await stage.browser.new_browser_cdp_session()
    for process in (await devtools.send("SystemInfo.getProcessInfo"))["processInfo"]:
        if process["type"] == "renderer":
            os.sched_setaffinity(process["id"], {PAGE_CORE})


async def tap(devtools: CDPSession, x: float, y: float, is_touch: bool) -> None:
    for touch, mouse in (("touchStart", "mousePressed"), ("touchEnd", "mouseReleased")):
        if is_touch:
            fingers = [{"x": x, "y": y}] if touch == "touchStart" else []
            await devtools.send("Input.dispatchTouchEvent", {"type": touch, "touchPoints": fingers})
        else:
            click = {"type": mouse, "x": x, "y": y, "button": "left", "clickCount": 1}
            await devtools.send("Input.dispatchMouseEvent", click)
        await asyncio.sleep(PRESS_S)


async def play(page: Page, table: Table) -> None:
    """Taps as a good player would, hand after hand."""
    spots = await page.locator(".mine [data-place]").evaluate_all(SPOTS)
    devtools = await page.context.new_cdp_session(page)
    is_touch = await page.evaluate("navigator.maxTouchPoints > 0")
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


async def time_taps(stage: Stage, page: Page, table: Table) -> tuple[list[float], list[float]]:
    """From each tap until the page has painted its frame, and until that frame is on the screen."""
    await page.evaluate(NOTE_TAPS)
    await stage.browser.start_tracing(page=page, categories=["devtools.timeline"])
    await play(page, table)
    trace = json.loads(await stage.browser.stop_tracing())["traceEvents"]
    taps = await page.evaluate("taps")
    timings = [
        timing
        for event in trace
        if event["name"] == "EventTiming" and (timing := event["args"].get("data"))
        if any(timing["type"] == kind and abs(timing["timeStamp"] - at) < 1 for kind, at in taps)
    ]
    # A tap that changes nothing has no frame.
    drawn = [one for one in timings if one.get("commitFinishTime", 0) > one["timeStamp"]]
    painted = [one["commitFinishTime"] - one["timeStamp"] for one in drawn]
    return painted, [one["duration"] for one in drawn]


def spread(times_ms: list[float], most_ms: int) -> str:
    within = sum(one <= most_ms for one in times_ms) / len(times_ms)
    median, worst = statistics.median(times_ms), max(times_ms)
    return (
        f"{within:.1%} of {len(times_ms)} in {most_ms} ms; median {median:.0f}, worst {worst:.0f}"
    )


async def measure(stage: Stage, size: tuple[int, int], level: Level) -> None:
    guest = await stage.site.guest("Ana", bot=False)
    rules = {"preset": "classic", "call": "auto", "countdown_s": 1, "target": 500}
    link = await stage.site.open_table(guest.token, rules, seats=7, bots=[level] * 6)
    page = await stage.page(f"/t/{link.table}#deal", size, guest.token)
    await page.wait_for_selector('[data-phase="playing"]')
    print(f"{size[0]}x{size[1]}, {await page.evaluate(BYTES) / 1000:.1f} KB")
    await give_the_page_a_core(stage)
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})

    async with stage.site.table(link.table) as table:
        # One after the other, since each way of timing slows the page.
        painted, shown = await time_taps(stage, page, table)
        await page.evaluate(TIME_FRAMES)
        await play(page, table)
    print(f"  taps drawn: {spread(painted, TAP_MS)}")
    print(f"  taps on the screen: {spread(shown, TAP_MS)}")
    print(f"  frames: {spread(await page.evaluate('frames_ms'), FRAME_MS)}")
    await page.context.close()


async def main(level: Level) -> None:
    os.sched_setaffinity(0, OTHER_CORES)
    async with staged() as stage:
        for size in SIZES:
            await measure(stage, size, level)


if __name__ == "__main__":
    asyncio.run(main(msgspec.convert([*sys.argv, "hard"][1], Level)))
