"""Verdicts that people give themselves: with no camera, or to overrule it."""

from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb, Claim, FalseBoom
from companion.games.display import Choice, Field, Form
from companion.games.game import Setup
from companion.wording import say

VERDICTS = {
    "one-bomb": say("bubble-bomb.verdict.one-bomb"),
    "two-bombs": say("bubble-bomb.verdict.two-bombs"),
    "bubble-bomb": say("bubble-bomb.verdict.bubble-bomb"),
    "false-boom": say("bubble-bomb.verdict.false-boom"),
}


def forms(setup: Setup) -> tuple[Form, ...]:
    seats = tuple(Choice(str(seat), say("bubble-bomb.player", seat=seat)) for seat in setup.people)
    who = (Field("seat", say("bubble-bomb.who"), seats),)
    return tuple(Form(verdict, title, who) for verdict, title in VERDICTS.items())


def claim(verdict: str, seat: int, *, tied: bool = False) -> Claim:
    if verdict == "bubble-bomb":
        return BubbleBomb(seat=seat, tied=tied)
    if verdict == "false-boom":
        return FalseBoom(seat=seat, tied=tied)
    return Boom(seat=seat, tied=tied, points=2 if verdict == "two-bombs" else 1)


def verdict_of(move: Claim) -> str:
    if isinstance(move, Boom):
        return "two-bombs" if move.points == 2 else "one-bomb"
    return "bubble-bomb" if isinstance(move, BubbleBomb) else "false-boom"
