"""Brings records of older formats up to today's shapes, as they are read. None is written back.

An upcast changes the plain lists and dictionaries of a record in place, before they become structs,
so it can add, move or rename anything.
"""

import re
from collections.abc import Callable
from typing import Any

import msgspec

from nertz.rules.events import Opened
from nertz.rules.intents import STAND_IN_NAMES
from nertz.rules.table import Table
from nertz.rules.view import Seat

_FORMAT_1_KEYS = (
    "preset top_rank pile_size work_piles flip build refill call turn_piles scoring target"
)
_FORMAT_1_PRESETS = [
    dict(zip(_FORMAT_1_KEYS.split(), values, strict=True))
    | {"pile_sizes": {}, "penalty": 2, "bonus": 0, "countdown_s": 3, "stall_s": 30, "away_s": 20}
    for values in [
        ("night-one", 13, 13, 4, 3, "single", "pile", "auto", True, "hands", 1),
        ("classic", 13, 13, 4, 3, "runs", "any", "manual", True, "points", 100),
        ("blitz", 10, 10, 3, 3, "none", "auto", "auto", False, "points", 150),
        ("blitz-posts", 10, 10, 3, 3, "single", "auto", "auto", True, "points", 75),
    ]
]
"""The presets as they were. These never change, whatever becomes of today's."""


def _record_if_standard(record: Any) -> None:
    """Format 1 gave a summary no revision, and did not say whether its rules were its preset's."""
    [result] = record
    if result[0] == "Summary":
        rules, revision = result[3], result[13] if len(result) > 13 else 0
        result[13:] = [revision, rules in _FORMAT_1_PRESETS]


def _add_seats_to_result(table: Any) -> None:
    """Format 1 gave a hand's result no seats. It gets those that have not changed hands since."""
    view, dealt_to = table["view"], table["ledger"]["dealt_to"]
    if view["result"] and not view["result"].get("seats"):
        seats = enumerate(msgspec.convert(view["seats"], list[Seat | None]))
        view["result"]["seats"] = {
            n: seat.finish()
            for n, seat in seats
            if seat and seat.work and n in dealt_to and seat.player == dealt_to[n]["player"]
        }


UPCASTS: dict[tuple[str, int], Callable[[Any], None]] = {
    ("ResultRecord", 1): _record_if_standard,
    ("Table", 1): _add_seats_to_result,
}
"""For the name of a record's class and a format, what takes the record to the next format."""

WITH_NAMES = ("Entry", "Table", "IntentRecord", "MilestoneRecord")
"""The records that hold names as the rules do."""
_STAND_INS = b"|".join(map(re.escape, map(msgspec.msgpack.encode, STAND_IN_NAMES)))
_STAND_IN_NAME = re.compile(msgspec.msgpack.encode("name") + b"(?:%b)" % _STAND_INS)
_SENDER_OF_FIVE_FIELDS = msgspec.msgpack.encode("sender") + b"\x95"


def may_need_marking(data: bytes) -> bool:
    """Finds the few records that need `mark_nameless`. All others are decoded in one quick step."""
    return data.find(_SENDER_OF_FIVE_FIELDS) >= 0 or _STAND_IN_NAME.search(data) is not None


def mark_nameless(part: Any) -> None:
    """Before format 4, a name alone may say that a player has chosen none, or has been deleted."""
    if isinstance(part, dict):
        match part:
            case {"name": str(name)} if name in STAND_IN_NAMES:
                part.setdefault("nameless", STAND_IN_NAMES[name])
            case {"sender": [_, str(name), _, _, _] as sender}:
                sender.append(STAND_IN_NAMES.get(name))
        part = list(part.values())
    if isinstance(part, list):
        for item in part:
            mark_nameless(item)


def add_settings(opened: Opened, table: Table) -> None:
    """Gives an `opened` of format 1 its settings, from the checkpoint that is stored beside it."""
    view = table.view
    opened.rules, opened.seats, opened.public = view.rules, len(view.seats), view.public
    opened.fixed_decks, opened.original, opened.quick = view.fixed_decks, view.original, view.quick
