"""Bots that lay any legal card. Now and then one lays a wrong card first, and takes it back."""

from companion.games.game import IllegalMove
from companion.simulation.script import Put, Script, StagedFoul

from .cards import CARDS, HAND, path_of
from .legal_moves import LilyHopMoves
from .rules import Lay, LilyHopRules, State

FOUL_CHANCE = 0.06


def play(script: Script, _habit: str, fouls: bool) -> None:
    rules, random = LilyHopRules(script.setup), script.random
    moves = LilyHopMoves(rules, script.setup.seats)
    deck = random.sample(list(CARDS), len(CARDS))
    held = [Lay(seat, deck.pop()) for seat in script.setup.seats for _ in range(HAND)]
    state = rules.start()
    while state.turn:
        script.wait(2, 5)
        codes = {lay: _foul_code(rules, state, lay) for lay in held}
        wrong = {code: lay for lay, code in codes.items() if code not in ("", "impossible")}
        if fouls and wrong and random.random() < FOUL_CHANCE:
            code = random.choice(list(wrong))
            _slip(script, state, wrong[code], code)
        hand = [lay.card for lay in held if lay.seat == state.turn]
        lay, start_s = random.choice(moves.legal(state, state.turn, hand)), script.now_s
        _put_down(script, state, lay)
        held.remove(lay)
        state = rules.play(state, lay)
        script.moves += 1
        script.record(lay.seat, start_s, "lay", [lay.card], state.scores)
    script.end(state.scores)


def _foul_code(rules: LilyHopRules, state: State, lay: Lay) -> str:
    try:
        rules.play(state, lay)
    except IllegalMove as refusal:
        return refusal.foul.code
    return ""


def _put_down(script: Script, state: State, lay: Lay) -> None:
    script.carry(lay.seat, {lay.card: Put(lay.card, path_of(lay.seat), len(state.path(lay.seat)))})


def _slip(script: Script, state: State, lay: Lay, code: str) -> None:
    start_s = script.now_s
    _put_down(script, state, lay)
    script.wait(8, 12)
    script.carry(lay.seat, {lay.card: None})
    script.wait(2)
    script.fouls.append(StagedFoul(code, start_s, script.now_s, lay.seat, after=(lay.card,)))
