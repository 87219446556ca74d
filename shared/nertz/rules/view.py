"""What everyone can see of a table."""

from typing import Literal

from msgspec import Struct, field

from nertz.rules.cards import Card
from nertz.rules.formats import format_of_seats
from nertz.rules.house_rules import Rules
from nertz.rules.intents import Level, Nameless, Opponent
from nertz.rules.rungs import Rung
from nertz.rules.trial import Trial

Phase = Literal["waiting", "countdown", "playing", "paused", "between"]

REMOVED_MAX = 64
SILENCED_MAX = 64
FORMER_MAX = 8
DECLINED_MAX = 8


class Stack(Struct, gc=False):
    """Cards of which only the top one shows."""

    count: int = 0
    top: Card | None = None


class Stock(Struct, gc=False):
    count: int = 0


class Foundation(Struct, gc=False):
    top: Card
    seat: int


class Finish(Struct):
    """Who held a seat when a hand ended, and how its cards and total stood."""

    player: str | None
    name: str
    namesake: int
    bot: bool
    level: Level | None
    away: bool
    played: int
    bot_played: int
    left: int
    total: int
    nameless: Nameless | None = None
    rung: Rung | None = None


class Result(Struct):
    """How a hand ended. It stays as it is, whoever leaves or sits down afterwards."""

    out: int | None
    scores: dict[int, int]
    seats: dict[int, Finish] = {}


class SeatRequest(Struct):
    player: str
    allowed: bool = False


class Seat(Struct):
    player: str | None
    name: str
    bot: bool
    level: Level | None = None
    since_seq: int = 0
    wins: int = 0
    namesake: int = 0
    """If the name looked like another at the table, the number that is shown after it."""
    connected: bool = False
    away: bool = False
    leaving: bool = False
    ready: bool = False
    stuck: bool = False
    total: int = 0
    played: int = 0
    pile: Stack = field(default_factory=Stack)
    work: list[list[Card]] = []
    stock: Stock = field(default_factory=Stock)
    waste: Stack = field(default_factory=Stack)
    bot_played: int = 0
    """Of `played`, the cards that a bot played while the seat's person was away."""
    host_seq: int = 0
    """The event that last passed the host's role to this person."""
    former: list[str] = []
    """The players who lost this seat to another device unasked. Each may take it back."""
    request: SeatRequest | None = None
    declined: list[str] = []
    """The players whose requests for this seat were declined since the last deal."""
    nameless: Nameless | None = None
    pile_size: int = 0
    """How many cards the pile was dealt."""
    rung: Rung | None = None

    @property
    def is_person(self) -> bool:
        """To the rules, anyone but a house bot is a person: a guest's program is one."""
        return self.player is not None

    @property
    def is_present(self) -> bool:
        """Whether a person plays these cards. If not, a house bot does."""
        return self.player is not None and not self.away

    def finish(self, ended_by: str | None = None) -> Finish:
        """Records the seat at a hand's end. Whoever ended it is not away, as `back` will say."""
        who = (self.player, self.name, self.namesake, self.bot, self.level)
        away = self.away and ended_by != self.player
        cards = (self.played, self.bot_played, self.pile.count)
        return Finish(*who, away, *cards, self.total, self.nameless, self.rung)


class View(Struct):
    table: str
    rules: Rules
    seats: list[Seat | None]
    public: bool = False
    fixed_decks: bool = False
    original: dict[int, int] = {}
    """What each seat scored when these decks were first played."""
    quick: bool = False
    """Whether quick play opened this table, which then brings its own bots."""
    closed: bool = False
    phase: Phase = "waiting"
    match: int = 0
    hand: int = 0
    replay: str | None = None
    starts_at_ms: int | None = None
    paused_by: int | None = None
    host: int | None = None
    stalls: int = 0
    centre: list[Foundation] = []
    result: Result | None = None
    winner: int | None = None
    removed: list[str] = []
    """The players who may not sit, oldest first."""
    rated: list[str] = []
    """The players for whom this match is rated; between matches, the last one."""
    winners: list[int] = []
    """The seats of the team that won the last match. `winner` is the best of them."""
    scores: list[dict[int, int]] = []
    """The scores of this match's finished hands. An older version kept none."""
    round_end: int = 0
    """Where deals rotate, the number of the hand that ends the present round."""
    title: str = ""
    chat: bool = True
    silenced: list[str] = []
    """The players who may not chat, oldest first."""
    quick_bots: list[Opponent] = []
    """The bots that this quick table brings for one person, if not the usual ones."""
    trial: Trial | None = None

    def __post_init__(self) -> None:
        """Fills in what an older version did not write. Its format does not tell such a view."""
        if self.winner is not None and not self.winners:
            self.winners = [self.winner]
        for number, seat in enumerate(self.seats):
            if seat and seat.work and not seat.pile_size:
                seat.pile_size = max(self.rules.pile_size_of(number), seat.pile.count)

    @property
    def min_format(self) -> int:
        finishes = self.result.seats.values() if self.result else ()
        shown: list[Seat | Finish] = [*self.taken().values(), *finishes]
        if self.trial or self.quick_bots or any(one.rung for one in shown):
            return max(5, self.rules.min_format)
        of_talk = 4 if self.title or self.silenced or not self.chat else 1
        return max(self.rules.min_format, format_of_seats(len(self.seats)), of_talk)

    @property
    def in_hand(self) -> bool:
        return self.phase in ("countdown", "playing", "paused")

    @property
    def in_match(self) -> bool:
        return self.phase != "waiting"

    @property
    def in_round(self) -> bool:
        """Whether deals rotate, and a round has begun whose last hand has not ended."""
        return self.in_match and self.hand < self.round_end + self.in_hand

    @property
    def is_standard(self) -> bool:
        """Whether the table has its game's usual rules, and random deals."""
        return self.rules.is_standard and not self.fixed_decks

    @property
    def can_rate(self) -> bool:
        return self.public and self.is_standard

    def seat(self, number: int) -> Seat:
        """A seat that is known to be taken."""
        seat = self.seats[number]
        if seat is None:
            raise LookupError(f"Seat {number} is empty.")
        return seat

    def taken(self) -> dict[int, Seat]:
        return {number: seat for number, seat in enumerate(self.seats) if seat is not None}

    def people(self) -> dict[int, Seat]:
        return {number: seat for number, seat in enumerate(self.seats) if seat and seat.is_person}

    def staying(self) -> list[Seat]:
        """The people who have not left."""
        return [seat for seat in self.people().values() if not seat.leaving]

    def room(self) -> int:
        """How many more people could sit: in free seats, or in those that bots play for good."""
        return len(self.seats) - len(self.staying())

    def named(self, player: str | None) -> list[Seat | Finish]:
        """All that shows a player's name: their seat, and their part in the result."""
        finishes = self.result.seats.values() if self.result else ()
        shown: list[Seat | Finish] = [*self.people().values(), *finishes]
        return [one for one in shown if one.player == player]

    def has_company(self) -> bool:
        return any(seat and seat.is_present for seat in self.seats)

    def seat_held_by(self, player: str) -> int | None:
        """A player's seat, even if they have left it to a bot until the match ends."""
        return next((n for n, seat in self.people().items() if seat.player == player), None)

    def seat_of(self, player: str) -> int | None:
        """Where a player sits. One who has left in mid-match sits nowhere."""
        for number, seat in enumerate(self.seats):
            if seat and seat.player == player and not seat.leaving:
                return number
        return None
