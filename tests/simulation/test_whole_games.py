"""Short games from the deal to the winner: printed, filmed, read and refereed.

The seeds are those of games that end soon, since each frame costs some 30 ms.
"""

import msgspec
import pytest

from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from companion.simulation.series import SeenGame

SHORT = {
    "bubble-bomb": {"points-to-win": 2},
    "quanto": {
        "jokers": 0,
        "cards": [{"number": number, "plain": 3, "rainbows": 0} for number in (4, 5, 6, 9)],
    },
    "bohnanza": {
        "single": {
            bean: {"copies": copies, "pays": [pays]}
            for bean, copies, pays in (("mean", 0, 5), ("sour", 10, 4), ("broad", 12, 3), ("stink", 8, 2))
        }
    },
}


@pytest.mark.parametrize(
    ("game", "players", "people", "edition", "seed"),
    [("bubble-bomb", 2, "family", 2, 4), ("quanto", 2, "tidy", 1, 5), ("bohnanza", 3, "tidy", 1, 6)],
)
def test_a_whole_game_is_scored_through_pixels(game, players, people, edition, seed):
    setup = set_up(game, players)
    setup = msgspec.structs.replace(setup, data=setup.data | SHORT[game])
    script = write_script(setup, seed, people=people, edition=edition)
    tally, match, _ = SeenGame(script, seed, pixels=True).referee()
    assert sum(script.scores) > 1
    assert (match.ledger.scores, match.ledger.winners) == (script.scores, script.winners)
    assert (tally.false_fouls, tally.visible_caught) == (0, tally.fouls_visible)
