import asyncio

from nertz.store import keys
from nertz.store.leases import LEASE_MS
from nertz.store.runner import LeaseRunner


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
    await store.leases.heartbeat("gateway", "alive", 60_000)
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
    await runner.step()
    await runner.step()
    await asyncio.sleep(0)
    await runner.stop()

    assert len(set(tokens)) == 2
    assert "The sequencer of partition 0 failed" in caplog.text
