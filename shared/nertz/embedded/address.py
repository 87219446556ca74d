"""Where the server listens: a Unix socket that only this user can reach."""

import hashlib
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from nertz.process.errors import OperatorError

# macOS allows 104 bytes and Linux 108, the final zero included.
SOCKET_PATH_BYTES_MAX = 103
SOCKET_NAME = "server.sock"
# Not TMPDIR, which can itself be too long.
SHORT_ROOT = Path("/tmp")


def url_of(socket: Path) -> str:
    return f"unix://{quote(str(socket))}"


@contextmanager
def socket_path(folder: Path) -> Iterator[Path]:
    """In the folder if a socket can be named there, else in a private folder with a short name."""
    beside = folder / SOCKET_NAME
    # A path that is not valid UTF-8 is not printable, and would not survive the URL.
    if len(bytes(beside)) <= SOCKET_PATH_BYTES_MAX and str(beside).isprintable():
        yield beside
        return
    # The same name each time, so that a killed run leaves nothing that the next does not clear.
    short = SHORT_ROOT / f"nertz-{os.geteuid()}-{hashlib.sha256(bytes(folder)).hexdigest()[:16]}"
    if not _made_private(short):
        raise OperatorError(
            f"Cannot make {short} a private folder for the store's socket:"
            " remove it, or pass a --data folder with a shorter path."
        )
    try:
        yield short / SOCKET_NAME
    finally:
        shutil.rmtree(short, ignore_errors=True)


def _made_private(folder: Path) -> bool:
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
    except OSError:
        return False
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid()
    return is_ours and found.st_mode & 0o077 == 0
