"""The samples in docs/a-move.md are what a real move sends and stores."""

import ast
import json
import re
from pathlib import Path

import msgspec

from nertz.store import keys
from nertz.store.tables.intent_stream import IntentBatcher
from tests.support.decks import stacked

PAGE = (Path(__file__).parents[3] / "docs/a-move.md").read_text()


def with_replaced(value, replacements):
    if isinstance(value, dict):
        return {key: with_replaced(part, replacements) for key, part in value.items()}
    if isinstance(value, list):
        return [with_replaced(part, replacements) for part in value]
    return replacements.get(value, value)


def drawn_at_random(intent, entry, frame):
    """The ids, the time and the tags, which differ from one run to the next."""
    [table, sent], [after_tag, tag, [event]] = intent, entry
    player, _, _, socket, *_ = sent["sender"]
    return [table, player, socket, event["at_ms"], after_tag, tag, frame["cursor"]]


async def test_the_page_shows_the_real_bytes_of_a_move(site, raw, monkeypatch):
    sent, shown_frame = re.findall(r"```json\n(.*)\n```", PAGE)
    records = [ast.literal_eval(f"({it})") for it in re.findall(r"```python\n([^`]*)```", PAGE)]
    table = await site.table(decks={"0": stacked("AC 2C")})
    ana, bo = await site.playing(table, "Ana", "Bo")
    appended, take = [], IntentBatcher.take

    def noting(self):
        args = take(self)
        appended.extend(args[2::3])
        return args

    monkeypatch.setattr(IntentBatcher, "take", noting)

    await ana.connection.send(sent)
    text = await bo.connection.recv()

    [(_, logged)] = raw.xrevrange(keys.log(table), count=1)
    stored = [*appended, logged[b"entry"]]
    real = [*(msgspec.msgpack.decode(one[1:]) for one in stored), json.loads(text)]
    shown = [*(msgspec.msgpack.decode(one[1:]) for one in records), json.loads(shown_frame)]
    as_shown = dict(zip(drawn_at_random(*real), drawn_at_random(*shown), strict=True))
    *bodies, frame = with_replaced(real, as_shown)
    encoded = map(msgspec.msgpack.encode, bodies)
    assert [one[:1] + body for one, body in zip(stored, encoded, strict=True)] == records
    assert msgspec.json.encode(frame).decode() == shown_frame
