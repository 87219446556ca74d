"""One partition's loop: read a batch, judge it in order, judge what is due, commit."""

import asyncio
import logging
import random
from collections.abc import Iterable

from nertz.rules import timers
from nertz.rules.inputs import Disconnect, Open, gateway_of
from nertz.rules.judge import Cause
from nertz.rules.table import new_table
from nertz.sequencer.held import HeldTable
from nertz.sequencer.schedule import Schedule
from nertz.store.connection import StoreError
from nertz.store.intents import Addressed
from nertz.store.leases import Lease
from nertz.store.log import START, Loaded
from nertz.store.records import unpack
from nertz.store.site import Store
from nertz.store.tail import BATCH_MAX

SWEEP_MS = 1000
"""How often it looks for dead gateways and for long deadlines."""

BLOCK_SLACK_MS = 100
"""A blocked read can return this late: an idle server looks at its timeouts ten times a second."""

POLL_S = 0.005
LOADS_AT_ONCE = 16

log = logging.getLogger(__name__)


class Sequencer:
    def __init__(self, store: Store, lease: Lease, chance: random.Random) -> None:
        self._store = store
        self._clock = store.clock
        self._partition = store.partition(lease)
        self._chance = chance
        self._tables: dict[str, HeldTable] = {}
        self._touched: set[str] = set()
        self._schedule = Schedule()
        self._next_sweep_ms = 0

    async def run(self) -> None:
        await self.start()
        while True:
            wake_ms = self._next_sweep_ms
            if (ends_ms := self._schedule.next_end_ms()) is not None:
                wake_ms = min(wake_ms, ends_ms - BLOCK_SLACK_MS)
            block_ms = max(0, wake_ms - self._clock.steady_ms())
            if not await self.step(block_ms) and not block_ms:
                await asyncio.sleep(POLL_S)

    async def start(self) -> None:
        await self._load(await self._partition.resume())

    async def step(self, block_ms: int = 0) -> int:
        """Returns how many intents it read."""
        read_at_ms = self._clock.steady_ms()
        arrivals = await self._partition.read(block_ms)
        batch = [(unpack(record, Addressed), at_ms) for at_ms, record in arrivals]
        await self._load(addressed.table for addressed, _ in batch)
        for addressed, at_ms in batch:
            self._judge(addressed.table, addressed.input, at_ms)

        # Only once it has judged all that arrived earlier.
        if len(batch) < BATCH_MAX:
            if read_at_ms >= self._next_sweep_ms:
                await self._sweep()
            while ended := self._schedule.pop_ended(read_at_ms):
                self._judge(*ended, self._clock.now_ms())

        await self._partition.commit()
        self._let_idle_tables_go()
        return len(batch)

    def _judge(self, table_id: str, cause: Cause, at_ms: int) -> None:
        if table_id not in self._tables and isinstance(cause, Open):
            self._hold(Loaded(new_table(table_id, cause), START))
        if (held := self._tables.get(table_id)) is None:
            return
        self._touched.add(table_id)
        try:
            held.judge(cause, at_ms)
        except Exception:
            log.exception("Table %s could not judge a %s", table_id, type(cause).__name__)
            # Its memory may be half changed, so the next input starts from its log.
            self._let_go(table_id)
        else:
            self._set_timers(held)

    async def _sweep(self) -> None:
        self._next_sweep_ms = self._clock.steady_ms() + SWEEP_MS
        now_ms = self._clock.now_ms()
        overdue = await self._partition.past_deadline(now_ms)
        await self._load(overdue)
        # Read last: every socket now held was greeted by a gateway that had registered by now.
        gateways = await self._store.leases.living("gateway")

        for table_id, held in list(self._tables.items()):
            for socket in held.sockets:
                if gateway_of(socket) not in gateways:
                    self._judge(table_id, Disconnect(socket), now_ms)
        for table_id in overdue:
            deadlines = self._tables[table_id].deadlines if table_id in self._tables else []
            if ended := [deadline for deadline in deadlines if deadline.at_ms <= now_ms]:
                self._judge(table_id, ended[0], now_ms)

    async def _load(self, table_ids: Iterable[str]) -> None:
        missing = list(set(table_ids) - self._tables.keys() - self._touched)
        for first in range(0, len(missing), LOADS_AT_ONCE):
            await asyncio.gather(*map(self._load_one, missing[first : first + LOADS_AT_ONCE]))

    async def _load_one(self, table_id: str) -> None:
        try:
            if loaded := await self._store.logs.load(table_id, with_decks=True):
                self._hold(loaded)
        except StoreError:
            raise
        except Exception:
            log.exception("Table %s could not be loaded", table_id)

    def _hold(self, loaded: Loaded) -> None:
        table_id = loaded.table.view.table
        held = self._tables[table_id] = HeldTable(loaded, self._partition, self._chance)
        self._touched.add(table_id)
        self._set_timers(held)

    def _set_timers(self, held: HeldTable) -> None:
        table, now_ms = held.table, self._clock.steady_ms()
        self._schedule.set(table.view.table, held.waits, timers.stopped(table), now_ms)

    def _let_go(self, table_id: str) -> None:
        del self._tables[table_id]
        self._schedule.forget(table_id)

    def _let_idle_tables_go(self) -> None:
        for table_id in self._touched & self._tables.keys():
            if not self._tables[table_id].needs.awake:
                self._let_go(table_id)
        self._touched.clear()
