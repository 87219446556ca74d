"""The raw runs of a whole comparison, as they are saved."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from bench.peers.run import Run

FILE_NAME = "runs.json"


class Sizes(NamedTuple):
    """In tables."""

    start: int = 100
    busy: int = 300
    full: int = 1000


class Case(Struct):
    target: str
    tables: int
    runs: list[Run] = []
    failures: list[str] = []


class Results(Struct):
    machine: dict[str, str]
    sizes: Sizes
    seconds: float
    cases: list[Case]

    def runs_of(self, target: str, tables: int) -> list[Run]:
        cases = (case for case in self.cases if (case.target, case.tables) == (target, tables))
        return [run for case in cases for run in case.runs]


def save(results: Results, folder: Path) -> None:
    (folder / FILE_NAME).write_bytes(msgspec.json.format(msgspec.json.encode(results)) + b"\n")


def load(folder: Path) -> Results:
    return msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=Results)
