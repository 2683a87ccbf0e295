"""A table that a test lays out and moves by script, seen by geometry or through pixels."""

from random import Random

from companion.games.shelf import find_game, set_up
from companion.kit.catalogue import tag_names
from companion.simulation.script import Script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, through_pixels
from companion.table.evidence import SECOND, Sighting
from companion.table.table import Table


def new_script(game="bohnanza", players=3, **laid_out):
    return Script(set_up(game, players), Random(1), now_s=1.0, laid_out=laid_out, edition=1)


def watch(script, *, pixels=False, arms=True, fps=10, after_s=1.0, spoil=None):
    """The evidence after each frame. `spoil(seconds, reading)` may change a reading on its way."""
    game = find_game(script.setup.game)
    stage = Stage(script, arms=arms)
    camera = through_pixels(stage, 3) if pixels else by_geometry(stage, flawless=True)
    table = Table(game.layouts[0], game.every_piece, tag_names(game.id, 1), script.setup.players)
    frames = []
    for index in range(int((script.now_s + after_s) * fps) + 1):
        seconds = index / fps
        reading = camera(stage.at(seconds), seconds)
        frames.append(
            table.see(Sighting(round(seconds * SECOND), spoil(seconds, reading) if spoil else reading))
        )
    return frames


def listing(evidence, zone):
    return [(placed.face.id, placed.presence.value) for placed in evidence.zones[zone].pieces]


def faces(evidence, zone):
    return [placed.face.id for placed in evidence.zones[zone].pieces]
