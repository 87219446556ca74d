import pytest
from websockets.asyncio.server import serve
from websockets.exceptions import InvalidStatus

from nertz.client.link import dial_by_attempt
from nertz.client.site import socket_url
from nertz.wire.encodings import JSON


async def test_the_url_is_in_lower_case_and_changes_only_while_sockets_fail_to_open():
    asked = []

    def fail_twice(connection, request):
        asked.append(request.path.removeprefix("/ws/tables/"))
        return connection.respond(502, "") if len(asked) <= 2 else None

    async with serve(
        lambda connection: connection.wait_closed(), "127.0.0.1", 0, process_request=fail_twice
    ) as server:
        site = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        dial = dial_by_attempt(socket_url(site, "K7M"), JSON)
        for _ in range(2):
            with pytest.raises(InvalidStatus):
                await dial().__aenter__()
        for _ in range(2):
            async with dial():
                pass

    assert asked == ["k7m", "k7m?attempt=2", "k7m?attempt=3", "k7m"]
