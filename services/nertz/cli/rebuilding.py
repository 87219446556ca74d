"""`nertz projector --rebuild`."""

import uvloop
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TaskID

from nertz.process.errors import OperatorError
from nertz.projector.rebuild import rebuild
from nertz.store.errors import StoreError
from nertz.store.opening import open_store


def run(url: str, replicas: int) -> None:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=Console(stderr=True))
    bars: dict[str, TaskID] = {}

    def report(what: str, done: int, total: int) -> None:
        if what not in bars:
            bars[what] = progress.add_task(what)
        progress.update(bars[what], completed=done, total=total, visible=total > 0)

    async def on_the_store() -> None:
        async with open_store(url, replicas=replicas, partitions=1) as store:
            with progress:
                await rebuild(store, report)

    try:
        uvloop.run(on_the_store())
    except StoreError as error:
        raise OperatorError(f"The store failed ({error}). Run the rebuild again.") from None
    print("The lobby, profiles and ratings have been rebuilt.")
