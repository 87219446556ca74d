"""How values are stored: one byte for the format's version, then msgpack."""

import functools
import logging
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from nertz.store.errors import FormatError

FORMAT = 1
FORMAT_MAX = 31
"""A record that starts with a higher byte is no version's, and is only damaged."""

_MARK = bytes([FORMAT])
_Record = TypeVar("_Record")
_encoder = msgspec.msgpack.Encoder()
_decoder: Callable[[Any], msgspec.msgpack.Decoder[Any]] = functools.cache(msgspec.msgpack.Decoder)

log = logging.getLogger(__name__)


def pack(record: object) -> bytes:
    return _MARK + _encoder.encode(record)


def unpack(data: bytes, shape: type[_Record]) -> _Record:
    if data[0] != FORMAT:
        if FORMAT < data[0] <= FORMAT_MAX:
            _say_once(data[0])
            raise newer(data[0])
        raise msgspec.DecodeError(f"No record starts with the byte {data[0]}.")
    record: _Record = _decoder(shape).decode(data[1:])
    return record


def newer(found: int) -> FormatError:
    return FormatError(
        f"holds data from a newer version of Nertz (format {found}, and this version reads "
        f"{FORMAT}), which is left as it is: upgrade Nertz"
    )


@functools.cache
def _say_once(found: int) -> None:
    """Here, since most callers take the error for an outage, and quietly try again."""
    log.error("The store %s.", newer(found))
