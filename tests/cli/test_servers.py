import asyncio
import contextlib
import json
import os
import resource
import signal
import socket
import sys

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from nertz.cli import listener
from nertz.process.errors import OperatorError
from nertz.store import open
from nertz.store.driver.topology import Cluster
from nertz.store.open import open_store
from tests.embedded.rig import is_running
from tests.support.decks import stacked
from tests.support.processes import nertz
from tests.support.rigs import Rig
from tests.support.site import Site, bearer, running_site
from tests.support.stores import free_ports
from tests.support.waiting import eventually


def serve(processes, data):
    return processes.start("serve", "--port", 0, "--data", data, "--trusted-clients", "127.0.0.1")


def store_pid(data):
    return int(next(data.rglob("server.pid")).read_text())


@contextlib.contextmanager
def fewer_open_files():
    """Processes that start in the block have a soft limit below this hard one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft - 1, hard))
    try:
        yield hard
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def one_sentence(done):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
async def test_a_signal_stops_everything_quietly_even_in_mid_hand(processes, tmp_path, number):
    server = serve(processes, tmp_path)
    async with Site([server.url]) as site:
        [ana] = await site.playing(await site.table(bots=["hard"]), "Ana")
        store = store_pid(tmp_path)

        code, logged = await asyncio.to_thread(server.stop, number)

        assert await ana.close_code() == 1012
    lines = [json.loads(line) for line in logged.splitlines()]
    assert (code, {line["level"] for line in lines}) == (0, {"info"})
    assert "has started as gateway, sequencer, projector, bots" in lines[0]["message"]
    held = [line["partitions"] for line in lines if line.get("role") == "sequencer"]
    assert (held[0], held[-1]) == ([0], [])
    assert lines[-1]["message"] == "Nertz has stopped"
    assert not is_running(store)
    assert "Only this machine can reach it" in server.rest


@pytest.mark.parametrize("kills_store", [True, False])
async def test_kill_9_in_mid_hand_loses_nothing_that_anyone_saw(processes, tmp_path, kills_store):
    server = serve(processes, tmp_path)
    async with Site([server.url]) as site:
        table = await site.table(decks={"0": stacked("AC 2C")}, bots=["hard"])
        players = await site.playing(table, "Ana", "Bo")
        cursor = (await site.join(table)).cursor
        await players[0].move("AC", "pile", "centre")

        async def flip_without_rest(player):
            with contextlib.suppress(ConnectionClosed):
                while True:
                    await player.do("flip")

        flipping = asyncio.gather(*map(flip_without_rest, players))
        await eventually(lambda: len(players[0].events) > 60)
        if kills_store:
            os.kill(store_pid(tmp_path), signal.SIGKILL)
        server.stop(signal.SIGKILL)
        await flipping

    async with Site([serve(processes, tmp_path).url]) as site:
        watcher = await site.join(table, cursor=cursor)
        await watcher.event("paused")
        for player in players:
            seen = [event for event in player.events if event["seq"] >= watcher.events[0]["seq"]]
            assert seen == watcher.events[: len(seen)]

        ana = await site.join(table, players[0].guest, cursor=players[0].cursor)
        assert players[0].last_id - 1 <= ana.welcome["last_id"] <= players[0].last_id
        await ana.event("resumed")
        assert (await ana.do("flip"))["type"] == "flipped"
        assert (await site.view(table))["seats"][0]["played"] == 1


async def test_each_role_runs_alone_and_a_hand_outlives_its_sequencer(processes, store_url):
    env = {"NERTZ_REDIS_URL": store_url, "NERTZ_PUBLIC_URL": ""}
    [port] = free_ports(1)
    gateway = processes.start("gateway", env=env | {"NERTZ_PORT": "0"})
    sequencer = processes.start("sequencer", env=env)
    processes.start("projector", "--port", port, env=env)
    with fewer_open_files() as hard:
        bots = processes.start("bots", env=env)
    if sys.platform == "linux":
        assert resource.prlimit(bots.popen.pid, resource.RLIMIT_NOFILE) == (hard, hard)

    async with Site([gateway.url]) as site:
        for url in (gateway.url, f"http://127.0.0.1:{port}"):
            assert [await site.get(f"{url}/{route}") for route in ("healthz", "readyz")]
        table = await site.table(
            rules={"pile_size": 1}, bots=["hard"], decks={"0": stacked("AC"), "5": stacked("KC")}
        )
        [ana] = await site.playing(table, "Ana")
        await ana.event(seat=5)

        sequencer.stop(signal.SIGKILL)
        waiting = await ana.intend("move", card="AC", to="centre", **{"from": "pile"})
        await asyncio.to_thread(processes.start, "sequencer", env=env)

        assert (await ana.outcome(waiting))["type"] == "moved"

        async def winner():
            return (await site.get(f"/api/tables/{table}/matches/1"))["winner"] == 0

        await eventually(winner)


def test_a_busy_port_gets_one_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        said = one_sentence(nertz("serve", "--port", port, "--data", tmp_path))
    assert f"Port {port} is in use" in said


def test_a_locked_folder_gets_one_sentence(processes, tmp_path):
    first = serve(processes, tmp_path)
    assert "Another Nertz is using" in one_sentence(nertz("serve", "--port", 0, "--data", tmp_path))
    assert httpx.get(f"{first.url}/readyz").status_code == 200


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("serve --port 0 --redis-url redis://:secret@127.0.0.1:{port}", "cannot be reached"),
        ("sequencer --redis-url redis+cluster://127.0.0.1:{port}", "cannot be reached"),
        ("bots --redis-url unix:///absent.sock?password=secret", "cannot be reached"),
        ("projector --redis-url 127.0.0.1:{port}", "not a store's URL"),
        ("gateway --port 0", "needs a store: pass --redis-url"),
        ("serve --public-url nertz.example", "--public-url must be like"),
        ("serve --replicas 1", "leave out --replicas"),
        ("bots --redis-url redis+sentinel://127.0.0.1:{port}/games", "cannot be reached"),
        ("serve --trusted-clients everyone", "--trusted-clients must be like"),
    ],
)
def test_a_bad_setting_gets_one_sentence_that_keeps_passwords_secret(command, cause):
    said = one_sentence(nertz(*command.format(port=free_ports(1)[0]).split()))
    assert (cause in said, "secret" in said) == (True, False)


def test_a_store_that_may_evict_gets_one_sentence(store_url, raw):
    raw.config_set("maxmemory-policy", "allkeys-lru")
    try:
        said = one_sentence(nertz("serve", "--port", 0, "--redis-url", store_url))
    finally:
        raw.config_set("maxmemory-policy", "noeviction")
    assert "set its maxmemory-policy to noeviction" in said


async def test_a_clusters_node_under_a_plain_url_is_taken_for_the_cluster(cluster_server):
    async with open_store(cluster_server.replace("+cluster", "")) as store:
        assert isinstance(store._connection._topology, Cluster)


def test_a_sentinel_or_a_replica_under_a_plain_url_gets_one_sentence(sentinel_rig):
    for node, advice in (
        (sentinel_rig.sentinels[0], "+sentinel://"),
        (sentinel_rig.nodes[1], "replica"),
    ):
        assert advice in one_sentence(
            nertz("bots", "--redis-url", f"redis://127.0.0.1:{node.port}")
        )


def test_a_wrong_password_gets_one_sentence(cluster_server):
    url = cluster_server.replace("redis+cluster://", "redis://nobody:secret@")
    assert "refused the name and password" in one_sentence(nertz("bots", "--redis-url", url))


async def test_a_store_that_is_too_old_is_refused(store_url, monkeypatch):
    info = open._info

    async def as_version_6(*server):
        return await info(*server) | {"redis_version": "6.2.14"}

    monkeypatch.setattr(open, "_info", as_version_6)
    with pytest.raises(OperatorError, match=r"Redis 6\.2\.14, which is too old: use Redis 7"):
        async with open_store(store_url):
            pass


async def test_lan_puts_the_home_networks_address_in_links(store_url, monkeypatch):
    monkeypatch.setattr(listener, "lan_address", lambda: "192.168.1.5")
    async with running_site(store_url, lan=True) as site:
        port = site.url.rpartition(":")[2]
        opened = (await site.post_table({"rules": {"preset": "blitz"}})).json()
        page = await site.http.get(f"/t/{opened['table']}")

    assert opened["url"] == f"http://192.168.1.5:{port}/t/{opened['table']}"
    assert opened["url"] in page.text


async def test_a_token_is_in_no_file_and_no_output(processes, tmp_path):
    server = serve(processes, tmp_path)
    async with Site([server.url]) as site:
        [ana] = await site.seat(await site.table(), "Ana")
        token = ana.guest["token"]
        await ana.connection.send(f'{{"type": "hello", "token": "{token}"')
        await ana.frame("error")
        await site.http.post(f"/api/tables?token={token}", content=token, headers=bearer(ana.guest))
        _, errors = await asyncio.to_thread(server.stop)

    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert ana.guest["player"].encode() in written
    assert token not in written.decode(errors="replace") + errors + server.rest


async def test_a_gateway_whose_store_is_frozen_still_stops_with_no_traceback(processes, tmp_path):
    with Rig(tmp_path) as rig:
        gateway = processes.start("gateway", "--port", 0, "--redis-url", rig.url)
        async with Site([gateway.url]) as site:
            rig.nodes[0].freeze()
            waiting = await site.open("aaaaaaaa00")
            await waiting.send(type="hello", token="any")
            await site.get("/healthz")

            code, errors = await asyncio.to_thread(gateway.stop)

    assert (code, "Traceback" in errors) == (0, False)
