"""What phones are shown of the table now. Every text is plain, and already in the phone's language."""

from typing import Literal

from msgspec import Struct

Value = bool | int | str

ANIMALS = (
    "fox", "frog", "panda", "lion", "owl", "rabbit", "cat", "dog", "pig", "penguin", "turtle", "unicorn",
)  # fmt: skip
ROBOT = "robot"
"""The animal of a seat that the computer plays."""
COLOURS = ("orange", "green", "blue", "yellow", "purple", "pink", "teal", "red")


class Player(Struct, frozen=True):
    """An animal or colour that is empty or unknown is drawn as the seat's default."""

    name: str = ""
    """In a match it is never empty ("Seat 2")."""
    animal: str = ""
    colour: str = ""
    head_start_ms: int = 0
    id: str = ""
    """Empty for a guest, who is not saved. For the computer it is what `Start` takes: `computer:fair`."""


class Shown(Struct, frozen=True):
    face: str
    label: str
    """On one match's board, pieces with the same label share one picture."""
    buried: bool = False
    meant: bool = False
    """A hint or the computer's move is about it."""


class Zone(Struct, frozen=True):
    name: str
    title: str
    pieces: tuple[Shown, ...] = ()
    seat: int | None = None
    style: Literal["row", "fan", "pile"] = "row"
    count: int | None = None
    note: str | None = None
    meant: bool = False
    """A prompt is about it."""


class Hint(Struct, frozen=True):
    label: str
    text: str
    pieces: tuple[Shown, ...] = ()


class Board(Struct, frozen=True):
    headline: str
    zones: tuple[Zone, ...] = ()
    active_seat: int | None = None
    facts: tuple[str, ...] = ()
    teams: tuple[tuple[int, ...], ...] = ()
    hints: tuple[Hint, ...] = ()


class Choice(Struct, frozen=True):
    value: str
    label: str
    face: str | None = None
    spot: tuple[str, int | None] | None = None
    """Where a tap on the board picks it: a zone's name and a piece's index, or None for the whole zone."""
    implies: dict[str, str] = {}
    """What that tap fills in for other fields."""


class Field(Struct, frozen=True):
    name: str
    label: str
    choices: tuple[Choice, ...]
    least: int = 1
    most: int = 1
    repeats: bool = False


class Form(Struct, frozen=True):
    id: str
    title: str
    fields: tuple[Field, ...] = ()
    at_hand: bool = False


class Fix(Struct, frozen=True):
    piece: Shown
    source: str
    target: str


class Prompt(Struct, frozen=True):
    id: str
    """The same for as long as this prompt stays up, and never used again once it is answered or gone."""
    kind: Literal["step", "notice", "foul", "question"]
    code: str
    text: str
    seat: int | None = None
    fixes: tuple[Fix, ...] = ()
    actions: tuple[Form, ...] = ()
    best_guess: str | None = None
    zone: str | None = None
    """The name of the zone that it is about."""
    urgent: bool = False
    """It stands above all else, even above a winner."""
    clip: int | None = None
    """The number of the entry whose clip shows what it is about."""


class Runner(Struct, frozen=True):
    seat: int
    behind_ms: float
    exact: bool = True


class Line(Struct, frozen=True):
    """A log entry that has a text."""

    seq: int
    kind: str
    """As in the log: move, adjustment, retraction, foul, notice or question."""
    text: str
    at_ms: int
    scores: tuple[int, ...]
    seat: int | None = None
    code: str = ""
    stands: bool = False
    """A move or adjustment that has not been taken back. Only these can be corrected."""
    provisional: bool = False
    let_stand: bool = False
    unchecked: bool = False
    by_hand: bool = False
    photo_finish: tuple[Runner, ...] = ()
    picture: int | None = None
    """Which picture of the press to ask for, once there is one."""


class Group(Struct, frozen=True):
    pieces: tuple[Shown, ...]
    caption: str = ""
    style: Literal["row", "fan"] = "row"
    follows: bool = False
    """An arrow points to it."""


class Mat(Struct, frozen=True):
    """A mat as it may lie on the table: its centre and its size, in mm."""

    label: str
    seat: int | None
    x: float
    y: float
    turned_deg: float
    width: float
    height: float


class SidePlan(Struct, frozen=True):
    """The mats as they lie for a phone on a box at the table's end."""

    mats: tuple[Mat, ...]
    camera: tuple[float, float]
    """Where the phone stands."""


class Rule(Struct, frozen=True):
    text: str
    picture: tuple[Group, ...] = ()
    mats: tuple[Mat, ...] = ()
    """As they lie under a camera above."""
    side_plan: SidePlan | None = None


class Chapter(Struct, frozen=True):
    title: str
    rules: tuple[Rule, ...]


class Lesson(Struct, frozen=True):
    """What a guided game explains now."""

    number: int
    rule: Rule
    steps: int = 0
    """In the set-up: it is step `number` of so many."""


class Play(Struct, frozen=True):
    """The match on the table. A finished one stays until the next starts, or until it is put away."""

    id: str
    game: str
    title: str
    players: tuple[Player, ...]
    options: dict[str, Value]
    seq: int
    """The log's length."""
    head: int
    """The number of the latest move, adjustment or retraction; 0 if there is none."""
    scores: tuple[int, ...]
    score_texts: tuple[str, ...]
    """By seat: "3 points"."""
    winners: tuple[int, ...]
    board: Board
    prompts: tuple[Prompt, ...] = ()
    latest: tuple[Line, ...] = ()
    """The last three moves and adjustments that stand, oldest first."""
    clips: tuple[int, ...] = ()
    """The numbers of the entries that have a clip."""
    card_question: str | None = None
    """What the Yes and No cards would answer now, at a table that has used them."""
    aid: tuple[str, ...] = ()
    mismatch: bool = False
    takes_presses: bool = False
    live_seats: tuple[int, ...] = ()
    countdown: int | None = None
    first_seat: int = 1
    resumed: bool = False
    """It was loaded at start-up, and nothing was logged since: the page asks "resume or new?"."""
    last_action: Line | None = None
    """The latest move that a player made, if only moves of the table, such as a refill, came after it."""
    lesson: Lesson | None = None
    earlier_lesson: bool = False
    """There is one to go back to."""
    starter_mats: bool = False
    """The starter kit is in view, though the full game was chosen."""
    clock_s: int | None = None
    whole_run: bool = False
    """It is over, and its time can be a record."""
    press_label: str = ""
    """What a buzzer on the screen says."""
    can_end_early: bool = False
    longer: dict[str, Value] = {}
    """The options to change for a longer match."""
    correction: str | None = None
    """The correction that an undo would take back, if it is one."""
    by_hand: bool = False
    """The camera cannot follow this game, so people enter every move."""
    gives_hints: bool = False
    hides_hands: bool = False


class Trouble(Struct, frozen=True):
    """A fault or a flaw of the picture, and what to do about it. It is listed for as long as it lasts."""

    code: str
    text: str


class Announcement(Struct, frozen=True):
    id: int
    """Rises, also from match to match."""
    text: str
    sound: str = ""
    """The name of a tune."""


class Pairing(Struct, frozen=True):
    seats: int
    next_seat: int | None
    """Whose buzzer to press now; None when all are paired and saved."""


class DeckCheck(Struct, frozen=True):
    game: str
    total: int
    missing: tuple[Shown, ...]
    """One face of each piece that the camera has not seen since the check began."""


class View(Struct, frozen=True):
    play: Play | None = None
    camera: Literal["watching", "hand", "starting", "lost", "none"] = "none"
    """`hand`: something moves over the table. `none`: this table is run without a camera."""
    buzzers: int = 0
    """How many wired buzzers there are."""
    troubles: tuple[Trouble, ...] = ()
    announcements: tuple[Announcement, ...] = ()
    """The last few that are still true, oldest first. An undo, a correction or a new match empties it."""
    speaker: bool = False
    """Whether the table's own speaker can speak."""
    volume: int = 0
    """Of that speaker, from 0 (off) to 100."""
    spoken_language: str = "en"
    pairing: Pairing | None = None
    deck_check: DeckCheck | None = None
    recording: Literal["none", "running", "ready"] = "none"
    can_shut_down: bool = False
    stored: int = 0
    """Changes when a player or a past match is saved, deleted or imported."""
    saved: bool = True
    """Whether all that is shown is on the disk."""
    recording_left_s: int = 0
    """While it is running; 0 once the file is being made."""
    recording_bytes: int = 0
    wired_seats: tuple[int, ...] = ()
    """The seats whose wired buzzer has ever been pressed. Any other pin may have nothing on it."""
