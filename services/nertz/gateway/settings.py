"""What the operator has told a gateway, read and checked."""

from collections.abc import Sequence
from typing import NamedTuple

from nertz.gateway.blocked_words import BlockedWords
from nertz.gateway.invitation import Invitation
from nertz.gateway.limits import Network
from nertz.gateway.links import Links


class Settings(NamedTuple):
    links: Links = Links()
    trusted_clients: Sequence[Network] = ()
    trusted_proxies: Sequence[Network] = ()
    invitation: Invitation | None = None
    blocked_words: BlockedWords = BlockedWords()
    contact: str = ""
