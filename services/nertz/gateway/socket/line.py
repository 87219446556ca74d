"""A socket as a session sees it: frames in, frames out, and a code to close it with."""

import asyncio
from typing import Protocol

from nertz.gateway import limits
from nertz.gateway.limits import Allowance, LimitError
from nertz.rules.intents import BaseIntent, Intent
from nertz.wire.encodings import Data, Encoding, read_client_frame
from nertz.wire.frames import Close, ErrorFrame, Hello, Ping, Pong, ServerFrame


class HangUpError(Exception):
    """The client has gone."""


class CloseError(Exception):
    """The session is over, and the socket is to be closed with this code."""

    def __init__(self, code: Close) -> None:
        self.code = code


class Transport(Protocol):
    """Both raise HangUpError once the client has gone."""

    async def receive(self) -> Data: ...

    async def send(self, data: Data) -> None: ...


class Line:
    def __init__(self, transport: Transport, encoding: Encoding, allowance: Allowance) -> None:
        self.encoding = encoding
        self.allowance = allowance
        self._transport = transport
        self._pace = allowance.own_bucket(limits.FRAMES)
        self._flood = allowance.own_bucket(limits.FLOOD_FRAMES)

    async def receive(self) -> Hello | Intent:
        """The next frame that matters to a session. It answers the others itself."""
        while True:
            frame = read_client_frame(self.encoding, await self._transport.receive())
            if self._flood and not self._flood.take():
                raise CloseError(Close.FLOOD)
            if self._pace and not self._pace.take():
                intent_id = frame.id if isinstance(frame, BaseIntent | ErrorFrame) else None
                await self.send(
                    ErrorFrame("rate_limited", str(LimitError(limits.FRAMES)), intent_id)
                )
            elif isinstance(frame, ErrorFrame):
                await self.send(frame)
            elif isinstance(frame, Ping):
                await self.send(Pong(self.allowance.limits.clock.now_ms()))
            else:
                return frame
            # Frames that are already here come with no wait, which would hold up other sockets.
            await asyncio.sleep(0)

    async def send(self, frame: ServerFrame) -> None:
        await self._transport.send(self.encoding.encode(frame))

    async def send_encoded(self, data: Data) -> None:
        await self._transport.send(data)
