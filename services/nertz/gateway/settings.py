"""What the operator has told a gateway, read and checked."""

from collections.abc import Sequence
from typing import NamedTuple

from nertz.gateway.limits import Network
from nertz.gateway.links import Links


class Settings(NamedTuple):
    links: Links = Links()
    trusted_clients: Sequence[Network] = ()
    trusted_proxies: Sequence[Network] = ()
