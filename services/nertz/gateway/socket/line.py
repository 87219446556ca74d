"""A socket as a session sees it: frames in, frames out, and a code to close it with."""

from typing import Protocol

from nertz.gateway.limits import Bucket
from nertz.process.clock import Clock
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
    def __init__(
        self, transport: Transport, encoding: Encoding, bucket: Bucket | None, clock: Clock
    ) -> None:
        self.encoding = encoding
        self._transport = transport
        self._bucket = bucket
        self._clock = clock

    async def receive(self) -> Hello | Intent:
        """The next frame that matters to a session. It answers the others itself."""
        while True:
            frame = read_client_frame(self.encoding, await self._transport.receive())
            if self._bucket and not self._bucket.take():
                intent_id = frame.id if isinstance(frame, BaseIntent | ErrorFrame) else None
                await self.send(
                    ErrorFrame("rate_limited", "Too many frames. Slow down.", intent_id)
                )
            elif isinstance(frame, ErrorFrame):
                await self.send(frame)
            elif isinstance(frame, Ping):
                await self.send(Pong(self._clock.now_ms()))
            else:
                return frame

    async def send(self, frame: ServerFrame) -> None:
        await self._transport.send(self.encoding.encode(frame))

    async def send_encoded(self, data: Data) -> None:
        await self._transport.send(data)
