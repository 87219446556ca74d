"""python -m bench.peers.plot DIR: draws CPU a move from a suite's saved runs, into DIR."""

import argparse
import sys
from pathlib import Path
from statistics import median

import msgspec

from bench.peers.results import Case, Results, load

FILE_NAME = "cpu.svg"

LABELS = {
    "nertz": "Nertz",
    "colyseus": "Colyseus, in memory",
    "colyseus-durable": "Colyseus, durable",
    "boardgame": "boardgame.io",
    "floor": "Bare relay in C",
}
WIDTH, MARGIN = 640, 20
BARS_X, BAR_WIDTH_MAX, BAR_HEIGHT, ROW_HEIGHT = 164, 400, 16, 24
STRAINS = {"SERVER FELL BEHIND", "INTENTS LOST"}

# It brings its own ground, since a page's theme need not be the one that the browser prefers.
STYLE = """
svg { --ground: #fff; --edge: #d8dee4; --ink: #1f2328; --soft: #59636e;
  --peer: #b4bec9; --ours: #23a06b; font: 13px system-ui, sans-serif }
@media (prefers-color-scheme: dark) {
  svg { --ground: #0d1117; --edge: #30363d; --ink: #e6edf3; --soft: #9aa4af; --peer: #4d5866 }
}
text { fill: var(--ink) }
.ground { fill: var(--ground); stroke: var(--edge) }
.title { font-size: 16px; font-weight: 600 }
.soft { fill: var(--soft); font-size: 12px }
.group, .ours text { font-weight: 600 }
.rule { stroke: var(--edge) }
.bar { fill: var(--peer) }
.ours .bar { fill: var(--ours) }
.whisker { fill: none; stroke: var(--ink) }
"""


def draw(results: Results) -> str:
    groups = {
        tables: [case for case in results.cases if case.tables == tables and case.runs]
        for tables in (results.sizes.busy, results.sizes.full)
    }
    shown = [case for cases in groups.values() for case in cases]
    scale = BAR_WIDTH_MAX / (max((max(_costs(case)) for case in shown), default=0) or 1)
    title = "Server CPU for each move, in microseconds"
    note = "Store included; less is better. Bars are medians, and whiskers the range of the runs."
    parts = [_text(MARGIN, 32, title, "title"), _text(MARGIN, 51, note, "soft")]

    y = 58
    for tables, cases in groups.items():
        parts.append(f'<path class="rule" d="M{MARGIN} {y + 8}H{WIDTH - MARGIN}"/>')
        parts.append(_text(MARGIN, y + 28, f"{tables:,} tables", "group"))
        y += 38
        for case in sorted(cases, key=lambda case: median(_costs(case))):
            parts.append(_row(case, y, scale))
            y += ROW_HEIGHT
    if any(map(_is_strained, shown)):
        y += 18
        parts.append(_text(MARGIN, y - 4, "* Did not keep up with the load in every run.", "soft"))

    height = y + 12
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            f'viewBox="0 0 {WIDTH} {height}" role="img">',
            f"<title>{title}</title><style>{STYLE}</style>",
            f'<rect class="ground" x=".5" y=".5" rx="8" '
            f'width="{WIDTH - 1}" height="{height - 1}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _costs(case: Case) -> list[float]:
    return [run.cpu_us_per_move for run in case.runs]


def _is_strained(case: Case) -> bool:
    return bool(case.failures) or any(STRAINS.intersection(run.warnings()) for run in case.runs)


def _row(case: Case, y: int, scale: float) -> str:
    costs, middle = _costs(case), y + BAR_HEIGHT // 2
    least, most = (round(BARS_X + scale * cost, 1) for cost in (min(costs), max(costs)))
    figure = f"{median(costs):,.0f}{'*' if _is_strained(case) else ''}"
    return (
        f'<g class="{"ours" if case.target == "nertz" else "peer"}">'
        f'<text x="{BARS_X - 10}" y="{middle + 4}" text-anchor="end">{LABELS[case.target]}</text>'
        f'<rect class="bar" x="{BARS_X}" y="{y}" width="{scale * median(costs):.1f}" '
        f'height="{BAR_HEIGHT}" rx="2"/>'
        f'<path class="whisker" d="M{least} {middle - 4}v8m0-4H{most}m0-4v8"/>'
        f'<text x="{most + 7:.1f}" y="{middle + 4}">{figure}</text></g>'
    )


def _text(x: int, y: int, words: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x}" y="{y}">{words}</text>'


def save_plot(results: Results, folder: Path) -> Path:
    (folder / FILE_NAME).write_text(draw(results))
    return folder / FILE_NAME


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR", help="the suite's --out")
    folder = parser.parse_args().folder
    try:
        print(save_plot(load(folder), folder))
    except (OSError, msgspec.DecodeError) as error:
        sys.exit(f"Cannot draw the runs in {folder}: {error}")


if __name__ == "__main__":
    main()
