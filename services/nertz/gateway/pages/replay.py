"""The replay viewer."""

from nertz.gateway.pages.page import page_router

router = page_router()
