"""Short scenes, with arms, through the table and the turn referee."""

from random import Random

from companion.games.shelf import set_up
from companion.simulation import trial
from companion.simulation.script import Put, Script
from companion.simulation.stage import Stage
from companion.table.pieces import BACK


class Scene:
    def __init__(self, display, players=2, deck_file=None, **options):
        self.script = Script(
            set_up("quanto", players, options, deck_file=deck_file), Random(0), now_s=2.0, edition=1
        )
        self.script.laid_out |= {
            card: Put(card, "display", slot) for slot, card in enumerate(display.split())
        }
        self.script.laid_out |= {f"tile.{n}": Put(f"tile.{n}", "tiles", n - 5) for n in range(5, 13)}
        self.match, self.seen_s, self.prompts = trial.new_match(self.script), -1.0, []

    def lay(self, seat, cards, zone, slot=0, *, then_s=1.0):
        step = 0 if zone.endswith("score") else 1
        self.script.carry(seat, {c: Put(c, zone, slot + i * step) for i, c in enumerate(cards.split())})
        self.script.wait(then_s)

    def watch(self, seconds=0.0):
        self.script.wait(seconds)
        stage = Stage(self.script)
        for event in trial.events(stage, trial.by_geometry(stage, flawless=True), 8.0):
            if self.seen_s < event.at_ns / 1e9 <= self.script.now_s:
                self.match.see(event)
                self.prompts += self.match.outlook().prompts
        self.seen_s = self.script.now_s
        return {prompt.code: prompt for prompt in self.match.outlook().prompts}

    def logged(self, kind):
        return [entry.code for entry in self.match.ledger.entries if entry.kind == kind]

    @property
    def scores(self):
        return self.match.ledger.scores


def scoop(scene, seat, cards, shown, over="display"):
    if shown:
        scene.script.hover(seat, over, 1, 0.6, showing=shown)
    scene.script.carry(seat, {card: Put(BACK, f"seat{seat}.score") for card in cards.split()})


def with_a_quanto_of_nine(players=2, **options):
    scene = Scene("5.1 6.1 11.1 12.1", players, **options)
    scene.lay(1, "tile.9 5.1 4.1", "seat1.quanto")
    scene.lay(1, "2.1", "display")
    return scene
