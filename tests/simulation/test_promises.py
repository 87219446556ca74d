"""The real sequencer, sessions and clients, on a real server, through faults that a seed picks."""

import inspect
import os
from collections import Counter

import pytest

from nertz.rules import judge
from nertz.store.coordination import consumer
from tests.simulation.world import play_out
from tests.support.audit import BrokenPromiseError
from tests.support.every_store import behind_sentinels
from tests.support.game import kinds

first, _, last = os.environ.get("SIMULATION_SEEDS", "0-5").partition("-")
SEEDS = range(int(first), int(last or first) + 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_promises_hold_in_a_storm(seed, server, request, caplog):
    if seed % 2:
        server = behind_sentinels(request.getfixturevalue("sentinel_rig"))

    logs, _ = play_out(server, seed)

    assert all("moved" in kinds(log.events) for log in logs)
    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []


def test_a_seed_repeats_its_storm_and_a_storm_has_every_kind_of_fault(server):
    def story(logs, faults):
        return faults, [
            [(type(e), e.id, getattr(e, "card", "")) for e in log.events] for log in logs
        ]

    faults, events = story(*play_out(server, 0))

    assert (faults, events) == story(*play_out(server, 0))
    assert len(+Counter(faults)) == 9


def with_source_changed(function, old, new):
    source = inspect.getsource(function)
    assert old in source
    space = dict(function.__globals__)
    exec(inspect.cleandoc(f"\n{source.replace(old, new)}"), space)
    return space[function.__name__]


def take_out_the_fence(monkeypatch):
    script = consumer._COMMIT
    start, end = (script.source.index(text) for text in (b"-- THE FENCE", b"local entries"))
    monkeypatch.setattr(script, "source", script.source[:start] + script.source[end:])
    monkeypatch.setattr(script, "sha", "0" * 40)


def take_out_the_resend_check(monkeypatch):
    changed = with_source_changed(judge._decide_intent, "if is_resend or ", "if ")
    monkeypatch.setattr(judge, "_decide_intent", changed)


def announce_before_storing(monkeypatch):
    commit = consumer.StreamConsumer.commit

    async def announce_first(self, appends=(), writes=(), **options):
        for one in appends:
            await self._connection.call("SPUBLISH", one.log, one.fields["entry"])
        return await commit(self, appends, writes, **options)

    monkeypatch.setattr(consumer.StreamConsumer, "commit", announce_first)


@pytest.mark.parametrize(
    ("sabotage", "verdict"),
    [
        (take_out_the_fence, "wrote after it was deposed"),
        (take_out_the_resend_check, "counted twice"),
        (announce_before_storing, "that is lost|went from"),
    ],
)
def test_the_checks_can_fail(server, monkeypatch, sabotage, verdict):
    sabotage(monkeypatch)
    with pytest.raises(BrokenPromiseError, match=verdict) as raised:
        play_out(server, 0)
    assert "SIMULATION_SEEDS=0" in raised.value.__notes__[0]
