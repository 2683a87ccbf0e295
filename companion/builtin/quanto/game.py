"""Quanto, as it stands on the shelf."""

from companion.builtin.quanto.kit import boxed_layout, first_layout, layout
from companion.builtin.quanto.phone.coach import QuantoCoach
from companion.builtin.quanto.phone.rulebook import rulebook
from companion.builtin.quanto.rules.cards import face_name
from companion.builtin.quanto.rules.data import Data
from companion.builtin.quanto.rules.engine import QuantoRules
from companion.builtin.quanto.rules.pieces import EVERY_PIECE, pieces
from companion.builtin.quanto.rules.state import Finish, Move, State
from companion.builtin.quanto.rules.tactics import QuantoTactics
from companion.builtin.quanto.rules.variant import OPTIONS, variant_of
from companion.games.game import Game, Setup
from companion.wording import Phrase, say


def _aid(setup: Setup) -> tuple[Phrase, ...]:
    variant = variant_of(setup)
    return (
        say("quanto.aid.turn", display=variant.display, hand=variant.hand),
        say("quanto.aid.capture"),
        say("quanto.aid.open"),
        say("quanto.aid.bank"),
        say("quanto.aid.discard"),
        say("quanto.aid.special"),
        *([say("quanto.aid.partners")] if variant.partners else []),
        say("quanto.aid.end"),
    )


GAME: Game[State, Move] = Game(
    id="quanto",
    players=range(2, 7),
    options=OPTIONS,
    data_shape=Data,
    every_piece=EVERY_PIECE,
    pieces=pieces,
    layout=layout.LAYOUT,
    other_layouts=(layout.STARTER_LAYOUT, boxed_layout.LAYOUT, first_layout.LAYOUT),
    choose_layout=lambda setup: layout.STARTER_LAYOUT if setup.is_starter else layout.LAYOUT,
    choose_boxed_layout=lambda _setup: boxed_layout.LAYOUT,
    rules=QuantoRules,
    legal_moves=lambda setup: QuantoTactics(QuantoRules(setup), variant_of(setup)),
    aid=_aid,
    name_of=face_name,
    hides_hands=lambda _setup: True,
    rulebook=rulebook,
    coach=QuantoCoach,
    early_end=Finish(early=True),
    sounds={"score": "taler"},
)
