"""Profiles, leaderboards and signing in."""

from nertz.gateway.pages.page import page_router

router = page_router()
