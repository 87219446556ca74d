"""The page's copy of the fold and of the legality check, held to the engine's."""

import random

import msgspec

from nertz.rules.moves import is_there, landing
from tests.support.chaos import random_game, random_move, random_step

FOLLOW = """async (vectors) => {
    const { fold } = await import("/static/game/fold.js");
    const { landing } = await import("/static/game/moves.js");
    const { view, steps } = JSON.parse(vectors);
    return JSON.stringify(steps.map(({ events, tries }) => {
        for (const event of events) fold(view, event);
        return [structuredClone(view), tries.map(([seat, move]) => landing(view, seat, move))];
    }));
}"""


def plain(value):
    return msgspec.to_builtins(value, str_keys=True)


async def test_the_page_follows_and_judges_random_tables_as_the_engine_does(visit):
    page = (await visit("/")).page
    landed = 0
    for seed in range(25):
        chance = random.Random(seed)
        game = random_game(chance)
        view = game.view
        first_view, steps, expected = plain(view), [], []
        for _ in range(400):
            happened = random_step(game, chance)
            seats = list(view.taken()) if view.phase == "playing" else []
            tries = [(seat, random_move(view, seat, chance)) for seat in seats * 3]
            answers = [landing(view, *tried) if is_there(view, *tried) else None for tried in tries]
            steps.append({"events": happened, "tries": tries})
            expected.append([plain(view), answers])
            landed += sum(map(bool, answers))

        vectors = msgspec.json.encode({"view": first_view, "steps": steps}).decode()
        got = msgspec.json.decode(await page.evaluate(FOLLOW, vectors))

        for step, (theirs, ours) in enumerate(zip(got, expected, strict=True)):
            assert theirs == ours, f"seed {seed}, step {step}"
    assert landed > 1000
