"""The home page, and what a phone needs to keep the site on its home screen."""

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from nertz.gateway.api.identity import Visitor
from nertz.gateway.pages.assets import STATIC
from nertz.gateway.pages.page import SAY, page_router, player_page

ICON_SIZES = (192, 512)

router = page_router()


@router.api_route("/", methods=["GET", "HEAD"])
async def home(request: Request, visitor: Visitor) -> Response:
    return player_page(request, visitor, "home.html", {})


@router.get("/manifest.webmanifest")
async def manifest() -> Response:
    icons = [
        {
            "src": f"{STATIC}/pictures/icon-{size}.png",
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in ICON_SIZES
    ]
    fields = {
        "name": SAY["site"],
        "description": SAY["tagline"],
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f6ecd9",
        "theme_color": "#f6ecd9",
        "icons": icons,
    }
    return JSONResponse(fields, media_type="application/manifest+json")
