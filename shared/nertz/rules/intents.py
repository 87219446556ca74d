"""What a player can ask for. Each class is also the frame that asks for it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from nertz.rules.cards import Card
from nertz.rules.places import Place

Level = Literal["easy", "medium", "hard"]
"""How well a house bot plays."""

SeatNumber = Annotated[int, Meta(ge=0, le=999)]

NO_ID = 0


class BaseIntent(
    Struct,
    tag_field="type",
    kw_only=True,
    frozen=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
):
    id: Annotated[int, Meta(ge=1, lt=2**53)] = NO_ID


class Sit(BaseIntent, tag="sit", frozen=True):
    seat: SeatNumber | None = None


class Leave(BaseIntent, tag="leave", frozen=True):
    pass


class Ready(BaseIntent, tag="ready", frozen=True):
    pass


class Start(BaseIntent, tag="start", frozen=True):
    pass


class AddBot(BaseIntent, tag="add_bot", frozen=True):
    level: Level


class Free(BaseIntent, tag="free", frozen=True):
    seat: SeatNumber


class Pause(BaseIntent, tag="pause", frozen=True):
    pass


class Resume(BaseIntent, tag="resume", frozen=True):
    pass


class Move(BaseIntent, tag="move", frozen=True):
    card: Card
    source: Place = field(name="from")
    to: Place


class Flip(BaseIntent, tag="flip", frozen=True):
    pass


class SayStuck(BaseIntent, tag="stuck", frozen=True):
    pass


class Call(BaseIntent, tag="call", frozen=True):
    pass


Play = Move | Flip | SayStuck | Call
"""What a seat can do with its cards."""

Intent = Sit | Leave | Ready | Start | AddBot | Free | Pause | Resume | Play
