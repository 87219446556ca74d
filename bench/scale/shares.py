"""Whether the work of a gateway, a sequencer or a shard depends only on its own share, by counting.

A gateway's share is the moves of its own sockets. Processes' commands and messages are counted from
MONITOR, and their bytes from CLIENT LIST. A shard's commands are from INFO, with those of scripts.
What a process does by the clock is counted while nobody moves, and shown apart.
"""

import re
import sys
from argparse import ArgumentParser
from collections import Counter

from bench.peers.figures import Bound, markdown
from bench.peers.flags import add_count, add_length, count
from bench.scale.sharded import Counted, count_run
from bench.scale.traffic import BUS, COMMANDS, MAPS, MESSAGES, RECEIVED, SENT, Command, Window

NO_GROWTH = Bound(must=1.05, unit="x")
"""Not 1, since the cards, and which intents share a batch, differ from run to run."""

ROLES = ("gateway", "sequencer", "shard")
MEASURES = (COMMANDS, SENT, RECEIVED, MESSAGES)

SITE, HEARTBEATS, TOPOLOGY, PINGS = "{site} keys", "heartbeats", "CLUSTER SLOTS", "PING"
_HEARTBEAT_KEY = re.compile(r"nertz:(members:|nudges:|partitions$)")


def add_flags(parser: ArgumentParser) -> None:
    about = "how many of each, in each run (default: 1 2 4)"
    parser.add_argument("--sizes", type=count, nargs="+", default=[1, 2, 4], help=about)
    add_count(parser, "--tables", 6, "for each gateway, sequencer and shard")
    add_length(parser, "--seconds", 10, "of each run")
    add_length(parser, "--gap-ms", 400, "between a seat's intents, on average")


def run(sizes: list[int], tables: int, seconds: float, gap_ms: float) -> None:
    def counted(size: int, is_spread: bool) -> Counted:
        print(f"{size} of each{', spread' if is_spread else ''} ...", file=sys.stderr)
        return count_run(size, tables, seconds, gap_ms, is_spread)

    together = {size: counted(size, False) for size in sorted(set(sizes))}
    spread = {size: counted(size, True) if size > 1 else together[1] for size in together}

    print("The most that any one counted for each move of its share, less what it does by the")
    print("clock; and in brackets, with that. A table's four sockets are on one gateway.")
    _print_per_move(together)
    for role in ROLES:
        _print_growth(role, together)
    print("\nThe same, with a table's four sockets spread over the gateways.")
    _print_per_move(spread)
    _print_by_the_clock(together)
    _print_undivided(together)


def _busiest(role: str, measure: str, counted: Counted, *, less_idle: bool = True) -> float:
    def beyond_idle(who: str, measure: str) -> float:
        idle = counted.idle.rate(who, measure) * counted.play.seconds
        return counted.play.counts[who][measure] - idle

    def per_move(who: str) -> float:
        if not less_idle:
            return counted.play.counts[who][measure] / counted.moves[who]
        # Slot maps are large, and asked of a shard at random, so their idle rate is a poor guide.
        maps = beyond_idle(who, MAPS) if measure == SENT else 0
        return (beyond_idle(who, measure) - maps) / counted.moves[who]

    return max(per_move(who) for who in counted.moves if who.startswith(role))


def _print_per_move(runs: dict[int, Counted]) -> None:
    def cell(role: str, measure: str, counted: Counted) -> str:
        whole = _busiest(role, measure, counted, less_idle=False)
        return f"{_busiest(role, measure, counted):,.2f} ({whole:,.2f})"

    rows = [
        [role, size, *(cell(role, measure, counted) for measure in MEASURES)]
        for role in ROLES
        for size, counted in runs.items()
    ]
    print(f"\n{markdown(['role', 'of each', *MEASURES], rows)}\n")
    for size, counted in runs.items():
        if counted.early_matches:
            print(f"[MATCHES ENDED IN THE COUNT at {size} of each: lower --seconds]")


def _print_growth(role: str, runs: dict[int, Counted]) -> None:
    least, most = min(runs), max(runs)
    for measure in MEASURES:
        before, after = (_busiest(role, measure, runs[size]) for size in (least, most))
        if before or after:
            growth = after / before if before else float("inf")
            print(f"{role} {measure}, {most} against {least}: {NO_GROWTH.beside(growth)}")


def _print_by_the_clock(runs: dict[int, Counted]) -> None:
    def cell(role: str, measure: str, idle: Window) -> str:
        return f"{max(idle.rate(who, measure) for who in idle.counts if who.startswith(role)):,.0f}"

    measures = (COMMANDS, SENT, RECEIVED, BUS)
    rows = [
        [role, size, *(cell(role, measure, counted.idle) for measure in measures)]
        for role in (*ROLES, "projector", "bots")
        for size, counted in runs.items()
    ]
    print("By the clock: the most that any one counted each second while nobody moved.")
    print("There is always one projector, and one process of bots.\n")
    print(markdown(["role", "of each", *measures], rows))


def _print_undivided(runs: dict[int, Counted]) -> None:
    kinds = (HEARTBEATS, TOPOLOGY, PINGS, SITE)
    rows = []
    for size, (idle, play, _, _, rush, matches) in runs.items():
        rates = [_most_at_a_shard(kind, idle) / idle.seconds for kind in kinds]
        for_matches = _most_at_a_shard(SITE, rush) - rates[-1] * rush.seconds
        bus = max(play.rate(who, BUS) for who in play.counts)
        each = f"{for_matches / matches:.1f} (of {matches})" if matches else "none ended"
        rows.append([size, *(f"{rate:.1f}" for rate in rates), f"{bus:,.0f}", each])
    print("\nWhat does not divide, at the shard with the most: commands each second, its bus in")
    print("play, and commands on {site} keys for each match that ends anywhere on the site.\n")
    print(markdown(["of each", *kinds, "bus bytes a second", "{site} a match"], rows))


def _most_at_a_shard(kind: str, window: Window) -> int:
    found = Counter(command.shard for command in window.commands if _kind_of(command) == kind)
    return max(found.values(), default=0)


def _kind_of(command: Command) -> str | None:
    if any(word.startswith("nertz:{site}") for word in command.words):
        return SITE
    if any(map(_HEARTBEAT_KEY.match, command.words)):
        return HEARTBEATS
    if command.name == "CLUSTER" and command.words == ["SLOTS"]:
        return TOPOLOGY
    return PINGS if command.name == "PING" else None
