"""Every game's illustrated rules, and its early end."""

import ast
import inspect
from pathlib import Path
from random import Random

import pytest

from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.game import IllegalMove
from companion.games.rulebook import mat_name
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.log.ledger import Ledger, Step
from companion.table.pieces import BACK
from companion.wording import Words
from tests.games.test_every_game import (
    assert_showable,
    every_setup,
    name_of,
    random_picks,
    random_step,
    sample,
)

SETUPS = [setup for game_id in GAME_IDS for setup in sample(game_id)]
# These refuse an entry that cannot be carried out, and blame nobody.
REFUSALS = {"impossible", "no-such-seat", "game-over"}


def can_be_called(code, setup):
    if setup.game != "bohnanza":
        return code != "bank-partner" or setup.options["partners"]
    variant = variant_of(setup)
    return {
        "mixed-field": variant.forced_harvest,
        "early-harvest": not variant.forced_harvest,
        "needless-cover": variant.strict_cover and not variant.forced_harvest,
        "protected-bean": variant.protect_single,
        "cannot-afford": variant.third_field,
        "unearned-taler": variant.has_taler_pieces,
    }.get(code, True)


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


def foul_codes(game_id):
    """Every code in the game's rules that is handed to something that makes a foul."""
    folder = Path(inspect.getfile(type(find_game(game_id).rules(set_up(game_id))))).parent
    codes = set()
    for node in (node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Foul", "self.foul", "_undo"):
            codes.update(arg.value for arg in node.args[:2] if isinstance(arg, ast.Constant))
    return codes - REFUSALS


def told_fouls(rules):
    return {code for rule in rules for code in rule.fouls}


@pytest.mark.parametrize("game_id", ["bubble-bomb", "bohnanza", "quanto"])
def test_every_foul_that_can_be_called_breaks_a_rule_that_is_shown_and_taught(game_id):
    codes = foul_codes(game_id)
    for setup in {(*each.options.values(), each.players > 1): each for each in every_setup(game_id)}.values():
        book = find_game(game_id).rulebook_for(setup)
        taught = [rule for rule in book.rules if rule.matters or rule in book.set_up]
        assert told_fouls(taught) == {code for code in codes if can_be_called(code, setup)}, setup.options


@pytest.mark.parametrize("setup", [each for each in SETUPS if find_game(each.game).rulebook], ids=name_of)
def test_random_play_commits_no_foul_that_its_rulebook_lacks(setup):
    rules, random = find_game(setup.game).rules(setup), Random(2)
    told, state = told_fouls(find_game(setup.game).rulebook_for(setup).rules) | REFUSALS, rules.start()
    for _ in range(150):
        if rules.winners(state):
            break
        form = random.choice(rules.forms(state))
        try:
            state = rules.play(state, rules.entered(state, form.id, random_picks(form, random)))
        except IllegalMove as refusal:
            assert refusal.foul.code in told


@pytest.mark.parametrize(("first_seat", "words"), [(1, "Seat 1 begins, unless"), (2, "Seat 2 begins, and")])
def test_the_rules_name_the_seat_that_begins(first_seat, words):
    for game_id in ("bohnanza", "quanto"):
        book = find_game(game_id).rulebook_for(set_up(game_id, 3, first_seat=first_seat))
        assert words in Words()(book.turn[0].text)
