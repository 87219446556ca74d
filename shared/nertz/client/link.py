"""Keeps a socket open to a table: says hello, resends, and reconnects when it goes quiet."""

import asyncio
import contextlib
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, NoReturn, Protocol

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.typing import Subprotocol

from nertz.client.errors import ClosedError
from nertz.client.mirror import PATIENCE_S, GapError, Mirror
from nertz.client.proxy import route_words
from nertz.process.tasks import first_of
from nertz.wire.encodings import Data, Encoding
from nertz.wire.extras import ClientExtra
from nertz.wire.frames import Close, Hello

UNSENT_EXTRAS_MAX = 100

FINAL_CLOSES: dict[int, str] = {
    Close.BAD_TOKEN: "This site does not know that token.",
    Close.NO_TABLE: "There is no such table.",
    Close.REPLACED: "This player has opened the table somewhere else.",
    Close.TABLE_CLOSED: "The table has closed, or been stopped.",
}


class Socket(Protocol):
    async def send(self, message: Data) -> None: ...

    async def recv(self) -> Data: ...


Dial = Callable[[], AbstractAsyncContextManager[Socket]]


@contextlib.asynccontextmanager
async def dial_url(url: str, encoding: Encoding, proxy: str | None = None) -> AsyncIterator[Socket]:
    try:
        connection = await connect(
            url,
            proxy=proxy,
            subprotocols=[Subprotocol(encoding.subprotocol)] if encoding.subprotocol else None,
            compression=None,
            open_timeout=PATIENCE_S,
            close_timeout=0.25,
            ping_interval=PATIENCE_S,
            ping_timeout=PATIENCE_S,
        )
    except (OSError, WebSocketException) as error:
        if proxy is None:
            raise
        raise OSError(f"{error}.{route_words(proxy)}") from error
    async with connection:
        yield connection


def dial_by_attempt(url: str, encoding: Encoding, proxy: str | None = None) -> Dial:
    """A proxy picks the gateway by the URL, so a new one gets past one that cannot serve."""
    attempt = 0

    @contextlib.asynccontextmanager
    async def dial() -> AsyncIterator[Socket]:
        nonlocal attempt
        attempt += 1
        query = f"?attempt={attempt}" if attempt > 1 else ""
        async with dial_url(url + query, encoding, proxy) as socket:
            try:
                yield socket
            except ConnectionClosed as closed:
                if not (closed.rcvd and closed.rcvd.code == Close.TRY_LATER):
                    attempt = 0
                raise

    return dial


class Link:
    def __init__(
        self,
        dial: Dial,
        token: str | None,
        encoding: Encoding,
        mirror: Mirror,
        on_change: Callable[[], None],
        on_frame: Callable[[dict[str, Any]], None] | None = None,
    ) -> None:
        """With `on_frame`, it asks for extras, and passes every frame there too."""
        self._on_frame = on_frame
        self._unsent_extras: deque[ClientExtra] = deque(maxlen=UNSENT_EXTRAS_MAX)
        self._dial = dial
        self._token = token
        self._encoding = encoding
        self._mirror = mirror
        self._on_change = on_change
        self._client = secrets.token_hex(8)
        self._has_work = asyncio.Event()

    def wake(self) -> None:
        """Wakes the sending loop, since there may be an intent to send."""
        self._has_work.set()

    def send_extra(self, extra: ClientExtra) -> None:
        """Sends a frame at most once, since nothing tells whether it arrived."""
        self._unsent_extras.append(extra)
        self.wake()

    async def run(self) -> NoReturn:
        """Keeps a socket open. It ends only with ClosedError."""
        while True:
            try:
                await self._use_one_socket()
            except (OSError, WebSocketException, GapError) as error:
                self._raise_if_final(error)
            await asyncio.sleep(self._mirror.start_over())

    def _raise_if_final(self, error: Exception) -> None:
        if barred := self._mirror.barred:
            raise ClosedError(barred.code, barred.message) from None
        code = error.rcvd.code if isinstance(error, ConnectionClosed) and error.rcvd else None
        if code in FINAL_CLOSES:
            raise ClosedError(Close(code).name.lower(), FINAL_CLOSES[code]) from None
        if self._mirror.view is None and not isinstance(error, ConnectionClosed | TimeoutError):
            # It has never worked, so the address is more likely wrong than the site restarting.
            raise ClosedError("unreachable", f"The site cannot be reached: {error}") from None

    async def _use_one_socket(self) -> None:
        async with self._dial() as socket:
            hello = Hello(self._token, self._mirror.cursor, self._client, bool(self._on_frame))
            await socket.send(self._encoding.encode(hello))
            await first_of(self._receive(socket), self._send(socket))

    async def _receive(self, socket: Socket) -> NoReturn:
        while True:
            frame = self._encoding.decode(await socket.recv())
            self._mirror.on_frame(frame)
            if self._on_frame:
                self._on_frame(frame)
            self.wake()
            self._on_change()

    async def _send(self, socket: Socket) -> NoReturn:
        """Sends intents as they come. Raises TimeoutError when an answer is overdue."""
        mirror, now_s = self._mirror, asyncio.get_running_loop().time
        opened_s = now_s()
        while True:
            for intent in mirror.to_send(now_s()):
                await socket.send(self._encoding.encode(intent))
            while self._unsent_extras and mirror.is_caught_up:
                await socket.send(self._encoding.encode(self._unsent_extras.popleft()))
            async with asyncio.timeout_at(mirror.overdue_at_s(opened_s)):
                await self._has_work.wait()
            self._has_work.clear()
