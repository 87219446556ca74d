"""How much the operator wants kept."""

from typing import NamedTuple

from nertz.store.ids import KEEP_DAYS


class Retention(NamedTuple):
    replay_days: float = KEEP_DAYS
    budget_bytes: int | None = None
    """For each primary."""


USUAL_RETENTION = Retention()
