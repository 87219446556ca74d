"""How each event changes the view. The page's `js/game/fold.js` is a copy of this file."""

from nertz.rules import events, places
from nertz.rules import view as views
from nertz.rules.moves import is_progress
from nertz.rules.view import Foundation, Result, Seat, SeatRequest, Stack, Stock, View


def fold(view: View, event: events.Event) -> None:
    match event:
        case events.Flipped():
            _flip(view.seat(event.seat), event)
        case events.Moved():
            _move(view, event)
        case events.Stuck():
            view.seat(event.seat).stuck = True
        case events.Shifted():
            _shift(view, event)
        case events.Dealt():
            _deal(view, event)
        case events.Started() | events.Resumed():
            view.phase, view.starts_at_ms = "playing", None
        case events.Paused():
            view.phase, view.starts_at_ms, view.paused_by = "paused", None, event.seat
        case events.Resuming():
            view.phase, view.starts_at_ms, view.paused_by = "countdown", event.starts_at_ms, None
        case events.HandEnded():
            _end_hand(view, event)
        case events.MatchEnded():
            _end_match(view, event)
        case events.Renamed():
            _rename(view, view.seat(event.seat), event)
        case events.ResultRenamed():
            for finish in view.named(event.player):
                finish.name, finish.nameless, finish.namesake = event.name, event.nameless, 0
        case events.Rated():
            view.rated = list(event.players)
        case events.SeatAsked() | events.SeatAllowed() | events.SeatDeclined():
            _change_request(view.seat(event.seat), event)
        case events.Readied():
            view.seat(event.seat).ready = True
        case events.Connected():
            view.seat(event.seat).connected = True
        case events.Disconnected():
            view.seat(event.seat).connected = False
        case events.Seated() | events.Left() | events.Away() | events.Back() | events.HostPassed():
            _change_seat(view, event)
            view.host = _host(view)
        case events.Removed():
            others = [player for player in view.removed if player != event.player]
            view.removed = [*others, event.player][-views.REMOVED_MAX :]
            view.seat(event.seat).former = []
        case events.Readmitted():
            view.removed = []
        case events.Titled():
            view.title = event.title
        case events.ChatSet():
            view.chat = event.on
        case events.Silenced():
            others = [player for player in view.silenced if player != event.player]
            view.silenced = [*others, event.player][-views.SILENCED_MAX :] if event.on else others
        case events.RulesChanged():
            _change_rules(view, event)
        case events.Opened():
            _open(view, event)
        case events.Closed():
            view.closed = True


def _open(view: View, event: events.Opened) -> None:
    if event.rules is None:
        raise ValueError("This opened event holds no settings.")
    view.rules, view.seats = event.rules, [None] * event.seats
    view.public, view.fixed_decks = event.public, event.fixed_decks
    view.original, view.quick, view.title = dict(event.original), event.quick, event.title
    view.quick_bots, view.trial = list(event.quick_bots), event.trial


def _flip(seat: Seat, event: events.Flipped) -> None:
    if event.count == 0:
        _gather_waste(seat)
    else:
        seat.stock.count -= event.count
        seat.waste.count += event.count
        seat.waste.top = event.shows


def _gather_waste(seat: Seat) -> None:
    seat.stock.count += seat.waste.count
    seat.waste = Stack()


def _move(view: View, event: events.Moved) -> None:
    seat = view.seat(event.seat)
    if places.is_work(event.source):
        source = seat.work[places.number_of(event.source)]
        depth = source.index(event.card)
        run = source[depth:]
        del source[depth:]
    else:
        stack = seat.pile if event.source == places.PILE else seat.waste
        stack.count, stack.top = stack.count - 1, event.shows
        run = [event.card]

    target = places.number_of(event.to)
    if places.is_work(event.to):
        seat.work[target] += run
    else:
        view.centre[target : target + 1] = [Foundation(event.card, event.seat)]
        seat.played += 1
        seat.bot_played += seat.away and event.by is None

    if is_progress(event):
        _unstick(view, stalls=0)


def _shift(view: View, event: events.Shifted) -> None:
    for number, seat in view.taken().items():
        _gather_waste(seat)
        seat.pile.top = event.piles.get(number, seat.pile.top)
    _unstick(view, stalls=view.stalls + 1)


def _unstick(view: View, stalls: int) -> None:
    view.stalls = stalls
    for seat in view.seats:
        if seat:
            seat.stuck = False


def _deal(view: View, event: events.Dealt) -> None:
    view.phase, view.starts_at_ms = "countdown", event.starts_at_ms
    view.match, view.hand, view.replay = event.match, event.hand, event.replay
    view.centre, view.result, view.winner, view.winners = [], None, None, []
    view.round_end = event.round_end
    if event.hand == 1:
        view.rated, view.scores = [], []
    _unstick(view, stalls=0)
    for number, face_up in event.seats.items():
        seat = view.seat(number)
        seat.pile_size = face_up.pile_size or view.rules.pile_size_of(number)
        seat.pile = Stack(seat.pile_size, face_up.pile)
        seat.work = [[card] for card in face_up.work]
        seat.stock = Stock(4 * view.rules.top_rank - seat.pile.count - len(seat.work))
        seat.waste = Stack()
        seat.played, seat.bot_played, seat.declined = 0, 0, []
        seat.ready = not seat.is_person
        if event.hand == 1:
            seat.total = 0


def _end_hand(view: View, event: events.HandEnded) -> None:
    view.phase, view.starts_at_ms, view.paused_by = "between", None, None
    for number, score in event.scores.items():
        view.seat(number).total += score
    finishes = {number: view.seat(number).finish(event.by) for number in event.scores}
    view.result = Result(event.out, dict(event.scores), finishes)
    view.scores = [*view.scores, dict(event.scores)]


def _end_match(view: View, event: events.MatchEnded) -> None:
    view.phase, view.starts_at_ms, view.paused_by = "waiting", None, None
    view.winner, view.winners = event.winner, list(event.winners)
    for number in event.winners:
        view.seat(number).wins += 1


def _change_rules(view: View, event: events.RulesChanged) -> None:
    view.rules = event.rules
    view.seats = (view.seats + [None] * event.seats)[: event.seats]
    view.centre, view.result, view.winner, view.winners = [], None, None, []
    view.scores, view.round_end = [], 0
    _unstick(view, stalls=0)
    for seat in view.taken().values():
        seat.pile, seat.work, seat.stock, seat.waste = Stack(), [], Stock(), Stack()
        seat.total, seat.played, seat.bot_played, seat.ready = 0, 0, 0, not seat.is_person
        seat.pile_size = 0


def _rename(view: View, seat: Seat, event: events.Renamed | events.Seated) -> None:
    for shown in view.named(seat.player) if seat.player else [seat]:
        shown.name, shown.nameless, shown.namesake = event.name, event.nameless, event.namesake


def _change_request(seat: Seat, event: events.SeatEvent) -> None:
    if isinstance(event, events.SeatAsked):
        seat.request = SeatRequest(event.player)
    elif seat.request and isinstance(event, events.SeatAllowed):
        seat.request.allowed = True
    elif seat.request:
        seat.declined = [*seat.declined, seat.request.player][-views.DECLINED_MAX :]
        seat.request = None


def _sit(view: View, event: events.Seated) -> None:
    """Seats someone. Whoever takes a seat over takes its cards and its total too."""
    seat = view.seats[event.seat] or Seat(event.player, event.name, event.bot)
    view.seats[event.seat] = seat
    if event.former:
        seat.former = _former_after(seat, event.former, event.player)
        finish = view.result.seats.get(event.seat) if view.result else None
        if finish and finish.player == event.former:
            finish.player = event.player
    else:
        seat.since_seq, seat.host_seq, seat.ready = event.seq, 0, event.player is None
        if event.player != seat.player:
            seat.former, seat.declined = [], []
    seat.player, seat.bot, seat.level, seat.wins = event.player, event.bot, event.level, event.wins
    seat.rung, seat.connected, seat.leaving, seat.request = event.rung, False, False, None
    _rename(view, seat, event)
    for other in view.taken().values():
        if other.request and other.request.player == event.player:
            other.request = None


def _former_after(seat: Seat, former: str, player: str | None) -> list[str]:
    """Returns who may take a seat back. That ends later claims, so two cannot take it by turns."""
    if player in seat.former:
        return seat.former[: seat.former.index(player)]
    was_given = seat.request == SeatRequest(player or "", allowed=True)
    return seat.former if was_given else [*seat.former, former][: views.FORMER_MAX]


def _change_seat(view: View, event: events.SeatEvent) -> None:
    match event:
        case events.Seated():
            _sit(view, event)
        case events.HostPassed():
            view.seat(event.seat).host_seq = event.seq
        case events.Left():
            view.seats[event.seat] = None
        case events.Away():
            seat = view.seat(event.seat)
            seat.away, seat.leaving = True, event.leaving
            seat.connected = seat.connected and not event.leaving
        case events.Back():
            view.seat(event.seat).away = False


def _host(view: View) -> int | None:
    if view.public:
        return None
    present = {number: seat for number, seat in view.taken().items() if seat.is_present}
    return min(present, key=lambda n: (-present[n].host_seq, present[n].since_seq), default=None)
