"""Each fault does its harm, waits, and puts right what it broke."""

import asyncio
import random
import signal
from collections.abc import Awaitable, Callable
from functools import partial

from bench.chaos.fleet import Fleet, Service
from nertz.store import keys
from nertz.store.ids import DEFAULT_PARTITIONS
from tests.support.node import Node
from tests.support.rigs import ClusterRig, Rig, SentinelRig

DOWN_S = {"sequencer": 3.0, "gateway": 1.0, "projector": 0.0, "bots": 0.0}
"""A sequencer stays down past its lease, so that the other has to take over."""

FROZEN_S = {"sequencer": 3.5, "gateway": 6.0}
"""Each is past that role's lease."""

SERVER_DOWN_S = 1.0
PRIMARY_DOWN_S = 4.5
"""Long enough for a replica to take its place."""

Fault = Callable[[], Awaitable[None]]


class Faults:
    def __init__(self, fleet: Fleet, rig: Rig, chance: random.Random) -> None:
        self._fleet, self._rig, self._chance = fleet, rig, chance

    def of_services(self) -> dict[str, Fault]:
        faults: dict[str, Fault] = {}
        for role in DOWN_S:
            faults[f"{role}: kill -9"] = partial(self._restart, role, signal.SIGKILL)
            faults[f"{role}: SIGTERM"] = partial(self._restart, role, signal.SIGTERM)
        for role in FROZEN_S:
            faults[f"{role}: frozen"] = partial(self._freeze, role)
        return faults

    def of_the_store(self) -> dict[str, Fault]:
        rig = self._rig
        faults: dict[str, Fault] = {
            "primary: kill -9": lambda: self._kill_node(self._primary()),
            "primary: frozen": self._freeze_primary,
            "primary: connections cut": lambda: asyncio.to_thread(self._primary().drop_clients),
        }
        if isinstance(rig, SentinelRig | ClusterRig):
            faults["replica: kill -9"] = self._kill_replica
            faults["planned failover"] = lambda: asyncio.to_thread(rig.fail_over, self._key())
        if isinstance(rig, SentinelRig):
            faults["Sentinel: kill -9"] = lambda: self._kill_node(rig.sentinels[2], SERVER_DOWN_S)
        if isinstance(rig, ClusterRig):
            faults["slot migration"] = lambda: asyncio.to_thread(rig.migrate, self._key())
        return faults

    async def _restart(self, role: str, number: signal.Signals) -> None:
        service = self._busiest(role)
        await service.stop(number)
        await asyncio.sleep(DOWN_S[role] if number == signal.SIGKILL else 0)
        await service.start()

    async def _freeze(self, role: str) -> None:
        service = self._busiest(role)
        service.send(signal.SIGSTOP)
        await asyncio.sleep(FROZEN_S[role])
        service.send(signal.SIGCONT)

    async def _kill_node(self, node: Node, down_s: float | None = None) -> None:
        node.kill()
        await asyncio.sleep(down_s or (PRIMARY_DOWN_S if self._rig.replicas else SERVER_DOWN_S))
        node.start()

    async def _kill_replica(self) -> None:
        replicas = [node for node in self._rig.nodes if node.replication["role"] == "slave"]
        await self._kill_node(self._chance.choice(replicas), SERVER_DOWN_S)

    async def _freeze_primary(self) -> None:
        node = self._primary()
        node.freeze()
        await asyncio.sleep(PRIMARY_DOWN_S)
        node.thaw()

    def _busiest(self, role: str) -> Service:
        """Clients stay where they fled to, so a gateway picked at random might have none."""
        return max(self._chance.sample(self._fleet.of(role), 2), key=lambda one: one.sockets)

    def _primary(self) -> Node:
        return self._rig.primary_of(self._key())

    def _key(self) -> str:
        return keys.intents(self._chance.randrange(DEFAULT_PARTITIONS))
