"""A backup of a live site. Each part is copied after all that can refer to it."""

from collections import Counter

from nertz.ops.backup.file import Writer
from nertz.projector.rebuild import Report
from nertz.store.errors import StoreError, UnfitError
from nertz.store.kept import Part
from nertz.store.results import Summary, read_result
from nertz.store.site import Store

_PLAIN_PARTS: list[Part] = ["replays", "players", "site"]


async def take_backup(store: Store, file: Writer, report: Report, *, replaces: bool) -> None:
    if not await store.leases.partition_count():
        raise UnfitError("holds no site: correct --redis-url or --data")
    copier = store.copier()
    layout, totals = await copier.layout(), await copier.count()
    if replaces and not (totals["players"] or totals["tables"] or totals["results"]):
        raise UnfitError(
            "has no players, tables or results, so the file that is there was kept: "
            "correct --redis-url or --data, or name a new file"
        )
    done: Counter[Part] = Counter()

    def advance(part: Part, count: int = 0, *, is_over: bool = False) -> None:
        done[part] += count
        report(part.title(), done[part], done[part] if is_over else max(done[part], totals[part]))

    async def copy_results() -> None:
        async for piece in copier.new_results():
            file.add("results", piece)
            advance("results", len(piece.rows))
        advance("results", is_over=True)

    await copy_results()
    async for pieces in copier.tables():
        for piece in pieces:
            file.add("tables", piece)
        advance("tables", 1)
    advance("tables", is_over=True)
    # A match that was summed up meanwhile has left no tallies from which to do that again.
    await copy_results()

    for part in _PLAIN_PARTS:
        async for piece in copier.keys_of(part):
            file.add(part, piece)
            advance(part, piece.is_first)
        advance(part, is_over=True)

    # Deletions and bans only: a match that has ended since may lack its replay or its players.
    async for piece in copier.new_results():
        piece.rows = [row for row in piece.rows if not isinstance(read_result(row[-1]), Summary)]
        file.add("results", piece)
    await store.marks.check_format()
    if await copier.layout() != layout:
        raise StoreError("a server was replaced or a slot was moved, so keys may have been missed")
