"""What every game supplies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.games.coach import Coach
from companion.games.display import Board, Fix, Form, Picks
from companion.games.legal_moves import LegalMoves
from companion.games.rulebook import Rule, Rulebook
from companion.table.layout import Layout
from companion.table.pieces import Face, Piece
from companion.wording import Phrase, say

__all__ = ["JUST_KEEP_SCORE", "STARTER", "Foul", "Game", "IllegalMove", "Option", "Rules", "Setup", "Value"]

State = TypeVar("State")
Move = TypeVar("Move")

Value = bool | int | str


@dataclass(frozen=True)
class Option:
    """A choice that players make before a match.

    Its words are `GAME.option.NAME`, `.help` behind that and, unless it is a switch, `.VALUE`.
    """

    name: str
    values: tuple[Value, ...] = (False, True)
    """The default comes first."""
    prominent: bool = False
    """Offered at once on the start page, as Bohnanza's levels are; the others are folded away."""


JUST_KEEP_SCORE = Option("just-keep-score", prominent=True)
"""For a game with turns: no foul is shown or spoken, and play is followed as it happens."""
STARTER = Option("starter", prominent=True)
"""The short game of the starter kit. A game that offers it has `starter.toml` and `kit/starter_art.py`."""
MOST_STARTER_PLAYERS = 3

LEVELS = ("easy", "fair", "strong")
BEST_RUN, OWN_PACE = "best", "pace"
"""Two more levels, for a rival in a race."""


class Computer(msgspec.Struct, frozen=True, omit_defaults=True):
    """A seat that the computer plays."""

    seat: int
    level: str
    seconds: int = 0
    """For a rival: how long the best run took, or how long it needs for a point at its own pace."""


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All that the rules need to know about one match. It is stored with the match."""

    game: str
    players: int
    options: dict[str, Value]
    """Every option of the game."""
    data: dict[str, Any]
    """The deck lists and house numbers, as plain values of the game's `data_shape`."""
    first_seat: int = 1
    stickers: bool | msgspec.UnsetType = msgspec.UNSET
    """Only for printing and filming. A match does not have it: a table knows the pieces by their mats."""
    computers: tuple[Computer, ...] | msgspec.UnsetType = msgspec.UNSET

    @property
    def computer_seats(self) -> dict[int, Computer]:
        return {computer.seat: computer for computer in self.computers or ()}

    @property
    def people(self) -> tuple[int, ...]:
        """The seats that the computer does not play."""
        return tuple(seat for seat in self.seats if seat not in self.computer_seats)

    @property
    def seats(self) -> range:
        return range(1, self.players + 1)

    @property
    def just_keeps_score(self) -> bool:
        return bool(self.options.get(JUST_KEEP_SCORE.name))

    @property
    def has_stickers(self) -> bool:
        return self.stickers is True

    def with_stickers(self) -> "Setup":
        """The same game, played with the boxed game's pieces and labels on them."""
        return msgspec.structs.replace(self, stickers=True)

    @property
    def is_starter(self) -> bool:
        return bool(self.options.get(STARTER.name))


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
    """A game's rules for one set-up.

    Pure: no I/O, clock or randomness. Chance is a move. Seats count from 1.

    States and moves are frozen msgspec Structs, and moves are tagged. Both are stored in logs and exported,
    so they hold no hidden card, their fields keep their names, and a new field has a default.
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
    """All that the rest of the program knows about a game.

    Its words are `GAME.title`, `GAME.blurb`, `GAME.score` (with a count) and those that `aid` lists.
    """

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
    """The main kit's mats."""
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
    rulebook: Callable[[Setup], Rulebook] | None = None
    """The rules with pictures. Without it, `aid` has to do."""
    early_end: Move | None = None
    """The move that ends a match before its time, with its final scoring."""
    longer: Callable[[Setup], Mapping[str, Value]] = lambda _setup: {}
    """The options to change for a longer match than this one, if there is such a thing."""
    sounds: Mapping[str, str] = field(default_factory=dict)
    """The names of the speaker's tunes for a `score` and for a `press` that counts."""
    other_layouts: tuple[Layout, ...] = ()
    """Mats for other options, and those of an earlier edition that people have printed."""
    choose_layout: Callable[[Setup], Layout] | None = None
    """Which mats of the main edition suit a set-up, where it has several."""
    choose_boxed_layout: Callable[[Setup], Layout] | None = None
    """The same for the boxed game's own pieces, with stickers on them. The game's art needs a `picture`."""
    coach: Callable[["Game[State, Move]", Setup], Coach[State, Move]] = Coach
    """With `legal_moves`: the words for the computer's moves and for hints."""
    rival_paces_s: Mapping[str, int] = field(default_factory=dict)
    """In a race whose referee lets the computer score with no pieces: its seconds for a point, by level."""
    legal_moves: Callable[[Setup], LegalMoves[State, Move]] | None = None
    """Without it, the computer cannot take a seat, and suggests no moves."""

    @property
    def layouts(self) -> tuple[Layout, ...]:
        """The earliest edition's first."""
        return tuple(sorted((self.layout, *self.other_layouts), key=lambda layout: layout.edition))

    def layout_for(self, setup: Setup, edition: int | None = None) -> Layout:
        """The mats that are printed for a set-up, by default in the game's main edition."""
        edition = edition or self.layout.edition
        if setup.has_stickers:
            if self.choose_boxed_layout is None or edition != self.layout.edition or setup.is_starter:
                raise CompanionError(say("kit.stickers.none", game=self.title))
            return self.choose_boxed_layout(setup)
        if edition == self.layout.edition and self.choose_layout:
            return self.choose_layout(setup)
        for layout in self.layouts:
            if layout.edition == edition:
                return layout
        raise CompanionError(say("kit.unknown-edition", game=self.title, edition=edition))

    @property
    def title(self) -> Phrase:
        return say(f"{self.id}.title")

    def needs_mat(self, setup: Setup, seat: int | None) -> bool:
        return not (self.rival_paces_s and seat in setup.computer_seats)

    def rulebook_for(self, setup: Setup) -> Rulebook:
        return self.rulebook(setup) if self.rulebook else Rulebook(turn=tuple(map(Rule, self.aid(setup))))
