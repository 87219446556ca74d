"""This version beside the real first release, on one store."""

import asyncio
import json
import subprocess

import msgspec
import pytest

from nertz.rules.table import apply, new_table
from nertz.store import keys
from nertz.store.codec import pack, unpack
from nertz.store.tables.intent_stream import IntentRecord
from nertz.store.tables.log_entry import Entry
from tests.store.stored.samples import EVENTS, INPUTS, without_additions
from tests.support.decks import stacked
from tests.support.release import release_python
from tests.support.site import Site
from tests.support.waiting import eventually

SHORT = {"rules": {"pile_size": 2, "away_s": 600}, "decks": {"0": stacked("AC 2C")}}
TRUSTED = ("--trusted-clients", "127.0.0.1")

READ_AND_WRITE_BACK = """
import json, msgspec, {module}
def write_back(record):
    try:
        return msgspec.msgpack.encode(msgspec.msgpack.decode(record, type={shape})).hex()
    except msgspec.DecodeError:
        return None
print(json.dumps([write_back(bytes.fromhex(one)) for one in {records}]))
"""


@pytest.fixture(scope="module")
def old_python(tmp_path_factory):
    """Makes the command that runs some Python with the first release as `nertz`."""
    return release_python(tmp_path_factory.mktemp("release"))


@pytest.fixture
def old_server(old_python, processes, store_url):
    command = old_python("from nertz.cli import main; main()")
    return processes.start(
        "serve", "--port", 0, "--redis-url", store_url, *TRUSTED, command=command
    )


@pytest.mark.parametrize(
    ("shape", "records"),
    [
        ("nertz.store.log.Entry", [Entry(1, 2, [event]) for event in EVENTS]),
        ("nertz.store.intents.Addressed", [IntentRecord("t", one) for one in INPUTS]),
    ],
)
def test_a_record_says_format_1_exactly_if_the_release_can_hold_it(old_python, shape, records):
    packed = list(map(pack, records))
    module, bodies = shape.rpartition(".")[0], [one[1:].hex() for one in packed]
    code = READ_AND_WRITE_BACK.format(module=module, shape=shape, records=bodies)

    written_back = json.loads(subprocess.check_output(old_python(code)))

    holds = [
        back is not None and unpack(b"\x01" + bytes.fromhex(back), type(record)) == record
        for back, record in zip(written_back, records, strict=True)
    ]
    assert holds == [one[0] == 1 for one in packed]
    assert set(holds) == {True, False}


async def test_a_log_of_the_release_folds_from_nothing_to_its_checkpoint(old_server, store, raw):
    async with Site([old_server.url]) as site:
        table = await site.table(**SHORT, bots=["easy"])
        ana, _ = await site.playing(table, "Ana", "Bo")
        for card in ("AC", "2C"):
            await ana.move(card, "pile", "centre")

    first, last = (await store.logs.checkpoints(table, 0)).found
    folded = new_table(table)
    for entry in [first.entry, *await store.logs.after(table, first.entry.position)]:
        for event in entry.events if entry.position.seq <= last.entry.position.seq else ():
            apply(folded, event, first.table.fixed_decks if event.seq == 1 else None)

    [(_, fields)] = raw.xrange(keys.log(table), last.entry.position.seq, count=1)
    stored = msgspec.msgpack.decode(fields[b"checkpoint"][1:])
    assert (fields[b"checkpoint"][0], stored["view"]["winner"]) == (1, 0)
    assert without_additions(msgspec.msgpack.decode(pack(folded)[1:]), stored) == stored


async def test_hands_go_on_while_the_release_is_replaced(old_server, processes, store_url, raw):
    flags = ("--port", 0, "--redis-url", store_url)
    async with Site([old_server.url]) as site:
        old_table = await site.table(**SHORT)
        ana, bo = await site.playing(old_table, "Ana", "Bo")
        new_server = await asyncio.to_thread(processes.start, "gateway", *flags, *TRUSTED)
        site.urls.append(new_server.url)

        # The old sequencer judges what the new gateway sends.
        bo = await site.join(old_table, bo.guest, gateway=1)
        assert (await bo.do("flip"))["type"] == "flipped"
        # Only format 2 can hold this intent, so the old sequencer must leave it to a new one.
        intent = await bo.intend("pass_host", seat=0)
        await eventually(lambda: not raw.exists(keys.lease(0, "sequencer")))
        await asyncio.to_thread(processes.start, "serve", *flags)
        assert (await bo.outcome(intent))["code"] == "not_host"
        # The new sequencer judges what the old gateway sends.
        assert (await ana.move("AC", "pile", "centre"))["type"] == "moved"

        async with Site([new_server.url]) as upgraded:
            new_table_id = await upgraded.table(**SHORT)
            cy, _ = await upgraded.playing(new_table_id, "Cy", "Di")
            assert (await site.http.get(f"/api/tables/{new_table_id}")).status_code == 503
            for socket, card in ((cy, "AC"), (cy, "2C"), (ana, "2C")):
                await socket.move(card, "pile", "centre")
            assert (await bo.event("match_ended"))["winner"] == 0
            _, old_log = await asyncio.to_thread(old_server.stop)

            async def has_counted_both():
                routes = (f"/api/players/{one.guest['player']}" for one in (ana, cy))
                return all([(await upgraded.get(route))["statistics"]["hands"] for route in routes])

            await eventually(has_counted_both)

    assert "stands aside" in old_log
    assert raw.keys("nertz:*:stop:*") == []
    seqs = [event["seq"] for event in ana.events]
    assert seqs == list(range(seqs[0], seqs[-1] + 1))
