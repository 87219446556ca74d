"""Chooses the server program: the configured one, else one on PATH, else a fetched one."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nertz.embedded.conda_forge import FetchError, fetch
from nertz.embedded.release import MAJOR_MIN, Release, release_of
from nertz.process.errors import OperatorError

PINNED = Release("Valkey", (9, 1, 0))
_NEEDED = f"Valkey, or Redis {MAJOR_MIN} or newer"


@dataclass(frozen=True)
class Program:
    path: Path
    release: Release


def find_server(binary: Path | None = None, *, say: Callable[[str], None]) -> Path:
    """The path of a Valkey or Redis that is new enough, fetched if the machine has none."""
    return find_program(binary, writer=None, say=say).path


def find_program(
    binary: Path | None, *, writer: Release | None, say: Callable[[str], None]
) -> Program:
    """A server that can read the files of `writer`, the last one to use the data folder."""
    if binary is not None:
        program = _configured(binary)
        if writer and not program.release.reads_files_of(writer):
            raise OperatorError(
                f"The data folder was written by {writer}, whose files {program.release} cannot"
                f" be trusted to read: pass --store-binary with {writer} or newer,"
                " or another --data folder."
            )
        return program
    for program in _on_path():
        if program.release.is_new_enough and program.release.reads_files_of(writer):
            return program
    if not PINNED.reads_files_of(writer):
        raise OperatorError(
            f"The data folder was written by {writer}, and no such server is on PATH:"
            f" pass --store-binary with {writer} or newer, or another --data folder."
        )
    return _fetched(say)


def _configured(binary: Path) -> Program:
    binary = binary.expanduser()
    found = shutil.which(binary.absolute()) or shutil.which(binary)
    if found is None:
        raise OperatorError(
            f"There is no program at {binary}: pass --store-binary the path of"
            " valkey-server or redis-server, or leave it out."
        )
    # Links are not followed: Debian's redis-server is one, and acts on the name it is run by.
    path = Path(found).absolute()
    release = release_of(path)
    if release is None:
        raise OperatorError(
            f"{binary} is not a Valkey or Redis server: pass --store-binary the path of"
            " valkey-server or redis-server, or leave it out."
        )
    if not release.is_new_enough:
        raise OperatorError(
            f"{binary} is {release}, which is too old: pass --store-binary a {_NEEDED},"
            " or leave it out."
        )
    return Program(path, release)


def _on_path() -> Iterator[Program]:
    for name in ("valkey-server", "redis-server"):
        for directory in os.get_exec_path():
            path = Path(directory, name).absolute()
            if shutil.which(path) and (release := release_of(path)):
                yield Program(path, release)


def _fetched(say: Callable[[str], None]) -> Program:
    try:
        programs = fetch("valkey-server", PINNED.number, say=say)
    except FetchError as error:
        raise OperatorError(
            f"Could not fetch Valkey from conda-forge ({error}):"
            f" check the network, or install {_NEEDED}."
        ) from error
    path = programs / "valkey-server"
    release = release_of(path)
    if release is None:
        raise OperatorError(
            f"The fetched Valkey does not run: delete {programs.parent} to fetch it again,"
            f" or install {_NEEDED}."
        )
    return Program(path, release)
