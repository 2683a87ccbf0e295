"""Effects: the changes that an entry made to the state, which loading applies without judging again."""

from collections.abc import Iterable, Iterator
from typing import Any

Place = tuple[str | int, ...]
Effect = tuple[Place, Any]
"""A place in the state, as plain values, and what stands there now."""


def effects_between(before: Any, after: Any, place: Place = ()) -> Iterator[Effect]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        for key in after:
            yield from effects_between(before[key], after[key], (*place, key))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from effects_between(old, new, (*place, index))
    else:
        yield place, after


def with_effects(state: Any, effects: Iterable[Effect]) -> Any:
    """A new state; the given one is left as it is."""
    for place, value in effects:
        state = _with_value(state, place, value)
    return state


def _with_value(whole: Any, place: Place, value: Any) -> Any:
    if not place:
        return value
    copy = whole.copy()
    copy[place[0]] = _with_value(whole[place[0]], place[1:], value) if len(place) > 1 else value
    return copy
