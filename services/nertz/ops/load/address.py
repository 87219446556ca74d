"""A site's address, from whatever a person typed or pasted."""

import re

from nertz.process.errors import OperatorError

_TYPED = re.compile(
    r"((?P<scheme>http|ws)(?P<secure>s?)://)?"
    r"(?P<host>(?![0-9]+($|[:/?#]))[\w-]+(\.[\w-]+)*\.?|\[[0-9a-f:.]+\])"
    r"(:(?P<port>[0-9]{1,5}))?([/?#].*)?"
)
_PUBLIC_NAME = re.compile(r".+\.(?!(local|localhost|lan|internal)\.?$)[^\W\d][\w-]*\.?")


def read_site_url(typed: str) -> str:
    """Drops any path. With no scheme, a domain is taken to have TLS unless it has another port."""
    found = _TYPED.fullmatch(typed.strip().lower())
    if not found or not 0 < int(found["port"] or 80) < 2**16:
        raise OperatorError(f"The URL must be like http://127.0.0.1:8000, not {typed!r}.")
    host, port = found["host"], found["port"]
    if found["scheme"]:
        is_secure = bool(found["secure"])
    else:
        is_secure = port == "443" if port else bool(_PUBLIC_NAME.fullmatch(host))
    return f"{'https' if is_secure else 'http'}://{host}{f':{port}' if port else ''}"
