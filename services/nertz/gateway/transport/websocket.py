"""An open WebSocket. It bypasses ASGI, which would cost more than the frames themselves.

The event loop calls `data_received`, and each whole message goes to `Inbound.on_frame`.
"""

import asyncio
from typing import Protocol

from websockets.frames import CloseCode

from nertz.gateway import limits
from nertz.gateway.limits import Allowance
from nertz.gateway.transport import framing
from nertz.gateway.transport.abort_timer import AbortTimer, SlowReaderTimer
from nertz.gateway.transport.connection import ClientConnection
from nertz.gateway.transport.ticker import Ticker
from nertz.wire.encodings import Data, Encoding
from nertz.wire.frames import Close

PING_TICKS = 10
"""A socket is pinged once it has been silent at this many ticks, and has as many to answer."""
PLAYING_PING_TICKS = 3
"""The same limit, for a socket whose table is waiting on it."""
CLOSE_S_MAX = 10
UNSENT_BYTES_MAX = 4 * 2**20


class Receiver(Protocol):
    """What takes a socket's messages. The one that does is `Inbound`, in `play/inbound.py`."""

    def on_frame(self, data: Data) -> None: ...


class WebSocketProtocol(asyncio.Protocol):
    __slots__ = (
        "_bytes_allowed",
        "_closing",
        "_has_sent_close",
        "_pinged_at",
        "_reader",
        "_silences",
        "_slow_reader",
        "_ticked",
        "_transport",
        "connection",
        "is_blocked",
        "lost",
        "receiver",
    )

    receiver: Receiver
    """The session's `Inbound`, which `upgrade.py` puts here before any data can arrive."""

    def __init__(
        self, transport: asyncio.Transport, encoding: Encoding, allowance: Allowance, ticker: Ticker
    ) -> None:
        self.connection = ClientConnection(self, encoding, allowance)
        self.is_blocked = False
        self._transport = transport
        self.lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._reader = framing.Reader()
        self._has_sent_close = False
        self._bytes_allowed = allowance.own_bucket(limits.FLOOD_BYTES)
        self._slow_reader = SlowReaderTimer()
        self._closing = AbortTimer()
        self._silences = self._pinged_at = 0
        self._ticked = ticker.add(self)

    def data_received(self, data: bytes) -> None:
        self._silences = 0
        # Counted before it is parsed: one read can hold 40,000 tiny frames.
        if self._bytes_allowed and not self._bytes_allowed.spend(len(data)):
            self.close(Close.FLOOD)
            return
        ping = None
        try:
            for opcode, payload in self._reader.read(data):
                if opcode <= framing.BINARY:
                    self.receiver.on_frame(payload.decode() if opcode == framing.TEXT else payload)
                elif opcode == framing.PING:
                    ping = payload  # Only the last ping of a read needs an answer.
                elif opcode == framing.CLOSE:
                    self._end(CloseCode.NORMAL_CLOSURE, "")
                    break
        except UnicodeDecodeError:
            self._end(CloseCode.INVALID_DATA, "a text frame must be UTF-8")
        except framing.FramingError as error:
            self._end(*error.args)
        if ping is not None:
            self.write(framing.frame(framing.PONG, ping))

    def write(self, frames: bytes) -> None:
        if self.is_blocked and self._transport.get_write_buffer_size() > UNSENT_BYTES_MAX:
            self._transport.abort()
        if not (self._has_sent_close or self._transport.is_closing()):
            self._transport.write(frames)

    def close(self, code: Close) -> None:
        """Sends a close frame. The client's answer is waited for, unless it is flooding."""
        self._send_close(code, code.name.lower())
        if code is Close.FLOOD:
            self._transport.abort()
        elif not self.lost.done():
            self._closing.start(self._transport, CLOSE_S_MAX)

    def shutdown(self) -> None:
        self.close(Close.RECONNECT)
        self._transport.abort()

    def pause_writing(self) -> None:
        self.is_blocked = True
        self._slow_reader.start(self._transport)

    def resume_writing(self) -> None:
        self.is_blocked = False
        self._slow_reader.cancel()
        self.connection.unblock()

    def connection_lost(self, exc: Exception | None) -> None:
        self._ticked.discard(self)
        self._closing.cancel()
        self._slow_reader.cancel()
        self.connection.hang_up()
        del self.connection, self.receiver  # Cycles, which would last until a full collection.
        if not self.lost.done():
            self.lost.set_result(None)

    def _send_close(self, code: int, reason: str) -> None:
        self.write(framing.frame(framing.CLOSE, code.to_bytes(2) + reason.encode()))
        self._has_sent_close = True

    def _end(self, code: int, reason: str) -> None:
        self._send_close(code, reason)
        self._transport.close()

    def on_tick(self) -> None:
        """Counts ticks and not time, so that a freeze of our own drops nobody."""
        # A ping would wait behind all that is unsent. Until that has gone, `_slow_reader` watches.
        self._silences = 0 if self.is_blocked else self._silences + 1
        if self._silences < PLAYING_PING_TICKS:
            self._pinged_at = 0
            return
        ticks = PLAYING_PING_TICKS if self.connection.is_awaited() else PING_TICKS
        if self._silences < self._pinged_at + ticks:
            return
        if self._pinged_at:
            self._transport.abort()
        else:
            self._pinged_at = self._silences
            self.write(framing.frame(framing.PING))
