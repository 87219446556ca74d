"""Reads and writes WebSocket frames (RFC 6455), as a server with no extensions does.

The parser of `websockets` makes a move cost 4.5% more CPU. Tests hold this file to that library.
"""

from collections.abc import Iterator

from websockets.frames import CloseCode

from nertz.wire.encodings import Data
from nertz.wire.frames import FRAME_BYTES_MAX

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10

_LAST = _MASKED = 0x80
_TWO_BYTES, _EIGHT_BYTES = 126, 127


class FramingError(Exception):
    """Its arguments are the code and the reason with which to close the socket."""


def message_frame(data: Data) -> bytes:
    return frame(TEXT, data.encode()) if isinstance(data, str) else frame(BINARY, data)


def frame(opcode: int, payload: bytes = b"") -> bytes:
    if (size := len(payload)) < _TWO_BYTES:
        return b"%c%c%b" % (_LAST | opcode, size, payload)
    form, width = (_TWO_BYTES, 2) if size < 2**16 else (_EIGHT_BYTES, 8)
    return b"%c%c%b%b" % (_LAST | opcode, form, size.to_bytes(width), payload)


class Reader:
    __slots__ = ("_opcode", "_pieces", "_unread")

    def __init__(self) -> None:
        self._unread = b""
        self._opcode, self._pieces = CONTINUATION, b""
        """What has come of a message that is sent in pieces."""

    def read(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Yields each control frame and whole message that `data` ends. Raises FramingError."""
        data, at = self._unread + data, 0
        while at + 2 <= len(data):
            # A reserved bit that is set makes the opcode an unknown one.
            opcode, is_last, size = data[at] & ~_LAST, data[at] & _LAST, data[at + 1] - _MASKED
            start = at + (6 if size < _TWO_BYTES else 8 if size == _TWO_BYTES else 14)
            if size < 0:
                raise FramingError(CloseCode.PROTOCOL_ERROR, "a client's frame must be masked")
            if size >= _TWO_BYTES and len(data) >= start:
                size = int.from_bytes(data[at + 2 : start - 4])
            if size + (len(self._pieces) if opcode < CLOSE else 0) > FRAME_BYTES_MAX:
                raise FramingError(CloseCode.MESSAGE_TOO_BIG, f"over {FRAME_BYTES_MAX} bytes")
            if len(data) < start + size:
                break
            at, mask = start + size, (data[start - 4 : start] * (size // 4 + 1))[:size]
            payload = (int.from_bytes(data[start:at]) ^ int.from_bytes(mask)).to_bytes(size)
            if opcode in (CLOSE, PING, PONG) and is_last and size < _TWO_BYTES:
                yield opcode, payload
            elif opcode not in ((CONTINUATION,) if self._opcode else (TEXT, BINARY)):
                raise FramingError(CloseCode.PROTOCOL_ERROR, "an unknown or misplaced frame")
            elif is_last:
                yield self._opcode or opcode, self._pieces + payload
                self._opcode, self._pieces = CONTINUATION, b""
            else:
                self._opcode, self._pieces = self._opcode or opcode, self._pieces + payload
        self._unread = data[at:]
