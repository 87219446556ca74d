"""The store that `nertz serve` runs when it is given no URL."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from nertz.embedded.address import socket_path, url_of
from nertz.embedded.finding import find_program
from nertz.embedded.folder import locked_folder, unusable
from nertz.embedded.keeper import kept_running
from nertz.embedded.server import Server


@contextmanager
def local_store(
    data: Path, *, binary: Path | None = None, say: Callable[[str], None]
) -> Iterator[str]:
    """Runs a server on the data folder, and yields its `unix://` URL once it has loaded.

    A server that dies is started again at the same URL; `say` is told, from another thread.
    Whatever stops it from starting is raised as an `OperatorError`.
    """
    with ExitStack() as running:
        folder = running.enter_context(locked_folder(data))
        try:
            program = find_program(binary, writer=folder.writer(), say=say)
            socket = running.enter_context(socket_path(folder.path))
            running.enter_context(
                kept_running(lambda: Server(program.path, folder.path, socket), say)
            )
            # Only now, so that a program that cannot start does not claim the folder.
            folder.record_writer(program.release)
        except OSError as error:
            raise unusable(data, error) from error
        yield url_of(socket)
