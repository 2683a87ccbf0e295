"""Bots that play any card. Now and then one plays out of turn or gathers another's trick, by mistake."""

from companion.games.legal_moves import DECK
from companion.simulation.script import Put, Script, StagedFoul
from companion.table.pieces import BACK

from .cards import CARDS, HAND, TRICK, pile_of
from .legal_moves import AcornsMoves
from .rules import AcornsRules, Gather, Move, Play, State, broken_rule

FOUL_CHANCE = 0.05


def play(script: Script, _habit: str, fouls: bool) -> None:
    rules, random, seats = AcornsRules(script.setup), script.random, script.setup.seats
    moves, state = AcornsMoves(rules, seats), rules.start()
    deck = random.sample(list(CARDS), len(CARDS))
    hands = {seat: [deck.pop() for _ in range(HAND)] for seat in seats}
    script.laid_out |= {card: Put(BACK, DECK) for card in deck}
    while not state.is_over:
        script.wait(1.5, 4)
        other = random.choice([seat for seat in seats if seat != state.turn])
        if fouls and random.random() < FOUL_CHANCE and (state.is_full or hands[other]):
            _slip(script, state, Gather(other) if state.is_full else Play(other, random.choice(hands[other])))
        move, start_s = random.choice(moves.legal(state, state.turn, hands[state.turn])), script.now_s
        cards = _carry_out(script, state, move)
        state = rules.play(state, move)
        script.moves += 1
        script.record(move.seat, start_s, type(move).__name__.lower(), cards, state.tricks)
        if isinstance(move, Play):
            hands[move.seat].remove(move.card)
        elif deck:
            for seat in sorted(seats, key=lambda seat: seat < move.seat):
                script.carry(seat, {deck[-1]: None})
                hands[seat].append(deck.pop())
    script.end(state.tricks)


def _carry_out(script: Script, state: State, move: Move) -> tuple[str, ...]:
    if isinstance(move, Play):
        puts = {move.card: Put(move.card, TRICK, len(state.trick))}
    else:
        puts = {play.card: Put(BACK, pile_of(move.seat)) for play in state.trick}
    script.carry(move.seat, puts)
    return tuple(puts)


def _slip(script: Script, state: State, move: Move) -> None:
    start_s = script.now_s
    cards = _carry_out(script, state, move)
    script.wait(8, 12)
    if isinstance(move, Play):
        script.carry(move.seat, {move.card: None})
    else:
        script.carry(move.seat, {card: Put(card, TRICK, slot) for slot, card in enumerate(cards)})
    script.wait(2)
    before, after = ((), cards) if isinstance(move, Play) else (cards, ())
    code = broken_rule(state, move) or ""
    script.fouls.append(StagedFoul(code, start_s, script.now_s, move.seat, before=before, after=after))
