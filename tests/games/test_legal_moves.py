"""Every game's list of legal moves agrees with its `play`, both ways, in games that are played at random."""

from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from companion.computer.arena import new_world, play_out
from companion.computer.player import Computer
from companion.errors import CompanionError
from companion.games.legal_moves import DECK, hand_of
from companion.games.shelf import GAME_IDS, find_game
from companion.table.pieces import BACK
from tests.games.test_every_game import name_of, random_picks, sample

SETUPS = [setup for game_id in GAME_IDS if find_game(game_id).legal_moves for setup in sample(game_id)]
LOOKS_EVERY = 29
MOST_LISTED = 400


def transfers(moves, state, move):
    """Raises unless `play` accepts the move."""
    return moves.transfers(state, move, moves.rules.play(state, move))


def effect(moves, state, move):
    """The same for moves that differ only in their cards' copies or order."""
    return sorted((piece.partition(".")[0], *zones) for piece, *zones in transfers(moves, state, move))


def handed_over(moves, state, move):
    """Who gets which of the cards that a trade names. A form may go on to lay them down."""
    firsts = {moved.piece: moved for moved in reversed(transfers(moves, state, move))}
    named = (moved for moved in firsts.values() if repr(moved.piece) in repr(move))
    return sorted(
        (piece.partition(".")[0], source, target.partition(".")[0]) for piece, source, target in named
    )


def check_what_is_listed(world):
    moves, state = world.moves, world.state
    for seat, hand in world.hands.items():
        listed = [effect(moves, state, move) for move in islice(moves.legal(state, seat, hand), MOST_LISTED)]
        for offer in islice(moves.offers(state, seat, hand), 0, None, 7):
            if move := moves.granted(state, offer, world.hands[offer.to]):
                assert offer.to != seat and transfers(moves, state, move)
        if seat == moves.decider(state) and len(listed) < MOST_LISTED:
            quick = moves.quick_move(state, seat, hand)
            assert quick or moves.may_pass(state, hand)
            for move in filter(None, [quick, *moves.candidates(state, seat, hand)]):
                assert effect(moves, state, move) in listed


def check_what_forms_can_enter(world, random, *, hides_hands):
    """A move that `play` accepts is listed, unless it moves no piece or is a matter of chance."""
    moves, state = world.moves, world.state
    for form in moves.rules.forms(state) * 2:
        done = None
        with suppress(CompanionError):
            move = moves.rules.entered(state, form.id, random_picks(form, random))
            done = effect(moves, state, move)
        seat = done and moves.rules.mover(move)
        if not seat or all(source == DECK for _, source, _ in done):
            continue
        played = [piece for piece, source, _ in transfers(moves, state, move) if source == hand_of(seat)]
        same_kind = (other for other in moves.legal(state, seat, played) if type(other) is type(move))
        if done not in (effect(moves, state, other) for other in same_kind):
            offers = [offer.move for offer in moves.offers(state, seat)]
            traded = handed_over(moves, state, move)
            # A form does not ask whose hidden hand a card comes from.
            unclear = hides_hands and type(move) in map(type, offers)
            assert unclear or traded in (handed_over(moves, state, other) for other in offers), move


@pytest.mark.parametrize("setup", SETUPS, ids=name_of)
def test_the_list_and_play_agree_and_transfers_follow_each_piece(setup):
    game, computer, random = find_game(setup.game), Computer(setup), Random(name_of(setup))
    world, moves, lying = new_world(computer, random), computer.moves, {}
    zones = {zone.name for mat in game.layout_for(setup).mats for zone in mat.zones}
    for number, move in enumerate(play_out(computer, world, ["random"] * setup.players, random)):
        hidden = {DECK: world.hidden.deck} | {hand_of(seat): hand for seat, hand in world.hands.items()}
        assert len(moves.unseen(world.state)) == sum(map(len, hidden.values()))
        for piece, source, target in transfers(moves, world.state, move):
            assert {source, target} <= {*zones, *hidden}
            if piece != BACK:
                assert piece in hidden[source] if source in hidden else lying.get(piece, source) == source
                lying[piece] = target
        if number % LOOKS_EVERY == setup.players:
            check_what_is_listed(world)
            check_what_forms_can_enter(world, random, hides_hands=game.hides_hands(setup))
    assert moves.rules.winners(world.state) and moves.decider(world.state) is None
