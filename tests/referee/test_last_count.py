"""Whose score is doubted at the end of a game, and which rival wins once all of it is known."""

import math
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks import fit
from companion.builtin.quanto.rules.state import Rearrange
from companion.games.shelf import set_up
from companion.log.entries import Header, Player
from companion.log.ledger import Step
from companion.match.match import Match
from companion.referee.turns.chances import FITTED
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.troubles import TABLE, Troubles

HEADER = Header("test", set_up("quanto", 3, {}), (Player(),) * 3)


class Game:
    """Stories that are made by hand, on the referee of a real match."""

    def __init__(self, entries=()):
        self.match = Match(HEADER, entries)
        self.search, self.count = self.match.referee.search, self.match.referee.last_count
        self.search.start(self.match.ledger.state)

    def story(self, points, *assumed):
        start, state = self.search.settled, self.match.ledger.state
        for seat, more in enumerate(points, 1):
            state = self.match.ledger.rules.adjust(state, seat, more)
        return replace(
            start, origin=start, state=state, over=True, assumed=assumed, cost=sum(map(PRICES.get, assumed))
        )

    def end(self, story, rival=None):
        self.count.begin(replace(story, merged=((story, rival),)) if rival else story, 0)
        return self.count


def test_a_game_that_assumed_nothing_needs_no_count():
    game = Game()
    assert game.end(game.story((4, 2, 0))).waiting == []


def test_a_near_rival_puts_only_the_scores_that_it_changes_in_doubt():
    game = Game()
    count = game.end(game.story((4, 2, 0), Cost.OTHER_HAND), game.story((2, 4, 0), Cost.UNVISITED))
    assert count.waiting == [1, 2]


def test_a_far_rival_does_not():
    game = Game()
    assert game.end(game.story((4, 2, 0)), game.story((2, 4, 0), Cost.UNSEEN, Cost.FOUL)).waiting == []


def test_a_table_that_no_move_explained_puts_every_score_in_doubt():
    game = Game()
    assert game.end(game.story((4, 2, 0), Cost.UNEXPLAINED)).waiting == [1, 2, 3]


def test_a_guess_from_before_a_restart_is_not_forgotten():
    before = Game().match
    before.ledger.record(Step(Rearrange(("5.1",), (None,) * 3), unchecked=True))
    game = Game(before.ledger.entries)
    assert game.end(game.story((4, 2, 0))).waiting == [1, 2, 3]


@pytest.mark.parametrize(("habit", "corrections"), [(Cost.OTHER_HAND, [(1, -2), (2, 2)]), (Cost.UNSEEN, [])])
def test_an_early_fork_is_decided_again_by_the_habits_of_the_whole_game(habit, corrections):
    game = Game()
    kept, rival = game.story((4, 2, 0), Cost.UNSEEN), game.story((2, 4, 0), Cost.OTHER_HAND)
    game.search.habits.learn([Cost.MOVE, Cost.MOVE, habit] * 40)
    count = game.end(kept, rival)
    assert (count.take_corrections(), count.take_corrections()) == (corrections, [])


def test_the_fit_finds_the_weight_that_made_the_data():
    plain = [({}, index < 100) for index in range(10_000)]
    signed = [({"after_a_guess": 1}, index < 5000) for index in range(10_000)]
    weights = fit.weights("false_foul", [{"false_foul": plain + signed}])
    assert (weights["base"], weights["after_a_guess"]) == pytest.approx((-4.5, 4.5), abs=0.3)
    assert weights.keys() == FITTED["false_foul"].keys()


def test_a_price_is_counted_among_the_moves_that_can_need_it():
    game = {"assumed": {"Capture": {"MOVE": 400, "UNSEEN": 40}, "Deal": {"MOVE": 900}}}
    assert fit.prices([game])[Cost.UNSEEN] == pytest.approx(2.3, abs=0.01)


def test_a_seats_own_trouble_adds_to_the_tables():
    troubles = Troubles(Counter({("unexplained", TABLE): 5, ("unexplained", 2): 1}))
    assert [troubles.signs(seat, {})["unexplained"] for seat in (1, 2)] == [math.log1p(5), math.log1p(6)]
