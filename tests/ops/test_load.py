import asyncio
import contextlib
import json
import re
import signal
import subprocess
import time
from asyncio.subprocess import PIPE

import pytest

from nertz.gateway import limits
from nertz.ops.load import target
from nertz.ops.load.plan import SEATS, Plan, schedule
from nertz.ops.load.player import Player
from nertz.ops.load.run import run_load
from nertz.ops.load.tally import Meter
from nertz.process.errors import OperatorError
from nertz.process.tasks import in_background
from tests.embedded.rig import is_running
from tests.support.processes import NERTZ, children_of, nertz
from tests.support.relay import Relay
from tests.support.site import running_site
from tests.support.stores import free_ports
from tests.support.waiting import eventually


async def views(site, raw):
    tables = set(re.findall(r":log:(\w+)", b" ".join(raw.keys()).decode()))
    return [await site.view(table) for table in tables]


async def through_a_relay(site, upset):
    """One second of load, with the relay upset from before it starts until it ends."""
    loop, stack = asyncio.get_running_loop(), contextlib.ExitStack()

    async def call(step):
        step()

    def on_the_loop(step):
        asyncio.run_coroutine_threadsafe(call(step), loop).result()

    async with Relay(site.url) as relay:
        plan = Plan(relay.url, tables=1, seconds=1, warm_up_s=0, seed=3, processes=1)
        report = await asyncio.to_thread(
            run_load,
            plan,
            on_seated=lambda _: on_the_loop(lambda: stack.enter_context(upset(relay))),
            on_second=lambda *_: on_the_loop(stack.close),
        )
    dues = [due.at_s for due in schedule(plan, 0)]
    assert (report.intents, report.moves_per_s) == (len(dues), 0)
    assert report.worst_ms >= 990 * (1 - dues[0]) > 500
    return report


async def test_it_plays_from_two_processes_prints_only_json_and_leaves(site, raw):
    link = f"{site.url.removeprefix('http://')}/T/ABC/"
    flags = ["--tables", 3, "--seconds", 1, "--warm-up", 1, "--processes", 2, "--seed", 7, "--json"]
    done = await asyncio.to_thread(nertz, "loadtest", link, *flags)

    report = json.loads(done.stdout)
    plan = Plan(site.url, tables=3, seconds=1, warm_up_s=1, seed=7, processes=1)
    assert (done.returncode, report["errors"], report["generator"]["processes"]) == (0, {}, 2)
    assert report["intents"] == sum(due.at_s >= 1 for due in schedule(plan, 0)) > 0
    assert 0 < report["p50_ms"] <= report["p99_ms"] <= report["worst_ms"]
    assert "1 of 1 s" in done.stderr
    left = [(view["public"], view["match"], view["seats"]) for view in await views(site, raw)]
    assert left == [(False, 1, [None] * SEATS)] * 3


async def test_a_stalled_site_shows_in_the_delays_and_gets_no_less_load(site):
    assert (await through_a_relay(site, Relay.holding)).errors == {}


async def test_after_a_cut_it_reconnects_and_sends_again_what_was_lost(site):
    @contextlib.contextmanager
    def losing(relay):
        relay.swallow("up")
        yield
        relay.cut()

    assert (await through_a_relay(site, losing)).errors == {"socket_closed": SEATS}


async def test_its_plays_are_legal_and_it_goes_on_from_hand_to_hand(site, raw, monkeypatch):
    monkeypatch.setitem(target.RULES, "pile_size", 3)
    meter, site_under_test = Meter(), target.Target(site.url)
    meter.opens_s = 0
    tokens = [(await site_under_test.guest("Ana")).token for _ in range(SEATS)]
    url = await site_under_test.open_table(tokens[0])
    await site_under_test.close()
    players = [Player(url, token, seat, meter) for seat, token in enumerate(tokens)]

    async with in_background(*(player.stay_connected(None) for player in players)):
        await asyncio.gather(*(player.sit() for player in players))
        await asyncio.gather(*(player.get_dealt() for player in players))

        def play_three_each():
            if not any(player.is_waiting for player in players):
                for player in players * 3:
                    player.play(time.monotonic())
            return meter.tally.hands >= 3

        await eventually(play_three_each, patience_s=120)

    # Not none, since a stall can take a card away from under a play that is in flight.
    wrong = meter.tally.refused["not_there"] + meter.tally.refused["does_not_fit"]
    assert wrong < meter.tally.moves / 20
    assert not meter.tally.errors
    [view] = await views(site, raw)
    assert [seat["bot"] for seat in view["seats"]] == [True] * SEATS


async def test_ctrl_c_leaves_no_process_and_no_seat(site, raw):
    flags = ["--tables", "1", "--seconds", "60"]
    test = await asyncio.create_subprocess_exec(
        *[*NERTZ, "loadtest", site.url, *flags],
        stderr=PIPE,
        # Tests that a shell runs in the background would pass on its order to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert b"Seated 1 of 1" in await test.stderr.readline()
    [child] = children_of(test.pid)

    test.send_signal(signal.SIGINT)

    assert (await test.wait(), is_running(child)) == (130, False)
    assert b"Traceback" not in await test.stderr.read()
    assert [view["seats"] for view in await views(site, raw)] == [[None] * SEATS]


async def test_intents_that_are_turned_away_are_errors_and_fail_the_run(store_url, monkeypatch):
    # Enough for each seat to sit and be ready, and for nothing more.
    monkeypatch.setattr(limits, "INTENTS", limits.INTENTS._replace(burst=2 * SEATS, per_s=0))
    flags = ["--tables", 1, "--seconds", 1, "--warm-up", 0, "--seed", 3]
    async with running_site(store_url, trusted="") as site:
        done = await asyncio.to_thread(nertz, "loadtest", site.url, *flags)

    assert done.returncode == 1
    assert re.search(r"Errors +rate_limited (\d+), unanswered \1\n", done.stdout)
    assert "--trusted-clients" in done.stdout


async def test_a_limit_names_trusted_clients(store_url, monkeypatch):
    monkeypatch.setattr(limits, "GUESTS", limits.GUESTS._replace(burst=1, per_s=0))
    async with running_site(store_url, trusted="") as site:
        plan = Plan(site.url, tables=1, seconds=1, warm_up_s=0, seed=0, processes=1)
        with pytest.raises(OperatorError, match=r"429.*--trusted-clients"):
            await asyncio.to_thread(run_load, plan, print, print)


async def test_a_refused_connection_is_named():
    with pytest.raises(OperatorError, match="refused the connection"):
        await target.Target(f"http://127.0.0.1:{free_ports(1)[0]}").check()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("HTTP/1.0 200 OK\r\n\r\n<html>", "is not a Nertz site"),
        ("HTTP/1.0 404 Not Found\r\n\r\n{}", "is not a Nertz site"),
        ("HTTP/1.0 301 Moved\r\nLocation: /there\r\n\r\n", "redirects to /there"),
        ("HTTP/1.0 502 Bad Gateway\r\n\r\n", "the site behind it"),
        ("-ERR unknown command\r\n\r\n", "does not answer as a Nertz site does"),
    ],
)
async def test_a_site_that_is_not_nertz_is_named(answer, cause):
    async def serve(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(answer.encode())
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as other:
        with pytest.raises(OperatorError, match=cause):
            await target.Target(f"http://127.0.0.1:{other.sockets[0].getsockname()[1]}").check()


def test_too_few_open_files_is_said_before_anything_starts():
    flags = [f"127.0.0.1:{free_ports(1)[0]}", "--tables", "50", "--json"]
    command = ["sh", "-c", 'ulimit -n 100 && exec "$@"', "sh", *NERTZ, "loadtest", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "needs 264 open files, and the system allows 100" in done.stderr
