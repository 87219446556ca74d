"""Runs a session on an ASGI socket."""

import contextlib

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from nertz.gateway import limits, protocols
from nertz.gateway.api.identity import COOKIE
from nertz.gateway.parts import Allowed, Gateway
from nertz.gateway.socket.line import CloseError, HangUpError, Line
from nertz.gateway.socket.session import Session
from nertz.wire.encodings import JSON, MSGPACK, Data
from nertz.wire.frames import Close

router = APIRouter()

# Starlette raises RuntimeError for a send on a socket that it knows to be closed.
_GONE = (WebSocketDisconnect, RuntimeError)


class _Transport:
    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket

    async def receive(self) -> Data:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise HangUpError
        data: Data | None = message.get("text")
        return message["bytes"] if data is None else data

    async def send(self, data: Data) -> None:
        kind = "text" if isinstance(data, str) else "bytes"
        try:
            await self._socket.send({"type": "websocket.send", kind: data})
        except _GONE:
            raise HangUpError from None


@router.websocket("/ws/tables/{table}")
async def table_socket(socket: WebSocket, table: str, gateway: Gateway, allowance: Allowed) -> None:
    protocol: protocols.Socket = socket.scope["extensions"][protocols.EXTENSION]["protocol"]
    protocol.bytes_allowed = allowance.own_bucket(limits.FLOOD_BYTES)
    encoding = MSGPACK if MSGPACK.subprotocol in socket.scope["subprotocols"] else JSON
    line = Line(_Transport(socket), encoding, allowance)
    try:
        await socket.accept(encoding.subprotocol)
        await Session(gateway, line, table, socket.cookies.get(COOKIE) or None).run()
    except (HangUpError, WebSocketDisconnect):
        pass
    except CloseError as close:
        if close.code is Close.FLOOD:
            protocol.drop(close.code)
        with contextlib.suppress(*_GONE):
            await socket.close(close.code, close.code.name.lower())
