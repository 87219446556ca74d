"""python -m bench.peers --tables 300 nertz colyseus-durable: the delay and the cost of a move."""

import argparse
import subprocess
import sys
from statistics import median

from bench.peers.run import Run, measure
from bench.peers.targets import TARGETS
from bench.processes import exit_on_signals


def summary(target: str, runs: list[Run]) -> str:
    """Medians of one target's runs. A warning shows if any run earned it."""
    costs, seen = [run.cpu_us_per_move for run in runs], [run.seen for run in runs]
    figures = [
        f"{target:<16} {median(costs):5.0f} µs/move ({min(costs):.0f}-{max(costs):.0f})",
        f"server {median(run.server_us_per_move for run in runs):.0f}"
        f" + store {median(run.store_us_per_move for run in runs):.0f}",
        f"p50 {median(one.p50_ms for one in seen):.1f} ms",
        f"p99 {median(one.p99_ms for one in seen):.1f} ms",
        f"{median(one.moves_per_s for one in seen):.0f} moves/s",
        f"answered {median(one.answered for one in seen):.1%}",
        f"refused {median(one.refused for one in seen):.1%}",
        f"RSS {median(run.rss_mb for run in runs):.0f} MB",
        f"driver {median(one.driver_busy for one in seen):.0%} busy",
        *sorted({f"[{warning}]" for run in runs for warning in run.warnings()}),
    ]
    return "  ".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, required=True)
    parser.add_argument("--seconds", type=float, default=12, help="length of the measured window")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    asked = parser.parse_args()
    if min(asked.tables, asked.seconds, asked.rounds) < 1:
        parser.error("Give at least 1 table, 1 second and 1 round.")
    exit_on_signals()

    runs: dict[str, list[Run]] = {target: [] for target in asked.targets}
    order = list(runs)
    try:
        for round_number in range(1, asked.rounds + 1):
            for target in order:
                runs[target].append(measure(target, asked.tables, asked.seconds))
                print(
                    f"round {round_number}: {summary(target, runs[target][-1:])}", file=sys.stderr
                )
            order.append(order.pop(0))  # Nobody always goes first.
    except (RuntimeError, OSError, subprocess.SubprocessError) as error:
        sys.exit(str(error))
    for target, its_runs in runs.items():
        print(summary(target, its_runs))


main()
