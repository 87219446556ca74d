"""The ids of tables and players: lower case, with no letter that looks like a digit."""

import secrets

ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
RANDOM_LETTERS = 8
"""40 bits, since a private table's id is its key."""

PARTITIONS_MAX = len(ALPHABET) ** 2
DEFAULT_PARTITIONS = 4
"""Few, because a batch is one partition's, and small batches cost more for each move."""

_AS_TYPED = str.maketrans("oil", "011", "-\u2010\u2011\u2013\u2014\u200b\ufeff")


def new_player_id() -> str:
    return "p" + _random_letters(13)


def new_table_id(partition: int) -> str:
    """The last two letters name the partition, so that adding partitions moves no table."""
    high, low = divmod(partition, len(ALPHABET))
    return _random_letters(RANDOM_LETTERS) + ALPHABET[high] + ALPHABET[low]


def partition_of(table: str) -> int:
    return ALPHABET.index(table[-2]) * len(ALPHABET) + ALPHABET.index(table[-1])


def read_table_id(typed: str) -> str | None:
    """The id that someone meant, in any case and with any spaces, or None if it is not one."""
    table = "".join(typed.lower().split()).translate(_AS_TYPED)
    return table if len(table) == RANDOM_LETTERS + 2 and set(table) <= set(ALPHABET) else None


def _random_letters(count: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(count))
