"""Turns milestones into the lobby, replays and results."""
