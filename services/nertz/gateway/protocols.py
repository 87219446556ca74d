"""uvicorn's protocols, made to drop a client that floods, dawdles or never reads."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from nertz.gateway.limits import Bucket
from nertz.wire.frames import FRAME_BYTES_MAX, Close

HEAD_S_MAX = 10
HEAD_BYTES_MAX = 64 * 1024
PIPELINED_MAX = 16
UNREAD_S_MAX = 10

EXTENSION = "nertz.protocol"
"""Where a socket's route finds its protocol, in the scope's extensions."""


class _Fuse:
    """Aborts a transport unless it is put out in time. `close` would wait for a client to read."""

    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def light(self, transport: asyncio.Transport, seconds: float) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(seconds, transport.abort)

    def put_out(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None


class _MustRead(asyncio.Protocol):
    """Drops a client that stops reading. It goes before uvicorn's class, among the bases."""

    transport: asyncio.Transport

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._unread = _Fuse()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unread.light(self.transport, UNREAD_S_MAX)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._unread.put_out()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unread.put_out()


class Http(_MustRead, HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # So that `pause_writing` is called as soon as the kernel takes no more.
        transport.set_write_buffer_limits(high=0)
        self._dawdling = _Fuse()
        self._dawdling.light(transport, HEAD_S_MAX)
        self._head_bytes = 0

    def data_received(self, data: bytes) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self._dawdling.light(self.transport, HEAD_S_MAX)
        # In slices, so that no more than a slice is parsed past a limit.
        for start in range(0, len(data), HEAD_BYTES_MAX // 4):
            if self.transport.is_closing() or self.transport.get_protocol() is not self:
                return
            piece = data[start : start + HEAD_BYTES_MAX // 4]
            self._head_bytes += len(piece)
            super().data_received(piece)
            if self._head_bytes > HEAD_BYTES_MAX or len(self.pipeline) > PIPELINED_MAX:
                self.transport.abort()

    def on_headers_complete(self) -> None:
        self._dawdling.put_out()
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._dawdling.put_out()


class Socket(_MustRead, WebSocketsSansIOProtocol):
    bytes_allowed: Bucket | None = None

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.transport.is_closing():
            self.scope["extensions"][EXTENSION] = {"protocol": self}

    def data_received(self, data: bytes) -> None:
        # Counted before it is parsed: one read can hold 40,000 tiny frames, or pings to answer.
        for start in range(0, len(data), FRAME_BYTES_MAX):
            piece = data[start : start + FRAME_BYTES_MAX]
            if self.bytes_allowed and not self.bytes_allowed.take(len(piece)):
                self.drop(Close.FLOOD)
            if self.transport.is_closing():
                return
            super().data_received(piece)

    def drop(self, code: Close) -> None:
        if not self.transport.is_closing():
            self.conn.fail(code, "too much, too fast")
            self.transport.write(b"".join(self.conn.data_to_send()))
            self.transport.abort()

    def shutdown(self) -> None:
        if not self.transport.is_closing():
            super().shutdown()
        if self.transport.get_write_buffer_size():
            self.transport.abort()
