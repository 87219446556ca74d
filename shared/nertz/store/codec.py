"""How values are stored: one byte for the record's format, then msgpack."""

import functools
import zlib
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec

from nertz.rules.formats import FORMAT, format_of
from nertz.store.errors import DamagedError, FormatError
from nertz.store.upcasts import UPCASTS, WITH_NAMES, mark_nameless, may_need_marking

CRC_BYTES = 4

_Record = TypeVar("_Record")
_encoder = msgspec.msgpack.Encoder()


def pack(record: object) -> bytes:
    return b"%c%b" % (format_of(record), _encoder.encode(record))


def crc_of(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(CRC_BYTES)


def unpack(data: bytes, shape: type[_Record], crc: bytes = b"") -> _Record:
    """Raises DamagedError if the data cannot be read, or fails the checksum stored beside it."""
    if crc and crc != crc_of(data):
        raise DamagedError("its checksum is wrong")
    if not data or not 1 <= data[0] <= FORMAT:
        raise DamagedError(f"it starts with {data[:1]!r}")
    decode = _decoder(shape, data[0])  # type: ignore[arg-type]
    try:
        record: _Record = decode(data[1:])
    except Exception as error:
        raise DamagedError(str(error)) from error
    return record


@functools.cache
def _decoder(shape: Any, written_in: int) -> Callable[[bytes], Any]:
    kind = getattr(shape, "__name__", "")
    steps = [(kind, older) for older in range(written_in, FORMAT)]
    upcasts = [UPCASTS[step] for step in steps if step in UPCASTS]
    decode = _upcasting(shape, upcasts) if upcasts else msgspec.msgpack.Decoder(shape).decode
    if kind not in WITH_NAMES or written_in >= 4:
        return decode
    marking = _upcasting(shape, [mark_nameless, *upcasts])
    return lambda data: marking(data) if may_need_marking(data) else decode(data)


def _upcasting(shape: Any, upcasts: list[Callable[[Any], None]]) -> Callable[[bytes], Any]:
    def decode_and_upcast(data: bytes) -> Any:
        plain = msgspec.msgpack.decode(data)
        for upcast in upcasts:
            upcast(plain)
        return msgspec.convert(plain, shape)

    return decode_and_upcast


def newer(found: int) -> FormatError:
    return FormatError(
        f"holds data from a newer version of Nertz (format {found}, and this version reads "
        f"{FORMAT}), which is left as it is: upgrade Nertz"
    )
