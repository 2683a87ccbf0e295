"""What a game shows on phones, in terms that the pages draw without knowing a rule.

Pieces are named by face id. Only what every player may see belongs in here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.errors import CompanionError
from companion.wording import Phrase, say

__all__ = ["Board", "Choice", "Field", "Fix", "Form", "Hint", "Picks", "Prompt", "Shown", "Spot", "ZoneView"]


@dataclass(frozen=True)
class Shown:
    face: str
    label: Phrase
    """Its name, for screen readers."""
    buried: bool = False


@dataclass(frozen=True)
class ZoneView:
    name: str
    title: Phrase
    pieces: tuple[Shown, ...] = ()
    seat: int | None = None
    style: Literal["row", "fan", "pile"] = "row"
    count: int | None = None
    """How many pieces it holds, where not all are drawn."""
    note: Phrase | None = None


@dataclass(frozen=True)
class Hint:
    """Help that a learner may ask for: "What could a 9 take here?"."""

    label: Phrase
    text: Phrase
    pieces: tuple[Shown, ...] = ()


@dataclass(frozen=True)
class Board:
    headline: Phrase
    """Whose turn and which step, or what to do now. It is spoken when the active seat changes."""
    zones: tuple[ZoneView, ...] = ()
    active_seat: int | None = None
    facts: tuple[Phrase, ...] = ()
    teams: tuple[tuple[int, ...], ...] = ()
    hints: tuple[Hint, ...] = ()


class Spot(NamedTuple):
    """A place on the board: a piece by its index in the zone's view, or the whole zone."""

    zone: str
    piece: int | None = None


@dataclass(frozen=True)
class Choice:
    value: str
    label: Phrase
    face: str | None = None
    spot: Spot | None = None
    """When playing by hand, a tap here picks this choice. The first form that names a spot has it."""
    implies: tuple[tuple[str, str], ...] = ()
    """Fields and their obvious values, filled in when this is picked on the board or at hand."""


@dataclass(frozen=True)
class Field:
    """One question of a form: pick between `least` and `most` of the choices, in order."""

    name: str
    label: Phrase
    choices: tuple[Choice, ...]
    least: int = 1
    most: int = 1
    repeats: bool = False
    """Whether one choice may be picked more than once."""
    near: tuple[int, ...] = ()
    """Among numbers: where the Yes and No cards begin their search. One number, or one for each choice of
    the field before."""


Picks = Mapping[str, Sequence[str]]
"""The values picked in a form, by field name."""


@dataclass(frozen=True)
class Form:
    """A button. With fields, it first asks for them. Ids are unique among the forms on offer."""

    id: str
    title: Phrase
    fields: tuple[Field, ...] = ()
    at_hand: bool = False
    """It is what happens next. By hand, the first such form's first field lies under the thumb."""

    def check(self, picks: Picks) -> Picks:
        """The picks, with every field present; raises unless they are what the form offers."""
        whole = {field.name: tuple(picks.get(field.name, ())) for field in self.fields}
        for field in self.fields:
            picked = whole[field.name]
            if (
                not field.least <= len(picked) <= field.most
                or not set(picked) <= {choice.value for choice in field.choices}
                or (not field.repeats and len(set(picked)) < len(picked))
            ):
                raise CompanionError(say("common.bad-choice", field=field.label))
        return whole


@dataclass(frozen=True)
class Fix:
    """One arrow in the picture of a foul: move this from here to there."""

    piece: Shown
    source: Phrase
    target: Phrase


@dataclass(frozen=True)
class Prompt:
    """Something that the table should know or answer now. It goes away by itself once it is dealt with."""

    kind: Literal["step", "notice", "foul", "question"]
    code: str
    text: Phrase
    seat: int | None = None
    fixes: tuple[Fix, ...] = ()
    actions: tuple[Form, ...] = ()
    best_guess: str | None = None
    """For a question: the id of the action that holds if nobody answers."""
    zone: str | None = None
    """The place that it is about, which phones point at."""
    urgent: bool = False
    """A step or notice that stands first on the page, as every foul and question does."""
    spoken: bool = False
    """A step that is said aloud, as every other kind is."""
    yes_or_no: bool = False
    """The Yes card picks the first of its two actions and No the second, though no button says "Yes"."""
    spots: tuple[Spot, ...] = ()
    """The pieces and places that phones mark on the board."""

    def is_same_as(self, other: "Prompt") -> bool:
        """A prompt with nothing to answer stays the same one while its words count down."""
        if (self.code, self.seat, self.actions) != (other.code, other.seat, other.actions):
            return False
        return self.text == other.text if self.actions else self.kind == other.kind
