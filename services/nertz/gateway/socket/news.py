"""What a table's sockets are told of one entry of its log."""

from nertz.gateway.socket import framing
from nertz.rules.events import besides_play
from nertz.store.feed import Feed
from nertz.store.log import Entry
from nertz.wire.encodings import Encoding
from nertz.wire.frames import EventsFrame, ViewFrame, calls_for_a_view

VIEW_OWED = "view"
"""A cursor that is never good, so that a client cut off just before a view gets one on return."""


def view_frame(feed: Feed, encoding: Encoding) -> bytes:
    frame = ViewFrame(feed.position.seq, feed.position.cursor, feed.table.view)
    return framing.message(encoding.encode(frame))


class News(dict[Encoding, bytes]):
    """The frames that tell of a feed's latest entry, built at most once for each encoding."""

    __slots__ = ("_events", "besides_play", "feed")

    def __init__(self, entry: Entry, feed: Feed) -> None:
        self.feed = feed
        self.besides_play = besides_play(entry.events)
        self._events = entry.events

    def __missing__(self, encoding: Encoding) -> bytes:
        has_view = bool(self.besides_play) and calls_for_a_view(self.besides_play)
        events = EventsFrame(VIEW_OWED if has_view else self.feed.position.cursor, self._events)
        view = view_frame(self.feed, encoding) if has_view else b""
        self[encoding] = frames = framing.message(encoding.encode(events)) + view
        return frames
