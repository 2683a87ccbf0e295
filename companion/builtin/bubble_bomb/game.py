"""Bubble Bomb as the rest of the application sees it."""

from companion.builtin.bubble_bomb.kit import first_layout, layout
from companion.builtin.bubble_bomb.phone.rulebook import rulebook
from companion.builtin.bubble_bomb.rules.bombs import name_of
from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules, Standings
from companion.builtin.bubble_bomb.rules.moves import Move, Stop
from companion.builtin.bubble_bomb.rules.pieces import EVERY_PIECE, RIVAL_PACES_S, HouseNumbers, pieces
from companion.games.game import STARTER, Game, Option, Setup
from companion.wording import Phrase, say


def aid(setup: Setup) -> tuple[Phrase, ...]:
    rules = BubbleBombRules(setup)
    seconds = f"{rules.house.lock_seconds:g}"
    return (
        say("bubble-bomb.aid.set-up"),
        say("bubble-bomb.aid.play"),
        say("bubble-bomb.aid.boom"),
        say("bubble-bomb.aid.bubble", points=rules.house.bubble_bomb_points),
        say(
            "bubble-bomb.aid.false-point" if rules.false_boom_costs else "bubble-bomb.aid.false",
            seconds=seconds,
        ),
        *([say("bubble-bomb.aid.banzai")] if rules.allows_banzai else []),
        *([say("bubble-bomb.aid.stuck")] if rules.is_alone or setup.is_starter else []),
        *(say("bubble-bomb.aid.rival", seat=seat) for seat in setup.computer_seats),
        rules.goal,
    )


GAME: Game[Standings, Move] = Game(
    id="bubble-bomb",
    players=range(1, 5),
    options=(
        Option("false-boom", ("lock", "point")),
        Option("bomb-counts-to-nine", (True, False)),
        Option("banzai"),
        STARTER,
    ),
    data_shape=HouseNumbers,
    every_piece=EVERY_PIECE,
    pieces=pieces,
    layout=layout.LAYOUT,
    other_layouts=(layout.STARTER_LAYOUT, first_layout.LAYOUT),
    choose_layout=lambda setup: layout.STARTER_LAYOUT if setup.is_starter else layout.LAYOUT,
    choose_boxed_layout=lambda _setup: layout.LAYOUT,
    rules=BubbleBombRules,
    aid=aid,
    name_of=lambda face: name_of(face.id),
    rulebook=rulebook,
    early_end=Stop(),
    sounds={"score": "taler", "press": "boom"},
    rival_paces_s=RIVAL_PACES_S,
)
