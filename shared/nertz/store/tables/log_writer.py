"""Writes the logs of one partition. Only the sequencer that holds the partition's lease has one.

`Sequencer.step` reads intents through this, and hands it the decisions that they led to. It turns
those into commands, which `StreamConsumer.commit` runs behind the fence.
"""

from collections.abc import Sequence

from msgspec import Struct

from nertz.rules.events import Event
from nertz.rules.inputs import Input
from nertz.store import keys
from nertz.store.codec import pack
from nertz.store.coordination.consumer import BATCH_MAX, LogAppend, StreamConsumer, StreamItem
from nertz.store.coordination.leases import Lease
from nertz.store.driver.commands import Command
from nertz.store.driver.connection import Connection
from nertz.store.driver.maxmemory import is_full
from nertz.store.tables.deferred import deferring
from nertz.store.tables.downtime import Downtime
from nertz.store.tables.intent_stream import IntentRecord
from nertz.store.tables.milestone_writer import MilestoneWriter
from nertz.store.tables.wakeups import Wakeups


class Decision(Struct):
    """What one input did to a table. It is packed already, since the table goes on changing."""

    table: str
    events: list[Event] = []
    fields: dict[str, bytes] = {}
    """The log entry that holds the events."""
    milestone: bytes | None = None
    wakeups: Wakeups | None = None
    """What the table needs from now on, or None if that has not changed."""
    stored_wakeups: Wakeups | None = None
    """What the store holds of them, or None if that is not known."""
    fault: str | None = None
    """The error for which the table is set aside, with its log as it is."""
    deferred: Input | bytes | None = None
    """The input itself, if it is left to a newer version."""


class LogWriter:
    def __init__(self, connection: Connection, lease: Lease) -> None:
        self.partition = lease.partition
        self.downtime = Downtime(connection, lease.partition)
        self.milestones = MilestoneWriter(connection, lease.partition)
        self.is_blocked = False
        """True while `read_intents` waits for an intent."""
        self._connection = connection
        self._intents = StreamConsumer(
            connection, lease, keys.intents(self.partition), IntentRecord
        )
        self._unconfirmed = keys.unconfirmed(self.partition)
        self._deferred: list[StreamItem[IntentRecord]] = []
        self._deferrals = 0

    async def resume(self) -> None:
        """Takes up where the last commit ended."""
        await self._intents.resume()
        # The last holder may have died between storing and announcing. Replicas take writes in
        # order, so confirming an empty commit confirms all that it left.
        await self._intents.commit(replicated=True)
        await self._confirm([self._announcement(keys.takeovers(self.partition), b"")])
        await self.downtime.resume()
        await self.milestones.resume()
        left = await self._connection.read_stream(keys.deferred(self.partition), "0", 2**31, 0)
        self._deferred = await self._intents.decode(left)

    async def read_intents(self, block_ms: int) -> tuple[list[StreamItem[IntentRecord]], bool]:
        """Returns the next intents, deferred ones first, and whether no more are waiting.

        Only a read that may not block is sure of that.
        """
        self.is_blocked = block_ms > 0
        items = self._deferred or await self._intents.read(block_ms)
        self.is_blocked = False
        return items, not (self._deferred or block_ms) and len(items) < BATCH_MAX

    async def commit(self, decisions: Sequence[Decision]) -> list[str]:
        """Appends the events to their logs, and announces them. After an error, start over.

        Returns the tables whose logs refused an entry. The caller must set them aside.
        """
        appends, hints = [], []
        writes = await self.milestones.catch_up() + self.downtime.unsaved()
        if self._deferred:
            writes.append(Command("DEL", keys.deferred(self.partition), []))
            self._deferred = []
        awaits_replicas = bool(self._connection.replicas)
        for decision in decisions:
            log, events = keys.log(decision.table), decision.events
            if events:
                appends.append(LogAppend(log, f"{events[-1].seq}-0", decision.fields))
            if events and awaits_replicas:
                writes.append(Command("HSETNX", self._unconfirmed, (decision.table, events[0].seq)))
            if decision.milestone:
                writes.append(
                    self.milestones.add(decision.table, events[-1].seq, decision.milestone)
                )
            if decision.wakeups:
                writes += decision.wakeups.changes(decision.table, decision.stored_wakeups)
            if decision.fault:
                writes.append(Command("SET", keys.stop(decision.table), [pack(decision.fault)]))
                writes.append(self.milestones.add_set_aside(decision.table))
                hints.append(self._announcement(log, b""))
            if decision.deferred is not None:
                writes += deferring(
                    self.partition, decision.table, decision.deferred, self._deferrals
                )
                self._deferrals += 1

        if not (appends or writes or self._intents.has_uncommitted):
            return []
        if awaits_replicas and writes:
            # A script cannot wait for replicas, so the announcements follow in a second step.
            broken = await self._intents.commit(appends, writes, replicated=True)
            entries = [(one.log, one.fields["entry"]) for one in appends if one.log not in broken]
            await self._confirm([*(self._announcement(*entry) for entry in entries), *hints])
        else:
            broken = await self._intents.commit(appends, writes + hints, read_ahead=True)
        return [keys.owner(log) for log in sorted(broken)]

    async def wake(self) -> None:
        """Has the store end a `read_intents` whose time is up."""
        await self._connection.wake(keys.intents(self.partition))

    async def is_full(self) -> bool:
        """True while the partition's server refuses new intents for lack of memory."""
        return await is_full(self._connection, keys.intents(self.partition))

    async def _confirm(self, announcements: list[Command]) -> None:
        """Lets readers see every entry that has been stored, and tells them of it."""
        confirm = Command("DEL", self._unconfirmed, [])
        await self._intents.commit(writes=[confirm, *announcements], read_ahead=True)

    def _announcement(self, channel: str, record: bytes) -> Command:
        return Command("SPUBLISH", self._connection.channel(channel), [record])
