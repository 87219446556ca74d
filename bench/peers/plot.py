"""python -m bench.peers.plot DIR: draws delay and CPU against load from a suite's saved runs."""

import argparse
import math
import sys
from pathlib import Path
from statistics import median

import msgspec

from bench.peers.results import Results, load
from bench.peers.tables import FIGURES

FILE_NAME = "delay.svg"

TITLE = "The delay and the cost of a move, against load"
NOTE = "Less is better. Points are medians, and upright lines the range of the runs."
PANELS = {"p50": "Median delay, ms", "p99": "99th percentile, ms", "CPU": "CPU, µs a move"}
LABELS = {
    "nertz": "Nertz",
    "nertz-apart": "Nertz, roles apart",
    "colyseus-durable": "Colyseus, durable",
    "colyseus": "Colyseus, in memory",
    "boardgame": "boardgame.io",
    "floor": "Relay in C",
}
WIDTH, HEIGHT, MARGIN = 870, 380, 20
PANEL_STEP, AXIS_WIDTH, PANEL_WIDTH, TOP, BOTTOM = 282, 36, 222, 118, 330
TICKS = [digit * 10**power for power in range(-1, 6) for digit in (1, 2, 5)]

# It brings its own ground, since a page's theme need not be the one that the browser prefers.
STYLE = """
svg { --ground: #fff; --edge: #d8dee4; --ink: #1f2328; --soft: #59636e;
  font: 13px system-ui, sans-serif }
@media (prefers-color-scheme: dark) {
  svg { --ground: #0d1117; --edge: #30363d; --ink: #e6edf3; --soft: #9aa4af }
}
text { fill: var(--ink) }
.ground { fill: var(--ground); stroke: var(--edge) }
.title { font-size: 16px; font-weight: 600 }
.panel { font-weight: 600 }
.soft { fill: var(--soft); font-size: 12px }
.end { text-anchor: end }
.middle { text-anchor: middle }
.rule { stroke: var(--edge) }
g path { fill: none; stroke: currentColor; stroke-width: 1.5 }
g circle { fill: currentColor; stroke: currentColor; stroke-width: 1.5 }
.nertz, .nertz-apart { color: #23a06b }
.nertz .line { stroke-width: 3 }
.colyseus, .colyseus-durable { color: #3b82d6 }
.colyseus .line { stroke-dasharray: 5 3 }
.nertz-apart circle, .colyseus circle { fill: var(--ground) }
.boardgame { color: #d9822b }
.floor { color: #8b949e }
"""


def draw(results: Results) -> str:
    parts = [_text(MARGIN, 32, TITLE, "title"), _text(MARGIN, 51, NOTE, "soft")]
    x = MARGIN
    for target, label in LABELS.items():
        key = f'<path class="line" d="M{x} 72h24"/><circle cx="{x + 12}" cy="72" r="3.5"/>'
        parts.append(f'<g class="{target}">{key}</g>{_text(x + 29, 76, label, "soft")}')
        x += 50 + 6 * len(label)
    for number, figure in enumerate(PANELS):
        parts += _panel(results, figure, MARGIN + AXIS_WIDTH + number * PANEL_STEP)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
            f'viewBox="0 0 {WIDTH} {HEIGHT}" role="img">',
            f"<title>{TITLE}</title><style>{STYLE}</style>",
            f'<rect class="ground" x=".5" y=".5" rx="8" '
            f'width="{WIDTH - 1}" height="{HEIGHT - 1}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _panel(results: Results, figure: str, left: int) -> list[str]:
    cases = [case for case in results.cases if case.runs]
    values = [FIGURES[figure](run) for case in cases for run in case.runs]
    low = max(tick for tick in TICKS if tick <= min(values))
    high = min(tick for tick in TICKS if tick > max(values))
    fewest, most = results.sizes[0], results.sizes[-1]

    def x_of(tables: int) -> float:
        return round(left + 10 + (PANEL_WIDTH - 20) * math.log(tables / fewest, most / fewest), 1)

    def y_of(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * math.log(value / low, high / low), 1)

    parts = [_text(left - AXIS_WIDTH, TOP - 14, PANELS[figure], "panel")]
    for tick in (tick for tick in TICKS if low <= tick <= high):
        parts.append(f'<path class="rule" d="M{left} {y_of(tick)}h{PANEL_WIDTH}"/>')
        parts.append(_text(left - 5, y_of(tick) + 4, f"{tick:,g}", "soft end"))
    parts += [_text(x_of(size), BOTTOM + 17, f"{size:,}", "soft middle") for size in results.sizes]
    parts.append(_text(left + PANEL_WIDTH / 2, BOTTOM + 35, "tables of four", "soft middle"))

    for target in reversed(LABELS):
        points, marks = [], []
        for case in (case for case in cases if case.target == target):
            x, ys = x_of(case.tables), [y_of(FIGURES[figure](run)) for run in case.runs]
            points.append(f"{x} {median(ys):.1f}")
            marks.append(f'<path d="M{x} {min(ys)}V{max(ys)}"/>')
            marks.append(f'<circle cx="{x}" cy="{median(ys):.1f}" r="3.5"/>')
        if points:
            line = f'<path class="line" d="M{"L".join(points)}"/>'
            parts.append(f'<g class="{target}">{line}{"".join(marks)}</g>')
    return parts


def _text(x: float, y: float, words: str, kind: str) -> str:
    return f'<text class="{kind}" x="{x:g}" y="{y:g}">{words}</text>'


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
