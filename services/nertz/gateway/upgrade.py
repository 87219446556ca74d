"""Answers a request for a WebSocket, and runs a session on it."""

import logging
import re
from asyncio import Transport
from collections.abc import Coroutine
from http import HTTPStatus
from typing import Any

from starlette.requests import HTTPConnection
from starlette.types import Scope
from websockets.utils import accept_key

from nertz.gateway.context import GatewayContext, allowance_of
from nertz.gateway.middleware import check_origin
from nertz.gateway.play.session import Session
from nertz.gateway.problems import ProblemError
from nertz.gateway.request.address import locate
from nertz.gateway.request.cookies import Cookies
from nertz.gateway.transport.http_protocol import response_head
from nertz.gateway.transport.ticker import Ticker
from nertz.gateway.transport.websocket import WebSocketProtocol
from nertz.store.ids import read_table_id
from nertz.wire.encodings import JSON, MSGPACK, Encoding

_ROUTE = re.compile(r"/ws/tables/([^/]+)")
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")

log = logging.getLogger(__name__)


class SocketUpgrader:
    def __init__(self, gateway: GatewayContext) -> None:
        self._gateway = gateway
        self._ticker = Ticker()
        self.open_sockets = 0

    def accept(
        self, transport: Transport, scope: Scope, connections: set[Any]
    ) -> Coroutine[Any, Any, None]:
        """Raises ProblemError, or returns the session to run. uvicorn shuts `connections` down."""
        scope = locate(scope, self._gateway.settings.links.public_url)
        # With no method, so that its origin is checked as that of a GET is not.
        request = HTTPConnection({**scope, "method": None})
        check_origin(request, self._gateway.links)
        if not (route := _ROUTE.fullmatch(scope["path"])):
            raise ProblemError(404, "not_found", "A table's socket is at /ws/tables/TABLE.")
        key, version = (request.headers.get(f"sec-websocket-{it}", "") for it in ("key", "version"))
        if scope["method"] != "GET" or version != "13" or not _KEY.fullmatch(key):
            raise ProblemError(400, "bad_request", "A WebSocket needs GET, version 13 and a key.")

        encoding = _encoding(request)
        fields = {"Upgrade": "websocket", "Connection": "Upgrade"}
        fields["Sec-WebSocket-Accept"] = accept_key(key)
        if encoding.subprotocol:
            fields["Sec-WebSocket-Protocol"] = encoding.subprotocol
        allowance = allowance_of(request, self._gateway)
        websocket = WebSocketProtocol(transport, encoding, allowance, self._ticker)
        cookies, table = Cookies(request, self._gateway.settings.site), read_table_id(route[1])
        session = Session(
            self._gateway, websocket.connection, table, cookies.tokens, cookies.invites
        )
        websocket.receiver = session.inbound
        transport.set_protocol(websocket)
        transport.resume_reading()
        websocket.write(response_head(HTTPStatus.SWITCHING_PROTOCOLS, fields))
        return self._serve(transport, websocket, session, connections)

    async def _serve(
        self, transport: Transport, socket: WebSocketProtocol, session: Session, all_open: set[Any]
    ) -> None:
        all_open.add(socket)
        self.open_sockets += 1
        try:
            if code := await session.run():
                socket.close(code)
                await socket.lost
        except Exception:
            table = session.table
            log.exception("A socket at table %s failed", table, extra={"table": table})
        finally:
            all_open.discard(socket)
            self.open_sockets -= 1
            transport.abort()


def _encoding(request: HTTPConnection) -> Encoding:
    offered = ",".join(request.headers.getlist("sec-websocket-protocol")).split(",")
    return MSGPACK if MSGPACK.subprotocol in [name.strip() for name in offered] else JSON
