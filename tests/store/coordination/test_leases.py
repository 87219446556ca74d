import asyncio

from nertz.process.tasks import in_background, supervise
from nertz.store import keys
from nertz.store.coordination import leases
from nertz.store.coordination import runner as runner_module
from nertz.store.coordination.leases import LEASE_MS
from nertz.store.coordination.runner import LeaseRunner
from tests.support.waiting import eventually


async def idle(lease):
    await asyncio.Event().wait()


async def test_a_lease_has_one_holder_and_lapses(store, raw):
    lease = await store.leases.acquire("sequencer", 0)

    assert await store.leases.acquire("sequencer", 0) is None
    assert await store.leases.acquire("projector", 0)
    assert 0 < raw.pttl(keys.lease(0, "sequencer")) <= LEASE_MS
    assert await store.leases.renew(lease)


async def test_a_deposed_holder_can_neither_renew_nor_release(store, raw):
    old = await store.leases.acquire("sequencer", 0)
    raw.delete(keys.lease(0, "sequencer"))
    new = await store.leases.acquire("sequencer", 0)

    assert not await store.leases.renew(old)
    await store.leases.release(old)
    assert await store.leases.renew(new)


async def test_a_member_lives_for_as_long_as_its_heartbeat_is_believed(store):
    await store.leases.heartbeat("gateway", "alive", 50_000)
    await store.leases.heartbeat("gateway", "dead", -1)
    assert await store.leases.living("gateway") == {"alive"}


async def test_a_heartbeat_sets_the_clock_to_the_stores(store, raw):
    store.clock.correct(0, store.clock.steady_ms())
    before_s, _ = raw.time()
    await store.leases.heartbeat("gateway", "g")
    assert before_s <= store.clock.now_ms() / 1000 < raw.time()[0] + 2


async def test_runners_share_the_partitions_and_take_over_from_one_that_stops(store):
    first, second = (LeaseRunner(store.leases, "bots", idle) for _ in range(2))
    await first.step()
    assert first.held == {0, 1, 2, 3}

    for runner in (second, first, second):
        await runner.step()
    assert (len(first.held), first.held | second.held) == (2, {0, 1, 2, 3})

    await first.stop()
    await second.step()
    assert second.held == {0, 1, 2, 3}
    await second.stop()


async def test_a_worker_that_fails_starts_afresh_under_a_new_token(store, caplog):
    tokens = []

    async def fail(lease):
        if lease.partition == 0:
            tokens.append(lease.token)
            raise RuntimeError("a bug")
        await idle(lease)

    runner = LeaseRunner(store.leases, "sequencer", fail)
    async with in_background(runner.run()):
        await eventually(lambda: len(tokens) > 1)

    assert len(set(tokens)) == len(tokens)
    assert "The sequencer of partition 0 failed" in caplog.text


async def test_a_handover_does_not_wait_for_a_lease_or_for_the_next_step(store, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_MS", 600_000)
    monkeypatch.setitem(runner_module.STEP_MS, "sequencer", 600_000)
    staying, leaving = (LeaseRunner(store.leases, "sequencer", idle) for _ in range(2))

    async with in_background(staying.run()):
        await eventually(lambda: len(staying.held) == 4)
        async with in_background(leaving.run()):
            await eventually(lambda: len(leaving.held) == len(staying.held) == 2)
        await eventually(lambda: len(staying.held) == 4)


async def test_a_holder_is_replaced_before_its_lease_lapses_but_only_if_it_has_stopped_renewing(
    store, raw, monkeypatch
):
    monkeypatch.setattr(leases, "LEASE_MS", 900_000)
    monkeypatch.setitem(runner_module.STEP_MS, "sequencer", 100_000)
    holder, other = (LeaseRunner(store.leases, "sequencer", idle, name) for name in "ab")
    await holder.step()

    raw.delete(keys.members("sequencer"))  # As when it is too busy to send its heartbeat in time.
    await other.step()
    assert not other.held

    raw.pexpire(keys.lease(2, "sequencer"), 400_000)
    assert await store.leases.acquire("sequencer", 1, "b", silent_ms=500_000) is None
    await other.step()
    await holder.stop()
    holders = [(await store.leases.holders(n))["sequencer"] for n in range(4)]
    assert holders == [None, None, "b", None]
    await other.stop()


async def test_a_third_process_takes_only_its_share_and_moves_nothing_else(store):
    runners = [LeaseRunner(store.leases, "bots", idle) for _ in range(3)]
    for runner in runners[:2] * 3:
        await runner.step()
    before = [runner.held for runner in runners[:2]]

    for runner in runners * 3:
        await runner.step()

    assert sorted(len(runner.held) for runner in runners) == [1, 1, 2]
    assert all(runner.held <= held for runner, held in zip(runners, before, strict=False))
    for runner in runners:
        await runner.stop()


async def test_a_partition_whose_shard_is_down_holds_up_no_other(store, monkeypatch):
    is_free = store.leases.is_free
    monkeypatch.setattr(
        store.leases, "is_free", lambda role, n, ms: is_free(role, n, ms) if n else idle(None)
    )
    runner = LeaseRunner(store.leases, "bots", idle)
    async with in_background(runner.run()):
        await eventually(lambda: runner.held == {1, 2, 3})


async def test_a_loop_that_meets_a_bug_says_so_and_starts_again(store, monkeypatch, caplog):
    monkeypatch.setattr(store.leases, "partition_count", lambda: 1 / 0)
    runner = LeaseRunner(store.leases, "bots", idle)
    async with in_background(supervise(runner.run)):
        await eventually(lambda: "LeaseRunner.run failed" in caplog.text)
        monkeypatch.undo()
        await eventually(lambda: len(runner.held) == 4)


async def test_a_dead_process_whose_last_heartbeat_is_damaged_keeps_no_share(store, raw):
    raw.zadd(keys.members("sequencer"), {b"dead\xff": 9_000_000_000_000})

    assert await store.leases.heartbeat("sequencer", "alive") == ["alive"]
