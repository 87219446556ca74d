import pytest

from nertz.rules.inputs import Disconnect
from nertz.rules.intents import Flip
from nertz.store import keys
from nertz.store.driver.connection import Connection
from nertz.store.errors import FencedError, StoreError
from nertz.store.tables import intent_stream
from nertz.store.tables.log_writer import Decision
from nertz.store.tables.wakeups import Wakeups


def everything(raw):
    return {key: raw.dump(key) for key in raw.keys()}  # noqa: SIM118


async def test_a_deposed_sequencer_writes_nothing(stepped, raw):
    table = await stepped.playing()
    await stepped.send(table, "ana", Flip)
    await stepped.lease("sequencer")
    before = everything(raw)

    with pytest.raises(FencedError, match="lease"):
        await stepped.sequencer.step()

    assert everything(raw) == before


async def test_a_holder_whose_last_commit_the_store_has_lost_writes_nothing(stepped, raw):
    table = await stepped.playing()
    head = raw.get(keys.offset(0, "sequencer"))
    await stepped.send(table, "ana", Flip)
    await stepped.settle()
    raw.set(keys.offset(0, "sequencer"), head)
    await stepped.send(table, "ana", Flip)
    before = everything(raw)

    with pytest.raises(FencedError, match="last commit"):
        await stepped.sequencer.step()

    assert everything(raw) == before


async def test_a_full_server_takes_a_commit_whole_but_no_new_intent(stepped, raw):
    table = await stepped.playing()
    before = len(stepped.events(table))
    await stepped.send(table, "ana", Flip)
    await stepped.send(table, "bo", Flip)
    raw.config_set("maxmemory", 1)
    try:
        with pytest.raises(StoreError, match="maxmemory"):
            await stepped.send(table, "ana", Flip)
        await stepped.settle()
    finally:
        raw.config_set("maxmemory", 0)
    await (await stepped.new_sequencer()).step()
    assert [event.by for event in stepped.events(table)[before:]] == ["ana", "bo"]


async def test_a_server_that_has_forgotten_the_scripts_is_told_them_again(stepped, raw):
    table = await stepped.playing()
    raw.script_flush()
    await stepped.send(table, "ana", Flip)
    await stepped.settle()
    assert stepped.events(table)[-1].count == 3


async def test_judged_intents_are_trimmed_and_leave_no_name_behind(stepped, raw):
    table = await stepped.playing()
    for _ in range(600):
        await stepped.send(table, "ana", Flip)
    await stepped.settle()
    assert raw.xlen(keys.intents(0)) == 0
    assert b"Ana" not in raw.dump(keys.intents(0))


async def test_a_full_backlog_refuses_all_but_a_disconnect(stepped, monkeypatch):
    table = await stepped.playing()
    monkeypatch.setattr(intent_stream, "BACKLOG_MAX", 1)
    await stepped.send(table, "ana", Flip)

    with pytest.raises(StoreError, match="waiting for a sequencer"):
        await stepped.send(table, "ana", Flip)

    await stepped.store.intents.append(table, Disconnect("g.bo"))
    await stepped.settle()
    assert not (await stepped.view(table)).seat(1).connected


async def test_a_table_that_is_set_aside_is_announced_only_once_replicas_hold_that(
    stepped, monkeypatch
):
    table, run, calls = await stepped.playing(), Connection.run, []

    async def run_alone(connection, script, touched, *args, replicated=False):
        calls.append((replicated, keys.stop(table) in args, "SPUBLISH" in args))
        return await run(connection, script, touched, *args)

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "replicas", 1)
        patch.setattr(Connection, "run", run_alone)
        await stepped.sequencer.writer.commit([Decision(table, wakeups=Wakeups(), fault="a bug")])

    assert calls == [(True, True, False), (False, False, True)]
