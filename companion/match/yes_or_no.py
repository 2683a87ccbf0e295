"""Turns any prompt into questions that Yes and No can answer, one after another."""

from collections.abc import Generator
from typing import TypeVar

from companion.games.display import Field, Picks, Prompt
from companion.wording import Phrase, say

Result = TypeVar("Result")
Questions = Generator[Phrase | None, bool, Result]
"""It yields each question and is sent the answer. None stands for the prompt's own text."""

# Among more numbers than this, halving is quicker than asking for each.
_FEW = 4
# A count is seldom off by more than this, so this many neighbours of it are asked for by name.
_NAMED = 3


def is_yes_or_no(prompt: Prompt) -> bool:
    return len(prompt.actions) == 2 and (prompt.yes_or_no or prompt.actions[0].title == say("common.yes"))


def questions_for(prompt: Prompt) -> Questions[tuple[str, Picks] | None]:
    """Ends with an action's id and picks, or with None if people want none of the actions."""
    if is_yes_or_no(prompt):
        action = prompt.actions[0 if (yield None) else 1]
    elif _is_a_request(prompt):
        action = prompt.actions[0]
    else:
        for action in sorted(prompt.actions, key=lambda action: action.id != prompt.best_guess):
            if (yield say("referee.cards.option", option=action.title)):
                break
        else:
            return None
    picks, before = {}, 0
    for field in action.fields:
        near = field.near[before % len(field.near)] if field.near else None
        picks[field.name] = picked = yield from _picks(field, near)
        before = next((index for index, choice in enumerate(field.choices) if choice.value in picked), 0)
    return action.id, picks


def _is_a_request(prompt: Prompt) -> bool:
    """Such as "Please count": a form to fill in, beside what holds if nobody does."""
    return bool(prompt.actions[0].fields) and [each.id for each in prompt.actions[1:]] == [prompt.best_guess]


def _picks(field: Field, near: int | None) -> Questions[list[str]]:
    """It goes round until the field has enough."""
    if field.most == 1 and len(field.choices) > _FEW and all(c.value.isdecimal() for c in field.choices):
        values = {int(choice.value): choice.value for choice in field.choices}
        return [values[(yield from _number(field, sorted(values), near))]]
    picked: list[str] = []
    while True:
        for choice in field.choices:
            is_free = len(picked) < field.most and (field.repeats or choice.value not in picked)
            if is_free and (yield say("referee.cards.choice", field=field.label, choice=choice.label)):
                picked.append(choice.value)
        if len(picked) >= min(field.least, len(field.choices)):
            return picked


def _number(field: Field, numbers: list[int], near: int | None) -> Questions[int]:
    """The likeliest by name, and the rest by halving. Only a yes to the number itself ends the search."""
    while True:
        left, cut = numbers, near
        while left:
            is_near = cut is not None
            cut = left[(len(left) - 1) // 2] if cut is None else cut
            if len(left) > _NAMED and left[0] <= cut < left[-1]:
                is_more = yield say("referee.cards.more-than", field=field.label, number=cut)
                left = [number for number in left if (number > cut) == is_more]
            if is_near or len(left) <= _NAMED:
                for _, number in sorted((abs(number - cut), number) for number in left)[:_NAMED]:
                    if (yield say("referee.cards.is-it", field=field.label, number=number)):
                        return number
                    left = [other for other in left if other != number]
            cut = None
