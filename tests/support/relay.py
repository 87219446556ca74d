"""A TCP relay on loopback, which a test can make slow or deaf, or cut."""

import asyncio
import contextlib
import time
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url, round_trip_s=0):
        self._one_way_s = round_trip_s / 2
        self._is_flowing = asyncio.Event()
        self._is_flowing.set()
        self._port = urlsplit(url).port
        self._writers = []
        self._deaf = set()
        self.connections = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *error):
        self._server.close()
        self._is_flowing.set()
        self.cut()

    def swallow(self, direction):
        """The connections that are open lose all that goes "up" or "down" from now on."""
        self._deaf |= {(number, direction) for number in range(self.connections)}

    @contextlib.contextmanager
    def holding(self):
        """Nothing arrives, either way, until the block ends."""
        self._is_flowing.clear()
        yield
        self._is_flowing.set()

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _serve(self, reader, writer):
        number, self.connections = self.connections, self.connections + 1
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [writer, far_writer]
        await asyncio.gather(
            self._copy(reader, far_writer, (number, "up")),
            self._copy(far_reader, writer, (number, "down")),
        )

    async def _copy(self, reader, writer, stream):
        on_the_way = asyncio.Queue()
        delivery = asyncio.create_task(self._deliver(on_the_way, writer))
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                if stream not in self._deaf:
                    on_the_way.put_nowait((time.monotonic() + self._one_way_s, data))
        on_the_way.put_nowait(None)
        await delivery

    async def _deliver(self, on_the_way, writer):
        with contextlib.closing(writer):
            while sent := await on_the_way.get():
                due, data = sent
                await asyncio.sleep(due - time.monotonic())
                await self._is_flowing.wait()
                if not writer.is_closing():
                    writer.write(data)
