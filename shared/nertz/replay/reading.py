"""Reads a replay file from anywhere. Nothing in it is believed until it has been verified."""

import json
import reprlib
from typing import Any, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType, field

from nertz.replay.file import FORMAT
from nertz.rules.cards import Card, Decks, deck_fault, tidy_card
from nertz.rules.events import FaceUp
from nertz.rules.places import Place
from nertz.rules.presets import Rules, RulesError, read_rules

FILE_BYTES_MAX = 64 * 1024 * 1024
MESSAGE_LENGTH_MAX = 500

Told = dict[str, Any]
"""All of an event's fields, most of which nothing has checked."""

_Shape = TypeVar("_Shape")


class ReplayError(Exception):
    """A file does not hold. The message says where, and why."""

    def __init__(self, why: str, hand: int | None = None, seq: int | None = None) -> None:
        where = [f"{name} {n}" for name, n in (("hand", hand), ("seq", seq)) if n is not None]
        message = f"{', '.join(where)}: {why}" if where else why
        # It may quote the file.
        is_short = len(message) <= MESSAGE_LENGTH_MAX
        super().__init__(message if is_short else message[:MESSAGE_LENGTH_MAX] + "...")
        self.hand, self.seq = hand, seq


class Line(Struct, tag_field="type", kw_only=True):
    """An event as a file tells it. What may be left out is UNSET."""

    seq: int
    told: Told = {}


class DealtLine(Line, tag="dealt"):
    seats: dict[int, FaceUp] | UnsetType = UNSET


class MovedLine(Line, tag="moved"):
    seat: int
    card: Card
    source: Place = field(name="from")
    to: Place
    shows: Card | UnsetType | None = UNSET


class FlippedLine(Line, tag="flipped"):
    seat: int
    count: int | UnsetType = UNSET
    shows: Card | UnsetType | None = UNSET


class ShiftedLine(Line, tag="shifted"):
    piles: dict[int, Card] | UnsetType = UNSET


class EndedLine(Line, tag="hand_ended"):
    out: int | None
    scores: dict[int, int]
    limit: bool = False


class OtherLine(Struct):
    """An event that moves no card."""

    seq: int
    type: str
    told: Told = {}


class BrokenLine(Struct):
    """An event that cannot be read. It is kept so that an earlier fault is still named first."""

    seq: int | None
    why: str


PlayLine = DealtLine | MovedLine | FlippedLine | ShiftedLine | EndedLine
_PLAY_TYPES = ("dealt", "moved", "flipped", "shifted", "hand_ended")


class ToldHand(Struct):
    decks: Decks
    lines: list[PlayLine | OtherLine | BrokenLine]
    seats: object
    """Who sat where. The rules do not care, so it is not checked."""


class ToldMatch(Struct):
    rules: Rules
    winner: int | None
    hands: list[ToldHand]
    replays: object


class _File(Struct):
    rules: dict[str, Any]
    hands: list[Any]
    winner: int | None = None
    replays: Any = None


class _Hand(Struct):
    decks: dict[int, list[str]]
    events: list[Any]
    seats: Any = None


def read_replay(data: bytes) -> ToldMatch:
    if len(data) > FILE_BYTES_MAX:
        raise ReplayError(f"it is larger than {FILE_BYTES_MAX // 2**20} MiB")
    try:
        # From bytes, this finds the encoding by itself and skips a byte-order mark.
        fields = json.loads(data)
    except UnicodeError:
        raise ReplayError("it is not JSON, or any kind of text") from None
    except (ValueError, RecursionError) as error:
        why = f"is not JSON ({error})" if data.strip() else "is empty, and so not JSON"
        raise ReplayError(f"it {why}") from None
    if not isinstance(fields, dict) or "format" not in fields:
        raise ReplayError('it is not a replay, which is an object with "format": 1')
    if type(fields["format"]) is not int or fields["format"] != FORMAT:
        told = reprlib.repr(fields["format"])
        raise ReplayError(f"it has format {told}, and this version reads the whole number {FORMAT}")

    file = _convert(fields, _File)
    try:
        rules = read_rules(file.rules)
    except RulesError as error:
        raise ReplayError(str(error)) from None
    hands = [_read_hand(hand, number, rules) for number, hand in enumerate(file.hands, start=1)]
    return ToldMatch(rules, file.winner, hands, file.replays)


def _read_hand(fields: object, number: int, rules: Rules) -> ToldHand:
    hand = _convert(fields, _Hand, number)
    decks = {seat: [tidy_card(card) for card in deck] for seat, deck in sorted(hand.decks.items())}
    fewest, most = rules.players[0], rules.players[-1]
    if len(decks) < fewest or not set(decks) <= set(range(most)):
        why = f"{rules.preset} needs decks for at least {fewest} of the seats 0 to {most - 1}"
        raise ReplayError(why, number)
    for seat, deck in decks.items():
        if fault := deck_fault(deck, rules.top_rank):
            raise ReplayError(f"seat {seat}'s deck {fault}", number)
    return ToldHand(decks, [_read_line(event) for event in hand.events], hand.seats)


def _read_line(fields: object) -> PlayLine | OtherLine | BrokenLine:
    if not isinstance(fields, dict):
        return BrokenLine(None, "an event is not an object")
    tidy = {key: _tidy(key, value) for key, value in fields.items()}
    shape = PlayLine if tidy.get("type") in _PLAY_TYPES else OtherLine
    try:
        line: PlayLine | OtherLine = msgspec.convert(tidy | {"told": {}}, shape, str_keys=True)
    except ValueError as error:
        seq = tidy.get("seq")
        return BrokenLine(seq if type(seq) is int else None, _why_malformed(tidy, error))
    line.told = tidy
    return line


def _why_malformed(event: dict[str, Any], error: ValueError) -> str:
    """Says what a value should be, where the parser would quote a pattern."""
    for key, kind in (("card", "card"), ("shows", "card"), ("from", "place"), ("to", "place")):
        if str(error).endswith(f"`$.{key}`"):
            return f'an event is malformed: its "{key}", {reprlib.repr(event[key])}, is no {kind}'
    return f"an event is malformed ({error})"


def _tidy(key: str, value: Any) -> Any:
    """Spells cards, places and types our way, wherever an event holds them."""
    if isinstance(value, str):
        if key in ("type", "from", "to"):
            return value.strip().lower()
        return tidy_card(value) if key in ("card", "shows", "pile") else value
    if key == "work" and isinstance(value, list):
        return [_tidy("card", card) for card in value]
    if key == "piles" and isinstance(value, dict):
        return {seat: _tidy("card", card) for seat, card in value.items()}
    if key == "seats" and isinstance(value, dict):
        return {seat: _tidy_face_up(face_up) for seat, face_up in value.items()}
    return value


def _tidy_face_up(face_up: Any) -> Any:
    if not isinstance(face_up, dict):
        return face_up
    return {key: _tidy(key, face_up[key]) for key in ("pile", "work") if key in face_up}


def _convert(fields: object, shape: type[_Shape], hand: int | None = None) -> _Shape:
    try:
        return msgspec.convert(fields, shape, str_keys=True)
    except ValueError as error:
        raise ReplayError(f"it is malformed ({error})", hand) from None
