"""How figures and their bounds are printed."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple


class Bound(NamedTuple):
    must: float
    aim: float | None = None
    unit: str = ""

    def verdict(self, figure: float) -> str:
        if self.aim is not None and figure <= self.aim:
            return "aim met"
        return "met" if figure <= self.must else "MISSED"

    def beside(self, figure: float) -> str:
        aim = "" if self.aim is None else f", aim {self.aim:g}{self.unit}"
        bounds = f"must be ≤ {self.must:g}{self.unit}{aim}"
        return f"{figure:.2f}{self.unit}  ({bounds}: {self.verdict(figure)})"


def with_range(values: Sequence[float], form: str = ",.0f") -> str:
    """The median, then the least and the most."""
    return f"{median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[math.ceil(len(values) * share) - 1]


def markdown(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table whose columns also line up as plain text."""
    lines = [list(head), ["---"] * len(head), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
