"""Takes a connection over from uvicorn when it asks for a WebSocket, and runs a session on it."""

import asyncio
import logging
import re
from collections.abc import Sequence
from typing import Any, ClassVar, cast
from urllib.parse import unquote

from starlette.requests import HTTPConnection
from uvicorn import Config
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware
from uvicorn.server import ServerState
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from nertz.gateway.api.identity import COOKIE
from nertz.gateway.api.problems import ProblemError, answer_problem
from nertz.gateway.front import check_origin
from nertz.gateway.limits import Network
from nertz.gateway.parts import Parts, allowance_of
from nertz.gateway.socket.session import Session
from nertz.gateway.socket.wire import Wire
from nertz.wire.encodings import JSON, MSGPACK
from nertz.wire.frames import Close

_ROUTE = re.compile(r"/ws/tables/([^/?]+)(\?.*)?")

log = logging.getLogger(__name__)


def socket_protocol(parts: Parts, trusted_proxies: Sequence[Network]) -> type[asyncio.Protocol]:
    """For uvicorn's `ws` setting, which must be a class."""

    async def nothing(*_: object) -> None:
        pass

    class Bound(_Handshake):
        _parts = parts
        _believe_proxies = ProxyHeadersMiddleware(nothing, list(map(str, trusted_proxies)))

    return Bound


class _Handshake(asyncio.Protocol):
    _parts: ClassVar[Parts]
    _believe_proxies: ClassVar[Any]
    """Puts a scope's client right, as it is for HTTP."""

    def __init__(self, config: Config, server_state: ServerState, app_state: object) -> None:
        self._server = server_state
        self._wire: Wire | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        """uvicorn hands over the whole head of the request at once."""
        self._transport.pause_reading()
        task = asyncio.create_task(self._serve(data))
        self._server.tasks.add(task)
        task.add_done_callback(self._server.tasks.discard)

    def shutdown(self) -> None:
        if self._wire:
            self._wire.shut_down()

    async def _serve(self, head: bytes) -> None:
        connections: set[Any] = self._server.connections
        connections.add(self)
        try:
            session = await self._accept(head)
            del head
            if session and self._wire:
                self._wire.close(await session.run() or Close.RECONNECT)
                await self._wire.lost
        except Exception:
            log.exception("A socket failed")
        finally:
            connections.discard(self)
            self._transport.abort()

    async def _accept(self, head: bytes) -> Session | None:
        handshake = ServerProtocol(select_subprotocol=_msgpack_if_offered)
        handshake.receive_data(head)
        request = next(iter(handshake.events_received()), None)
        if not isinstance(request, Request):
            self._send(handshake.reject(400, "This is not a request for a WebSocket."))
            return None
        client = await self._client(request)
        try:
            check_origin(client, self._parts.links)
            if not (route := _ROUTE.fullmatch(request.path)):
                raise ProblemError(404, "not_found", "A table's socket is at /ws/tables/TABLE.")
        except ProblemError as error:
            self._send(_as_response(error, handshake))
            return None
        response = handshake.accept(request)
        self._send(response)
        if response.status_code != 101 or self._transport.is_closing():
            return None

        encoding = MSGPACK if handshake.subprotocol else JSON
        self._wire = Wire(self._transport, encoding, allowance_of(client, self._parts))
        self._transport.set_protocol(self._wire)
        self._transport.resume_reading()
        cookie = client.cookies.get(COOKIE) or None
        return Session(self._parts, self._wire.line, unquote(route[1]), cookie)

    async def _client(self, request: Request) -> HTTPConnection:
        headers = [
            (name.lower().encode(), value.encode("latin-1", "replace"))
            for name, value in request.headers.raw_items()
        ]
        peer = self._transport.get_extra_info("peername")
        scope = {"type": "websocket", "headers": headers, "client": peer and peer[:2]}
        await self._believe_proxies(scope, None, None)
        return HTTPConnection(scope)

    def _send(self, response: Response) -> None:
        if not self._transport.is_closing():
            self._transport.write(response.serialize())


def _msgpack_if_offered(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    return next((name for name in offered if name == MSGPACK.subprotocol), None)


def _as_response(error: ProblemError, handshake: ServerProtocol) -> Response:
    response = handshake.reject(error.status_code, bytes(answer_problem(error).body).decode())
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "application/json"
    return response
