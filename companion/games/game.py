"""What every game supplies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.games.display import Board, Fix, Form, Picks
from companion.table.layout import Layout
from companion.table.pieces import Face, Piece
from companion.wording import Phrase, say

State = TypeVar("State")
Move = TypeVar("Move")

Value = bool | int | str


@dataclass(frozen=True)
class Option:
    """Its words are `GAME.option.NAME`, `.help` behind that and, unless it is a switch, `.VALUE`."""

    name: str
    values: tuple[Value, ...] = (False, True)
    """The default comes first."""
    prominent: bool = False
    """Offered at once on the start page, as Bohnanza's levels are; the others are folded away."""


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that the rules need to know about one match. It is stored with the match."""

    game: str
    players: int
    options: dict[str, Value]
    """Every option of the game."""
    data: dict[str, Any]
    """The deck lists and house numbers, as plain values of the game's `data_shape`."""
    first_seat: int = 1

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)


@dataclass(frozen=True)
class Foul:
    """A broken rule: its stable code, one sentence, and what to move where to put it right."""

    code: str
    text: Phrase
    seat: int | None = None
    fixes: tuple[Fix, ...] = ()


class IllegalMove(CompanionError):
    def __init__(self, foul: Foul) -> None:
        super().__init__(foul.text)
        self.foul = foul


class Rules(Protocol[State, Move]):
    """Pure: no I/O, clock or randomness. Chance is a move. Seats count from 1.

    States and moves are frozen msgspec Structs, and moves are tagged. Both are stored in logs and
    exported, so they hold no hidden card, their fields keep their names, and a new field has a default.
    """

    @property
    def state_shape(self) -> type[State]: ...

    @property
    def move_shape(self) -> Any:
        """The union of the game's move Structs."""

    def start(self) -> State: ...

    def play(self, state: State, move: Move, *, let_stand: bool = False) -> State:
        """Raises IllegalMove. With `let_stand` it raises only for a move that cannot be carried out."""

    def adjust(self, state: State, seat: int, points: int) -> State: ...

    def scores(self, state: State) -> tuple[int, ...]: ...

    def winners(self, state: State) -> tuple[int, ...]:
        """Empty until the game is over."""

    def mover(self, move: Move) -> int | None: ...

    def describe(self, state: State, move: Move) -> Phrase:
        """One sentence about a move that is played from `state`."""

    def board(self, state: State) -> Board: ...

    def forms(self, state: State) -> tuple[Form, ...]:
        """The moves that can be entered by hand now; enough to play a whole game with no camera."""

    def entered(self, state: State, form_id: str, picks: Picks) -> Move:
        """The move that a filled-in form stands for. The picks have passed `Form.check`."""


@dataclass(frozen=True)
class Game(Generic[State, Move]):
    """Its words are `GAME.title`, `GAME.blurb`, `GAME.score` (with a count) and those that `aid` lists."""

    id: str
    players: range
    options: tuple[Option, ...]
    data_shape: type[msgspec.Struct]
    """Checks `data.toml` in the game's package, or the file that an owner puts in its place."""
    every_piece: tuple[Piece, ...]
    """All that any deck list can ask for, each with its tags in the catalogue."""
    pieces: Callable[[Setup], tuple[Piece, ...]]
    """Those that one match is played with."""
    layout: Layout
    rules: Callable[[Setup], Rules[State, Move]]
    """Raises CompanionError for options that do not go together."""
    aid: Callable[[Setup], tuple[Phrase, ...]]
    """The rules on one screen."""
    name_of: Callable[[Face], Phrase] = lambda face: say(face.id)
    """What people call a face: "pink triangle"."""
    hides_hands: Callable[[Setup], bool] = lambda _setup: False
    """Whether the camera may glimpse secrets, so that its pictures must stay off the phones."""
    steps_up: tuple[Mapping[str, Value], ...] = field(default=())
    """Sets of options from easy to hard, worded as `GAME.step.N` from 1, to offer as what to try next."""

    @property
    def title(self) -> Phrase:
        return say(f"{self.id}.title")
