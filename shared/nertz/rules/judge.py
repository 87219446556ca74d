"""The way into the rules: one input in, events out. The sequencer's `TableState` calls `judge`."""

from collections.abc import Iterator
from typing import NamedTuple

from nertz.rules import (
    hand,
    inputs,
    intents,
    match,
    pauses,
    rated,
    reactions,
    rule_changes,
    seating,
    takeovers,
    talk,
    timers,
    tries,
)
from nertz.rules.cards import Decks
from nertz.rules.events import Back, Disconnected, Event, HandEnded, Opened, non_card_events
from nertz.rules.match import Dealer, DrawId, Shuffle
from nertz.rules.refusals import refuse
from nertz.rules.table import Table, apply


class Deal(NamedTuple):
    """Deals the next hand, at a simulated table that has no person to be ready."""


Cause = inputs.Input | timers.Timer | Deal


class Judgement(NamedTuple):
    events: list[Event]
    """The events, of which there are none if the input counted for nothing, as a resend does."""
    decks: Decks | None
    """The secret decks of a deal among the events, or the fixed decks of a table that opens."""


def judge(
    table: Table, cause: Cause, at_ms: int, shuffle: Shuffle, draw_id: DrawId | None = None
) -> Judgement:
    """Decides what an input leads to, and applies those events to the table.

    This is the textbook's `decide` and `evolve` taking turns: each event is applied as it is
    yielded, so that a rule can look at the table as the last event left it.
    """
    at_ms = max(at_ms, table.bookkeeping.at_ms)
    if isinstance(cause, timers.Wait) and cause.kind == "countdown":
        at_ms = max(at_ms, table.view.starts_at_ms or 0)
    dealer = Dealer(shuffle, at_ms, draw_id)
    events: list[Event] = []
    if not table.view.closed:
        if isinstance(cause, inputs.PlayerIntent):
            _enact(table, _decide_intent(table, cause, at_ms, dealer), events, dealer, by=cause)
        else:
            _enact(table, _decide(table, cause, at_ms, dealer), events, dealer)
    if events and not table.view.closed:
        _enact(table, _settle(table, events, at_ms, dealer), events, dealer)
    return Judgement(events, dealer.decks)


def _enact(
    table: Table,
    decided: Iterator[Event],
    events: list[Event],
    dealer: Dealer,
    by: inputs.PlayerIntent | None = None,
) -> None:
    for event in decided:
        event.seq, event.at_ms = table.bookkeeping.seq + 1, dealer.at_ms
        if by and not events:
            event.by, event.id = by.sender.player, by.intent.id
        apply(table, event, dealer.decks)
        events.append(event)
        if isinstance(event, HandEnded):
            _enact(table, match.decide_winner(table), events, dealer)


def _decide(table: Table, cause: Cause, at_ms: int, dealer: Dealer) -> Iterator[Event]:
    view, bookkeeping = table.view, table.bookkeeping
    match cause:
        # A play can be on its way for so long that a change of rules takes its seat away.
        case inputs.BotPlay() if cause.seat < len(view.seats):
            seat = view.seats[cause.seat]
            is_fresh = cause.after_seq == bookkeeping.seats[cause.seat].last_seq
            if is_fresh and view.phase == "playing" and seat and not seat.is_present:
                yield from hand.play(table, cause.seat, cause.play, at_ms)
        case inputs.Connect():
            if (number := view.seat_of(cause.sender.player)) is not None:
                yield from seating.connect(view, number, cause.sender)
        case inputs.Disconnect():
            for number, notes in enumerate(bookkeeping.seats):
                if notes.socket == cause.socket:
                    yield Disconnected(number)
        case inputs.Open() if bookkeeping.seq == 0:
            dealer.decks = cause.decks or None
            settings = (cause.rules, cause.seats, cause.public, bool(cause.decks))
            of_bots = (cause.quick_bots, cause.trial, cause.bot_seed, cause.paces)
            yield Opened(*settings, cause.original, cause.quick, cause.title, *of_bots)
            for number, level in enumerate(cause.bots, start=cause.seats - len(cause.bots)):
                if level:
                    yield seating.seat_bot(view, number, level)
        case inputs.Rename():
            yield from seating.rename(view, cause)
        case inputs.DropPlayer():
            yield from seating.dismiss(view, cause)
        case inputs.FreeAwaySeat():
            yield from seating.free_if_away(view, cause.player)
        case inputs.CloseTable() if cause.holds_for(bookkeeping.idle_since_ms):
            yield from timers.expire(table, timers.Deadline("close", at_ms))
        case timers.Wait() | timers.Deadline():
            yield from timers.expire(table, cause)
        case Deal():
            yield dealer.deal(table)


def _decide_intent(
    table: Table, cause: inputs.PlayerIntent, at_ms: int, dealer: Dealer
) -> Iterator[Event]:
    view, sender, intent = table.view, cause.sender, cause.intent
    seat = view.seat_of(sender.player)
    is_resend = intent.id <= table.bookkeeping.last_id(sender.player)
    is_replaced = seat is not None and table.bookkeeping.seats[seat].socket != sender.socket
    if is_resend or is_replaced:
        return
    if seat is None:
        if isinstance(intent, intents.Sit):
            yield from seating.sit(table, sender, intent)
        else:
            yield refuse("not_seated", intent=intent)
        return
    if view.trial and (refusal := tries.why_not(view, view.trial, intent)):
        yield refusal
        return

    match intent:
        case intents.Move() | intents.Flip() | intents.SayStuck() | intents.Call():
            yield from hand.play(table, seat, intent, at_ms)
        case intents.Sit():
            yield refuse("already_seated", seat)
        case intents.Ready():
            yield match.ready(view, seat)
        case intents.Start():
            yield match.start(table, seat, dealer)
        case intents.Pause():
            yield pauses.pause(view, seat)
        case intents.Resume():
            yield pauses.resume(view, seat, at_ms)
        case intents.AddBot():
            yield seating.add_bot(view, seat, intent.level)
        case intents.Free():
            yield seating.free_seat(view, seat, intent.seat)
        case intents.SetRules():
            yield from rule_changes.change(table, seat, intent)
        case intents.Remove():
            yield from seating.remove(view, seat, intent.seat)
        case intents.PassHost():
            yield seating.pass_host(view, seat, intent.seat)
        case intents.Allow() | intents.Decline():
            yield takeovers.answer(view, seat, intent)
        case intents.Readmit():
            yield seating.readmit(view, seat)
        case intents.SetTitle() | intents.SetChat() | intents.Silence():
            yield talk.decide(view, seat, intent)
        case intents.React():
            yield reactions.react(table.bookkeeping, seat, intent.reaction, at_ms)
        case intents.Leave():
            yield from tries.stop(view, "left")
            yield seating.leave(view, seat)
            return
    if view.seat(seat).away:
        yield Back(seat)


def _settle(table: Table, events: list[Event], at_ms: int, dealer: Dealer) -> Iterator[Event]:
    """Yields what follows from the state of the table, whichever input brought it about."""
    view = table.view
    yield from hand.settle(table)
    # An input can come before the timer, as after an outage, when a try's decks may be public.
    if view.trial and (ends_ms := tries.ends_ms(view)) is not None and at_ms >= ends_ms:
        yield from tries.run_out(view)
        return
    if not non_card_events(events):
        # Someone who missed the start becomes rated by playing.
        if (entrant := table.bookkeeping.entrants.get(events[0].by or "")) and entrant.missed_start:
            yield from rated.announce(view, table.bookkeeping)
        return
    # Not if a deal would follow at once, since the projector reads a match's end from the table.
    restarts = rated.should_restart(view, table.bookkeeping) and not match.is_ready_to_deal(view)
    if restarts or seating.is_deserted(view):
        yield match.abandon(view)
    yield from seating.give_up_seats(view)
    if match.is_ready_to_deal(view):
        yield dealer.deal(table)
    yield from rated.announce(view, table.bookkeeping)
    yield from pauses.settle(table, at_ms)
