"""`nertz replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nertz.replay import verify as referee
from nertz.replay.reading import FILE_BYTES_MAX, ReplayError, read_replay

app = typer.Typer(help="Work with replay files.", no_args_is_help=True)


@app.command()
def verify(files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)]) -> None:
    """Play each file through the rules. Exit 1 if any does not hold."""
    holds = [_check(file) for file in files]
    raise typer.Exit(0 if all(holds) else 1)


def _check(file: Path) -> bool:
    try:
        with file.open("rb") as opened:
            match = read_replay(opened.read(FILE_BYTES_MAX + 1))
        referee.verify(match)
    except (OSError, ReplayError) as error:
        why = f"it cannot be read ({error.strerror})" if isinstance(error, OSError) else error
        print(f"{file}: {why}", file=sys.stderr)
        return False
    hands = "1 hand" if len(match.hands) == 1 else f"{len(match.hands)} hands"
    winner = "no winner yet" if match.winner is None else f"won by seat {match.winner}"
    print(f"{file}: ok, {hands}, {winner}")
    return True
