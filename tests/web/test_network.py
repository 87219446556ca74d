"""What the page shows before the server answers, and what it does when the answer never comes."""

import itertools

import pytest
from playwright.async_api import expect

from tests.support.canvas import UNTIL_STILL, colour_at
from tests.support.decks import stacked
from tests.support.relay import Relay
from tests.support.visitor import PHONE, in_a_hand, plays_of, seated
from tests.support.waiting import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")

# Records, in each frame, where each of these cards of seat 0 is.
TRACE = """(cards) => {
    window.trace = Object.fromEntries(cards.map((card) => [card, []]));
    const look = () => {
        for (const card of cards) {
            const element = document.querySelector(`[data-owner="0"][data-card="${card}"]`);
            const place = element?.parentNode.dataset.place.replace(/centre:.*/, "centre");
            if (trace[card].at(-1) !== place) trace[card].push(place);
        }
        requestAnimationFrame(look);
    };
    look();
}"""


async def test_no_card_snaps_back_under_lag_and_a_dragged_one_stays_under_the_finger(site, visit):
    decks = {"0": stacked("8S 9C 9S 9D  AC AD AH 9H"), "1": stacked("AS 2S 3S 9C  AC")}
    table = await site.table(rules={"pile_size": 4}, decks=decks)
    async with Relay(site.url, round_trip_s=0.3) as relay:
        ana, bo = await in_a_hand(site, visit, table, PHONE, origin=relay.url)
        spots = [await ana.spot(ana.card(card)) for card in ("AC", "AD", "AH")]
        await ana.page.evaluate(TRACE, ["AC", "AD", "AH"])

        for spot, card in zip(spots, ("AS", "2S", "3S"), strict=True):
            await bo.move(card, "pile", "centre")
            await ana.tap(spot)
        await ana.lift("8S", (200, 330))
        await bo.event("moved", card="AH")
        await bo.move("AC", "work:0", "centre")
        await ana.sees_at("centre:4", "AC")

        # Its foot has its owner's colour, and the finger is 12 pixels from its top.
        height = (await ana.card("8S").bounding_box())["height"]
        colours = [await colour_at(ana, 200, 318 + height - up) for up in (8, 2)]
        assert colours == ["#ffffff", "#f59a48"]
        assert await ana.page.evaluate("trace") == {
            "AC": ["work:0", "centre"],
            "AD": ["work:1", "centre"],
            "AH": ["work:2", "centre"],
        }


async def test_a_foundation_stays_put_when_a_rivals_ace_is_numbered_before_it(site, visit):
    table = await site.table(decks={"0": stacked("AH"), "1": stacked("AC")})
    async with Relay(site.url) as relay:
        ana, bo = await in_a_hand(site, visit, table, origin=relay.url)
        ace = ana.page.locator('#centre [data-card="AH"]')
        async with ana.time_stopped():
            with relay.holding():
                await ana.tap(ana.card("AH"))
                await ana.sees_at("centre:0", "AH")
                placed = await ana.spot(ace)
                await bo.move("AC", "pile", "centre")

        await ana.sees_at("centre:1", "AH")
        assert await ana.spot(ace) == placed


async def test_a_card_whose_foundation_is_taken_waits_for_the_verdict(site, visit):
    decks = {"0": stacked("2C"), "1": stacked("AC 2C"), "2": stacked("AC")}
    table = await site.table(decks=decks)
    async with Relay(site.url) as relay:
        ana = await seated(site, visit, table, origin=relay.url)
        bo, cy = await site.seat(table, "Bo", "Cy")
        await ana.sees("Cy")
        await ana.press("Deal")
        await bo.event("started")
        await bo.move("AC", "pile", "centre")
        await ana.sees_at("centre:0", "AC")
        await ana.page.evaluate(TRACE, ["2C"])

        async with ana.time_stopped():
            relay.swallow("up")
            await ana.tap(ana.card("2C"))
            await bo.move("2C", "pile", "centre")
            await expect(ana.page.locator(".contested")).to_be_visible()
            await cy.move("AC", "pile", "centre")
            await ana.sees_at("centre:1", "2C")
        relay.cut()

        assert (await bo.event("moved", seat=0))["to"] == "centre:1"
        assert await ana.page.evaluate("trace") == {"2C": ["pile", "centre"]}


async def test_flips_do_not_wait_and_cards_that_have_shown_turn_up_playable(site, visit):
    # With the largest pile and row, a pass is nine flips.
    deck = stacked("KC")
    deck.remove("AC")
    deck.insert(26 + 5, "AC")
    table = await site.table(rules={"pile_size": 20, "work_piles": 6}, decks={"0": deck})
    async with Relay(site.url) as relay:
        ana, bo = await in_a_hand(site, visit, table, origin=relay.url)
        waste = ana.place("waste")
        async with ana.time_stopped():
            with relay.holding():
                for _ in range(9):
                    await ana.page.keyboard.press("Space")
                await expect(waste).to_have_accessible_name("Waste: 26 face down.")
            await ana.sees_at("waste", deck[-1])

            with relay.holding():
                for key in ("Space", "Space", "Space", "k"):
                    await ana.page.keyboard.press(key)
                await ana.sees_at("centre:0", "AC")
                await expect(waste).to_have_accessible_name("Waste: 5 face down.")
                assert (await site.view(table))["centre"] == []

        await ana.sees_at("waste", deck[26 + 4])
        await bo.event("moved")
        assert plays_of(bo) == ["flipped"] * 12 + ["AC centre:0"]


async def test_the_countdown_ends_by_the_servers_clock_and_an_early_move_is_not_lost(site, visit):
    table = await site.table(rules={"countdown_s": 3}, decks={"0": stacked("AC")})
    an_hour_slow = "{ const { now } = Date; Date.now = () => now() - 3600000; }"
    async with Relay(site.url) as relay:
        ana = await seated(site, visit, table, origin=relay.url, script=an_hour_slow)
        [bo] = await site.seat(table, "Bo")
        await ana.sees("Bo")
        await expect(ana.page.locator("#delay")).to_contain_text("ms")
        await ana.press("Deal")
        await ana.sees_at("pile", "AC")

        with relay.holding():
            await ana.until_playing()
            await ana.tap(ana.card("AC"))
            await ana.sees_at("centre:0", "AC")

        await bo.event("moved")
        assert plays_of(bo) == ["AC centre:0"]


# A socket that is welcomed the first time and then says nothing; after that, none connects.
DYING_SOCKET = """async () => {
    const { TableSocket } = await import("/static/any/js/net/socket.js");
    const { State } = await import("/static/any/js/game/state.js");
    window.tries = [];
    window.fetch = async () => ({ ok: true });
    window.WebSocket = class {
        constructor() {
            if (tries.push(performance.now()) > 1) setTimeout(() => this.onclose({ code: 1006 }));
        }
        send() {}
        close() {}
    };
    const nothing = () => {};
    const listeners = { onFrame: nothing, onUpToDate: nothing };
    const socket = new TableSocket("", new State(nothing), listeners);
    socket.connect();
    socket.goLive(0);
    for (let pong = 0; pong < 3; pong++) socket.receiveFrame({ type: "pong", now_ms: 0 });
}"""


async def test_an_idle_socket_is_given_up_within_5_s_and_retries_back_off_with_jitter(visit):
    page = (await visit("/")).page
    await page.clock.install(time=0)
    await page.clock.pause_at(60)
    await page.evaluate(DYING_SOCKET)

    await page.clock.run_for(30_000)

    first, *waits = [b - a for a, b in itertools.pairwise(await page.evaluate("tries"))]
    assert 4000 < first <= 5000
    assert waits[0] < 410 < 790 < waits[2]
    assert all(1000 <= wait <= 2010 for wait in waits[3:])
    assert len(set(waits[3:])) > 2


async def test_plays_made_offline_do_not_land_in_the_next_hand(site, visit):
    table = await site.table(rules={"pile_size": 1, "target": 3}, decks={"1": stacked("AC")})
    async with Relay(site.url) as relay:
        ana = await seated(site, visit, table, origin=relay.url)
        [bo] = await site.seat(table, "Bo")
        await ana.press("Deal")
        await ana.until_playing()
        relay.swallow("up")
        relay.swallow("down")
        async with ana.time_stopped():
            await ana.page.keyboard.press("Space")
            await bo.move("AC", "pile", "centre")
            other_tab = await site.join(table, ana.guest)
            await other_tab.do("start")
        relay.cut()

        await ana.sees("hand 2")
        await expect(ana.page.locator("#connection")).to_be_empty()
        await ana.page.keyboard.press("x")
        await bo.event("stuck")
        assert plays_of(bo) == []


async def test_a_silent_socket_is_given_up_and_no_move_is_lost_or_repeated(site, visit):
    table = await site.table(decks={"0": stacked("AC 2C")})
    async with Relay(site.url) as relay:
        ana, bo = await in_a_hand(site, visit, table, origin=relay.url)
        relay.swallow("down")
        await ana.tap(ana.card("AC"))
        await bo.event("moved")
        relay.swallow("up")
        await ana.tap(ana.place("stock"))

        await bo.event("flipped")
        await ana.tap(ana.card("2C"))
        await bo.event("moved", card="2C")
        assert plays_of(bo) == ["AC centre:0", "flipped", "2C centre:0"]


async def test_coming_online_or_waking_reconnects_with_no_wait(site, visit):
    async with Relay(site.url) as relay:
        ana, _ = await in_a_hand(site, visit, await site.table(), origin=relay.url)
        wakings = [
            'dispatchEvent(new Event("online"))',
            """{ const { now } = Date; Date.now = () => now() + 60000; }
               document.dispatchEvent(new Event("visibilitychange"))""",
        ]
        async with ana.time_stopped():
            for waking in wakings:
                with relay.holding():
                    before = relay.connections
                    await ana.page.evaluate(waking)
                    await ana.sees("Reconnecting…")
                    await ana.sees("No connection.")
                    await eventually(lambda: relay.connections > before)  # noqa: B023
                await expect(ana.page.locator("#connection")).to_be_empty()


HIDE = """() => {
    const waiting = [];
    const { requestAnimationFrame: real } = window;
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    document.dispatchEvent(new Event("visibilitychange"));
    window.comeBack = () => {
        delete document.hidden;
        window.requestAnimationFrame = real;
        document.dispatchEvent(new Event("visibilitychange"));
        for (const callback of waiting) callback();
        const shown = [...document.querySelectorAll("#centre .card")];
        const canvas = document.querySelector(".table-canvas");
        const atOnce = canvas.toDataURL();
        return new Promise((resolve) => real(() => real(() => real(() => resolve(
            [shown.map((card) => card.dataset.card), canvas.toDataURL() !== atOnce],
        )))));
    };
}"""


async def test_a_hidden_tab_calls_for_its_player_and_is_up_to_date_at_once(site, visit):
    table = await site.table(decks={"1": stacked("AC 2C 3C 4C")})
    ana = await seated(site, visit, table)
    await ana.page.locator("#title").click()
    await ana.count_sounds()
    usual = await ana.page.title()

    await ana.page.evaluate(HIDE)
    [bo] = await site.seat(table, "Bo")
    await expect(ana.page).to_have_title("● Bo sat down")
    assert await ana.page.evaluate("tones") > 0
    await ana.page.evaluate("comeBack()")
    await expect(ana.page).to_have_title(usual)

    await ana.press("Deal")
    await ana.until_playing()
    await ana.page.evaluate(UNTIL_STILL)
    await ana.page.evaluate(HIDE)
    for card in ("AC", "2C", "3C", "4C"):
        for _ in range(9):
            await bo.do("flip")
        await bo.move(card, "pile", "centre")
    await bo.do("react", reaction="wow")
    await expect(ana.page.locator(".bubble").first).to_be_attached()

    shown, is_moving = await ana.page.evaluate("comeBack()")
    assert (shown, is_moving) == (["4C"], False)


async def test_a_second_tab_takes_the_seat_and_the_first_says_so(site, visit):
    ana, _ = await in_a_hand(site, visit, await site.table(decks={"0": stacked("AC")}))

    second = await ana.page.context.new_page()
    await second.goto(ana.page.url)

    await ana.sees("You opened this table somewhere else")
    await ana.page.evaluate('dispatchEvent(new Event("online"))')
    await second.locator('.mine [data-card="AC"]').click()
    await expect(second.locator('#centre [data-card="AC"]')).to_be_visible()
    await ana.press("Play here")
    await ana.sees_at("centre:0", "AC")
    await expect(second.get_by_text("You opened this table somewhere else")).to_be_visible()


async def test_each_retry_after_the_first_has_a_url_of_its_own(site, visit):
    async with Relay(site.url) as relay:
        ana = await seated(site, visit, await site.table(), origin=relay.url)
        queries = []
        ana.page.on("websocket", lambda socket: queries.append(socket.url.partition("?")[2]))
        with relay.down():
            await eventually(lambda: queries)
            await ana.page.evaluate("dispatchEvent(new Event('online'))")
            await eventually(lambda: len(queries) > 1)
        await expect(ana.page.locator("#connection")).to_be_empty()
        assert queries[:2] == ["", "attempt=2"]

        count = len(queries)
        relay.cut()
        await eventually(lambda: len(queries) > count)
        assert queries[count] == ""
