"""The clock of play, which stands still in countdowns and pauses."""

from collections.abc import Sequence

from nertz.rules.events import Event, HandEnded, Paused, Resumed, Started


def play_times(events: Sequence[Event]) -> list[int]:
    """For each event of a hand, how many ms had been played when it came."""
    times, played_ms, since_ms = [], 0, None
    for event in events:
        if since_ms is not None:
            played_ms, since_ms = played_ms + event.at_ms - since_ms, event.at_ms
        if isinstance(event, Started | Resumed):
            since_ms = event.at_ms
        elif isinstance(event, Paused | HandEnded):
            since_ms = None
        times.append(played_ms)
    return times
