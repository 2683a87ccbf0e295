"""Bubble Bomb's illustrated rules."""

from collections.abc import Iterable, Iterator

from companion.builtin.bubble_bomb.rules.bombs import shown
from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules, Standings
from companion.builtin.bubble_bomb.rules.pieces import (
    BOMBS,
    BUBBLE_BOMB,
    CENTRE,
    COLOURS,
    HAND,
    OTHER_SIDE,
    STARTER_CHIPS,
    SYMBOLS,
    bombs_of,
)
from companion.games.display import Shown
from companion.games.game import Setup
from companion.games.rulebook import Group, Rule, Rulebook, holds, lay_the_mats
from companion.wording import say


def _chips(looks: Iterable[tuple[int, int]]) -> tuple[Shown, ...]:
    """By the numbers of their colour and symbol. They are among those that every kit has."""
    faces = {tuple(face.shows.values()): face.id for chip in STARTER_CHIPS for face in chip.faces}
    return shown(faces[COLOURS[colour], SYMBOLS[symbol]] for colour, symbol in looks)


_PINK_BOMB, _BLUE_BOMB = (shown([bomb.faces[0].id]) for bomb in BOMBS[:2])
_EACH_COLOUR, _EACH_SYMBOL = (shown([face.id]) for face in BOMBS[-1].faces)
_TILE = shown([BUBBLE_BOMB.faces[0].id])
_PINK = _chips((0, symbol) for symbol in (0, 3, 3, 1, 4, 0, 5))
_BLUE = _chips((1, symbol) for symbol in range(HAND))
_ALL_DIFFERENT = _chips(enumerate((5, 6, 2, 3, 4, 0, 1)))
_JUMBLE = _chips(((0, 0), (2, 3), (1, 1), (0, 3), (3, 4), (1, 0), (5, 1), (2, 1), (4, 3)))


def rulebook(setup: Setup) -> Rulebook:
    rules = BubbleBombRules(setup)
    return Rulebook(tuple(_set_up(setup)), tuple(_play(rules)), _examples(rules), tuple(_end(rules)))


def _set_up(setup: Setup) -> Iterator[Rule]:
    yield lay_the_mats(say("bubble-bomb.rules.mats"))
    bombs = (*shown(bomb.faces[number % 2].id for number, bomb in enumerate(bombs_of(setup))), *_TILE)
    yield Rule(say("bubble-bomb.rules.bombs"), (Group(bombs),), is_done=holds("bombs", len(bombs)))
    yield Rule(say("bubble-bomb.rules.centre"), (Group(_JUMBLE),), is_done=holds("centre", CENTRE))
    yield Rule(
        say("bubble-bomb.rules.chips"),
        (Group(_JUMBLE[:HAND]),),
        is_done=lambda table: all(holds(f"seat{seat}.chips", HAND)(table) for seat in setup.people),
    )


def _before_the_race(_state: Standings) -> bool:
    return True


def _play(rules: BubbleBombRules) -> Iterator[Rule]:
    chip = _JUMBLE[1]
    flip = Group((chip,)), Group(shown([OTHER_SIDE[chip.face]]), say("bubble-bomb.other-side"), follows=True)
    match = Group(_PINK), Group(_PINK_BOMB, follows=True)
    colours = _chips((colour, colour % 3) for colour in range(HAND))
    yield Rule(say("bubble-bomb.rules.goal"), match, matters=_before_the_race)
    yield Rule(
        say("bubble-bomb.rules.each"),
        (Group(colours), Group(_EACH_COLOUR, follows=True)),
        matters=_before_the_race,
    )
    yield Rule(say("bubble-bomb.rules.flip"), flip, matters=_before_the_race)
    yield Rule(
        say("bubble-bomb.rules.point"),
        (Group(_PINK_BOMB), Group(shown([OTHER_SIDE[_PINK_BOMB[0].face]]), follows=True)),
        matters=_before_the_race,
    )
    false = "bubble-bomb.aid.false-point" if rules.false_boom_costs else "bubble-bomb.aid.false"
    yield Rule(
        say(false, seconds=f"{rules.house.lock_seconds:g}"), matters=_before_the_race, fouls=("false-boom",)
    )
    if rules.is_alone or rules.setup.is_starter:
        yield Rule(say("bubble-bomb.aid.stuck"), matters=_before_the_race)
    if not rules.is_alone:
        yield Rule(say("bubble-bomb.rules.first"))
    if rules.allows_banzai:
        lacking = Group(_PINK[:-1]), Group(_PINK[-1:], say("bubble-bomb.rules.banzai-call"))
        yield Rule(say("bubble-bomb.aid.banzai"), lacking, matters=lambda state: any(state.points))


def _examples(rules: BubbleBombRules) -> tuple[Rule, ...]:
    worth = rules.house.bubble_bomb_points
    return (
        Rule(
            say("bubble-bomb.rules.double"),
            (Group(_BLUE), Group(_BLUE_BOMB + _EACH_SYMBOL, say("bubble-bomb.score", count=2), follows=True)),
            matters=lambda state: sum(state.points) >= 2,
        ),
        Rule(
            say("bubble-bomb.rules.bubble", points=worth),
            (Group(_ALL_DIFFERENT), Group(_TILE, say("bubble-bomb.score", count=worth), follows=True)),
            matters=lambda state: sum(state.points) >= 3 or state.holder is not None,
        ),
    )


def _end(rules: BubbleBombRules) -> Iterator[Rule]:
    def is_half_way(state: Standings) -> bool:
        return sum(state.points) >= 4

    yield Rule(rules.goal, (Group(_JUMBLE[:3] + _TILE),), matters=is_half_way)
    if rules.is_race:
        counts = rules.setup.options["bomb-counts-to-nine"]
        text = say("bubble-bomb.rules.bomb-counts" if counts else "bubble-bomb.rules.bomb-counts-later")
        yield Rule(text, matters=is_half_way)
    if rules.is_race and not rules.is_alone:
        yield Rule(say("bubble-bomb.rules.empty-bag"))
    if not rules.is_alone:
        yield Rule(say("bubble-bomb.rules.tie"))
