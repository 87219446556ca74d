"""A private table's id is its key, so an address gets only so many wrong guesses."""

from nertz.gateway import limits
from nertz.gateway.limits import Allowance, LimitError
from nertz.rules.view import View


def count_a_look(allowance: Allowance, found: View | None, player: str | None) -> None:
    """Call this before saying whether a table exists.

    Once the guesses are used up, right ones are refused like wrong ones, or the answer would still
    tell them apart. Someone who sits at the table is let in whatever their neighbours have done.
    """
    if found is None:
        allowance.spend(limits.MISSES)
        return
    is_no_secret = found.public or (player is not None and found.seat_of(player) is not None)
    if not is_no_secret and not allowance.has(limits.MISSES):
        raise LimitError(limits.MISSES)
