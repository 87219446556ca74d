"""WebSocket frames (RFC 6455), as a server with no extensions reads and writes them.

The `websockets` library's parser took a tenth of a move's time, and picows cannot share a port with
uvicorn. The tests hold this file to that library.
"""

from nertz.wire.encodings import Data
from nertz.wire.frames import FRAME_BYTES_MAX

MORE, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
BAD_FRAME, BAD_TEXT, TOO_BIG = 1002, 1007, 1009

_LAST = _MASKED = 0x80
_TWO_BYTES, _EIGHT_BYTES = 126, 127


class FramingError(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


def message(data: Data) -> bytes:
    return frame(TEXT, data.encode()) if isinstance(data, str) else frame(BINARY, data)


def frame(opcode: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < _TWO_BYTES:
        return b"%c%c%b" % (_LAST | opcode, size, payload)
    form, width = (_TWO_BYTES, 2) if size < 2**16 else (_EIGHT_BYTES, 8)
    return b"%c%c%b%b" % (_LAST | opcode, form, size.to_bytes(width), payload)


class Reader:
    __slots__ = ("_opcode", "_pieces", "unread")

    def __init__(self) -> None:
        self.unread = bytearray()
        """Add to this what arrives."""
        self._opcode = MORE
        """That of the message whose pieces are coming, if one is."""
        self._pieces = b""

    def next(self) -> tuple[int, bytes] | None:
        """The next control frame or whole message. Raises FramingError."""
        while len(data := self.unread) >= 2:
            first, size, start = data[0], data[1] - _MASKED, 6
            if size < 0:
                raise FramingError(BAD_FRAME, "a client's frame must be masked")
            if size >= _TWO_BYTES:
                start = 8 if size == _TWO_BYTES else 14
                if len(data) < start:
                    break
                size = int.from_bytes(data[2 : start - 4])
                if size > FRAME_BYTES_MAX:
                    raise _too_big()
            if len(data) < (end := start + size):
                break
            mask = (data[start - 4 : start] * (size // 4 + 1))[:size]
            payload = (int.from_bytes(data[start:end]) ^ int.from_bytes(mask)).to_bytes(size)
            del data[:end]
            if first - _LAST in (TEXT, BINARY) and not self._opcode:
                return first - _LAST, payload
            if found := self._take_other(first, payload):
                return found
        return None

    def _take_other(self, first: int, payload: bytes) -> tuple[int, bytes] | None:
        # A reserved bit that is set makes this an opcode that is unknown.
        opcode, is_last = first & ~_LAST, first & _LAST
        if opcode in (CLOSE, PING, PONG) and is_last and len(payload) < _TWO_BYTES:
            return opcode, payload
        if opcode not in ((MORE,) if self._opcode else (TEXT, BINARY)):
            raise FramingError(BAD_FRAME, "this frame is unknown, or out of place")
        self._opcode = self._opcode or opcode
        self._pieces += payload
        if len(self._pieces) > FRAME_BYTES_MAX:
            raise _too_big()
        if not is_last:
            return None
        whole, self._opcode, self._pieces = (self._opcode, self._pieces), MORE, b""
        return whole


def _too_big() -> FramingError:
    return FramingError(TOO_BIG, f"a frame has at most {FRAME_BYTES_MAX} bytes")
