"""All that a joined phone can change. They arrive checked against these shapes and limits.

A command names what the phone was looking at (`replaces`, `prompt`, `head`). If that is no longer so, it is
refused as stale, which makes a double tap, or two phones at once, act once.
"""

from typing import Annotated, Literal

import msgspec

from web.views import Player, Value

Id = Annotated[str, msgspec.Meta(max_length=120)]
# Far more than any table has. Each game refuses what is too many for it.
_MOST_SEATS = 99
Seat = Annotated[int, msgspec.Meta(ge=1, le=_MOST_SEATS)]
Seq = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Picks = dict[Id, Annotated[tuple[Id, ...], msgspec.Meta(max_length=200)]]
Options = Annotated[dict[Id, Value], msgspec.Meta(max_length=30)]
LaterMoves = Literal["ask", "take-back", "let-stand"]
"""For later moves that a correction does not fit. With "ask", it is refused with a list of them."""


def _kebab(name: str) -> str:
    return "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in name)[1:]


class _Command(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="do", tag=_kebab):
    pass


class Start(_Command, frozen=True):
    """Start a match. An unfinished one stays in the history. A rematch is a Start with the same choices."""

    game: Id
    players: Annotated[tuple[Id, ...], msgspec.Meta(max_length=_MOST_SEATS)]
    """By seat: a saved player's id, "" for a guest, or `computer:` and a level."""
    replaces: Id | None = None
    """The id of the match on the table; None if there is none."""
    options: Options = {}
    first_seat: Seat = 1
    guided: bool = False
    """Walk through the set-up, and explain each rule when it first matters."""


class SkipLesson(_Command, frozen=True):
    """In a guided match: the lesson with this number is done. With no number, the guide falls silent."""

    match: Id
    number: Seq | None = None


class RecallLesson(_Command, frozen=True):
    """In a guided match: show the lesson before the one with this number, which is on show, if any is."""

    match: Id
    number: Seq | None = None


class Hint(_Command, frozen=True):
    """Ask for one good move, as the Help card does. The whole table sees and hears it."""

    match: Id
    seat: Seat


class PutAway(_Command, frozen=True):
    """Clear the table. The match stays in the history."""

    match: Id


class Resume(_Command, frozen=True):
    """Put a stored match on the table. For the one that is there already, it only ends `Play.resumed`."""

    match: Id


class Answer(_Command, frozen=True):
    prompt: Id
    action: Id
    picks: Picks = {}


class _Change(_Command, frozen=True):
    """Stale unless `match` is on the table and `head` is its `Play.head`."""

    match: Id
    head: Seq


class Enter(_Change, frozen=True):
    """A move by hand, now or in place of an entry. An illegal one is refused with `may_stand`."""

    form: Id
    picks: Picks = {}
    instead_of: Seq | None = None
    let_stand: bool = False
    later: LaterMoves = "ask"


class StrikeOut(_Change, frozen=True):
    seq: Seq
    later: LaterMoves = "ask"


class Undo(_Change, frozen=True):
    pass


class EndEarly(_Change, frozen=True):
    """End the match now, with its final scoring and a winner."""


class Adjust(_Change, frozen=True):
    seat: Seat
    points: Annotated[int, msgspec.Meta(ge=-200, le=200)]


class Buzz(_Command, frozen=True):
    """A key or a phone as a buzzer: an inexact press, stamped as `do` is called, with a wide tie window."""

    seat: Seat


class SavePlayer(_Command, frozen=True):
    """Create or change a saved player. The phone makes up a new player's id."""

    id: Annotated[str, msgspec.Meta(pattern=r"^[\w-]{1,64}\Z")]
    name: Annotated[str, msgspec.Meta(min_length=1, max_length=40)]
    animal: Id = ""
    colour: Id = ""
    head_start_ms: Annotated[int, msgspec.Meta(ge=0, le=2000)] = 0
    was: Player | None = None
    """As the phone saw them. Only what differs from this is changed, and a deleted player stays deleted."""


class DeletePlayer(_Command, frozen=True):
    """Delete a saved player. Their matches stay, without their name."""

    id: Id


class DeleteMatch(_Command, frozen=True):
    """Delete a match with its pictures. If it is on the table, the table is cleared."""

    match: Id


class Pair(_Command, frozen=True):
    """Begin to pair buzzers with seats 1 to `seats`; 0 ends or cancels that."""

    seats: Annotated[int, msgspec.Meta(ge=0, le=_MOST_SEATS)]


class CheckDeck(_Command, frozen=True):
    """Begin to tick off the game's pieces as the camera sees them; None ends that."""

    game: Id | None
    options: Options = {}
    stickers: bool = False
    """A piece counts only once each of its labels has been read in its place."""


class SetSound(_Command, frozen=True):
    """Set the volume and language of the table's own speaker. They are remembered."""

    volume: Annotated[int, msgspec.Meta(ge=0, le=100)]
    language: Id


class StartRecording(_Command, frozen=True):
    """Make a short recording for a bug report. It ends by itself: `View.recording` becomes "ready"."""


class RenewCode(_Command, frozen=True):
    """Store new keys, which signs every other phone out."""


class ShutDown(_Command, frozen=True):
    anyway: bool = False
    """Without it, the command is refused while moves are not saved."""


Command = (
    Start | PutAway | Resume | Answer | Enter | StrikeOut | Undo | Adjust | Buzz | SavePlayer | DeletePlayer
    | DeleteMatch | Pair | CheckDeck | SetSound | StartRecording | RenewCode | ShutDown
    | SkipLesson | RecallLesson | EndEarly | Hint
)  # fmt: skip
