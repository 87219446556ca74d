"""Runs a session on an ASGI socket."""

import contextlib

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from nertz.gateway.api.identity import COOKIE
from nertz.gateway.parts import Gateway, address_of
from nertz.gateway.socket.line import CloseError, HangUpError, Line
from nertz.gateway.socket.session import Session
from nertz.wire.encodings import JSON, MSGPACK, Data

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
async def table_socket(socket: WebSocket, table: str, gateway: Gateway) -> None:
    encoding = MSGPACK if MSGPACK.subprotocol in socket.scope["subprotocols"] else JSON
    await socket.accept(encoding.subprotocol)
    bucket = gateway.limits.for_socket(address_of(socket))
    line = Line(_Transport(socket), encoding, bucket, gateway.store.clock)
    session = Session(gateway, line, table, socket.cookies.get(COOKIE) or None)
    try:
        await session.run()
    except HangUpError:
        pass
    except CloseError as close:
        with contextlib.suppress(*_GONE):
            await socket.close(close.code, close.code.name.lower())
    finally:
        await session.say_goodbye()
