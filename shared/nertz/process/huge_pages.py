"""Has Linux keep this process's objects in huge pages.

Each move touches a few hundred objects that lie far apart, and with small pages most of those miss
the TLB. Python maps its memory a little at a time, and does not ask for huge pages itself.
"""

import ctypes
import re
import threading
import time
from pathlib import Path

LOOK_S = 5
MADV_COLLAPSE = 25
"""It moves memory and changes none. Before Linux 6.1 it is refused, which does no harm."""

_SETTING = Path("/sys/kernel/mm/transparent_hugepage/enabled")
_HEAP = re.compile(rb"^(\w+)-(\w+) rw-p \w+ 00:00 0 *(?:\[heap\])?$", re.MULTILINE)


def are_allowed() -> bool:
    """The kernel does not hold `MADV_COLLAPSE` to the operator's setting, so this does."""
    try:
        return "[never]" not in _SETTING.read_text()
    except OSError:
        return False


def use_huge_pages() -> None:
    if are_allowed():
        threading.Thread(target=_keep_collapsing, name="huge pages", daemon=True).start()


def collapse_heap() -> None:
    """Moves what is not yet in huge pages. Other threads run meanwhile."""
    madvise = ctypes.CDLL(None).madvise
    for first, last in _HEAP.findall(Path("/proc/self/maps").read_bytes()):
        start, end = int(first, 16), int(last, 16)
        madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_COLLAPSE)


def _keep_collapsing() -> None:
    while True:
        time.sleep(LOOK_S)
        collapse_heap()
