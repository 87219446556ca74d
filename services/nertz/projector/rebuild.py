"""Makes every read model again beside the live ones, and then switches to them."""

import contextlib
from collections.abc import Callable

from nertz.process.errors import OperatorError
from nertz.projector.careers import fold_batch
from nertz.projector.listing import list_table
from nertz.store.errors import StoppedError
from nertz.store.models import Head
from nertz.store.site import Store

Report = Callable[[str, int, int], None]
"""Is told what is being read, how many are done, and of how many."""


async def rebuild(store: Store, report: Report) -> None:
    head = await store.models.begin_rebuild()
    await _list_tables(store, report)
    folded = await _fold_results(store, head, report)
    if not (folded and await store.models.switch_to(folded)):
        raise OperatorError(
            "Another rebuild has begun, or the store has failed over, so this one has stopped. "
            "The site still has the read models that it had."
        )


async def _list_tables(store: Store, report: Report) -> None:
    """What changes from now on, the projectors write to both lobbies."""
    partitions = range(await store.leases.partition_count())
    tables = [table for number in partitions for table in await store.models.open_tables(number)]
    report("Tables", 0, len(tables))
    for done, table in enumerate(tables, start=1):
        with contextlib.suppress(StoppedError):
            if loaded := await store.logs.load(table):
                await list_table(store.lobby, loaded.table.view, loaded.table.ledger)
        report("Tables", done, len(tables))


async def _fold_results(store: Store, start: Head, report: Report) -> Head | None:
    head: Head | None = start
    done, total = 0, await store.results.count()
    while head:
        head, count = await fold_batch(store, head)
        done += count
        report("Results", done, max(done, total))
        if not count:
            break
    return head
