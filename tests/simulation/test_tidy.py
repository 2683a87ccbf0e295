"""The `tidy` bots play each seed as they did in the first release, so that figures stay comparable."""

import hashlib
import json

import pytest

from companion.games.shelf import set_up
from companion.simulation.bots import write_script

# Game, options, habit, and the digest of twelve scripts as the first release wrote them.
RELEASED = [
    ("bubble-bomb", {}, "", "1098d160d128"),
    ("bubble-bomb", {"false-boom": "point"}, "", "d5c55923809e"),
    ("quanto", {}, "", "1f3dae3ab105"),
    ("quanto", {"partners": True, "five-cards": True, "opening-rainbow": True}, "", "c96c10c3f9f7"),
    ("quanto", {"lenient": True}, "pile", "5cd73cc9b786"),
    ("quanto", {}, "buried", "b32d3ac416da"),
    ("bohnanza", {}, "", "22f3b6d8f229"),
    ("bohnanza", {"level": 2}, "stacked", "2b5edd746c13"),
    ("bohnanza", {"level": 3, "hidden-hands": True}, "no-talers", "086d83a3510f"),
    ("bohnanza", {"forced-harvest": True}, "", "cb571fbbcdbd"),
    ("bohnanza", {"deck": "classic"}, "full-track", "e2dffc707047"),
]


def digest(game, options, habit):
    played = []
    for seed in range(12):
        players = 4 if "partners" in options else 3 + seed % 2
        script = write_script(set_up(game, players, options), seed, habit=habit, edition=1)
        gestures = [(g.seat, g.start_s, g.end_s, g.puts, g.pause_s, g.over) for g in script.gestures]
        fouls, booms = ([event[:3] for event in events] for events in (script.fouls, script.booms))
        played.append((script.laid_out, gestures, fouls, booms, script.now_s, script.moves, script.scores))
    rounded = json.loads(json.dumps(played), parse_float=lambda text: round(float(text), 4))
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:12]


@pytest.mark.parametrize(("game", "options", "habit", "released"), RELEASED)
def test_tidy_bots_play_as_released(game, options, habit, released):
    assert digest(game, options, habit) == released
