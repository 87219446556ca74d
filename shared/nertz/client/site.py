"""A site's HTTP routes, and the way to its tables."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

import httpx

from nertz.client.errors import ClosedError, NertzError, RefusedError
from nertz.client.extras_reader import Extra
from nertz.client.link import dial_by_attempt
from nertz.client.proxy import proxy_for, route_words
from nertz.client.table import Table
from nertz.rules.intents import Leave, Opponent
from nertz.wire.bodies import Guest, Problem, TableLink
from nertz.wire.encodings import JSON, MSGPACK

REQUEST_S_MAX = 15
LEAVE_S_MAX = 2


class Site:
    def __init__(self, url: str) -> None:
        self.url = url.strip().rstrip("/")
        self._proxy = proxy_for(self.url)

    async def guest(self, name: str, *, bot: bool = True, invite_code: str | None = None) -> Guest:
        """A new player. Keep its `token` to be the same player next time."""
        body = {"name": name, "bot": bot, "invite_code": invite_code}
        return Guest.model_validate(await self._post("/api/guests", body))

    async def open_table(
        self,
        token: str,
        rules: Mapping[str, object],
        *,
        seats: int | None = None,
        public: bool = False,
        bots: Sequence[Opponent] = (),
        decks: Mapping[int, Sequence[str]] | None = None,
    ) -> TableLink:
        body = {"rules": rules, "seats": seats, "public": public, "bots": bots, "decks": decks}
        return TableLink.model_validate(await self._post("/api/tables", body, token))

    def table(
        self,
        table: str,
        token: str | None = None,
        *,
        msgpack: bool = False,
        on_extra: Callable[[Extra], None] | None = None,
    ) -> contextlib.AbstractAsyncContextManager[Table]:
        """Connects for as long as the block lasts: with no token, as a spectator.

        With `on_extra`, it asks for reaches, chat and watchers, and calls that with each.
        """
        url = socket_url(self.url, table)
        encoding = MSGPACK if msgpack else JSON
        dial = dial_by_attempt(url, encoding, self._proxy)
        return Table(dial, token, encoding, on_extra).connected()

    async def _post(self, route: str, body: object, token: str | None = None) -> Any:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            transport = httpx.AsyncHTTPTransport(proxy=self._proxy)
            async with httpx.AsyncClient(timeout=REQUEST_S_MAX, transport=transport) as http:
                response = await http.post(self.url + route, json=body, headers=headers)
            if response.is_success:
                return response.json()
            problem = Problem.model_validate_json(response.content)
        except httpx.HTTPError as error:
            why = f"cannot be reached: {error}"
        except ValueError:
            why = "does not answer as Nertz does"
        else:
            raise RefusedError(problem.code, problem.message)
        raise ClosedError("unreachable", f"{self.url} {why}.{route_words(self._proxy)}")


def socket_url(site: str, table: str) -> str:
    # In lower case, since a proxy picks the gateway by the URL.
    url = httpx.URL(f"{site}/ws/tables/{table.lower()}")
    return str(url.copy_with(scheme=url.scheme.replace("http", "ws")))


@contextlib.asynccontextmanager
async def join(
    link: str,
    *,
    name: str = "Bot",
    token: str | None = None,
    invite_code: str | None = None,
    on_extra: Callable[[Extra], None] | None = None,
) -> AsyncIterator[Table]:
    """Connects to the table at a shared link: as a new guest, unless a token is given.

    Nobody can come back as that guest, so it gives up its seat when the block ends.
    """
    url, marker, rest = link.strip().rpartition("/t/")
    if not marker:
        raise ValueError(f"{link!r} is not a table's link, such as http://127.0.0.1:8000/t/ID.")
    site, table_id = Site(url), httpx.URL(rest).path.strip("/")
    invite_code = invite_code or unquote(rest.partition("#invite=")[2]) or None
    own_token = token or (await site.guest(name, invite_code=invite_code)).token
    async with site.table(table_id, own_token, on_extra=on_extra) as table:
        try:
            yield table
        finally:
            if token is None and table.seat is not None:
                with contextlib.suppress(NertzError, TimeoutError):
                    await asyncio.wait_for(table.send(Leave()), LEAVE_S_MAX)
