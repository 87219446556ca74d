"""How values are stored: one byte for the format's version, then msgpack."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

FORMAT = 1

_MARK = bytes([FORMAT])
_Record = TypeVar("_Record")
_encoder = msgspec.msgpack.Encoder()
_decoder: Callable[[Any], msgspec.msgpack.Decoder[Any]] = functools.cache(msgspec.msgpack.Decoder)


class FormatError(Exception):
    """A record was written in a format that this version does not know."""


def pack(record: object) -> bytes:
    return _MARK + _encoder.encode(record)


def unpack(data: bytes, shape: type[_Record]) -> _Record:
    if data[0] != FORMAT:
        raise FormatError(f"The store holds format {data[0]}, and this version reads {FORMAT}.")
    record: _Record = _decoder(shape).decode(data[1:])
    return record
