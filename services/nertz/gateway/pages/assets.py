"""The scripts, styles and pictures of the pages. There is no build step."""

import functools
import gzip
import hashlib
import json
import mimetypes
import re
from pathlib import Path

import jinja2
import rjsmin
from fastapi import APIRouter, HTTPException, Request, Response

from nertz.gateway.pages.bundles import bundle
from nertz.gateway.pages.language import LANGUAGES, PSEUDO_LANGUAGE, language
from nertz.gateway.pages.words import FOLDER

TEMPLATES = FOLDER / "templates"

_DRAWINGS = (FOLDER / "js/draw/drawings.js").read_text().partition("export const DRAWINGS = ")[2]
_DECK_TEMPLATE = jinja2.Template((TEMPLATES / "deck.css.jinja").read_text(), trim_blocks=True)
_DECK = _DECK_TEMPLATE.render(json.loads(_DRAWINGS.rstrip().removesuffix(";")))
_SOURCES = {"styles/deck.css": _DECK.encode()} | {
    path.relative_to(FOLDER).as_posix(): path.read_bytes()
    for path in sorted(FOLDER.rglob("*"))
    if path.is_file() and TEMPLATES not in path.parents and path.suffix != ".ts"
}
_VERSION = hashlib.sha256(b"\0".join(_SOURCES.values())).hexdigest()[:10]
_FILES = {name: text for name, text in _SOURCES.items() if not name.startswith(("words", "locale"))}
_WORDS = {
    f"words/{code}/{name}.js": (code, name)
    for code in (*LANGUAGES, PSEUDO_LANGUAGE)
    for name in ("table", "site", "replay")
}
_BUNDLES = {
    name.replace(".js", ".bundle.js"): name for name in _FILES if name.startswith("js/pages/")
}
del _SOURCES

STATIC = f"/static/{_VERSION}"
"""The assets' path. It changes with any file, so a browser never mixes old files with new."""

_CSS_COMMENT_OR_INDENT = re.compile(rb"^ */\*.*?\*/|^ +", re.MULTILINE | re.DOTALL)
# Not left to the machine, which may call a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

router = APIRouter(include_in_schema=False)


@router.get("/static/{version}/{name:path}")
async def asset(version: str, name: str, request: Request) -> Response:
    if not any(name in names for names in (_FILES, _WORDS, _BUNDLES)):
        raise HTTPException(404)
    # During an upgrade, a page from one gateway can ask another. That answer must not be kept.
    keep = "public, max-age=31536000, immutable" if version == _VERSION else "no-store"
    headers = {
        "Cache-Control": keep,
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    text_type = _TYPES.get(Path(name).suffix)
    if text_type and takes_gzip(request):
        return Response(_zipped(name), 200, headers | {"Content-Encoding": "gzip"}, text_type)
    return Response(_content(name), 200, headers, text_type or mimetypes.guess_type(name)[0])


def takes_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


def minified(name: str) -> bytes:
    """A file without comments or indentation. A test holds that no token of a script changes."""
    text = _content(name)
    if name.endswith(".js"):
        return bytes(rjsmin.jsmin(text))
    return _CSS_COMMENT_OR_INDENT.sub(b"", text) if name.endswith(".css") else text


def _content(name: str) -> bytes:
    if name in _FILES:
        return _FILES[name]
    if name in _BUNDLES:
        return bundle(_BUNDLES[name], _FILES)
    code, catalogue = _WORDS[name]
    return bytes(getattr(language(code), catalogue).script())


@functools.cache
def _zipped(name: str) -> bytes:
    return gzip.compress(minified(name), mtime=0)
