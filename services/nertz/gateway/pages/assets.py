"""The scripts, styles and words of the pages. There is no build step."""

import json
from pathlib import Path
from typing import Any

from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

FOLDER = Path(__file__).parent.parent / "static"

WORDS: dict[str, Any] = json.loads((FOLDER / "words.json").read_bytes())
"""All that the pages say, for the templates and the scripts alike."""


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=FOLDER)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Checked at each load, so that an upgrade never mixes old modules with new.
        response.headers["Cache-Control"] = "no-cache"
        return response
