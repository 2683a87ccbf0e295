"""What phones ask for now and then: the games, past matches, and checks of the equipment."""

from typing import Literal

from web.views import Line, Player, Shape, Value


class OptionValue(Shape):
    value: Value
    label: str
    """Empty for a switch."""


class Option(Shape):
    name: str
    label: str
    help: str
    values: tuple[OptionValue, ...]
    """The default comes first."""
    prominent: bool = False


class StepUp(Shape):
    label: str
    options: dict[str, Value]


class GameInfo(Shape):
    id: str
    title: str
    blurb: str
    least: int
    most: int
    options: tuple[Option, ...]
    steps_up: tuple[StepUp, ...] = ()
    takes_presses: bool = False
    cover: tuple[str, ...] = ()
    """Three face ids that show what the game looks like."""


class Summary(Shape):
    id: str
    game: str
    title: str
    started: str
    """ISO 8601, or empty."""
    duration_ms: int
    players: tuple[Player, ...]
    scores: tuple[int, ...]
    winners: tuple[int, ...]


class Record(Shape):
    """How one saved player has done at one game, over finished matches."""

    player: str
    """The player's id."""
    game: str
    title: str
    played: int
    wins: int
    best: int


class Story(Shape):
    summary: Summary
    lines: tuple[Line, ...]
    """Oldest first, with those taken back. Provisional moves that the referee itself revised are left out."""


class Outline(Shape):
    kind: Literal["mat", "piece", "flaw"]
    points: tuple[tuple[float, float], ...]
    """A polygon, as fractions of the picture's width and height."""


class Aim(Shape):
    jpeg: bytes
    """The latest frame, about 800 pixels wide; empty if there is none yet."""
    outlines: tuple[Outline, ...] = ()
    advice: tuple[str, ...] = ()
    """What to change; empty when the picture is good."""


class Check(Shape):
    title: str
    state: Literal["ok", "warning", "failed"]
    text: str
    """What was found and, unless it is ok, how to mend it."""


class KitOrder(Shape, forbid_unknown_fields=True):
    game: str
    paper: Literal["a4", "letter"] = "a4"
    players: int | None = None
    options: dict[str, Value] = {}  # noqa: RUF012 - msgspec copies it
    camera_test: bool = False
    """Only the first sheet."""
    faces: tuple[str, ...] = ()
    """If any: only the pieces that have these faces."""


class File(Shape):
    name: str
    media_type: str
    data: bytes


class Keys(Shape):
    """Stored, so that phones stay joined over a restart. Make them with `web.access.new_keys`."""

    code: str
    secret: str


class Health(Shape):
    """Stable English words for scripts, such as "ok", "none", "lost", "full"."""

    ok: bool
    """False when the match loop is stuck or the store cannot write: /healthz then answers 503."""
    camera: str
    buzzers: str
    store: str
