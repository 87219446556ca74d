"""An open WebSocket. Frames go straight between it and its line: ASGI would cost more than they."""

import asyncio
import functools
from collections.abc import Sequence

from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import OPEN, SERVER, Protocol

from nertz.gateway import fuse, limits
from nertz.gateway.limits import Allowance
from nertz.gateway.socket.line import Line
from nertz.wire.encodings import Data, Encoding
from nertz.wire.frames import FRAME_BYTES_MAX, Close

PING_S = 10
"""A socket that is silent for this long is pinged, and dropped after as long again."""
GOODBYE_S_MAX = 10
UNSENT_BYTES_MAX = 4 * 2**20

_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)


class Wire(asyncio.Protocol):
    def __init__(self, transport: asyncio.Transport, encoding: Encoding, allowance: Allowance):
        self.line = Line(self, encoding, allowance)
        self.is_clogged = False
        self._transport = transport
        self._loop = asyncio.get_running_loop()
        self.lost: asyncio.Future[None] = self._loop.create_future()
        self._frames = Protocol(SERVER, state=OPEN, max_size=FRAME_BYTES_MAX)
        self._bytes_allowed = allowance.own_bucket(limits.FLOOD_BYTES)
        self._message = b""
        self._is_text = False
        self._unread = fuse.Fuse()
        self._heard_s = self._loop.time()
        self._timer = self._loop.call_later(PING_S, self._ping_if_silent)

    def write(self, messages: Sequence[Data]) -> None:
        if self._frames.state is not OPEN or self._transport.is_closing():
            return
        if self.is_clogged and self._transport.get_write_buffer_size() > UNSENT_BYTES_MAX:
            self._transport.abort()
        else:
            self._transport.write(b"".join(map(_framed, messages)))

    def close(self, code: Close) -> None:
        """The client's answer ends the connection. One that floods is not waited for."""
        if self._frames.state is OPEN:
            self._frames.send_close(code, code.name.lower())
            self._send_what_the_protocol_says()
        if code is Close.FLOOD:
            self._transport.abort()
        elif not self.lost.done():
            self._timer.cancel()
            self._timer = self._loop.call_later(GOODBYE_S_MAX, self._transport.abort)

    def shut_down(self) -> None:
        self.close(Close.RECONNECT)
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._heard_s = self._loop.time()
        # Counted before it is parsed: one read can hold 40,000 tiny frames, or pings to answer.
        for start in range(0, len(data), FRAME_BYTES_MAX):
            piece = data[start : start + FRAME_BYTES_MAX]
            if self._bytes_allowed and not self._bytes_allowed.take(len(piece)):
                self.close(Close.FLOOD)
            if self._transport.is_closing():
                return
            self._frames.receive_data(piece)
            for frame in self._frames.events_received():
                if isinstance(frame, Frame) and frame.opcode in _DATA:
                    self._take(frame)
            self._send_what_the_protocol_says()

    def pause_writing(self) -> None:
        self.is_clogged = True
        self._unread.light(self._transport, fuse.UNREAD_S_MAX)

    def resume_writing(self) -> None:
        self.is_clogged = False
        self._unread.put_out()
        self.line.unclog()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._unread.put_out()
        self.line.hang_up()
        if not self.lost.done():
            self.lost.set_result(None)

    def _take(self, frame: Frame) -> None:
        if frame.opcode is not Opcode.CONT:
            self._is_text = frame.opcode is Opcode.TEXT
        self._message += frame.data
        if not frame.fin:
            return
        message, self._message = self._message, b""
        try:
            data = message.decode() if self._is_text else message
        except UnicodeDecodeError:
            self._frames.fail(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
        else:
            self.line.take(data)

    def _send_what_the_protocol_says(self) -> None:
        for data in self._frames.data_to_send():
            if self._transport.is_closing():
                return
            if data:
                self._transport.write(data)
            else:
                self._transport.close()

    def _ping_if_silent(self) -> None:
        silent_s = self._loop.time() - self._heard_s
        if silent_s < 0.9 * PING_S:
            self._timer = self._loop.call_later(PING_S - silent_s, self._ping_if_silent)
            return
        if self._frames.state is OPEN:
            self._frames.send_ping(b"")
            self._send_what_the_protocol_says()
        self._timer = self._loop.call_later(PING_S, self._drop_if_silent_since, self._heard_s)

    def _drop_if_silent_since(self, heard_s: float) -> None:
        if self._heard_s == heard_s:
            self._transport.abort()
        else:
            self._ping_if_silent()


@functools.lru_cache(maxsize=64)
def _framed(data: Data) -> bytes:
    """Built once for all of a table's sockets."""
    if isinstance(data, str):
        return Frame(Opcode.TEXT, data.encode()).serialize(mask=False)
    return Frame(Opcode.BINARY, data).serialize(mask=False)
