"""Mein erstes Bohnanza, as the shelf sees it."""

from companion.builtin.bohnanza.kit import boxed_layout, first_layout, layout
from companion.builtin.bohnanza.phone.coach import BohnanzaCoach
from companion.builtin.bohnanza.phone.rulebook import rulebook
from companion.builtin.bohnanza.rules.decks import MOST_PASSES, Decks
from companion.builtin.bohnanza.rules.engine import BohnanzaRules
from companion.builtin.bohnanza.rules.moves import End, Move
from companion.builtin.bohnanza.rules.pieces import EVERY_PIECE, pieces
from companion.builtin.bohnanza.rules.places import card_name
from companion.builtin.bohnanza.rules.state import State
from companion.builtin.bohnanza.rules.tactics import BohnanzaTactics
from companion.builtin.bohnanza.rules.variant import OPTIONS, variant_of
from companion.games.game import Game, Setup, Value
from companion.table.pieces import Face
from companion.wording import Phrase, say


def aid(setup: Setup) -> tuple[Phrase, ...]:
    variant = variant_of(setup)
    decks = {bean.deck for bean in variant.beans.values()}
    lines = {
        "bohnanza.aid.plant": True,
        "bohnanza.aid.trade": True,
        "bohnanza.aid.plant-received": True,
        "bohnanza.aid.draw": True,
        "bohnanza.aid.cover": not variant.forced_harvest,
        "bohnanza.aid.forced": variant.forced_harvest,
        "bohnanza.aid.protect": variant.protect_single,
        "bohnanza.aid.at-once": "single" in decks,
        "bohnanza.aid.choice": decks != {"single"},
        "bohnanza.aid.stack": variant.talers_from_stack,
        "bohnanza.rules.phone-talers": not variant.has_taler_pieces,
        "bohnanza.aid.turn-over": variant.cards_become_talers,
    }
    phrases = [say(key) for key, applies in lines.items() if applies]
    if variant.third_field:
        phrases.append(say("bohnanza.aid.third-field", count=variant.third_field_price))
    return (*phrases, say("bohnanza.aid.end", count=variant.passes))


def _longer(setup: Setup) -> dict[str, Value]:
    passes = variant_of(setup).passes
    return {"passes": passes + 1} if passes < MOST_PASSES else {}


def name_of(face: Face) -> Phrase:
    return say("bohnanza.marker") if face.kind == "marker" else card_name(face.piece)


GAME: Game[State, Move] = Game(
    id="bohnanza",
    players=range(2, 6),
    options=OPTIONS,
    data_shape=Decks,
    every_piece=EVERY_PIECE,
    pieces=pieces,
    layout=layout.LAYOUTS[0],
    other_layouts=(*layout.LAYOUTS[1:], layout.STARTER_LAYOUT, *boxed_layout.LAYOUTS, first_layout.LAYOUT),
    choose_layout=layout.layout_for,
    choose_boxed_layout=boxed_layout.layout_for,
    rules=BohnanzaRules,
    legal_moves=lambda setup: BohnanzaTactics(BohnanzaRules(setup), variant_of(setup)),
    aid=aid,
    name_of=name_of,
    hides_hands=lambda setup: variant_of(setup).hidden_hands,
    rulebook=rulebook,
    coach=BohnanzaCoach,
    early_end=End(),
    longer=_longer,
    sounds={"score": "taler"},
    steps_up=(
        {"level": 1},
        {"level": 2},
        {"level": 3},
        {"level": 3, "forced-harvest": True, "third-field": True},
        {
            "level": 3,
            "forced-harvest": True,
            "third-field": True,
            "hidden-hands": True,
            "protect-single": True,
        },
        {"deck": "classic"},
    ),
)
