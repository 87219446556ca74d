"""Every key. Keys that one script touches share a {hash tag}, and so a Cluster's slot."""

from nertz.store.ids import partition_of

PARTITIONS = "nertz:partitions"
LOBBY_ORDER = "nertz:{lobby}:order"
LOBBY_ROWS = "nertz:{lobby}:rows"
RESULTS = "nertz:{results}:stream"
RESULT_IDS = "nertz:{results}:ids"


def members(role: str) -> str:
    return f"nertz:members:{role}"


def nudges(role: str) -> str:
    return f"nertz:nudges:{role}"


def lease(partition: int, role: str) -> str:
    return _in(partition, f"lease:{role}")


def head(partition: int, role: str) -> str:
    return _in(partition, f"head:{role}")


def intents(partition: int) -> str:
    return _in(partition, "intents")


def milestones(partition: int) -> str:
    return _in(partition, "milestones")


def awake(partition: int) -> str:
    return _in(partition, "awake")


def deadlines(partition: int) -> str:
    return _in(partition, "deadlines")


def bot_tables(partition: int) -> str:
    return _in(partition, "bot-tables")


def trims(partition: int) -> str:
    return _in(partition, "trims")


def unconfirmed(partition: int) -> str:
    return _in(partition, "unconfirmed")


def probe(partition: int) -> str:
    return _in(partition, "probe")


def takeovers(partition: int) -> str:
    """The channel on which a new sequencer tells feeds to read their logs."""
    return _in(partition, "takeovers")


def stop(table: str) -> str:
    return _in(partition_of(table), f"stop:{table}")


def log(table: str) -> str:
    """A table's stream, and also the channel on which its entries are announced."""
    return _in(partition_of(table), f"log:{table}")


def replay(table: str, match: int) -> str:
    return f"nertz:replay:{table}:{match}"


def player(player_id: str) -> str:
    return f"nertz:player:{player_id}"


def player_matches(player_id: str) -> str:
    return f"nertz:matches:{player_id}"


def token(digest: str) -> str:
    return f"nertz:token:{digest}"


def _in(partition: int, name: str) -> str:
    return f"nertz:{{{partition}}}:{name}"
