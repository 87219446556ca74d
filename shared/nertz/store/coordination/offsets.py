"""An offset is a reader's saved place in a stream: an entry's id, and a random tag of that commit.

The tag tells two commits that end at the same entry apart, so a writer notices a rollback.
"""

import random
from typing import NamedTuple

from nertz.store.driver.commands import Script
from nertz.store.driver.connection import Connection

_LAG = Script(__file__, "lag.lua")
_tags = random.Random()


class Lag(NamedTuple):
    entries: int
    oldest_ms: int


def new_offset(entry_id: str) -> str:
    return f"{entry_id} {_tags.getrandbits(48):012x}"


async def read_lag(connection: Connection, stream: str, offset_key: str) -> Lag:
    """Counts the entries past an offset, and finds the age of the oldest."""
    return Lag(*await connection.run(_LAG, [stream, offset_key]))
