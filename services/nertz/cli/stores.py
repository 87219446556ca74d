"""The store that a command works on: the one at --redis-url, or else the one in --data."""

import logging
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from nertz.process.errors import OperatorError
from nertz.process.logs import start_logging

log = logging.getLogger(__name__)


def store_to_run(
    url: str | None, data: Path | None, binary: Path | None
) -> AbstractContextManager[str]:
    """With no URL, it starts a server on the folder, which it makes if need be."""
    if url:
        return nullcontext(url)
    from nertz.embedded import default_data, local_store

    folder = data.expanduser() if data else default_data()
    start_logging()
    return local_store(folder, binary=binary, say=log.warning)


def store_to_visit(url: str | None, data: Path | None) -> AbstractContextManager[str]:
    """With no URL, the folder must hold a site, which may be running."""
    from nertz.embedded import default_data, visited_store

    refuse_two_stores(url, data)
    return nullcontext(url) if url else visited_store(data or default_data(), say=_say)


def refuse_two_stores(url: str | None, data: Path | None) -> None:
    """Either may come from a variable that the operator has forgotten."""
    if url and data:
        raise OperatorError(
            f"Two stores are given: {store_name(url, None)} by --redis-url or NERTZ_REDIS_URL, "
            f"and {data} by --data or NERTZ_DATA. Leave one out, or unset its variable."
        )


def store_name(url: str | None, data: Path | None) -> str:
    from nertz.embedded import default_data
    from nertz.store.url import without_passwords

    return without_passwords(url) if url else str(data or default_data())


def _say(news: str) -> None:
    print(news, file=sys.stderr)
