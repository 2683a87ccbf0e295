"""Which bombs a player's chips match."""

from collections.abc import Collection, Iterable

from companion.builtin.bubble_bomb.rules.pieces import BOMBS, FACES, HAND
from companion.games.display import Shown
from companion.wording import Phrase, say

_FLIPPING_FACES = tuple(face.id for bomb in BOMBS for face in bomb.faces)


def _all_different(chips: Collection[str], feature: str) -> bool:
    return len({FACES[chip].shows[feature] for chip in chips}) == len(chips)


def fit_bubble_bomb(chips: Collection[str]) -> bool:
    """Whether these chips are seven colours and seven symbols, or part of that."""
    return _all_different(chips, "colour") and _all_different(chips, "symbol")


def fit(chips: Collection[str], bomb: str) -> bool:
    """Whether these chips match a bomb's face, or could with more chips."""
    ((feature, wanted),) = FACES[bomb].shows.items()
    if feature == "each":
        return _all_different(chips, str(wanted))
    return all(FACES[chip].shows[feature] == wanted for chip in chips)


def fitting(chips: Collection[str], bombs: Iterable[str] = _FLIPPING_FACES) -> tuple[str, ...]:
    """Those of the bombs' faces that the chips fit; by default, of both sides of every bomb."""
    return tuple(bomb for bomb in bombs if len(chips) <= HAND and fit(chips, bomb))


def name_of(face: str) -> Phrase:
    words = {feature: say(f"bubble-bomb.{feature}.{value}") for feature, value in FACES[face].shows.items()}
    return say("bubble-bomb.chip", **words) if len(words) > 1 else next(iter(words.values()))


def shown(faces: Iterable[str]) -> tuple[Shown, ...]:
    return tuple(Shown(face, name_of(face)) for face in faces)
