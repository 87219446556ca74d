import asyncio
import math

import pytest

from nertz.cli.flags import read_replay_days
from nertz.process.errors import OperatorError
from tests.support.decks import stacked
from tests.support.processes import nertz
from tests.support.site import Site
from tests.support.waiting import eventually


async def test_a_rebuild_runs_beside_a_site_with_its_own_store_and_replays_can_be_brief(
    processes, tmp_path
):
    two_seconds = 2 / 86_400
    server = processes.start("serve", "--port", 0, "--data", tmp_path, "--replay-days", two_seconds)
    async with Site([server.url]) as site:
        table = await site.table(rules={"pile_size": 1}, decks={"0": stacked("AC")})
        ana, _ = await site.playing(table, "Ana", "Bo")
        await ana.move("AC", "pile", "centre")

        async def profile():
            found = await site.get(f"/api/players/{ana.guest['player']}", ana.guest)
            return found["matches"] and found

        before = await eventually(profile)

        done = await asyncio.to_thread(nertz, "projector", "--rebuild", "--data", tmp_path)

        assert (done.returncode, "rebuilt" in done.stdout) == (0, True), done.stderr
        assert "Results" in done.stderr
        assert "100%" in done.stderr
        assert await profile() == before

        async def has_expired():
            link = f"/api/replays/{before['matches'][0]['replays'][0]}"
            return (await site.http.get(link)).status_code == 410

        await eventually(has_expired)


def test_a_rebuild_makes_no_site_where_there_is_none(tmp_path):
    done = nertz("projector", "--rebuild", "--data", tmp_path / "typo")

    assert (done.returncode, "There is no site in" in done.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_the_days_for_which_replays_are_kept_are_read_as_people_type_them():
    typed = [" 7 ", "0.5", "forever", "For ever"]
    assert list(map(read_replay_days, typed)) == [7, 0.5, math.inf, math.inf]
    for wrong in ("0", "-1", "nan", "inf", "a month", ""):
        with pytest.raises(OperatorError, match="--replay-days must be"):
            read_replay_days(wrong)
