"""What phones ask for now and then: the games, past matches, and checks of the equipment."""

from typing import Any, Literal

from msgspec import Struct

from web.views import Board, Fix, Line, Player, Value


class OptionValue(Struct, frozen=True):
    value: Value
    label: str
    """Empty for a switch."""


class Option(Struct, frozen=True):
    name: str
    label: str
    help: str
    values: tuple[OptionValue, ...]
    """The default comes first."""
    prominent: bool = False
    with_starter: bool = True
    """It can be changed in the starter game."""


class StepUp(Struct, frozen=True):
    label: str
    options: dict[str, Value]


Way = Literal["starter", "full", "stickers"]


class MatInfo(Struct, frozen=True):
    id: str
    """For `KitOrder.faces`."""
    label: str
    edition: int
    way: Way = "full"
    """The way of making the kit that has this mat."""


class GameInfo(Struct, frozen=True):
    id: str
    title: str
    blurb: str
    least: int
    most: int
    most_in_starter: int
    options: tuple[Option, ...]
    steps_up: tuple[StepUp, ...] = ()
    takes_presses: bool = False
    cover: tuple[str, ...] = ()
    """Three face ids that show what the game looks like."""
    mats: tuple[MatInfo, ...] = ()
    """Those that can be printed again."""
    spare_cards: str = ""
    """What its cards that have only a back are called, if it has any."""
    computer_levels: tuple[str, ...] = ()
    """None if the computer cannot play it."""
    rival_paces_s: dict[str, int] = {}
    """Where the computer is a rival with no pieces: its seconds for a point, by level."""


class Summary(Struct, frozen=True):
    id: str
    game: str
    title: str
    started: str
    """ISO 8601, or empty."""
    duration_ms: int
    players: tuple[Player, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    first_seat: int = 1
    ended: str = ""
    """Like `started`."""
    teams: tuple[tuple[int, ...], ...] = ()


class BestTime(Struct, frozen=True):
    rules: str
    """How they differ from the usual ones; empty if they do not."""
    seconds: int


class Record(Struct, frozen=True):
    """How one saved player has done at one game, over finished matches."""

    player: str
    """The player's id."""
    game: str
    title: str
    played: int
    wins: int
    best: int
    best_s: int | None = None
    """The best time alone against the clock, under the rules that were played last."""
    best_times: tuple[BestTime, ...] = ()
    with_computer: bool = False
    """Matches in which the computer had a seat have a record of their own."""


class MatchLog(Struct, frozen=True):
    summary: Summary
    lines: tuple[Line, ...]
    """Oldest first, with those taken back. Provisional moves that the referee itself revised are left out."""


class ShownCards(Struct, frozen=True, forbid_unknown_fields=True):
    """The cards of a hidden hand that its owner shows for a hint, as values of the hint's form."""

    cards: tuple[str, ...] = ()


class Hint(Struct, frozen=True):
    text: str
    fixes: tuple[Fix, ...]
    board: Board
    """With the move's pieces and places `meant`."""


class Moment(Struct, frozen=True):
    seq: int
    """The move that was played."""
    text: str
    fixes: tuple[Fix, ...]


class Review(Struct, frozen=True):
    """One person's best move of a match, and one that would have been better than what they played."""

    seat: int
    best: Moment | None
    better: Moment | None


OutlineKind = Literal["mat", "place", "unread-place", "piece", "flaw"]


class Outline(Struct, frozen=True):
    kind: OutlineKind
    points: tuple[tuple[float, float], ...]
    """A polygon, as fractions of the picture's width and height."""


class Aim(Struct, frozen=True):
    jpeg: bytes
    """The latest frame, about 800 pixels wide; empty if there is none yet."""
    outlines: tuple[Outline, ...] = ()
    advice: tuple[str, ...] = ()
    """The one thing to change next; empty when the picture is good."""
    edition: int | None = None
    """The edition of the kits that suits the camera, while the camera test lies under it."""
    code: str = ""
    """The advice's, which is stable."""


class Check(Struct, frozen=True):
    title: str
    state: Literal["ok", "warning", "failed"]
    text: str
    """What was found and, unless it is ok, how to mend it."""
    id: str = ""
    """Stable, for scripts."""


class KitOrder(Struct, frozen=True, forbid_unknown_fields=True):
    game: str
    paper: Literal["a4", "letter"] = "a4"
    players: int | None = None
    options: dict[str, Value] = {}
    camera_test: bool = False
    """Only the first sheet."""
    faces: tuple[str, ...] = ()
    """If any: only the pieces that have these faces. A mat's id does too, and each `back` is one card."""
    edition: Literal[1, 2] | None = None
    """By default the game's main one; for a reprint, the one that the table has seen."""
    images: bool = False
    """A ZIP file of the pieces' pictures for a print service, in place of the PDF."""
    stickers: bool | None = None
    """Labels for the boxed game. By default not, but for a reprint if the table has seen their mats."""
    round_labels: bool = False
    low_ink: bool = False
    stand: bool = False
    """Only a page to fold a stand for the phone from."""
    answer_cards: bool = False
    """Only a page with the Yes, No, Undo and Help cards."""


class KitEffort(Struct, frozen=True):
    text: str
    """The sheets, their paper, the cuts and the minutes, in words."""
    sheets: int
    cuts: int
    minutes: int


class SeenKit(Struct, frozen=True):
    """What the camera last saw of a game."""

    edition: int | None = None
    stickers: bool = False


class StarterKit(Struct, frozen=True):
    game: str
    players: int
    sheets: int
    cuts: int
    minutes: int
    """To print and cut it, estimated."""


class File(Struct, frozen=True):
    name: str
    media_type: str
    data: bytes


class Keys(Struct, frozen=True):
    """The join code, and the secret that signs cookies.

    Stored, so that phones stay joined over a restart. Make them with `web.access.new_keys`.
    """

    code: str
    secret: str


class Health(Struct, frozen=True):
    """The answer of `/healthz`. Each part is {"ok": bool, "code": a stable word, "values": {...}}."""

    ok: bool
    """False when the match loop is stuck or the store cannot write: /healthz then answers 503."""
    camera: dict[str, Any]
    buzzers: dict[str, Any]
    store: dict[str, Any]
