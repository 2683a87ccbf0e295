"""Whole games that the referee has to follow from photos, in styles that the bots do not have."""

import math

import pytest

from companion.referee.turns.chances import NEARER
from companion.simulation import trial
from tests.builtin.quanto.photos import Photographed, Style

STYLES = {
    "a photo a step": (2, Style()),
    "a photo a turn": (3, Style(every_step=False, photo_s=2.0)),
    "a photo a turn, in quick succession": (3, Style(every_step=False)),
    "the display closes its gaps": (5, Style(every_step=False, closes_gaps=True, overflow="squeeze")),
    "the played card lies in the display first": (2, Style(via_display=True, overflow="run on")),
    "swept early and face down": (6, Style(sweeps_early=True, face_down=True)),
    "revealed cards stay in the hand": (3, Style(uses_reveal_zone=False)),
    "ones are not paid": (4, Style(pays=False, every_step=False)),
    "straight on the pile": (4, Style(on_the_pile=True)),
    "refills are forgotten": (3, Style(forgets=0.1)),
    "fouls are put right": (4, Style(fouls="put right", via_display=True)),
    "fouls stay": (2, Style(fouls="stay", every_step=False)),
    "it runs on into tidying up": (6, Style(tidies=True)),
    "it stops in mid-game": (5, Style(turns=17)),
}


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize(("seed", "fps"), [(1, 1.0), pytest.param(2, 4.0, marks=pytest.mark.long)])
def test_scores_are_exact_and_only_real_fouls_are_called(name, seed, fps):
    players, style = STYLES[name]
    game = Photographed(
        style, players, seed, partners=players == 4, size=4 + (players == 5), opening_rainbow=seed == 2
    )
    match = game.watched(fps)
    tally = trial.score(game.script, match)
    assert match.ledger.scores == game.script.scores
    assert (tally.false_fouls, tally.fouls_caught) == (0, tally.fouls_staged)
    # After a guess, or where a refill can pass for a discard, a story with other scores may be near.
    guessed = (
        style.forgets or style.fouls == "stay" or any(done.entry.unchecked for done in match.ledger.standing)
    )
    # So may a rival that is less than 2 dearer.
    guessed = guessed or any(
        signs["rival"] > math.exp(-2 / NEARER) for signs in match.referee.last_count.signs.values()
    )
    asked = [entry.code for entry in match.ledger.entries if entry.kind == "question"]
    assert asked in ([], ["check-scores"] if guessed else [])
    assert bool(tally.fouls_staged) == bool(style.fouls)
    assert bool(match.ledger.winners) == (not any(game.hands.values()))
