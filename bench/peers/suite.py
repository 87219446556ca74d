"""python -m bench.peers.suite --out DIR: the whole comparison, as tables, raw runs and a plot."""

import argparse
import subprocess
import sys
from pathlib import Path

from bench.peers import machine, tables
from bench.peers.flags import add_count, add_length, count
from bench.peers.plot import save_plot
from bench.peers.results import Case, Results, Sizes, save
from bench.peers.run import WARM_UP_S, measure
from bench.processes import exit_on_signals

REPORT_NAME = "report.md"
TARGETS_BY_SIZE = (
    ("nertz", "colyseus", "colyseus-durable"),
    ("nertz", "nertz-apart", "colyseus", "colyseus-durable", "boardgame", "floor"),
    ("nertz", "colyseus", "colyseus-durable", "floor"),
)


def run_rounds(results: Results, rounds: int, warm_up_s: float, folder: Path) -> None:
    for number in range(rounds):
        for size in results.sizes:
            cases = [case for case in results.cases if case.tables == size]
            first = number % len(cases)  # Nobody always goes first.
            for case in cases[first:] + cases[:first]:
                outcome = _run_once(case, results.seconds, warm_up_s)
                save(results, folder)
                print(f"round {number + 1}: {case.target} at {size}: {outcome}", file=sys.stderr)


def _run_once(case: Case, seconds: float, warm_up_s: float) -> str:
    try:
        run = measure(case.target, case.tables, seconds, warm_up_s)
    except (RuntimeError, OSError, subprocess.SubprocessError) as error:
        case.failures.append(str(error))
        return f"FAILED: {error}"
    case.runs.append(run)
    split = f"server {run.server_us_per_move:.0f} + store {run.store_us_per_move:.0f}"
    return "  ".join([f"{run.cpu_us_per_move:.0f} µs/move ({split})", *run.warnings()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    add_count(parser, "--rounds", 3, "runs of each target at each size")
    add_length(parser, "--seconds", 12, "measured in each run")
    add_length(parser, "--warm-up-s", WARM_UP_S, "before that")
    about = f"the three sizes (default: {' '.join(map(str, Sizes()))})"
    parser.add_argument("--tables", type=count, nargs=3, default=Sizes(), help=about)
    asked = parser.parse_args()
    sizes = Sizes(*asked.tables)
    if list(sizes) != sorted(set(sizes)):
        parser.error("Give --tables in rising order.")
    exit_on_signals()

    asked.out.mkdir(parents=True, exist_ok=True)
    cases = [
        Case(target, size)
        for size, targets in zip(sizes, TARGETS_BY_SIZE, strict=True)
        for target in targets
    ]
    results = Results(machine.describe(), sizes, asked.seconds, cases)
    run_rounds(results, asked.rounds, asked.warm_up_s, asked.out)

    setting = "\n".join(f"- {name}: {value}" for name, value in results.machine.items())
    caption = f"Medians and ranges of {asked.rounds} rounds of {asked.seconds:g} s."
    report = "\n\n".join([setting, caption, tables.figures(results), tables.ratios(results)])
    (asked.out / REPORT_NAME).write_text(f"{report}\n")
    save_plot(results, asked.out)
    print(report)
    if any(case.failures for case in cases):
        sys.exit("Some runs failed: see above.")


if __name__ == "__main__":
    main()
