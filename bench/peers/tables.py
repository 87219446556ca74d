"""A comparison's two tables: what each target did, and Nertz's ratios beside their bounds."""

from collections.abc import Callable
from statistics import median

from bench.peers.figures import Bound, markdown, with_range
from bench.peers.results import Case, Results
from bench.peers.run import Run

FIGURES: dict[str, Callable[[Run], float]] = {
    "CPU": lambda run: run.cpu_us_per_move,
    "p50": lambda run: run.seen.p50_ms,
    "p99": lambda run: run.seen.p99_ms,
}


def figures(results: Results) -> str:
    head = ["tables", "target", "CPU µs a move", "server + store", "p50 ms", "p99 ms", "RSS MB"]
    return markdown([*head, "answered", "warnings"], map(_figures_of, results.cases))


def ratios(results: Results) -> str:
    start, busy, full = results.sizes
    durable = "colyseus-durable"
    rows = [
        _ratio(results, "p50", start, durable, Bound(3, 1.5)),
        _ratio(results, "p50", busy, durable, Bound(3, 1.5)),
        _ratio(results, "p50", full, durable, Bound(6, 2)),
        _ratio(results, "p99", busy, durable, Bound(0.8, 0.4)),
        _ratio(results, "CPU", busy, durable, Bound(1.5, 0.8)),
        _ratio(results, "CPU", full, "colyseus", Bound(2, 0.9)),
        _ratio(results, "p50", busy, "nertz", Bound(2, 1.3), target="nertz-apart"),
    ]
    return markdown(["figure", "against", "ratio of medians", "must", "aim", "verdict"], rows)


def _figures_of(case: Case) -> list[str]:
    runs = case.runs
    warnings = sorted({warning for run in runs for warning in run.warnings()})
    if case.failures:
        warnings.append(f"{len(case.failures)} FAILED")
    cells = [""] * 6
    if runs:
        cells = [
            with_range([run.cpu_us_per_move for run in runs]),
            f"{median(run.server_us_per_move for run in runs):,.0f} + "
            f"{median(run.store_us_per_move for run in runs):,.0f}",
            with_range([run.seen.p50_ms for run in runs], ",.1f"),
            with_range([run.seen.p99_ms for run in runs], ",.1f"),
            with_range([run.rss_mb for run in runs]),
            with_range([run.seen.answered for run in runs], ".2%"),
        ]
    return [f"{case.tables:,}", case.target, *cells, ", ".join(warnings)]


def _ratio(
    results: Results, figure: str, tables: int, peer: str, bound: Bound, target: str = "nertz"
) -> list[str]:
    ours, theirs = results.runs_of(target, tables), results.runs_of(peer, tables)
    shown, verdict = "", "NO FIGURE"
    if ours and theirs and (base := median(map(FIGURES[figure], theirs))):
        ratio = median(map(FIGURES[figure], ours)) / base
        shown, verdict = f"{ratio:.2f}", bound.verdict(ratio)
        if any(run.seen.answered < 1 for run in ours):
            verdict = "MISSED: intents unanswered"
    what = f"{target}'s {figure} at {tables:,}"
    return [what, peer, shown, f"≤ {bound.must:g}", f"≤ {bound.aim:g}", verdict]
