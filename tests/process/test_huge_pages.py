import ctypes
import mmap
from types import SimpleNamespace

import pytest

from nertz.process import huge_pages


@pytest.mark.parametrize(
    ("setting", "is_allowed"),
    [("always [madvise] never", True), ("always madvise [never]", False), (None, False)],
)
def test_huge_pages_are_used_only_where_the_system_allows_them(
    setting, is_allowed, tmp_path, monkeypatch
):
    monkeypatch.setattr(huge_pages, "_SETTING", tmp_path / "enabled")
    if setting:
        (tmp_path / "enabled").write_text(setting)
    assert huge_pages.are_allowed() == is_allowed


@pytest.mark.skipif(not huge_pages.are_allowed(), reason="This system has no huge pages.")
def test_objects_are_moved_and_memory_that_is_shared_is_not(monkeypatch):
    moved, shared = [], mmap.mmap(-1, 4096)

    def madvise(start, size, advice):
        moved.append(range(start.value, start.value + size.value))

    # The kernel may have no huge page to spare, so this looks at what is asked of it.
    monkeypatch.setattr(ctypes, "CDLL", lambda name: SimpleNamespace(madvise=madvise))
    huge_pages.collapse_heap()

    assert any(id(moved) in addresses for addresses in moved)
    shared_at = ctypes.addressof(ctypes.c_char.from_buffer(shared))
    assert not any(shared_at in addresses for addresses in moved)
