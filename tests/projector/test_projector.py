import pytest

from nertz.rules import match
from nertz.rules.intents import Flip, Leave, Move, Ready, Sit, Start
from nertz.store import keys, lobby
from nertz.store.errors import FencedError
from tests.support.decks import stacked
from tests.support.game import kinds

QUICK = {"pile_size": 1, "decks": {0: stacked("AC")}}


async def go_out(stepped, table):
    await stepped.send(table, "bo", Flip)
    await stepped.send(table, "ana", Move, "AC", "pile", "centre")
    await stepped.settle()


async def test_a_hand_is_packed_when_it_ends_and_a_match_is_summed_up(stepped):
    table = await stepped.playing(target=2, **QUICK)
    await go_out(stepped, table)
    await stepped.send(table, "ana", Start)
    await stepped.settle()
    await stepped.projector.step()

    cover, [hand] = await stepped.store.archive.get(table, 1)
    assert (cover.winner, hand.decks[0]) == (None, stacked("AC"))
    assert kinds(hand.events) == ["dealt", "started", "flipped", "moved", "hand_ended"]
    assert await stepped.store.results.of_player("bo") == []

    await go_out(stepped, table)
    await stepped.projector.step()

    cover, hands = await stepped.store.archive.get(table, 1)
    [summary] = await stepped.store.results.of_player("bo")
    assert (cover.winner, [hand.number for hand in hands]) == (0, [1, 2])
    assert (summary.hands, summary.totals, summary.entrants) == (
        2,
        {0: 2, 1: 0},
        {"ana": 0, "bo": 1},
    )


async def test_a_projector_that_dies_before_its_commit_counts_nothing_twice(stepped, raw):
    table = await stepped.playing(**QUICK)
    await go_out(stepped, table)
    successor = await stepped.new_projector()
    with pytest.raises(FencedError):
        await stepped.projector.step()

    await successor.step()

    assert raw.xlen(keys.RESULTS) == 1
    assert len(await stepped.store.results.of_player("ana")) == 1
    assert len((await stepped.store.archive.get(table, 1)).hands) == 1
    assert raw.xlen(keys.milestones(0)) == 1


async def test_an_abandoned_hand_is_never_shown(stepped):
    table = await stepped.playing()
    for who in ("ana", "bo"):
        await stepped.send(table, who, Leave)
    await stepped.settle()
    await stepped.projector.step()

    [summary] = await stepped.store.results.of_player("ana")
    assert (summary.winner, summary.hands) == (None, 0)
    assert (await stepped.store.archive.get(table, 1)).hands == []


async def test_a_log_is_trimmed_to_its_checkpoint_after_a_minutes_grace(stepped):
    table = await stepped.playing(**QUICK)
    await go_out(stepped, table)
    await stepped.send(table, "ana", Start)
    await stepped.settle()
    before = await stepped.store.logs.load(table, with_decks=True)

    for wait_s in (0, 59):
        stepped.store.clock.seconds += wait_s
        await stepped.projector.step()
        assert stepped.events(table)[0].seq == 1
    stepped.store.clock.seconds += 2
    await stepped.projector.step()

    assert kinds(stepped.events(table)) == [
        "moved",
        "hand_ended",
        "match_ended",
        "dealt",
        "started",
    ]
    assert await stepped.store.logs.load(table, with_decks=True) == before


async def test_the_lobby_lists_public_tables_until_they_close(stepped, raw):
    await stepped.open()
    table = await stepped.open(public=True, bots=["easy"])
    await stepped.send(table, "ana", Sit)
    await stepped.settle()
    await stepped.projector.step()

    [listing], after = await stepped.store.lobby.page("")
    assert (listing.table, listing.people, listing.bots, after) == (table, ["Ana"], 1, None)

    await stepped.send(table, "ana", Leave)
    await stepped.settle()
    await stepped.settle(after_s=700)
    await stepped.projector.step()

    assert await stepped.store.lobby.page("") == ([], None)
    assert raw.pttl(keys.log(table)) > 0


async def test_the_lobby_is_paged(stepped, monkeypatch):
    monkeypatch.setattr(lobby, "PAGE_TABLES", 2)
    tables = sorted([await stepped.open(public=True) for _ in range(4)])
    await stepped.projector.step()

    first, after = await stepped.store.lobby.page("")
    second, end = await stepped.store.lobby.page(after)

    assert ([listing.table for listing in first + second], end) == (tables, None)


async def test_a_table_that_is_set_aside_keeps_its_results_and_leaves_the_lobby(
    stepped, monkeypatch
):
    table = await stepped.open(public=True, **QUICK)
    for who, kind in (("ana", Sit), ("bo", Sit), ("ana", Ready), ("bo", Ready)):
        await stepped.send(table, who, kind)
    await go_out(stepped, table)
    monkeypatch.setattr(match, "ready", None)
    await stepped.send(table, "ana", Ready)
    await stepped.settle()

    await stepped.projector.step()

    assert len((await stepped.store.archive.get(table, 1)).hands) == 1
    assert len(await stepped.store.results.of_player("ana")) == 1
    assert await stepped.store.lobby.page("") == ([], None)
