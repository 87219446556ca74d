"""How the table's page keeps up at eight seats on a slow CPU, beside an earlier commit's page.

Each version serves its own page. The two tables take turns, and each is paused while it waits, so
the rounds together go through whole hands. Turns are short, since a shared machine's speed drifts.
"""

import argparse
import asyncio
import contextlib
import dataclasses
import io
import json
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any, get_args

from playwright.async_api import CDPSession, Page

from bench.peers.figures import Bound, markdown, percentile
from bench.peers.flags import add_count, add_length
from bench.site import Site, environment
from bench.stage import Stage, staged
from nertz import client
from nertz.client import Table
from nertz.rules import places
from nertz.rules.intents import Level
from nertz.strategy.tactics import best_move

SIZES = {"phone": (390, 844), "desktop": (1440, 900)}
SEATS = 8
RULES = {"preset": "classic", "call": "auto", "countdown_s": 1, "target": 500}
SLOWDOWN = 4
PRESS_MS = 66
"""Just under four ticks of Chromium's driver, which dates the lift back to when it was due."""
LOOK_S = 0.3
FRAME_MS = 17
TAP_RATIO = Bound(0.5, unit="x")
LATE_FRAMES = Bound(5, 1, "%")
PAGE_CORE, *OTHER_CORES = os.sched_getaffinity(0)
TRACED = ["blink.user_timing", "disabled-by-default-devtools.timeline"]
"""Marks and commits. The rest of the timeline would slow each call that a page makes."""

TIME_FRAMES = """(lengthMs) => new Promise((resolve) => {
    const table = document.getElementById("table");
    const [gaps, end] = [[], performance.now() + lengthMs];
    let last = null;
    requestAnimationFrame(function frame(now) {
        if (last && table.dataset.phase === "playing") gaps.push(now - last);
        last = now;
        if (now < end) requestAnimationFrame(frame);
        else resolve(gaps);
    });
})"""

# A flip is made as the finger lands, and any other play as it lifts.
NOTE_TAPS = """() => {
    window.taps = [];
    let isFlip = false;
    const note = ({ timeStamp }) => taps.push([timeStamp, performance.now()]);
    addEventListener("pointerdown", (down) => {
        isFlip = Boolean(down.target.closest(".stock"));
        if (isFlip) note(down);
    }, true);
    addEventListener("pointerup", (up) => isFlip || note(up), true);
}"""

# Puts each tap in the trace, at the time that it reached the page, with how long that took.
MARK_TAPS = """() => taps.forEach(([made, startTime]) =>
    performance.mark("tap", { startTime, detail: startTime - made }))"""

# These two use no locator, since Playwright would then listen to every tap, and slow it.
UNTIL_PLAYING = """async () => {
    while (!document.querySelector('[data-phase="playing"]')) {
        await new Promise(requestAnimationFrame);
    }
}"""

SPOTS = """() => Object.fromEntries(
    [...document.querySelectorAll(".mine [data-place]")].map((place) => {
        const { x, y, width, height } = place.getBoundingClientRect();
        return [place.dataset.place, [x + width / 2, y + height - 12]];
    }),
)"""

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
    """Not `Input.dispatchTouchEvent`, which stamps a touch, and draws a frame before it sends it.

    While anything moves, that makes even a page of two boxes take two frames over a tap.
    """
    source = "touch" if is_touch else "mouse"
    gesture = {"x": x, "y": y, "duration": PRESS_MS, "gestureSourceType": source}
    await devtools.send("Input.synthesizeTapGesture", gesture)
    await asyncio.sleep(PRESS_MS / 1000)


def until_painted_ms(trace: Sequence[Mapping[str, Any]]) -> Iterator[float]:
    """From each tap until the end of the page's next commit, which hands a painted frame over.

    Chromium's own Event Timing often names the frame before or after that, while anything moves.
    """
    commits = [one for one in trace if one["name"] == "Commit" and "dur" in one]
    for mark in (one for one in trace if one["name"] == "tap"):
        later = [one for one in commits if one["pid"] == mark["pid"] and one["ts"] > mark["ts"]]
        if later:
            end_us = min(one["ts"] + one["dur"] for one in later)
            yield float(mark["args"]["data"]["detail"]) + (end_us - mark["ts"]) / 1000


@dataclasses.dataclass
class Player:
    """Someone at one version's page, against bots, and the times of their taps and frames."""

    stage: Stage
    page: Page
    table: Table
    devtools: CDPSession
    load_bytes: int
    painted_ms: list[float] = dataclasses.field(default_factory=list)
    frames_ms: list[float] = dataclasses.field(default_factory=list)

    async def press(self, button: str) -> None:
        await self.page.evaluate("(id) => document.getElementById(id).click()", button)

    async def pause(self) -> None:
        # A slowed page keeps its core busy, even with nothing to do.
        await self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        await self.press("pause")
        await self.table.until(lambda view: view.phase == "paused" or not view.in_hand)

    async def resume(self) -> None:
        # A sheet that has only just come up ignores its buttons.
        while self.table.view.phase not in ("countdown", "playing"):
            await self.press("resume" if self.table.view.in_hand else "start")
            await asyncio.sleep(LOOK_S)
        await self.page.evaluate(UNTIL_PLAYING)
        await self.devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})

    async def play(self, seconds: float) -> None:
        """Taps as a good player would, hand after hand."""
        spots = await self.page.evaluate(SPOTS)
        is_touch = await self.page.evaluate("navigator.maxTouchPoints > 0")
        end_s = time.monotonic() + seconds
        while time.monotonic() < end_s:
            if not self.table.view.in_hand:
                await self.press("start")
            move, _ = best_move(self.table.view, 0, looks_ahead=False)
            taps = [move.source, move.to] if move else ["stock"]
            for place in taps if self.table.view.phase == "playing" else [places.CENTRE]:
                if place in spots:
                    x, y = spots[place]
                    await tap(self.devtools, x, y, is_touch)
                await asyncio.sleep(LOOK_S)

    async def time_taps(self, seconds: float) -> None:
        await self.page.evaluate("taps.length = 0")
        await self.stage.browser.start_tracing(page=self.page, categories=TRACED)
        await self.play(seconds)
        await self.page.evaluate(MARK_TAPS)
        trace = json.loads(await self.stage.browser.stop_tracing())["traceEvents"]
        self.painted_ms += until_painted_ms(trace)

    async def time_frames(self, seconds: float) -> None:
        timing = self.page.evaluate(TIME_FRAMES, 1000 * seconds)
        gaps_ms, _ = await asyncio.gather(timing, self.play(seconds))
        self.frames_ms += gaps_ms

    @property
    def on_time(self) -> float:
        return sum(one <= FRAME_MS for one in self.frames_ms) / len(self.frames_ms)

    def figures(self) -> dict[str, object]:
        return {
            "taps": len(self.painted_ms),
            "tap to paint, median, ms": f"{median(self.painted_ms):.1f}",
            "tap to paint, p95, ms": f"{percentile(self.painted_ms, 0.95):.1f}",
            "frames": len(self.frames_ms),
            f"frames within {FRAME_MS} ms": f"{self.on_time:.1%}",
            "first load, KB": f"{self.load_bytes / 1000:.1f}",
        }


@contextlib.asynccontextmanager
async def seated(
    stage: Stage, size: tuple[int, int], level: Level, pixel_ratio: int
) -> AsyncIterator[Player]:
    """A player whose first hand has been dealt, and paused."""
    guest = await stage.site.guest("Ana", bot=False)
    link = await stage.site.open_table(guest.token, RULES, seats=SEATS, bots=[level] * (SEATS - 1))
    route = f"/t/{link.table}#deal"
    page = await stage.page(route, size, guest.token, device_scale_factor=pixel_ratio)
    await page.evaluate(UNTIL_PLAYING)
    await page.evaluate(NOTE_TAPS)
    await give_the_page_a_core(stage)
    devtools = await page.context.new_cdp_session(page)
    async with stage.site.table(link.table) as table:
        player = Player(stage, page, table, devtools, await page.evaluate(BYTES))
        await player.pause()
        yield player
    await page.context.close()


def serve_commit(site: Site, commit: str) -> client.Site:
    parts = ("shared", "services")
    root = Path(__file__).parent.parent
    archive = subprocess.check_output(["git", "archive", commit, *parts], cwd=root)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(site.folder, filter="data")
    paths = [str(site.folder / part / "nertz") for part in parts]
    code = f"import nertz; nertz.__path__ = {paths}; from nertz.cli import main; main()"
    port = site.new_port()
    flags = ["--port", port, "--data", site.folder / "data", "--trusted-clients", "127.0.0.0/8"]
    site.start("serve", [sys.executable, "-c", code, "serve", *flags], environment())
    return client.Site(f"http://127.0.0.1:{port}")


async def compare(stages: Sequence[Stage], size: str, asked: argparse.Namespace) -> None:
    async with contextlib.AsyncExitStack() as stack:
        old, new = [
            await stack.enter_async_context(
                seated(stage, SIZES[size], asked.level, asked.pixel_ratio)
            )
            for stage in stages
        ]
        for number in range(asked.rounds):
            for player in (new, old) if number % 2 else (old, new):
                await player.resume()
                # One after the other, since each way of timing slows the page.
                await player.time_taps(asked.seconds)
                await player.time_frames(asked.seconds)
                await player.pause()
    rows = [(name, theirs, new.figures()[name]) for name, theirs in old.figures().items()]
    print(markdown(["{}, {}x{}".format(size, *SIZES[size]), asked.against, "now"], rows))
    ratio = median(new.painted_ms) / median(old.painted_ms)
    if size == "phone":
        print(f"tap to paint: {TAP_RATIO.beside(ratio)}")
        print(f"late frames: {LATE_FRAMES.beside(100 - 100 * new.on_time)}\n", flush=True)
    else:
        print(f"tap to paint: {ratio:.2f}x\n", flush=True)


def read_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.page", description=__doc__)
    about = "the commit to compare with (default: the first release)"
    parser.add_argument("--against", default="2fa58f3", metavar="COMMIT", help=about)
    about = "the screens to measure (default: both)"
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES), help=about)
    about = "the level of the bots (default: hard)"
    parser.add_argument("--level", choices=get_args(Level), default="hard", help=about)
    add_count(parser, "--pixel-ratio", 1, "of the screen's pixels to a CSS pixel")
    add_count(parser, "--rounds", 20, "turns for each version, at each size")
    add_length(parser, "--seconds", 3.5, "how long a turn times taps, and then frames")
    return parser.parse_args()


async def main(asked: argparse.Namespace) -> None:
    os.sched_setaffinity(0, OTHER_CORES)
    with Site() as earlier:
        site = serve_commit(earlier, asked.against)
        async with staged() as stage:
            earlier.until_ready(settle_s=0)
            for size in asked.sizes:
                await compare([Stage(site, stage.browser), stage], size, asked)


if __name__ == "__main__":
    asyncio.run(main(read_flags()))
