"""Intents in, events out: the only writer of a table's log."""
