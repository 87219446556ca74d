"""`nertz projector --rebuild`."""

import uvloop

from nertz.cli.progress import progress_bars
from nertz.process.errors import OperatorError
from nertz.projector.rebuild import rebuild
from nertz.store.errors import StoreError, UnfitError
from nertz.store.opening import open_store


def run(url: str, replicas: int) -> None:
    async def on_the_store() -> None:
        async with open_store(url, replicas=replicas, partitions=1) as store:
            with progress_bars() as report:
                await rebuild(store, report)

    try:
        uvloop.run(on_the_store())
    except UnfitError as error:
        raise OperatorError(f"The store {error}.") from None
    except StoreError as error:
        raise OperatorError(f"The store failed ({error}). Run the rebuild again.") from None
    print("The lobby, profiles and ratings have been rebuilt.")
