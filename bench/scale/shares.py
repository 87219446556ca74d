"""Whether the work of a gateway, a sequencer or a shard depends only on its own share, by counting.

A gateway's share is the moves of its own sockets. Processes' commands and messages are counted from
MONITOR, and their bytes from CLIENT LIST. A shard's commands are from INFO, with those of scripts.
"""

import re
import sys
from argparse import ArgumentParser
from collections import Counter

from bench.peers.figures import Bound, markdown
from bench.peers.flags import add_count, add_length, count
from bench.scale.sharded import Counted, count_run
from bench.scale.traffic import BUS, COMMANDS, MESSAGES, RECEIVED, SENT, Command

NO_GROWTH = Bound(must=1.05, unit="x")
"""Not 1, since the cards, and which intents share a batch, differ from run to run."""

ROLES = ("gateway", "sequencer", "shard")
MEASURES = (COMMANDS, SENT, RECEIVED, MESSAGES)

SITE, HEARTBEATS, TOPOLOGY, PINGS = "{site} keys", "heartbeats", "CLUSTER SLOTS", "PING"
_HEARTBEAT_KEY = re.compile(r"nertz:(members:|nudges:|partitions$)")


def add_flags(parser: ArgumentParser) -> None:
    about = "how many of each, in each run (default: 1 2 4)"
    parser.add_argument("--sizes", type=count, nargs="+", default=[1, 2, 4], help=about)
    add_count(parser, "--tables", 8, "for each gateway, sequencer and shard")
    add_length(parser, "--seconds", 15, "of each run")
    add_length(parser, "--gap-ms", 500, "between a seat's intents, on average")


def run(sizes: list[int], tables: int, seconds: float, gap_ms: float) -> None:
    def counted(size: int, is_spread: bool) -> Counted:
        print(f"{size} of each{', spread' if is_spread else ''} ...", file=sys.stderr)
        return count_run(size, tables, seconds, gap_ms, is_spread)

    together = {size: counted(size, False) for size in sorted(set(sizes))}
    spread = {size: counted(size, True) if size > 1 else together[1] for size in together}
    head = ["role", "of each", *MEASURES]

    print("For each move of its share, the most that any one counted.")
    print("\nWith a table's four sockets on one gateway:\n")
    print(markdown(head, (row for role in ROLES for row in _rows(role, together))), end="\n\n")
    for role in ROLES:
        _print_growth(role, together)
    print("\nWith a table's four sockets spread over the gateways:\n")
    print(markdown(head, (row for role in ROLES for row in _rows(role, spread))))
    _print_undivided(together)


def _busiest(role: str, measure: str, counted: Counted) -> float:
    shares = counted.moves.items()
    return max(counted.counts[who][measure] / n for who, n in shares if who.startswith(role))


def _rows(role: str, runs: dict[int, Counted]) -> list[list[object]]:
    return [
        [role, size, *(f"{_busiest(role, measure, counted):,.2f}" for measure in MEASURES)]
        for size, counted in runs.items()
    ]


def _print_growth(role: str, runs: dict[int, Counted]) -> None:
    least, most = min(runs), max(runs)
    for measure in MEASURES:
        before, after = (_busiest(role, measure, runs[size]) for size in (least, most))
        if before or after:
            growth = after / before if before else float("inf")
            print(f"{role} {measure}, {most} against {least}: {NO_GROWTH.beside(growth)}")


def _print_undivided(runs: dict[int, Counted]) -> None:
    kinds = (SITE, HEARTBEATS, TOPOLOGY, PINGS)
    rows = []
    for size, counted in runs.items():
        found = Counter((_kind_of(command), command.shard) for command in counted.commands)
        most = [max(found[kind, shard] for shard in range(size)) for kind in kinds]
        most.append(max(counts[BUS] for counts in counted.counts.values()))
        most += [counted.counts[role][COMMANDS] for role in ("projector", "bots")]
        rates = [f"{total / counted.seconds:,.1f}" for total in most]
        rows.append([size, f"{counted.all_moves:,}", counted.matches, *rates])
    print("\nWhat does not divide. Each second: commands and bus bytes at the shard with the most,")
    print("and the commands of the one projector and the one process of bots. All but {site} come")
    print("by the clock, whatever the load. Every count above includes its part of these.\n")
    print(markdown(["of each", "moves", "matches", *kinds, BUS, "projector", "bots"], rows))


def _kind_of(command: Command) -> str | None:
    if any(word.startswith("nertz:{site}") for word in command.words):
        return SITE
    if any(map(_HEARTBEAT_KEY.match, command.words)):
        return HEARTBEATS
    if command.name == "CLUSTER" and command.words == ["SLOTS"]:
        return TOPOLOGY
    return PINGS if command.name == "PING" else None
