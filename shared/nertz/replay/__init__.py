"""Replay files: their form, reading them, and playing them through the rules."""
