"""Play never waits for the database."""

import asyncio
import json

import pytest

from nertz.store import keys
from tests.support.decks import stacked
from tests.support.postgres import Postgres
from tests.support.processes import nertz
from tests.support.site import Site, bearer, deal
from tests.support.sql import count
from tests.support.waiting import eventually

ONE_MOVE = {"rules": {"pile_size": 1, "away_s": 600}, "decks": {"0": stacked("AC")}}


@pytest.fixture
def own_postgres(store_folder):
    with Postgres(store_folder()) as started:
        yield started


async def play_a_match(ana, bo):
    """Returns its replay's route."""
    await deal([ana, bo])
    moved = await ana.move("AC", "pile", "centre")
    await ana.event("match_ended", after=moved["seq"])
    dealt = [event for event in ana.events if event["type"] == "dealt"]
    return f"/api/replays/{dealt[-1]['replay']}"


@pytest.mark.parametrize(("fail", "mend"), [("kill", "start"), ("freeze", "thaw")])
async def test_play_goes_on_without_it_and_afterwards_each_result_is_there_once(
    processes, store_url, raw, own_postgres, fail, mend
):
    url = own_postgres.new_database()
    flags = ("--port", 0, "--redis-url", store_url, "--trusted-clients", "127.0.0.1")
    first = processes.start("serve", *flags, "--database-url", url, "--keep-in-redis", "1s")

    async with Site([first.url]) as site:

        async def status_of(route):
            return (await site.http.get(route)).status_code

        table = await site.table(**ONE_MOVE)
        ana, bo = await site.seat(table, "Ana", "Bo")
        old_replay, profile = await play_a_match(ana, bo), f"/api/players/{ana.guest['player']}"
        await eventually(lambda: count(url, "hands") and not raw.keys(keys.EVERY_MATCH))
        getattr(own_postgres, fail)()

        # A server starts, a player comes back to it, a match is played, and a guest comes and goes.
        second = await asyncio.to_thread(processes.start, "gateway", *flags)
        site.urls.append(second.url)
        bo = await site.join(table, bo.guest, gateway=1)
        new_replay = await play_a_match(ana, bo)
        [cy] = await site.seat(await site.table(public=True), "Cy")
        assert (await site.http.delete("/api/me", headers=bearer(cy.guest))).status_code == 204

        async def has_the_last_hand():
            return await status_of(new_replay) == 200

        await eventually(has_the_last_hand)
        working = ("/", "/readyz", "/api/tables", f"/t/{table}", f"/api/tables/{table}/matches/2")
        assert [await status_of(route) for route in working] == [200] * 5
        if fail == "kill":
            assert "Play today" in (await site.http.get("/daily")).text
            ladder = await site.http.get(
                "/ladder", headers={"Cookie": f"nertz_token={ana.guest['token']}"}
            )
            assert "You can still play any opponent" in ladder.text
        for route in (profile, old_replay, f"/api/tables/{table}/matches/1"):
            answer = await site.http.get(route)
            assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
        page = await site.http.get("/leaderboards")
        assert (page.status_code, "History is unavailable" in page.text) == (503, True)
        assert "nertz_database_up 0" in (await site.http.get("/metrics")).text
        shown = await asyncio.to_thread(nertz, "status", "--json", "--redis-url", store_url)
        assert (shown.returncode, bool(json.loads(shown.stdout)["database"]["trouble"])) == (
            0,
            True,
        )
        _, second_log = await asyncio.to_thread(second.stop)

        getattr(own_postgres, mend)()
        await eventually(lambda: not raw.xlen(keys.RESULTS))
        assert [one["match"] for one in (await site.get(profile, ana.guest))["matches"]] == [2, 1]
        assert [await status_of(route) for route in (old_replay, new_replay)] == [200, 200]

    _, first_log = first.stop()
    assert "Play goes on without it" in second_log
    assert own_postgres.password not in first_log + first.rest + second_log + shown.stdout
    assert "starts over" not in first_log
