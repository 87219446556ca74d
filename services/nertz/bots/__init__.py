"""Plays the seats of house bots, and of people who are away."""
