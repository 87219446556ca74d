"""The real server and the real sessions, reached over a network that a seed makes unreliable.

Calls to the server are made synchronously, so that only the seed decides what happens first.
"""

import asyncio
import contextlib
from collections import Counter
from ipaddress import ip_address

import redis
from websockets.exceptions import ConnectionClosed
from websockets.frames import Close as CloseFrame
from websockets.protocol import CLIENT, Protocol

from nertz.gateway.play.session import Session
from nertz.gateway.request.proxies import Source
from nertz.gateway.transport.connection import ClientConnection, HangUpError
from nertz.store import keys
from nertz.store.driver.pool import Pool
from nertz.wire.encodings import JSON

LEASE = keys.lease(0, "sequencer")


class Faults:
    def __init__(self, rng):
        self.rng = rng
        self.is_stormy = False
        self.counts = Counter()
        self._tasks = []

    def strikes(self, fault, odds):
        does = self.is_stormy and self.rng.random() < odds
        self.counts[fault] += does
        return does

    async def lag(self):
        is_long = self.strikes("long delay", 0.002)
        await asyncio.sleep(self.rng.uniform(0, 2.5 if is_long else 0.01))

    def start(self, coroutine):
        self._tasks.append(asyncio.create_task(coroutine))

    def raise_what_failed(self):
        for task in self._tasks:
            if task.done():
                task.result()


class FaultyPool:
    """Stands where `Pool` does."""

    def __init__(self, url, faults):
        self._pool = redis.ConnectionPool.from_url(url, protocol=2)
        self._redis = self._pool.make_connection()
        self._faults = faults
        self._subscribers = []
        self._written = asyncio.Event()
        self.wrote_when_deposed = False
        self.breaks = Counter()

    exchange = Pool.exchange

    async def pipeline(self, address, *commands):
        faults = self._faults
        await faults.lag()
        if commands[0][0] == "XREAD":
            replies = await self._read(list(commands[0]))
        elif faults.strikes("call fails before it takes effect", 0.006):
            raise redis.ConnectionError("before")
        elif faults.strikes("call fails, and takes effect later", 0.003):
            faults.start(self._do_late(commands))
            raise redis.ConnectionError("late")
        else:
            replies = self._do(commands)
        await faults.lag()
        if faults.strikes("call fails after it takes effect", 0.006):
            raise redis.ConnectionError("after")
        return replies

    async def dial(self, address):
        self._subscribers.append(_Subscriber(self._pool.make_connection(), self._faults))
        return self._subscribers[-1]

    def close(self):
        self._redis.disconnect()

    async def _do_late(self, commands):
        await asyncio.sleep(self._faults.rng.uniform(0, 2))
        self._do(commands)

    async def _read(self, command):
        block_ms = 0
        if "BLOCK" in command:
            at = command.index("BLOCK")
            _, block_ms = command.pop(at), command.pop(at)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(block_ms / 1000):
                while True:
                    if reply := self._ask(*command):
                        return [reply]
                    await self._written.wait()
        return [None]

    def _ask(self, *command):
        self._redis.send_command(*command)
        try:
            return self._redis.read_response()
        except redis.ResponseError as error:
            return error

    def _do(self, commands):
        try:
            replies = []
            for command in commands:
                replies.append(self._ask(*command))
                if isinstance(replies[-1], redis.ResponseError):
                    break
            if isinstance(replies[0], list) and LEASE in commands[0]:
                self.wrote_when_deposed |= self._ask("GET", LEASE).decode() not in commands[0]
            return replies
        finally:
            self._written.set()
            self._written = asyncio.Event()
            for subscriber in self._subscribers:
                subscriber.collect()


class _Subscriber:
    """Stands where a `RespConnection` does."""

    def __init__(self, redis_connection, faults):
        self._redis, self._faults = redis_connection, faults
        self._replies = asyncio.Queue()
        self.is_open = True
        faults.start(self._deliver())

    def send(self, commands):
        if not self.is_open:
            raise redis.ConnectionError("subscription")
        for command in commands:
            if command[0] == "PING":
                self._replies.put_nowait([b"pong", b""])
            else:
                self._redis.send_command(*command)
        self.collect()

    def collect(self):
        """The answer to a ping comes after all that was published before it."""
        if self.is_open:
            self._redis.send_command("PING")
            while (reply := self._redis.read_response()) not in (b"PONG", [b"pong", b""]):
                if reply[0] != b"smessage" or not self._faults.strikes(
                    "announcement dropped", 0.03
                ):
                    self._replies.put_nowait(reply)

    def close(self):
        self.is_open = False
        self._redis.disconnect()

    async def _deliver(self):
        while self.is_open:
            reply = await self._replies.get()
            await self._faults.lag()
            if self._faults.strikes("subscription lost", 0.005):
                self.close()
            self.on_push(reply if self.is_open else None)


class _End:
    """One end of a socket. What is in its queue may be an error, which it raises from then on."""

    def __init__(self, faults):
        self._faults = faults
        self.queue = asyncio.Queue()
        self.other = None
        self.is_cut = False

    def put(self, data):
        if self._faults.strikes("socket cut", 0.004):
            self.is_cut = self.other.is_cut = True
            for end in (self, self.other):
                # Each end finds out in its own time, if not by waiting in vain.
                self._faults.start(end.fail_in(self._faults.rng.choice([0, 0, 1, 8])))
        if not self.is_cut:
            self.other.queue.put_nowait(data)

    async def fail_in(self, seconds, error=None):
        await asyncio.sleep(seconds)
        self.queue.put_nowait(error or self.gone)

    async def receive(self):
        data = await self.queue.get()
        await self._faults.lag()
        if isinstance(data, Exception):
            raise data
        return data


class _ServerEnd(_End):
    gone = HangUpError()
    is_blocked = False

    def write(self, frames):
        reader = Protocol(CLIENT, max_size=None)
        reader.receive_data(frames)
        for frame in reader.events_received():
            self.put(frame.data.decode())

    async def feed(self, session):
        try:
            while True:
                session.inbound.on_frame(await self.receive())
        except HangUpError:
            session.connection.hang_up()


class _ClientEnd(_End):
    gone = ConnectionClosed(None, None)
    recv = _End.receive

    async def send(self, data):
        self.put(data)
        if '"id"' in data and self._faults.strikes("intent sent twice", 0.05):
            self.put(data)


def dial_through(faults, gateways, table):
    """Opens a session on one gateway or another."""

    async def serve(gateway, near, far):
        connection = ClientConnection(far, JSON, gateway.limits.of(Source(ip_address("127.0.0.1"))))
        session = Session(gateway, connection, table)
        faults.start(far.feed(session))
        code = await session.run()
        if code and not far.is_cut:
            await near.fail_in(0, ConnectionClosed(CloseFrame(code, ""), None))

    @contextlib.asynccontextmanager
    async def dial():
        near, far = _ClientEnd(faults), _ServerEnd(faults)
        near.other, far.other = far, near
        faults.start(serve(faults.rng.choice(gateways), near, far))
        try:
            yield near
        finally:
            faults.start(far.fail_in(8 if near.is_cut else 0))

    return dial
