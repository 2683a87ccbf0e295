"""Every game's illustrated rules, and its early end."""

from random import Random

import pytest

from companion.games.rulebook import mat_name
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.log.ledger import Ledger, Step
from companion.table.pieces import BACK
from companion.wording import Words
from tests.games.test_every_game import assert_showable, name_of, random_step, sample

SETUPS = [setup for game_id in GAME_IDS for setup in sample(game_id)]


def faces_of(setup):
    return {BACK} | {face.id for piece in find_game(setup.game).pieces(setup) for face in piece.faces}


def played(setup, moves):
    rules, random = find_game(setup.game).rules(setup), Random(1)
    ledger = Ledger(rules)
    while len(ledger.standing) < moves:
        if step := random_step(rules, ledger.state, random, faces_of(setup)):
            ledger.record(step)
    return ledger


@pytest.mark.parametrize("setup", SETUPS, ids=name_of)
def test_the_rules_are_worded_and_pictured_with_the_pieces_of_that_match(setup):
    game = find_game(setup.game)
    chapters = list(game.rulebook_for(setup).chapters())
    assert_showable(chapters, faces_of(setup))
    if any(rule.shows_mats for _, rules in chapters for rule in rules):
        assert_showable([mat_name(mat) for mat in game.layouts[0].arrangement(setup.players)], ())
    if game.rulebook:
        assert [any(rule.picture for rule in rules) for _, rules in chapters] == [True] * 4


def test_bohnanzas_set_up_names_the_beans_of_the_level():
    for level, beans, cards in ((1, 4, 56), (2, 6, 59), (3, 10, 115)):
        deck = find_game("bohnanza").rulebook_for(set_up("bohnanza", 3, {"level": level})).set_up[1]
        assert (len(deck.picture), f"{cards} cards" in Words()(deck.text)) == (beans, True)


@pytest.mark.parametrize("setup", [each for each in SETUPS if find_game(each.game).early_end], ids=name_of)
def test_an_early_end_has_a_winner_and_can_be_taken_back(setup):
    ledger = played(setup, 3)
    ledger.record(Step(find_game(setup.game).early_end, by_hand=True))
    assert ledger.winners
    assert_showable([ledger.entries[-1].text, ledger.rules.board(ledger.state)], faces_of(setup))
    ledger.undo()
    assert not ledger.winners
