"""A gateway's lease. While it is lapsed, sequencers count this gateway's sockets as closed."""

import asyncio
import contextlib
import itertools
import logging
import secrets

from nertz.rules.inputs import socket_name
from nertz.store.connection import StoreError
from nertz.store.leases import Leases

BEAT_S = 1
BELIEVE_MS = 5000

log = logging.getLogger(__name__)


class Pulse:
    """A gateway that wakes needs no new name: each session sees its own `disconnected`."""

    def __init__(self, leases: Leases) -> None:
        self._leases = leases
        self._name = secrets.token_hex(4)
        self._numbers = itertools.count(1)
        self._is_beating = False

    def new_socket_name(self) -> str:
        return socket_name(self._name, next(self._numbers))

    async def beat(self) -> None:
        try:
            await self._leases.heartbeat("gateway", self._name, BELIEVE_MS)
            self._is_beating = True
        except StoreError as error:
            if self._is_beating:
                log.warning("The gateway cannot use the store: %s", error)
            self._is_beating = False

    async def run(self) -> None:
        try:
            while True:
                await asyncio.sleep(BEAT_S)
                await self.beat()
        finally:
            with contextlib.suppress(StoreError, TimeoutError):
                async with asyncio.timeout(BEAT_S):
                    await self._leases.resign("gateway", self._name)
