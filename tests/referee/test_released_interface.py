"""Programs that put the first release's turn referee together themselves still get their games refereed."""

from pkgutil import resolve_name

import pytest

from companion.games.shelf import set_up
from companion.simulation.series import trial


@pytest.mark.parametrize(
    ("game", "inference"),
    [
        ("bohnanza", "companion.games.bohnanza.watching.inference:BohnanzaInference"),
        ("quanto", "companion.games.quanto.inference:QuantoInference"),
    ],
)
def test_a_whole_game_is_scored_by_the_released_classes(game, inference, monkeypatch):
    def released(header, ledger, _elapsed_ms):
        referee = resolve_name("companion.referee.turns:TurnReferee")
        return referee(ledger, resolve_name(inference)(header.setup))

    monkeypatch.setattr("companion.match.match.referee_for", released)
    tally = trial(set_up(game, 3), 1, pixels=False)
    assert (tally.exact_scores, tally.false_fouls, tally.unfinished) == (1, 0, 0)
    assert tally.fouls_caught > 0
