import asyncio
import random
import re
from types import SimpleNamespace

import pytest

from nertz.ops.roles import new_sequencer
from nertz.process.clock import Clock
from nertz.process.tasks import in_background
from nertz.rules import hand
from nertz.rules.inputs import Disconnect
from nertz.rules.intents import Flip, Move, Pause, Resume, SayStuck, Sit, Start
from nertz.rules.timers import DAY_MS, Wait
from nertz.sequencer import sequencer
from nertz.sequencer.sweeper import HEARTBEAT_WAIT_MS
from nertz.sequencer.timers import TimerQueue
from nertz.store import keys
from nertz.store.coordination.consumer import BATCH_MAX
from nertz.store.errors import StoppedError
from tests.simulation.virtual_time import VirtualLoop
from tests.support.decks import stacked
from tests.support.game import kinds
from tests.support.waiting import eventually


async def test_intents_are_judged_in_arrival_order_and_stamped_as_they_arrived(stepped, raw):
    table = await stepped.playing(decks={0: stacked("AC 2C"), 1: stacked("2C")})
    for who, card in (("ana", "AC"), ("bo", "2C"), ("ana", "2C")):
        await stepped.send(table, who, Move, card, "pile", "centre")
    stamps = [int(stamp.split(b"-")[0]) for stamp, _ in raw.xrange(keys.intents(0))][-3:]

    await stepped.settle(after_s=10)

    last = stepped.events(table)[-3:]
    assert [(e.by, e.at_ms) for e in last] == list(zip(["ana", "bo", "ana"], stamps, strict=True))
    assert kinds(last) == ["moved", "moved", "refused"]


async def test_a_new_sequencer_takes_up_the_waiting_intents_and_the_hidden_cards(stepped):
    table = await stepped.playing(decks={0: stacked("AC 2C")})
    await stepped.send(table, "ana", Move, "AC", "pile", "centre")

    stepped.sequencer = await stepped.new_sequencer()
    await stepped.settle()

    events = stepped.events(table)
    assert events[-1].shows == "2C"
    assert [event.seq for event in events] == list(range(1, len(events) + 1))


async def test_a_timer_ends_on_time_and_not_before(stepped):
    table = await stepped.playing(countdown_s=3)
    await stepped.settle(after_s=2.99)
    assert (await stepped.view(table)).phase == "countdown"
    await stepped.settle(after_s=0.02)
    assert (await stepped.view(table)).phase == "playing"


async def test_other_moves_neither_stop_nor_restart_a_timer(stepped):
    table = await stepped.playing()
    await stepped.send(table, "ana", SayStuck)
    await stepped.settle()
    for _ in range(7):
        await stepped.send(table, "bo", Flip)
        await stepped.settle(after_s=10)
    assert kinds(stepped.events(table)).count("shifted") == 2


async def test_the_stall_timer_stands_still_in_a_pause_and_then_runs_on(stepped):
    table = await stepped.playing()
    for kind, lasts_s in ((SayStuck, 20), (Pause, 100), (Resume, 9)):
        await stepped.send(table, "ana", kind)
        await stepped.settle()
        await stepped.settle(after_s=lasts_s)
    assert kinds(stepped.events(table))[-1] == "resumed"

    await stepped.settle(after_s=2)

    assert kinds(stepped.events(table))[-1] == "shifted"


async def test_a_timer_is_judged_after_all_that_arrived_before_it(stepped):
    table = await stepped.playing(decks={1: stacked("AC")})
    await stepped.send(table, "ana", SayStuck)
    await stepped.settle()
    for _ in range(BATCH_MAX):
        await stepped.send(table, "ana", Flip)
    await stepped.send(table, "bo", Move, "AC", "pile", "centre")

    await stepped.settle(after_s=31)

    assert "shifted" not in kinds(stepped.events(table))


async def test_short_timers_start_afresh_after_a_takeover(stepped):
    table = await stepped.playing()
    await stepped.store.intents.append(table, Disconnect("g.bo"))
    await stepped.settle()
    stepped.store.clock.seconds += 300

    stepped.sequencer = await stepped.new_sequencer()
    await stepped.settle()
    await stepped.settle(after_s=19)
    assert not (await stepped.view(table)).seat(1).away
    await stepped.settle(after_s=2)
    assert (await stepped.view(table)).seat(1).away


async def test_the_sockets_of_a_dead_gateway_count_as_closed(stepped):
    table = await stepped.playing()
    await stepped.store.leases.resign("gateway", "g")
    await stepped.settle(after_s=1)
    assert kinds(stepped.events(table))[-3:] == ["disconnected", "disconnected", "paused"]


async def test_an_idle_table_leaves_memory_and_its_deadline_survives_a_takeover(stepped, raw):
    table = await stepped.open()
    assert stepped.sequencer.tables.held == {}
    stepped.sequencer = await stepped.new_sequencer()
    await stepped.settle()

    await stepped.settle(after_s=6.9 * DAY_MS / 1000)
    assert not (await stepped.view(table)).closed
    await stepped.settle(after_s=0.2 * DAY_MS / 1000)

    assert (await stepped.view(table)).closed
    assert not raw.exists(keys.deadlines(0), keys.active(0))


async def test_bots_are_called_to_a_table_only_while_they_have_cards_to_play(stepped):
    await stepped.playing()
    await stepped.open(bots=["easy"])
    table = await stepped.playing(bots=["easy"], pile_size=1, decks={0: stacked("AC")})
    assert await stepped.store.wakeups.with_bots(0) == {table}

    await stepped.send(table, "ana", Move, "AC", "pile", "centre")
    await stepped.settle()

    assert await stepped.store.wakeups.with_bots(0) == set()


async def test_an_intent_for_no_table_writes_nothing(stepped, raw):
    await stepped.send("0000000000", "ana", Sit)
    await stepped.settle()
    assert not raw.exists(keys.log("0000000000"))


async def test_after_a_takeover_players_have_time_to_reconnect_however_short_away_s_is(stepped):
    table = await stepped.playing(away_s=1)
    await stepped.store.intents.append(table, Disconnect("g.bo"))

    stepped.sequencer = await stepped.new_sequencer()
    await stepped.settle()
    await stepped.settle(after_s=7)
    assert not (await stepped.view(table)).seat(1).away
    await stepped.settle(after_s=2)
    assert (await stepped.view(table)).seat(1).away


async def test_a_hitch_that_does_not_cost_the_lease_is_not_the_players_time_either(stepped):
    table = await stepped.open(stall_s=2)

    async with in_background(stepped.sequencer.run()):
        for who, kind in (("ana", Sit), ("bo", Sit), ("ana", Start), ("ana", SayStuck)):
            await stepped.send(table, who, kind)
        await eventually(lambda: "stuck" in kinds(stepped.events(table)))
        # So that the hitch falls in a step that knew of the timer when it began.
        await stepped.send(table, "bo", Flip)
        await eventually(lambda: kinds(stepped.events(table))[-1] == "flipped")
        stepped.store.clock.seconds += 2.1
        for flips in (2, 3):
            await stepped.send(table, "bo", Flip)
            await eventually(lambda n=flips: kinds(stepped.events(table)).count("flipped") == n)

    assert "shifted" not in kinds(stepped.events(table))


async def test_a_table_whose_rules_raise_is_set_aside_until_its_key_is_deleted(
    stepped, raw, monkeypatch, caplog
):
    unlucky, other = await stepped.playing(bots=["easy"]), await stepped.playing()
    play = hand.play

    def faulty(table, *rest):
        yield from play(table, *rest)
        if table.view.table == unlucky:
            raise KeyError("a bug")

    monkeypatch.setattr(hand, "play", faulty)
    for table in (unlucky, other, unlucky):
        await stepped.send(table, "ana", Flip)
    await stepped.settle()
    monkeypatch.undo()

    assert caplog.text.count(f"Table {unlucky} is set aside") == 1
    assert (await stepped.view(other)).seat(0).waste.count == 3
    assert await stepped.store.wakeups.with_bots(0) == set()
    with pytest.raises(StoppedError):
        await stepped.view(unlucky)

    await stepped.store.set_aside.lift(re.search(r"admin retry (\S+)", caplog.text)[1])
    await stepped.send(unlucky, "ana", Flip)
    await stepped.settle()
    assert (await stepped.view(unlucky)).seat(0).waste.count == 3
    assert await stepped.store.wakeups.with_bots(0) == {unlucky}


@pytest.mark.parametrize(
    "damage",
    [
        lambda raw, log: raw.xadd(log, {"entry": b"\x01rubbish"}),
        lambda raw, log: raw.xdel(log, "3-0"),
        lambda raw, log: raw.xdel(log, "1-0"),
        lambda raw, log: raw.set(log, "not a stream"),
    ],
    ids=["rubbish", "gap", "no checkpoint", "wrong type"],
)
async def test_a_table_whose_log_is_broken_is_set_aside(stepped, raw, damage):
    broken, other = await stepped.playing(), await stepped.playing()
    damage(raw, keys.log(broken))
    raw.xadd(keys.intents(0), {"record": b"rubbish too"})
    for table in (broken, other):
        await stepped.send(table, "ana", Flip)

    stepped.sequencer = await stepped.new_sequencer()
    await stepped.settle()

    assert raw.exists(keys.stop(broken))
    assert (await stepped.view(other)).seat(0).waste.count == 3


async def test_a_new_sequencer_waits_for_heartbeats_that_a_restarted_store_has_forgotten(stepped):
    table = await stepped.playing()
    await stepped.store.leases.resign("gateway", "g")
    sequencer = new_sequencer(stepped.store, await stepped.lease("sequencer"), random.Random())

    async with in_background(sequencer.run()):
        for flips in (1, 2):
            await stepped.send(table, "ana", Flip)
            await eventually(lambda n=flips: kinds(stepped.events(table)).count("flipped") == n)
        assert "disconnected" not in kinds(stepped.events(table))

        stepped.store.clock.seconds += HEARTBEAT_WAIT_MS / 1000 + 1
        await eventually(lambda: "disconnected" in kinds(stepped.events(table)))


async def test_a_commit_brings_the_next_intents_and_no_timer_ends_on_its_word(stepped, monkeypatch):
    table = await stepped.playing(stall_s=1)
    await stepped.send(table, "ana", SayStuck)
    writer = stepped.sequencer.writer
    commit = writer.commit

    async def commit_after_a_flip(decisions):
        await stepped.send(table, "bo", Flip)
        return await commit(decisions)

    with monkeypatch.context() as patch:
        patch.setattr(writer, "commit", commit_after_a_flip)
        await stepped.sequencer.step()
    await stepped.send(table, "ana", Flip)
    stepped.store.clock.seconds += 2

    assert await stepped.sequencer.step(block_ms=1) == 1
    assert kinds(stepped.events(table))[-2:] == ["stuck", "flipped"]
    await stepped.settle()
    assert kinds(stepped.events(table))[-3:] == ["flipped", "flipped", "shifted"]


async def test_the_store_is_woken_when_a_timer_ends_during_a_read(stepped, monkeypatch):
    await stepped.playing(countdown_s=1)
    woken = []

    async def wake():
        woken.append(stepped.store.clock.seconds)

    monkeypatch.setattr(stepped.sequencer.writer, "wake", wake)
    monkeypatch.setattr(sequencer, "WAKE_MS_MAX", 1)
    async with in_background(stepped.sequencer._end_reads_on_time()):
        for _ in range(20):
            await stepped.settle()
        async with in_background(stepped.sequencer.step(block_ms=60_000)):
            stepped.store.clock.seconds += 1
            await eventually(lambda: woken)

    assert woken[0] == stepped.store.clock.seconds


@pytest.mark.parametrize(
    ("is_blocked", "timer_ms", "is_woken"),
    [(True, 1000, True), (False, 1000, False), (True, 60_000, False)],
    ids=["both", "no read waits", "no timer has ended"],
)
def test_the_store_is_woken_only_for_a_read_that_holds_up_a_timer(is_blocked, timer_ms, is_woken):
    woken = []

    async def wake():
        woken.append(True)

    async def play():
        timers = TimerQueue(Clock(asyncio.get_running_loop().time))
        timers.keep("a table", [Wait("countdown", timer_ms)], [])
        writer = SimpleNamespace(is_blocked=is_blocked, wake=wake)
        waking = sequencer.Sequencer(writer, None, timers, None, None, None)._end_reads_on_time()
        async with in_background(waking):
            await asyncio.sleep(2)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(play())
    assert bool(woken) == is_woken
