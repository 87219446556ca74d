"""The shipped Caddyfile, for a run on loopback."""

import re
from collections.abc import Sequence

from tests.deploy.programs import DEPLOY

CADDY_ON_LOOPBACK = "{\nadmin off\ndefault_bind 127.0.0.1\nauto_https off\n}\n"


def shipped_caddy(port: int, gateways: Sequence[str]) -> str:
    """Our Caddyfile, with its two variables filled in."""
    text = (DEPLOY / "caddy/Caddyfile").read_text()
    text = re.sub(r"\{\$NERTZ_DOMAIN:.*?\}", f":{port}", text)
    return re.sub(r"\{\$NERTZ_GATEWAYS:.*?\}", " ".join(gateways), text)
