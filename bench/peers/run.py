"""One run of the load against a fresh server."""

import select
import subprocess
import time
from typing import TypeVar

import msgspec
from msgspec import Struct

from bench.peers.targets import HERE, node_environment, start_target
from bench.processes import Tree, machine_cpu_s
from bench.site import Site

WARM_UP_S = 10
SEATING_S_MAX = 180
REPORT_S_MAX = 30

_Report = TypeVar("_Report")


class Opening(Struct):
    opens_at_s: float


class Seen(Struct):
    """What the driver saw in the window."""

    offered_per_s: float
    moves_per_s: float
    answered: float
    refused: float
    p50_ms: float
    p99_ms: float
    dropped_sockets: int
    driver_busy: float
    driver_late_p99_ms: float


class Run(Struct):
    seen: Seen
    cpu_us_per_move: float
    store_us_per_move: float
    """The store's part of that."""
    rss_mb: float
    other_cores: float

    @property
    def server_us_per_move(self) -> float:
        return self.cpu_us_per_move - self.store_us_per_move

    def warnings(self) -> list[str]:
        seen = self.seen
        earned = {
            "DRIVER SATURATED": seen.driver_busy > 0.9 or seen.driver_late_p99_ms > 20,
            "SERVER FELL BEHIND": seen.moves_per_s < 0.95 * seen.offered_per_s,
            "INTENTS LOST": seen.answered < 0.999 or seen.dropped_sockets > 0,
            "MANY REFUSED": seen.refused > 0.05,
            "MACHINE BUSY": self.other_cores > 0.25,
        }
        return [text for text, is_earned in earned.items() if is_earned]


def measure(target: str, tables: int, seconds: float, warm_up_s: float = WARM_UP_S) -> Run:
    """Raises RuntimeError if there is no figure to give."""
    with Site() as site:
        address = start_target(site, target)
        load = [target.partition("-")[0], address, tables, warm_up_s, seconds]
        options = {"env": node_environment(), "stdout": subprocess.PIPE, "bufsize": 0}
        driver = Tree(["node", HERE / "driver.js", *load], site.folder / "driver.log", **options)
        return watch(site.enter_context(driver), site.servers, seconds)


def watch(driver: Tree, servers: list[Tree], seconds: float) -> Run:
    """Accounts for the window that the driver is about to open."""
    opens_at_s = next_report(driver, Opening, SEATING_S_MAX, servers).opens_at_s
    before = _cpu_at(opens_at_s, servers, driver)
    after = _cpu_at(opens_at_s + seconds, servers, driver)
    rss_bytes = sum(server.rss_bytes() for server in servers)
    seen = next_report(driver, Seen, REPORT_S_MAX, servers)
    if not seen.moves_per_s:
        raise servers[-1].failure("answered nothing in the window.")

    elapsed_s, site_s, store_s, driver_s, machine_s = (
        b - a for a, b in zip(before, after, strict=True)
    )
    moves = elapsed_s * seen.moves_per_s
    return Run(
        seen,
        cpu_us_per_move=1e6 * site_s / moves,
        store_us_per_move=1e6 * store_s / moves,
        rss_mb=rss_bytes / 2**20,
        other_cores=max(0, machine_s - site_s - driver_s) / elapsed_s,
    )


def next_report(driver: Tree, shape: type[_Report], limit_s: float, servers: list[Tree]) -> _Report:
    assert driver.root.stdout
    spoke = select.select([driver.root.stdout], [], [], limit_s)[0]
    for server in servers:
        server.check_running()
    if not spoke:
        raise driver.failure(f"reported nothing in {limit_s} s.")
    if not (line := driver.root.stdout.readline()):
        raise driver.failure("stopped by itself.")
    return msgspec.json.decode(line, type=shape)


def _cpu_at(moment_s: float, servers: list[Tree], driver: Tree) -> tuple[float, ...]:
    """The clock, then the CPU seconds so far of the site, its store, the driver and the machine."""
    time.sleep(max(0, moment_s - time.monotonic()))
    clock_s, machine_s = time.monotonic(), machine_cpu_s()
    site = [process for server in servers for process in server.members()]
    site_s = sum(process.cpu_s for process in site)
    store_s = sum(process.cpu_s for process in site if process.is_store)
    return clock_s, site_s, store_s, driver.cpu_s(), machine_s
