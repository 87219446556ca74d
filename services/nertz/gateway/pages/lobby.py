"""The lobby."""

from nertz.gateway.pages.page import page_router

router = page_router()
