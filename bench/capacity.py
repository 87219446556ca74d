"""python -m bench.capacity: the most tables that `nertz serve` carries with a p99 under 50 ms."""

import argparse
from bisect import bisect_left
from statistics import median

from bench.peers.figures import with_range
from bench.peers.flags import add_count, add_length
from bench.processes import exit_on_signals
from bench.scale.crowd import Players, all_at
from bench.site import Site

P99_MS_MAX = 50
WINDOWS = 3
WARM_UP_S = 2


def carries(workers: int, tables: int, seconds: float) -> bool:
    """Whether the median of a few windows is within the bound, with every move answered."""
    with Site() as site:
        players = Players(site, all_at(site.serve("--workers", str(workers)), tables))
        runs = [players.play(WARM_UP_S, seconds) for _ in range(WINDOWS)]
    p99s_ms = [run.seen.p99_ms for run in runs]
    figures = [
        f"{tables:,} tables: p50 {with_range([run.seen.p50_ms for run in runs], '.1f')} ms",
        f"p99 {with_range(p99s_ms, '.0f')} ms",
        f"{median(run.cpu_us_per_move for run in runs):.0f} µs a move",
        f"{runs[-1].rss_mb:.0f} MB",
        *sorted({warning for run in runs for warning in run.warnings()}),
    ]
    print(", ".join(figures), flush=True)
    return median(p99s_ms) < P99_MS_MAX and all(run.seen.answered == 1 for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_count(parser, "--workers", 1, "of `nertz serve`")
    add_count(parser, "--step", 100, "between the sizes that may be tried, in tables")
    add_count(parser, "--most", 2000, "tables to try")
    add_length(parser, "--seconds", 8, "in each window")
    asked = parser.parse_args()
    exit_on_signals()
    sizes = range(asked.step, asked.most + 1, asked.step)
    passed = bisect_left(sizes, True, key=lambda it: not carries(asked.workers, it, asked.seconds))
    beyond = ", and no more were tried" if passed == len(sizes) else ""
    print(f"With --workers {asked.workers}, it carries {passed * asked.step:,} tables{beyond}.")


if __name__ == "__main__":
    main()
