"""Whether a move's calls to the store grow with the site, behind the shipped Caddyfile.

A site has so many processes of each role, the default partitions, and one store that syncs each
write. All that they ask of it in play is counted, heartbeats too. A call is one read by the store
from a connection, so commands that are sent together count once. A command is one that a process
sent, and not one inside a script. A message is an announcement that one process was sent.
"""

import contextlib
import sys
import time
from argparse import ArgumentParser
from typing import NamedTuple

from bench.peers.figures import Bound, markdown
from bench.peers.flags import add_count, add_length, count
from bench.peers.run import Opening, Seen
from bench.processes import machine_cpu_s
from bench.scale import traffic
from bench.scale.crowd import Players, all_at
from bench.scale.traffic import COMMANDS, MESSAGES, READS, Monitor, shard_name
from bench.site import BACK_ROLES, Site
from nertz.store.ids import DEFAULT_PARTITIONS
from tests.deploy.caddyfile import CADDY_ON_LOOPBACK, shipped_caddy
from tests.deploy.programs import program
from tests.support.node import DURABLE, Node

NO_GROWTH = Bound(must=1, unit="x")
WARM_UP_S = 2
ROUTING = "lb_policy header Nertz-Table"


class Figures(NamedTuple):
    """The first five are for each move."""

    calls: float
    commands: float
    messages: float
    gateways_us: float
    proxy_us: float
    moves_per_s: float
    busy_cores: float


_FORMS = (".2f", ".2f", ".2f", ".0f", ".0f", ".0f", ".1f")


def add_flags(parser: ArgumentParser) -> None:
    about = "how many of each role, in each run (default: 1 2 4)"
    parser.add_argument("--sizes", type=count, nargs="+", default=[1, 2, 4], help=about)
    add_count(parser, "--tables", 25, "for each gateway; each seat sends an intent a second")
    add_length(parser, "--seconds", 10, "of each run")


def run(sizes: list[int], tables: int, seconds: float) -> None:
    runs = {
        (size, is_routed): _count(size, size * tables, seconds, is_routed)
        for is_routed in (True, False)
        for size in sorted(set(sizes))
        if is_routed or size > 1
    }
    head = ["sockets", "of each", "calls", "commands", "messages", "gateways, µs", "proxy, µs"]
    rows = [
        ["by table" if is_routed else "anywhere", size, *map(format, figures, _FORMS)]
        for (size, is_routed), figures in runs.items()
    ]
    print(markdown([*head, "moves a second", "busy cores"], rows))
    least, most = runs[min(sizes), True], runs[max(sizes), True]
    growth = NO_GROWTH.beside(most.calls / least.calls)
    print(f"\nCalls for each move, {max(sizes)} of each against {min(sizes)}: {growth}")


def _count(size: int, tables: int, seconds: float, is_routed: bool) -> Figures:
    print(f"{size} of each{'' if is_routed else ', unrouted'} ...", file=sys.stderr)
    with Site() as site:
        store = Node(site.folder, DURABLE)
        site.callback(store.kill)
        store.until_up()
        monitor = site.enter_context(contextlib.closing(Monitor([store])))
        gateways = _start_roles(site, traffic.url_for("roles", store.url, [store]), size)
        players = Players(site, all_at(_start_caddy(site, gateways, is_routed), tables))

        def cpu_s() -> list[float]:
            trees = [site.trees[f"gateway-{number}"] for number in range(size)]
            return [sum(it.cpu_s() for it in trees), site.trees["caddy"].cpu_s(), machine_cpu_s()]

        players.start(WARM_UP_S, seconds)
        opens_at_s = players.hear(Opening).opens_at_s
        readings = []
        for moment_s in (opens_at_s, opens_at_s + seconds):
            time.sleep(max(0, moment_s - time.monotonic()))
            readings.append((traffic.read([store]), cpu_s()))
        seen, commands = players.hear(Seen), monitor.commands()

    if seen.answered < 1 or seen.dropped_sockets:
        raise RuntimeError("The site did not keep up: lower --tables.")
    (first, before_s), (last, after_s) = readings
    window = traffic.between(first, last, commands)
    moves = seen.moves_per_s * window.seconds
    gateways_s, proxy_s, machine_s = (b - a for a, b in zip(before_s, after_s, strict=True))
    return Figures(
        calls=window.counts[shard_name(0)][READS] / moves,
        commands=window.counts["roles"][COMMANDS] / moves,
        messages=window.counts["roles"][MESSAGES] / moves,
        gateways_us=1e6 * gateways_s / moves,
        proxy_us=1e6 * proxy_s / moves,
        moves_per_s=seen.moves_per_s,
        busy_cores=machine_s / window.seconds,
    )


def _start_roles(site: Site, url: str, size: int) -> list[str]:
    """Returns the gateways' addresses."""
    for number in range(size):
        for role in BACK_ROLES:
            site.start_role(f"{role}-{number}", role, url, DEFAULT_PARTITIONS)
    return [site.start_gateway(f"gateway-{number}", url) for number in range(size)]


def _start_caddy(site: Site, gateways: list[str], is_routed: bool) -> str:
    """Returns its address, once the site is ready. Unrouted, it hashes a header that none has."""
    site.until_ready()
    port, file = site.new_port(), site.folder / "Caddyfile"
    text = shipped_caddy(port, gateways)
    assert ROUTING in text
    if not is_routed:
        text = text.replace(ROUTING, "lb_policy header Absent")
    file.write_text(CADDY_ON_LOOPBACK + text)
    site.start("caddy", [program("caddy"), "run", "--config", file], {"HOME": str(site.folder)})
    site.until_ready()
    return f"127.0.0.1:{port}"
