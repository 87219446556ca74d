"""A TCP relay on loopback, which a test can make deaf or cut."""

import asyncio
import contextlib
from urllib.parse import urlsplit


class Relay:
    def __init__(self, url):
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
        self.cut()

    def swallow(self, direction):
        """The connections that are open lose all that goes "up" or "down" from now on."""
        self._deaf |= {(number, direction) for number in range(self.connections)}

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
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(65536):
                if stream not in self._deaf:
                    writer.write(data)
