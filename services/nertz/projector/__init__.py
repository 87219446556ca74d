"""Makes the lobby, replays, results and careers, and holds the store to its memory budget."""
