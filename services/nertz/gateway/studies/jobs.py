"""What a gateway and its workers send one another: a head, and then that many bytes."""

import struct
from enum import IntEnum
from typing import NamedTuple


class Study(IntEnum):
    COMPLETED = 0
    COACH = 1
    LUCK = 2


class Job(NamedTuple):
    study: Study
    hand: int
    file: bytes


class Answer(NamedTuple):
    holds: bool
    body: bytes
    """JSON if the file holds, and otherwise why not."""


JOB_HEAD = struct.Struct("!BII")
"""The study, the hand, and the length of the file."""

ANSWER_HEAD = struct.Struct("!?I")
