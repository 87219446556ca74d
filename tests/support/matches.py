"""Matches at a stepped site."""

from nertz.rules.intents import Leave, Ready, Sit

STANDARD = {"public": True, "countdown_s": 3}


async def dealt(stepped, *people, **options):
    """A hand in play, at a public table with the usual rules unless the options say otherwise."""
    table = await stepped.open(**STANDARD | options)
    for kind in (Sit, Ready):
        for who in people:
            await stepped.send(table, who, kind)
    await stepped.settle()
    await stepped.settle(after_s=3)
    return table


async def leave(stepped, table, *people):
    for who in people:
        await stepped.send(table, who, Leave)
    await stepped.settle()
