"""uvicorn's HTTP protocol, made to drop a client that floods, dawdles or never reads.

It hands a request for a WebSocket straight to `serve_socket`, so that no socket passes ASGI.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import unquote

from starlette.types import Scope
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from nertz.gateway import fuse
from nertz.store.ids import read_table_id

HEAD_S_MAX = 10
HEAD_BYTES_MAX = 64 * 1024
PIPELINED_MAX = 16

ServeSocket = Callable[[asyncio.Transport, Scope, set[Any]], Awaitable[None]]

log = logging.getLogger(__name__)


class Http(HttpToolsProtocol):
    def __init__(self, serve_socket: ServeSocket, **options: Any) -> None:
        super().__init__(**options)
        self._serve_socket = serve_socket

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # So that `pause_writing` is called as soon as the kernel takes no more.
        transport.set_write_buffer_limits(high=0)
        self._unread, self._dawdling = fuse.Fuse(), fuse.Fuse()
        self._dawdling.light(transport, HEAD_S_MAX)
        self._head_bytes = 0

    def data_received(self, data: bytes) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self._dawdling.light(self.transport, HEAD_S_MAX)
        # In slices, so that no more than a slice is parsed past a limit.
        for start in range(0, len(data), HEAD_BYTES_MAX // 4):
            if self.transport.is_closing() or self.parser is None:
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

    def pause_writing(self) -> None:
        super().pause_writing()
        self._unread.light(self.transport, fuse.UNREAD_S_MAX)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._unread.put_out()

    def handle_websocket_upgrade(self) -> None:
        is_answering = self.cycle and not self.cycle.response_complete
        if is_answering or self.transport.get_write_buffer_size():
            self.transport.abort()
            return
        self.transport.pause_reading()
        self.connections.discard(self)
        path = unquote(self.url.partition(b"?")[0].decode("latin-1"))
        scope = {**self.scope, "path": path}
        serving = self._serve_socket(self.transport, scope, self.connections)
        task = self.loop.create_task(_then_abort(serving, self.transport, path))
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        self.parser = None  # type: ignore[assignment]  # A cycle.

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._unread.put_out()
        self._dawdling.put_out()


async def _then_abort(serving: Awaitable[None], transport: asyncio.Transport, path: str) -> None:
    try:
        await serving
    except Exception:
        table = read_table_id(path.rpartition("/")[2])
        log.exception("A socket at table %s failed", table, extra={"table": table})
    finally:
        transport.abort()
