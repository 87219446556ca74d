"""One connection to a server.

redis-py dials and logs in. From then on hiredis reads straight off the socket, since redis-py's
streams and pool cost more for each call than the server does.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Any

import hiredis
from redis.asyncio.connection import DefaultParser
from redis.exceptions import ConnectionError, InvalidResponse, RedisError

Arg = str | bytes | int
"""A part of a command."""

_pack: Callable[[tuple[Arg, ...]], bytes] = hiredis.pack_command  # type: ignore[assignment]


class RespConnection(asyncio.Protocol):
    """Speaks RESP. Replies that nobody waits for go to `on_push`, which gets None at the end."""

    def __init__(self, connected: Any) -> None:
        self.on_push: Callable[[Any], None] = lambda reply: None
        self.heard_s = time.monotonic()
        self._loop = asyncio.get_running_loop()
        # Kept, because it closes the socket when it is collected.
        self._writer: asyncio.StreamWriter = connected._writer
        connected._writer = connected._reader = None
        self._transport = self._writer.transport
        self._transport.set_protocol(self)
        self._reader = hiredis.Reader(InvalidResponse, DefaultParser.parse_error)
        self._replies: list[Any] = []
        self._wanted = 0
        self._answered: asyncio.Future[list[Any]] | None = None

    @property
    def is_open(self) -> bool:
        return not self._transport.is_closing()

    def send(self, commands: Sequence[Sequence[Arg]]) -> None:
        if not self.is_open:
            raise ConnectionError("Connection closed by server.")
        self._transport.write(b"".join([_pack(tuple(command)) for command in commands]))

    def ask(self, commands: Sequence[Sequence[Arg]]) -> asyncio.Future[list[Any]]:
        """Sends commands, and gets a reply or an error for each. Close this if you stop waiting."""
        self.send(commands)
        self._replies, self._wanted = [], len(commands)
        self._answered = self._loop.create_future()
        return self._answered

    def close(self) -> None:
        # Or it would wait for a frozen server to say goodbye over TLS.
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self.heard_s = time.monotonic()
        self._reader.feed(data)
        try:
            while (reply := self._reader.gets()) is not False:
                if not self._wanted:
                    self.on_push(reply)
                    continue
                self._replies.append(reply)
                self._wanted -= 1
                if not self._wanted and self._answered and not self._answered.done():
                    self._answered.set_result(self._replies)
        except RedisError as error:
            self._fail(error)
            self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(ConnectionError(str(exc or "Connection closed by server.")))
        self.on_push(None)

    def _fail(self, error: RedisError) -> None:
        if self._answered and not self._answered.done():
            self._answered.set_exception(error)
