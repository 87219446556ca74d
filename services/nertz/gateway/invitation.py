"""The code that opens an invite-only site."""

import hashlib
import hmac
import unicodedata
from typing import NamedTuple

from nertz.gateway import limits
from nertz.gateway.api.problems import ProblemError
from nertz.gateway.limits import Allowance, LimitError

INVITE_COOKIE = "nertz_invite"

_IGNORED = ("Zs", "Cc", "Cf", "Pd")


class NotInvitedError(ProblemError):
    def __init__(self) -> None:
        message = "This site is invite-only. A new guest needs its code, as invite_code."
        super().__init__(403, "not_invited", message)
        # The cookie of an earlier code would count as a guess at each request.
        self.headers = {"Set-Cookie": f"{INVITE_COOKIE}=; Max-Age=0; Path=/"}


class Invitation(NamedTuple):
    digest: str
    """Of the code. A browser that has given the code keeps this in a cookie."""

    def check_code(self, typed: str, allowance: Allowance) -> None:
        if not self.is_held(digest_of(typed), allowance):
            message = "That is not this site's invite code. Check it, or ask for a new one."
            raise ProblemError(403, "bad_invite", message)

    def is_held(self, digest: str | None, allowance: Allowance) -> bool:
        if not digest:
            return False
        # Before comparing, or the answer would still tell a right guess from a wrong one.
        if not allowance.has(limits.INVITE_GUESSES):
            raise LimitError(limits.INVITE_GUESSES)
        if hmac.compare_digest(digest.encode(errors="replace"), self.digest.encode()):
            return True
        allowance.spend(limits.INVITE_GUESSES)
        return False


def digest_of(code: str) -> str:
    """The same in any letter case, and with any spaces or dashes."""
    letters = unicodedata.normalize("NFKC", code).casefold()
    bare = "".join(one for one in letters if unicodedata.category(one) not in _IGNORED)
    return hashlib.sha256(f"nertz invite {bare}".encode(errors="replace")).hexdigest()
