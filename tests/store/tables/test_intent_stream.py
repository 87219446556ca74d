"""How appends are gathered, on a clock that jumps, with the real script on a real server."""

import asyncio
import random
from collections import Counter

import pytest
import redis

from nertz.rules.inputs import Disconnect, FreeAwaySeat
from nertz.store import keys
from nertz.store.codec import unpack
from nertz.store.driver.connection import Connection
from nertz.store.driver.pool import Pool
from nertz.store.driver.topology import Topology
from nertz.store.errors import BacklogError, StoreError
from nertz.store.tables import intent_stream
from nertz.store.tables.intent_stream import IntentRecord, IntentStream
from tests.simulation.virtual_time import VirtualLoop

TABLE = "aaaaaaaa00"
TRIP_S = 0.001


class TimedNodes:
    def __init__(self, raw):
        self.raw = raw
        self.sent = []
        self.is_down = False
        self.breaks = Counter()

    exchange = Pool.exchange

    async def pipeline(self, address, *commands):
        is_down, at_s = self.is_down, asyncio.get_running_loop().time()
        await asyncio.sleep(TRIP_S)
        if is_down:
            raise redis.ConnectionError("down")
        self.sent.append((at_s, sum(len(command[5:]) // 3 for command in commands)))
        pipeline = self.raw.pipeline(transaction=False)
        for command in commands:
            pipeline.execute_command(*command)
        return pipeline.execute(raise_on_error=False)

    def stored(self):
        entries = self.raw.xrange(keys.intents(0))
        return [unpack(fields[b"record"], IntentRecord).input for _, fields in entries]


def submit(way_in, arrival, told, table=TABLE):
    way_in.batcher(table).submit(table, arrival, told.append, lambda: told.append(None))


@pytest.fixture
def run(raw):
    async def with_intents(play):
        nodes = TimedNodes(raw)
        way_in = IntentStream(Connection(nodes, Topology(("", 0))))
        await way_in.append("aaaaaaaa01", FreeAwaySeat("so that the server knows the script"))
        nodes.sent.clear()
        await play(way_in, nodes)
        await way_in.close()

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        yield lambda play: runner.run(with_intents(play))


@pytest.mark.parametrize(
    ("per_s", "longest_s", "batches_max"), [(20, 0, 200), (20_000, TRIP_S, 12)]
)
def test_batches_grow_with_load_and_an_intent_waits_only_for_the_last_call(
    run, per_s, longest_s, batches_max
):
    async def play(way_in, nodes):
        rng, came_s, told = random.Random(1), [], []
        for number in range(200):
            came_s.append(asyncio.get_running_loop().time())
            submit(way_in, FreeAwaySeat(str(number)), told)
            await asyncio.sleep(rng.uniform(0.5, 1.5) / per_s)
        await asyncio.sleep(1)

        left_s = [at_s for at_s, count in nodes.sent for _ in range(count)]
        assert (
            max(left - came for came, left in zip(came_s, left_s, strict=True)) <= longest_s + 1e-6
        )
        assert len(nodes.sent) <= batches_max
        assert nodes.stored() == [FreeAwaySeat(str(number)) for number in range(200)]
        assert told == [None] * 200

    run(play)


def test_partitions_on_one_server_share_a_call_and_a_damaged_one_fails_alone(run):
    async def play(way_in, nodes):
        told = []
        nodes.raw.set(keys.intents(2), "no stream")
        for table in ("aaaaaaaa03", "aaaaaaaa02", TABLE):
            submit(way_in, FreeAwaySeat(table), told, table)
        await asyncio.sleep(1)

        assert [count for _, count in nodes.sent] == [3]
        assert [type(outcome) for outcome in told] == [type(None), StoreError, type(None)]
        assert nodes.stored() == [FreeAwaySeat(TABLE)]

    run(play)


def test_a_frozen_server_holds_up_no_other(run, monkeypatch):
    async def play(way_in, nodes):
        told, pipeline = [], nodes.pipeline

        async def frozen_at_1(address, *commands):
            await asyncio.sleep(60 if address == (keys.intents(1), 0) else 0)
            return await pipeline(address, *commands)

        monkeypatch.setattr(Topology, "address_of", lambda self, key: (key, 0))
        monkeypatch.setattr(nodes, "pipeline", frozen_at_1)
        for table in ("aaaaaaaa01", TABLE, TABLE):
            submit(way_in, FreeAwaySeat(table), told, table)
            await asyncio.sleep(0.1)

        assert told == [None, None]
        assert nodes.stored() == [FreeAwaySeat(TABLE)] * 2

    run(play)


def test_a_sender_whose_callback_raises_holds_up_nobody(run, caplog):
    async def play(way_in, nodes):
        told = []
        way_in.batcher("aaaaaaaa01").submit("aaaaaaaa01", FreeAwaySeat(""), print, lambda: 1 / 0)
        for _ in range(2):
            submit(way_in, FreeAwaySeat("after"), told)
            await asyncio.sleep(1)

        assert told == [None, None]
        assert "ZeroDivisionError" in caplog.text

    run(play)


def test_a_partition_that_moves_does_not_wait_for_its_old_server_to_fall_quiet(run, monkeypatch):
    async def play(way_in, nodes):
        told = []
        submit(way_in, FreeAwaySeat("on its way"), told)
        await asyncio.sleep(TRIP_S / 2)
        submit(way_in, Disconnect("g.1"), told)
        homes = {keys.intents(0): ("the new", 1)}
        monkeypatch.setattr(Topology, "address_of", lambda self, key: homes.get(key, ("", 0)))
        for _ in range(10):
            submit(way_in, FreeAwaySeat("busy"), [], "aaaaaaaa01")
            await asyncio.sleep(TRIP_S / 2)

        assert [type(outcome) for outcome in told] == [type(None), StoreError]

    run(play)


@pytest.mark.parametrize("fault", [StoreError, BacklogError])
def test_nothing_overtakes_an_append_that_failed_but_a_disconnect(run, monkeypatch, fault):
    async def play(way_in, nodes):
        told = []
        with monkeypatch.context() as patch:
            patch.setattr(nodes, "is_down", fault is StoreError)
            patch.setattr(intent_stream, "BACKLOG_MAX", 1)
            nodes.raw.xadd(keys.intents(0), {"record": b""})
            submit(way_in, FreeAwaySeat("first"), told)
            await asyncio.sleep(TRIP_S / 2)
        submit(way_in, FreeAwaySeat("second"), told)
        submit(way_in, Disconnect("g.1"), told)
        await asyncio.sleep(TRIP_S)
        nodes.raw.delete(keys.intents(0))
        await asyncio.sleep(1)

        assert [type(outcome) for outcome in told] == [fault, fault, type(None)]
        assert nodes.stored() == [Disconnect("g.1")]

    run(play)


def test_what_waited_for_one_primary_does_not_go_to_the_next(run, monkeypatch):
    async def play(way_in, nodes):
        told = []
        submit(way_in, FreeAwaySeat("for the old"), told)
        monkeypatch.setattr(Topology, "address_of", lambda self, key: ("the new", 1))
        await asyncio.sleep(1)
        submit(way_in, FreeAwaySeat("for the new"), told)
        await asyncio.sleep(1)

        assert [type(outcome) for outcome in told] == [StoreError, type(None)]
        assert nodes.stored() == [FreeAwaySeat("for the new")]

    run(play)
