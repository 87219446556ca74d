"""The store's memory, by what its keys are for."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

PLAYERS, RESULTS, REPLAYS = "players", "results", "replays"
IN_PLAY, LEFT_PRIVATE, LEFT_PUBLIC = "in play", "left private", "left public"
DEADLINES, OTHER = "deadlines", "other keys"

RECORDS = (PLAYERS, RESULTS, REPLAYS)
"""What a site is there to keep. Results include the read models."""

LEFT = (LEFT_PRIVATE, LEFT_PUBLIC, DEADLINES)
"""What is kept of tables that everyone has left, until their time is up."""

KINDS = (*RECORDS, *LEFT, IN_PLAY, OTHER)

_PATTERNS = {
    PLAYERS: re.compile(r"nertz:(player|seats):"),
    RESULTS: re.compile(r"nertz:\{site\}:(results|result-ids|live:|next:)"),
    REPLAYS: re.compile(r"nertz:(replay|match):"),
    DEADLINES: re.compile(r"nertz:\{\d+\}:deadlines"),
}


def bytes_by_kind(store: Any, fates: Mapping[str, str]) -> Counter[str]:
    """`fates` says of each table whether it is in play, or was left."""
    keys = list(set(store.scan_iter(count=1000)))
    sizes = store.pipeline(transaction=False)
    for key in keys:
        sizes.memory_usage(key, samples=0)
    found: Counter[str] = Counter()
    for key, size in zip(keys, sizes.execute(), strict=True):
        found[_kind_of(key, fates)] += size or 0
    return found


def _kind_of(key: str, fates: Mapping[str, str]) -> str:
    for kind, pattern in _PATTERNS.items():
        if pattern.match(key):
            return kind
    return next((fates[part] for part in key.split(":") if part in fates), OTHER)
