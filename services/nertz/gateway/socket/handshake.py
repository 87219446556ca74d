"""Answers a request for a WebSocket, and runs a session on it."""

import base64
import hashlib
import re
from asyncio import Transport
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from starlette.requests import HTTPConnection
from starlette.types import Scope
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from nertz.gateway.api.identity import COOKIE
from nertz.gateway.api.problems import ProblemError, answer_problem
from nertz.gateway.front import check_origin
from nertz.gateway.invitation import INVITE_COOKIE
from nertz.gateway.limits import Network
from nertz.gateway.parts import Parts, allowance_of
from nertz.gateway.socket.session import Session
from nertz.gateway.socket.wire import Wire
from nertz.wire.encodings import JSON, MSGPACK, Encoding

_ROUTE = re.compile(r"/ws/tables/([^/]+)")
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")
_KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
"""From RFC 6455."""


class Handshakes:
    def __init__(self, parts: Parts, trusted_proxies: Sequence[Network]) -> None:
        self._parts = parts
        self.open_sockets = 0
        proxies = list(map(str, trusted_proxies))
        self._believe_proxies: Any = ProxyHeadersMiddleware(_nothing, proxies)

    async def serve(self, transport: Transport, scope: Scope, connections: set[Any]) -> None:
        """Takes a connection whose reading is paused. uvicorn shuts `connections` down."""
        await self._believe_proxies(scope, None, None)
        if transport.is_closing():
            return
        try:
            wire, session = self._accept(transport, scope)
        except ProblemError as error:
            body = bytes(answer_problem(error).body)
            fields = {"Content-Type": "application/json", "Content-Length": len(body)}
            transport.write(_head(HTTPStatus(error.status_code), fields) + body)
            return
        scope.clear()  # Or its headers would stay for as long as the socket does.
        connections.add(wire)
        self.open_sockets += 1
        try:
            if code := await session.run():
                wire.close(code)
                await wire.lost
        finally:
            connections.discard(wire)
            self.open_sockets -= 1

    def _accept(self, transport: Transport, scope: Scope) -> tuple[Wire, Session]:
        # With no method, so that its origin is checked as that of a GET is not.
        request = HTTPConnection({**scope, "method": None})
        check_origin(request, self._parts.links)
        if not (route := _ROUTE.fullmatch(scope["path"])):
            raise ProblemError(404, "not_found", "A table's socket is at /ws/tables/TABLE.")
        key, version = (request.headers.get(f"sec-websocket-{it}", "") for it in ("key", "version"))
        if scope["method"] != "GET" or version != "13" or not _KEY.fullmatch(key):
            raise ProblemError(400, "bad_request", "A WebSocket needs GET, version 13 and a key.")

        encoding = _encoding(request)
        proof = hashlib.sha1(f"{key}{_KEY_SUFFIX}".encode(), usedforsecurity=False).digest()
        fields = {"Upgrade": "websocket", "Connection": "Upgrade"}
        fields["Sec-WebSocket-Accept"] = base64.b64encode(proof).decode()
        if encoding.subprotocol:
            fields["Sec-WebSocket-Protocol"] = encoding.subprotocol
        wire = Wire(transport, encoding, allowance_of(request, self._parts))
        transport.set_protocol(wire)
        transport.resume_reading()
        wire.write(_head(HTTPStatus.SWITCHING_PROTOCOLS, fields))
        token, invite = (request.cookies.get(name) or None for name in (COOKIE, INVITE_COOKIE))
        return wire, Session(self._parts, wire.line, route[1], token, invite)


async def _nothing(*_: object) -> None:
    pass


def _encoding(request: HTTPConnection) -> Encoding:
    offered = ",".join(request.headers.getlist("sec-websocket-protocol")).split(",")
    return MSGPACK if MSGPACK.subprotocol in [name.strip() for name in offered] else JSON


def _head(status: HTTPStatus, fields: dict[str, Any]) -> bytes:
    lines = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return f"HTTP/1.1 {status.value} {status.phrase}\r\n{lines}\r\n".encode()
