"""Players, and the tokens by which they are known. A token is stored only as its hash."""

import hashlib
import secrets

from msgspec import Struct

from nertz.store import keys
from nertz.store.connection import Connection
from nertz.store.ids import new_player_id
from nertz.store.records import pack, unpack


class Player(Struct, frozen=True):
    id: str
    name: str
    bot: bool


class Players:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def create(self, name: str, *, bot: bool) -> tuple[Player, str]:
        """A new player, and their token."""
        player, token = Player(new_player_id(), name, bot), secrets.token_urlsafe(24)
        await self.save(player)
        await self._connection.call("SET", _token_key(token), pack(player.id), replicated=True)
        return player, token

    async def save(self, player: Player) -> None:
        await self._connection.call("SET", keys.player(player.id), pack(player), replicated=True)

    async def get(self, player_id: str) -> Player | None:
        if not (player_id.isascii() and player_id.isalnum()):
            return None
        record = await self._connection.call("GET", keys.player(player_id))
        return unpack(record, Player) if record else None

    async def with_token(self, token: str) -> Player | None:
        record = await self._connection.call("GET", _token_key(token))
        return await self.get(unpack(record, str)) if record else None


def _token_key(token: str) -> str:
    return keys.token(hashlib.sha256(token.encode(errors="replace")).hexdigest())
