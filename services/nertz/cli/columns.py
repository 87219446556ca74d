"""Tables in the terminal."""

from collections.abc import Sequence

Row = Sequence[object]


def aligned(rows: Sequence[Row]) -> list[str]:
    """A line for each row, of which the first is the headings. Nothing, if there are only those."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells] if rows[1:] else []
