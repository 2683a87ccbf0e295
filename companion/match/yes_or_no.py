"""Turns any prompt into questions that Yes and No can answer, one after another."""

from collections.abc import Generator
from typing import TypeVar

from companion.games.display import Choice, Field, Picks, Prompt
from companion.wording import Phrase, say

Result = TypeVar("Result")
Questions = Generator[Phrase | None, bool, Result]
"""It yields each question and is sent the answer. None stands for the prompt's own text."""

# Among more numbers than this, halving is quicker than asking for each.
_FEW = 4


def is_yes_or_no(prompt: Prompt) -> bool:
    return len(prompt.actions) == 2 and (prompt.yes_or_no or prompt.actions[0].title == say("common.yes"))


def questions_for(prompt: Prompt) -> Questions[tuple[str, Picks] | None]:
    """Ends with an action's id and picks, or with None if people want none of the actions."""
    if is_yes_or_no(prompt):
        action = prompt.actions[0 if (yield None) else 1]
    else:
        for action in sorted(prompt.actions, key=lambda action: action.id != prompt.best_guess):
            if (yield say("referee.cards.option", option=action.title)):
                break
        else:
            return None
    picks = {}
    for field in action.fields:
        picks[field.name] = yield from _picks(field)
    return action.id, picks


def _picks(field: Field) -> Questions[list[str]]:
    """It goes round until the field has enough."""
    picked: list[str] = []
    are_numbers = len(field.choices) > _FEW and all(choice.value.isdecimal() for choice in field.choices)
    while field.choices:
        offered = [(yield from _halving(field))] if are_numbers and field.most == 1 else field.choices
        for choice in offered:
            is_free = len(picked) < field.most and (field.repeats or choice.value not in picked)
            if is_free and (yield say("referee.cards.choice", field=field.label, choice=choice.label)):
                picked.append(choice.value)
        if len(picked) >= min(field.least, len(field.choices)):
            break
    return picked


def _halving(field: Field) -> Questions[Choice]:
    left = sorted(field.choices, key=lambda choice: int(choice.value))
    while len(left) > 1:
        half = len(left) // 2
        is_more = yield say("referee.cards.more-than", field=field.label, number=int(left[half - 1].value))
        left = left[half:] if is_more else left[:half]
    return left[0]
