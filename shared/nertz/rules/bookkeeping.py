"""What the rules remember besides the view and the hidden cards. It holds no secret."""

from msgspec import Struct

from nertz.rules import events, places
from nertz.rules.cards import Card
from nertz.rules.house_rules import Rules
from nertz.rules.intents import Level
from nertz.rules.moves import is_progress
from nertz.rules.rungs import Rung
from nertz.rules.view import Seat, View

RACE_MS = 2000
"""For this long after a card lands, the same card from another seat has been beaten by it."""

VISITORS_MAX = 256
"""Past this many players, a table forgets the ids and wins of those longest gone."""

_PRESENCE = (events.Connected, events.Disconnected, events.Away, events.Back, events.Dealt)


class Landed(Struct, array_like=True, gc=False):
    card: Card
    foundation: int
    seat: int
    at_ms: int


class Visitor(Struct, array_like=True, gc=False):
    last_id: int = 0
    wins: int = 0


class Sitter(Struct):
    """A player, or else a house bot's level."""

    player: str | None
    level: Level | None
    away: bool = False
    rung: Rung | None = None


class Entrant(Struct, array_like=True):
    """A player who has held cards in a match."""

    seat: int
    bot: bool
    is_starter: bool
    """Whether they were dealt into its first hand."""
    gone_seq: int = 0
    """When they went; 0 once they are back at a table where someone else is playing too."""
    has_left: bool = False
    missed_start: bool = False
    """Whether they went during the first countdown, and a bot then stood in for them."""
    cards: int = 0
    """How many cards they have played themselves, not counting moves between work piles."""


class SeatNotes(Struct, gc=False):
    socket: str | None = None
    last_seq: int = 0
    active_seq: int = 0
    """The last event that showed the seat's player to be at the table."""
    turnovers: int = 0
    reacted_ms: int | None = None


class Bookkeeping(Struct):
    seats: list[SeatNotes]
    seq: int = 0
    at_ms: int = 0
    visitors: dict[str, Visitor] = {}
    first_player: str | None = None
    shared: bool = False
    """Whether two people have ever sat here."""
    used_ms: int = 0
    away_ms: int = 0
    entrants: dict[str, Entrant] = {}
    match_rules: Rules | None = None
    """The rules of the last match to be dealt. The view's may have changed since it ended."""
    first_dealt_seq: int = 0
    dealt_seq: int = 0
    dealt_to: dict[int, Sitter] = {}
    started: bool = False
    stall_timer: bool = False
    recent: list[Landed] = []
    first_started_seq: int = 0
    """When the match's first countdown ended."""
    pile_sizes: dict[int, int] = {}
    """Where the handicap moves, those of the last deal."""

    @property
    def idle_since_ms(self) -> int | None:
        """When the table was last used, or None while a seat has a socket."""
        return None if any(notes.socket for notes in self.seats) else self.used_ms

    def last_id(self, player: str) -> int:
        return self.visitors[player].last_id if player in self.visitors else 0

    def wins(self, player: str) -> int:
        return self.visitors[player].wins if player in self.visitors else 0


def note(bookkeeping: Bookkeeping, view: View, event: events.Event) -> None:
    """Brings the bookkeeping up to an event that the view has just taken in."""
    bookkeeping.seq, bookkeeping.at_ms = event.seq, event.at_ms
    if isinstance(event, events.CARD_EVENTS):
        _note_cards(bookkeeping, view, event)
        return
    if isinstance(event, (events.SeatEvent, events.Refused)) and event.seat is not None:
        bookkeeping.seats[event.seat].last_seq = event.seq
    if event.by is not None and event.id is not None:
        _note_intent(bookkeeping, view, event.by, event.id)
        if (seat := view.seat_of(event.by)) is not None:
            bookkeeping.seats[seat].active_seq = event.seq
    _note_play(bookkeeping, view, event)
    if isinstance(event, (events.Opened, events.RulesChanged)):
        del bookkeeping.seats[event.seats :]
        bookkeeping.seats += [SeatNotes() for _ in range(len(bookkeeping.seats), event.seats)]
    _note_presence(bookkeeping, view, event)
    if isinstance(event, _PRESENCE) and view.in_match:
        _note_absences(bookkeeping, view)
    if isinstance(event, (events.Started, events.Away)) and view.in_match:
        _note_missed_starts(bookkeeping, view)


def _note_cards(bookkeeping: Bookkeeping, view: View, event: events.Flipped | events.Moved) -> None:
    notes = bookkeeping.seats[event.seat]
    notes.last_seq = event.seq
    if event.by is not None and event.id is not None:
        _note_intent(bookkeeping, view, event.by, event.id)
        notes.active_seq = event.seq
    if isinstance(event, events.Flipped):
        notes.turnovers += event.count == 0
    elif is_progress(event):
        _note_progress(bookkeeping, event)


def _note_intent(bookkeeping: Bookkeeping, view: View, player: str, intent_id: int) -> None:
    bookkeeping.used_ms = bookkeeping.at_ms
    # Taken out and put back, so that the dictionary stays in order of last visit.
    known = bookkeeping.visitors.pop(player, None)
    visitor = bookkeeping.visitors[player] = known or Visitor()
    visitor.last_id = intent_id
    if len(bookkeeping.visitors) > VISITORS_MAX:
        seated = {seat.player for seat in view.people().values()}
        del bookkeeping.visitors[next(gone for gone in bookkeeping.visitors if gone not in seated)]


def _note_play(bookkeeping: Bookkeeping, view: View, event: events.Event) -> None:
    match event:
        case events.Stuck() | events.Back():
            seat = view.seat(event.seat)
            bookkeeping.stall_timer |= seat.stuck and seat.is_present
        case events.Shifted():
            _start_afresh(bookkeeping)
        case events.Dealt():
            _note_deal(bookkeeping, view)
            bookkeeping.pile_sizes = event.pile_sizes
        case events.Started():
            bookkeeping.started = True
            if view.hand == 1:
                bookkeeping.first_started_seq = bookkeeping.seq
        case events.MatchEnded():
            for seat in map(view.seat, event.winners):
                if seat.player in bookkeeping.visitors:
                    bookkeeping.visitors[seat.player].wins = seat.wins


def _note_deal(bookkeeping: Bookkeeping, view: View) -> None:
    _start_afresh(bookkeeping)
    bookkeeping.dealt_seq, bookkeeping.started = bookkeeping.seq, False
    bookkeeping.stall_timer, bookkeeping.recent = False, []
    bookkeeping.dealt_to = {
        n: Sitter(seat.player, seat.level, seat.away, seat.rung) for n, seat in view.taken().items()
    }
    if view.hand == 1:
        bookkeeping.entrants, bookkeeping.first_dealt_seq = {}, bookkeeping.seq
        bookkeeping.match_rules = view.rules
    for number, seat in view.taken().items():
        _note_entrant(bookkeeping, seat, number, is_starter=view.hand == 1)


def _note_entrant(bookkeeping: Bookkeeping, seat: Seat, number: int, *, is_starter: bool) -> None:
    if seat.player in bookkeeping.entrants:
        bookkeeping.entrants[seat.player].seat = number
    elif seat.player and len(bookkeeping.entrants) < VISITORS_MAX:
        bookkeeping.entrants[seat.player] = Entrant(number, seat.bot, is_starter)


def _note_missed_starts(bookkeeping: Bookkeeping, view: View) -> None:
    """Notes who missed the start. One who only reloads is back before their seat is away."""
    for entrant in bookkeeping.entrants.values():
        seat = view.seat(entrant.seat)
        went_early = 0 < entrant.gone_seq < bookkeeping.first_started_seq and not entrant.cards
        entrant.missed_start |= went_early and seat.away


def _note_absences(bookkeeping: Bookkeeping, view: View) -> None:
    there = []
    for player, entrant in bookkeeping.entrants.items():
        seat = view.seat(entrant.seat)
        entrant.has_left = seat.leaving or player != seat.player
        if entrant.has_left or seat.away or not seat.connected:
            entrant.gone_seq = entrant.gone_seq or bookkeeping.seq
        else:
            there.append(entrant)
    # Not for one alone, or coming back to a deserted table would make the others the first to go.
    for entrant in there if len(there) > 1 else ():
        entrant.gone_seq = 0


def _note_progress(bookkeeping: Bookkeeping, event: events.Moved) -> None:
    if event.by in bookkeeping.entrants:
        bookkeeping.entrants[event.by].cards += 1
    bookkeeping.stall_timer = False
    for notes in bookkeeping.seats:
        notes.turnovers = 0
    if places.is_centre(event.to):
        bookkeeping.recent = [
            card for card in bookkeeping.recent if event.at_ms - card.at_ms <= RACE_MS
        ]
        bookkeeping.recent.append(
            Landed(event.card, places.number_of(event.to), event.seat, event.at_ms)
        )


def _start_afresh(bookkeeping: Bookkeeping) -> None:
    """Resets each seat's notes after all cards have changed, so no bot's earlier choice counts."""
    for notes in bookkeeping.seats:
        notes.turnovers, notes.last_seq = 0, bookkeeping.seq


def _note_presence(bookkeeping: Bookkeeping, view: View, event: events.Event) -> None:
    match event:
        case events.Opened():
            bookkeeping.used_ms = event.at_ms
        case events.Seated(player=str(player)):
            bookkeeping.first_player = bookkeeping.first_player or player
            bookkeeping.shared |= player != bookkeeping.first_player
            for whose, wins in ((event.former, 0), (player, event.wins)):
                if whose in bookkeeping.visitors:
                    bookkeeping.visitors[whose].wins = wins
            if view.in_hand:
                _note_entrant(bookkeeping, view.seat(event.seat), event.seat, is_starter=False)
        case events.Connected():
            notes = bookkeeping.seats[event.seat]
            notes.socket, notes.active_seq, bookkeeping.used_ms = (
                event.socket,
                event.seq,
                event.at_ms,
            )
        case events.Disconnected() | events.Left():
            bookkeeping.seats[event.seat].socket, bookkeeping.used_ms = None, event.at_ms
        case events.Reacted():
            bookkeeping.seats[event.seat].reacted_ms = event.at_ms
        case events.Away():
            bookkeeping.away_ms = event.at_ms
            if event.leaving:
                bookkeeping.seats[event.seat].socket = None
