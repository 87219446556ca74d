"""The replay viewer, its coach, and racing a deal again."""

import asyncio
import json
import random
import re

import pytest
from playwright.async_api import expect

from nertz.analysis.coach import NOTICE_MS
from nertz.gateway.api.uploads import UPLOAD_BYTES_MAX
from nertz.replay.file import Hand, Player, Replay
from nertz.rules import events
from nertz.rules.hand import HAND_EVENTS_MAX
from nertz.rules.intents import Pause, Resume, Sit
from nertz.rules.scoring import match_winner
from nertz.rules.table import apply, new_table
from tests.support.axe import violations
from tests.support.canvas import assert_painted_as_told
from tests.support.chaos import random_game, random_step
from tests.support.decks import stacked
from tests.support.game import Game
from tests.support.site import bearer, deal
from tests.support.visitor import DESKTOP, PHONE, Visitor, in_a_hand, in_new_tab
from tests.support.waiting import eventually

pytestmark = pytest.mark.asyncio(loop_scope="module")

RULES = {"pile_size": 3, "call": "auto"}
# Each is a pile of three, four work piles, and the first flip. Seat 1's aces cannot be stopped.
DECKS = {
    "0": stacked("2H AS KD  KC KH KS 9D  5C 5D 5H"),
    "1": stacked("AH AD AC  2H AS KS KD  6C 6D 6H"),
}
NO_CLIPBOARD = "Object.defineProperty(navigator, 'clipboard', {value: undefined})"


def at(visitor, selector):
    return visitor.page.locator(selector)


async def stands_at(visitor, seq):
    await expect(at(visitor, "#replay")).to_have_attribute("data-seq", str(seq))


async def says(visitor, news):
    """With suits as letters, and any length of time as "…"."""
    pattern = re.escape(news).replace("…", r"[\d.]+\s(ms|sec)")
    for letter, pip in zip("CDHS", "♣♦♥♠", strict=True):
        pattern = re.sub(rf"\b([2-9A]){letter}\b", rf"\1{pip}.", pattern)
    await expect(at(visitor, "#caption")).to_have_text(re.compile(f"^{pattern}$"))


async def open_file(visitor, content, name="hand.json"):
    file = {"name": name, "mimeType": "application/json", "buffer": content}
    await at(visitor, "#file").set_input_files(file)


async def test_a_hand_is_played_replayed_coached_and_raced_again_from_another_seat(site, visit):
    table = await site.table("classic", rules=RULES | {"target": 1}, decks=DECKS)
    ana, bo = await in_a_hand(site, visit, table, PHONE)
    await bo.move("AH", "pile", "centre")
    await expect(at(ana, '#centre [data-card="AH"]')).to_be_visible()
    await ana.tap(ana.card("2H"))
    played = await bo.event("moved", seat=0)
    race = await bo.move("2H", "work:0", "centre:0")
    assert race["code"] == "beaten"

    async def ana_has_overlooked_her_ace():
        await bo.send(type="ping")
        return (await bo.frame("pong"))["now_ms"] > played["at_ms"] + NOTICE_MS

    await eventually(ana_has_overlooked_her_ace)
    for card, source in (("AS", "work:1"), ("AD", "pile"), ("AC", "pile")):
        await bo.move(card, source, "centre")
    await ana.sees("Bo wins the match")

    # The replay opens beside the table, at which she keeps her seat.
    viewer = await in_new_tab(ana, "Watch the replay")
    await viewer.sees_at("pile", "2H")
    await expect(viewer.page).to_have_title("Bo went out: a replay of Classic Nertz · Nertz")
    assert table not in await viewer.page.content()
    assert (await site.view(table))["seats"][0]["connected"]
    controls = at(viewer, "#playback-controls")
    assert await controls.evaluate("(it) => it.getBoundingClientRect().bottom <= innerHeight")

    box = await at(viewer, ".labels .race.won").bounding_box()
    await viewer.tap((box["x"] + box["width"] / 2 + 9, box["y"] + 30))
    await stands_at(viewer, race["seq"])
    await says(viewer, "You beat Bo to the 2H by …")
    margin_ms = race["margin_ms"]
    await expect(at(viewer, "#caption")).to_contain_text(
        f"{margin_ms} ms" if margin_ms < 1000 else " s"
    )
    plot = await at(viewer, "#plot").bounding_box()
    middle = plot["y"] + plot["height"] / 2
    await viewer.point("touchStart", (plot["x"] + plot["width"] - 30, middle), after_s=1)
    await viewer.point("touchMove", (plot["x"] - 10, middle), after_s=0.1)
    await viewer.point("touchEnd", (plot["x"] - 10, middle), after_s=0.1)
    await viewer.sees_at("pile", "2H")

    await viewer.press("Coach")
    missed = viewer.page.get_by_role("link", name="Your ace of spades could go to the centre for")
    await expect(missed).to_contain_text("From the pile. Then the hand ended.")
    await expect(at(viewer, '[data-luck="1"]')).to_contain_text("scored 4")
    await expect(at(viewer, '[data-luck="1"]')).to_contain_text("A kind deal.")
    assert await violations(viewer.page) == []
    await missed.tap()
    await stands_at(viewer, played["seq"])
    await says(viewer, "Your AS could go to the centre for …")
    await expect(at(viewer, '.mine .advised[data-card="AS"]')).to_be_visible()
    await expect(at(viewer, "#centre.advised")).to_be_visible()

    await viewer.press("Coach")
    await viewer.page.get_by_role("radio", name="Bo").tap()
    await viewer.page.get_by_role("link", name="Lost the 2 of hearts to Ana").tap()
    await stands_at(viewer, race["seq"])
    await expect(at(viewer, '.mine [data-seat="1"] .advised')).to_have_attribute("data-card", "2H")
    await expect(at(viewer, ".slot.advised")).to_have_attribute("data-place", "centre:0")
    assert await violations(viewer.page) == []

    await viewer.press("Race it again")
    await expect(viewer.row(1)).to_contain_text(re.compile("Ana.*you.*Original score: 4"))
    await expect(viewer.row(0)).to_contain_text(re.compile("Medium bot.*Original score: \u22123"))
    # A page takes input that is stamped before it was loaded as all one instant.
    viewer = Visitor(viewer.page, viewer.devtools, is_touch=True)
    assert viewer.table != table
    assert await violations(viewer.page) == []
    await viewer.press("Deal")
    await viewer.until_playing()
    for card in ("AH", "AD", "AC"):
        await viewer.tap(viewer.card(card))
    await viewer.sees("You win the match!")
    await expect(viewer.row(1)).to_contain_text(re.compile("= 3.*Original score: 4 ▼ 1 worse"))
    await expect(viewer.row(0)).to_contain_text("Original score: \u22123")

    coach = await in_new_tab(viewer, "Ask the coach")
    await expect(coach.page.get_by_role("radio", name="Ana (you)")).to_be_checked()
    await coach.sees("Quickest:")


async def test_a_stored_hand_is_got_round_by_keys_and_links(site, visit):
    table = await site.table("classic", rules=RULES | {"target": 6}, decks=DECKS)
    ana, bo = await site.playing(table, "Ana", "<b>Bo</b>")
    flip = await ana.do("flip")
    ace = await bo.move("AH", "pile", "centre")
    await ana.move("2H", "pile", "centre")
    race = await bo.move("2H", "work:0", "centre")
    await bo.move("AD", "pile", "centre")
    await bo.move("AC", "pile", "centre")
    ended, started = await bo.event("hand_ended"), await bo.event("started")
    first = (await site.view(table))["replay"]
    await deal([ana, bo])
    second = (await site.view(table))["replay"]
    for card in ("AH", "AD"):
        await bo.move(card, "pile", "centre")
    # Asked for before it is stored, as it can be from the score sheet.
    early = asyncio.create_task(site.http.get(f"/r/{second}"))
    await site.view(table)
    await bo.move("AC", "pile", "centre")
    assert (await early).status_code == 200

    device = DESKTOP | {"color_scheme": "dark"}
    guest = await visit(f"/r/{first}#seq={ace['seq']}&seat=1", device, script=NO_CLIPBOARD)
    page, press = guest.page, guest.page.keyboard.press
    await says(guest, "<b>Bo</b> played AH from the pile to the centre")
    await guest.sees_at("pile", "AD")
    await expect(at(guest, '[property="og:description"]')).to_have_attribute(
        "content", re.compile("^<b>Bo</b> 3 \u00b7 Ana \u22123. ")
    )
    for key, seq in (
        ("ArrowLeft", flip["seq"]),
        ("n", race["seq"]),
        ("Home", started["seq"]),
        ("ArrowRight", flip["seq"]),
        ("End", ended["seq"]),
        ("p", race["seq"]),
    ):
        await press(key)
        await stands_at(guest, seq)
    await expect(page).to_have_url(f"{site.url}/r/{first}#seq={race['seq']}&seat=1")
    await page.evaluate(f"location.hash = 'seq={flip['seq']}&seat=0'")
    await says(guest, "Ana flipped up 5H")
    await page.evaluate("location.hash = 'seq=many&seat=7&card=<i>&to=x'")
    await stands_at(guest, started["seq"])

    slider = page.get_by_role("slider")
    await slider.press("ArrowUp")
    await expect(slider).to_have_attribute("aria-valuetext", re.compile("flipped up 5 of hearts$"))
    await expect(at(guest, "#face-down")).to_be_hidden()
    await press("f")
    await expect(at(guest, '[data-stack="pile"] .inline-card')).to_have_text(
        [*map(re.compile, "2AK")]
    )
    await press("2")
    await expect(at(guest, '[data-stack="pile"] .inline-card')).to_have_text(
        [*map(re.compile, "AAA")]
    )
    await expect(at(guest, "#luck li")).to_have_count(2)
    assert await violations(page) == []

    await press("-")
    await expect(page.get_by_label("Speed")).to_have_value("0.5")
    await press("Space")
    await guest.sees("<b>Bo</b> went out")
    await expect(at(guest, "#roster .total")).to_have_text(["3", "\u22123"])
    await expect(guest.row(0).get_by_role("link")).to_have_attribute(
        "href", f"/p/{ana.guest['player']}"
    )
    assert await violations(page) == []

    await press("p")
    await press("s")
    await guest.press("Copy link")
    await guest.sees_button("Copied")
    copied = await page.evaluate("link.value.slice(link.selectionStart, link.selectionEnd)")
    assert copied.endswith(f"/r/{first}#seq={race['seq']}&seat=1")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the file").press("Enter")
    file = json.loads((await (await download.value).path()).read_bytes())
    assert file["hands"][0]["decks"] == DECKS
    assert table not in json.dumps(file)
    await press("Escape")

    await press("?")
    await guest.sees("Previous or next race")
    assert await violations(page) == []
    await page.get_by_label("Use letters").press("Space")
    await press("Escape")
    await press("f")
    await press("ArrowRight")
    await stands_at(guest, race["seq"] + 1)
    await expect(at(guest, "#face-down")).to_be_visible()

    await expect(at(guest, "#open-hands")).to_be_hidden()
    cookie = {"name": "nertz_token", "value": ana.guest["token"], "url": site.url}
    await page.context.add_cookies([cookie])
    await page.reload()
    await guest.press("Hand 1/2: choose another")
    await page.get_by_role("link", name="Hand 2").press("Enter")
    await expect(page).to_have_url(f"{site.url}/r/{second}")
    await guest.sees_button("Hand 2/2: choose another")

    for replay, status, words in (
        (first[:-3] + "001", 410, "This site keeps a replay for up to 30 days."),
        (first[:-1], 404, "There is no such replay"),
    ):
        assert (await page.goto(f"{site.url}/r/{replay}")).status == status
        await guest.sees(words)
    assert await violations(page) == []


def file_of(game):
    """The replay of a table's first match, or of as many hands of it as have ended."""
    hands, table = [], new_table("test")
    for judgement in game.log:
        for event in judgement.events:
            was_in_hand = table.view.in_hand
            apply(table, event, judgement.decks)
            if isinstance(event, events.Dealt):
                taken = table.view.taken().items()
                seats = {
                    n: Player(seat.player, seat.name, seat.bot, seat.level) for n, seat in taken
                }
                hands.append(Hand(seats, judgement.decks, []))
            if was_in_hand or table.view.in_hand:
                hands[-1].events.append(event)
            if isinstance(event, events.HandEnded):
                totals = {number: seat.total for number, seat in table.view.taken().items()}
                winner = match_winner(table.view.rules, totals, len(hands))
    return Replay(rules=game.opening.rules, winner=winner, hands=hands)


def with_gaps():
    """Two hands at seats 1, 3 and 4. The first has a countdown and a pause of an hour."""
    decks = {1: stacked("TH 9H"), 3: stacked("AH AD"), 4: stacked("TS 9S 8S")}
    rules = {"call": "auto", "pile_size": 2, "pile_sizes": {"4": 3}, "countdown_s": 10}
    game = Game("classic", seats=5, bots=["hard"], decks=decks, **rules)
    game.send("ana", Sit, 1)
    game.send("bo", Sit, 3)
    for is_paused in (True, False):
        game.deal().expire("countdown")
        game.now_ms += 3000
        game.play("bo", "AH to centre")
        if is_paused:
            game.send("ana", Pause)
            game.now_ms += 3_600_000
            game.send("ana", Resume)
            game.expire("countdown")
        game.now_ms += 4000 if is_paused else 6000
        game.play("bo", "AD to centre")
    return file_of(game)


async def test_files_open_or_say_why_not_and_one_is_raced_again_with_a_friend(site, visit):
    ana = await visit("/r")
    page, uploads = ana.page, []
    page.on("request", lambda request: request.method == "POST" and uploads.append(request.url))
    assert await violations(page) == []
    await open_file(ana, b" " * (UPLOAD_BYTES_MAX + 1), "big.json")
    await ana.sees("big.json is too large: it is 8.1 MiB, and the most is 8 MiB.")
    assert uploads == []
    whole = with_gaps().to_json()
    await open_file(ana, whole[:-9])
    await expect(page.get_by_role("alert")).to_contain_text("JSON")
    await open_file(ana, whole.replace(b'"card":"AD"', b'"card":"KD"', 1))
    await expect(page.get_by_role("alert")).to_contain_text(re.compile(r"seq \d+"))

    indented = json.dumps(json.loads(whole), indent=2).replace('"TH"', '"10H"')
    edited = re.sub(r'"\w{1,2}[CDHS]"', lambda card: card[0].lower(), indented)
    await page.route("**/luck*", lambda route: route.fulfill(status=429, json={"message": "Wait."}))
    await page.evaluate(
        """(text) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "saved.json"));
            for (const kind of ["dragover", "drop"])
                document.body.dispatchEvent(new DragEvent(kind, { dataTransfer, bubbles: true }));
        }""",
        "\N{BOM}" + edited.replace("\n", "\r\n"),
    )
    await ana.sees_at("pile", "TH")
    await expect(page.get_by_role("alert")).to_be_hidden()
    await expect(at(ana, "#clock")).to_have_text("0:00 / 0:07")
    await expect(at(ana, "#luck-status")).to_have_text("Wait.")
    await ana.rival(3).click()
    await ana.sees("Quickest:")
    await page.unroute("**/luck*")
    await ana.press("Try again")
    await expect(at(ana, "#luck li")).to_have_count(3)

    await page.keyboard.press("End")
    await page.get_by_role("link", name="Next hand").click()
    await expect(at(ana, "#clock")).to_have_text("0:00 / 0:09")
    await open_file(ana, b"[]")
    await expect(page.get_by_role("alert")).to_be_visible()
    await ana.sees_at("pile", "AH")

    await ana.press("Race it again")
    await expect(ana.row(1)).to_contain_text(re.compile("Guest.*you.*Original score: 2"))
    view = await site.view(ana.table)
    assert [seat["level"] for seat in view["seats"]] == ["medium", None, "hard"]
    assert (view["rules"]["pile_sizes"], view["rules"]["target"]) == ({"2": 3}, 1)
    assert (view["original"], view["public"]) == ({"0": -4, "1": 2, "2": -6}, False)

    await ana.row(2).get_by_role("button", name="Sit here").click()
    await expect(ana.row(2)).to_contain_text("you")
    await expect(ana.row(1)).to_contain_text("Hard bot")
    bo = await visit(f"/t/{ana.table}", PHONE)
    await at(bo, "#name").fill("Bo")
    await bo.row(1).get_by_role("button", name="Sit here").tap()
    await expect(ana.row(1)).to_contain_text("Bo")
    await ana.press("Deal")
    await ana.sees_at("pile", "TS")
    await bo.sees_at("pile", "AH")
    assert [seat["pile"]["count"] for seat in (await site.view(ana.table))["seats"]] == [2, 2, 3]


async def test_the_sheet_tells_of_a_public_table_its_bots_a_sign_out_and_a_win(site, visit):
    guest = await site.guest()
    quick = await site.http.post("/api/quick-play", json={"preset": "blitz"}, headers=bearer(guest))
    watcher = await visit(f"/t/{quick.json()['table']}#sit", guest=guest)
    await watcher.sees("Bots join in a few seconds")
    await expect(at(watcher, "#title")).to_have_text("Public table")
    code = (await site.http.post("/api/me/codes", headers=bearer(guest))).json()["code"]
    elsewhere = (await site.http.post("/api/devices", json={"code": code})).json()
    await site.http.delete("/api/me/devices", headers=bearer(elsewhere))
    site.http.cookies.clear()
    await watcher.sees("signed out from another device")

    table = await site.table(rules=RULES, decks=DECKS, public=True)
    await watcher.page.goto(f"{site.url}/t/{table}")
    ana, bo = await site.seat(table, "Ana", "Bo")
    await expect(watcher.row(1)).to_contain_text("not ready")
    for player in (ana, bo):
        await player.do("ready")
    await bo.event("started")
    for card in ("AH", "AD", "AC"):
        await bo.move(card, "pile", "centre")
    await watcher.sees("Bo wins the match")
    await watcher.sees("Public table")
    await expect(watcher.row(1)).not_to_contain_text("not ready")


LOOK = """async (moments) => {
    const all = (root, selector) => [...root.querySelectorAll(selector)];
    const cards = (place) => all(place, "[data-card]").map(({ dataset }) => dataset.card);
    const looks = [];
    for (const [seq, seat] of moments) {
        location.replace(`#seq=${seq}&seat=${seat}&look=${looks.length}`);
        await new Promise((done) => addEventListener("hashchange", done, { once: true }));
        await new Promise(requestAnimationFrame);
        const look = {};
        for (const place of all(document, ".place, .slot[data-place]")) {
            const key = `${place.dataset.seat ?? ""} ${place.dataset.place}`;
            look[key] = cards(place);
            const owner = place.querySelector("[data-card]")?.dataset.owner;
            if (place.matches(".slot")) look[key].push(Number(owner));
        }
        for (const rival of all(document, ".rival"))
            look[`left ${rival.dataset.rival}`] = Number(rival.querySelector(".left").textContent);
        look.counts = all(document, ".mine .count").map(({ textContent }) => Number(textContent));
        look.face_down = all(document, "[data-stack]").map((stack) =>
            all(stack, ".inline-card").map((chip) =>
                chip.firstChild.data.replace("10", "T").replace("1", "A")
                + chip.className.match(/suit-(.)/)[1]));
        looks.push(look);
    }
    return looks;
}"""


def look_of(table, mine):
    """What the page should show of the engine's table, from that seat."""
    view, hidden = table.view, table.hidden[mine]
    look = {f" centre:{n}": [one.top, one.seat] for n, one in enumerate(view.centre)}
    for number, seat in view.taken().items():
        look |= {f"{number} work:{n}": list(cards) for n, cards in enumerate(seat.work)}
        for name, stack in (("pile", seat.pile), ("waste", seat.waste)):
            look[f"{number} {name}"] = [stack.top] if stack.top else []
        look |= {f"{number} stock": []} if number == mine else {f"left {number}": seat.pile.count}
    seat = view.seat(mine)
    look["counts"] = [seat.pile.count, seat.waste.count, seat.stock.count]
    look["face_down"] = [cards[::-1] for cards in (hidden.pile, hidden.stock, hidden.waste)]
    return look


def chaotic_hand(holds, **rules):
    """The first random hand that is played out, and has an event of which this holds."""
    for seed in range(100):
        rng = random.Random(seed)
        game = random_game(rng, **rules)
        while game.view.in_hand:
            random_step(game, rng)
        if game.view.result and any(holds(e) for judged in game.log for e in judged.events):
            return game
    raise AssertionError("No seed gives such a hand.")


def longest_hand():
    """One of two people flips until the limit on events ends the hand."""
    game = Game("classic", seats=2).sit("ana", "bo").deal()
    while game.view.in_hand:
        game.now_ms += 100
        # Alone, she cannot stall the table.
        game.flip("ana")
    return game


async def test_each_moment_is_shown_as_the_engine_had_it_however_it_is_come_to(visit):
    # It has room for the cards of eleven rivals.
    visitor = await visit("/r", {"viewport": {"width": 1440, "height": 900}})
    # Nothing here reads the coach, and the luck of these deals would keep a core busy.
    await visitor.page.route(re.compile("/(coach|luck)"), lambda route: None)
    happened = []
    builds = {"build": "runs", "refill": "any", "pile_size": 13}
    games = [
        chaotic_hand(lambda event: isinstance(event, events.Away), **builds),
        chaotic_hand(lambda event: getattr(event, "piles", None), turn_piles=True),
        longest_hand(),
    ]
    for number, game in enumerate(games):
        file, rng = file_of(game), random.Random(number)
        [hand] = file.hands
        happened += hand.events
        seats, seqs = list(hand.seats), [event.seq for event in hand.events[:-1]]
        start = rng.randrange(len(seqs) - 12)
        # Jumps and steps from one seat, which redraw only what differs; and then from every seat.
        wanted = [*rng.choices(seqs, k=20), *seqs[start : start + 12], seqs[-1]]
        moments = [(seq, seats[0]) for seq in wanted] + [(rng.choice(seqs), n) for n in seats]
        table, looks, looked_at = new_table("test"), {}, dict(moments)
        for judgement in game.log:
            for event in judgement.events:
                apply(table, event, judgement.decks)
                if event.seq in looked_at:
                    looks |= {(event.seq, seat): look_of(table, seat) for seat in seats}

        await open_file(visitor, file.to_json(), f"{number}.json")
        await expect(visitor.page).to_have_title(f"{number}.json")
        await visitor.press("Show face-down cards")
        for moment, look in zip(moments, await visitor.page.evaluate(LOOK, moments), strict=True):
            assert look == looks[moment], f"hand {number}, seq and seat {moment}"
        await assert_painted_as_told(visitor)
    assert len(hand.events) >= HAND_EVENTS_MAX
    assert {events.Paused, events.Away, events.Refused} <= set(map(type, happened))
    assert any(isinstance(event, events.Shifted) and event.piles for event in happened)
