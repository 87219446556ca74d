import pytest
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed, InvalidStatus

from nertz.client.link import dial_by_attempt
from nertz.client.site import socket_url
from nertz.wire.encodings import JSON
from nertz.wire.frames import Close


async def test_the_url_is_in_lower_case_and_changes_only_while_a_gateway_cannot_serve():
    asked, codes = [], [Close.TRY_LATER, Close.RECONNECT, Close.RECONNECT]

    def fail_once(connection, request):
        asked.append(request.path.removeprefix("/ws/tables/"))
        return connection.respond(502, "") if len(asked) == 1 else None

    async with serve(
        lambda connection: connection.close(codes.pop(0)), "127.0.0.1", 0, process_request=fail_once
    ) as server:
        site = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        dial = dial_by_attempt(socket_url(site, "K7M"), JSON)
        for error in (InvalidStatus, *[ConnectionClosed] * 3):
            with pytest.raises(error):
                async with dial() as socket:
                    await socket.recv()

    assert asked == ["k7m", "k7m?attempt=2", "k7m?attempt=3", "k7m"]
