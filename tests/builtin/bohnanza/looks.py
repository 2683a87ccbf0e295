"""Shows a match a series of tables, with no arms: the pieces jump from one look to the next.

A look maps zones to their cards in order. "-" leaves a slot free, and "a/b" lays b on top of a.
"""

from random import Random

from companion.games.shelf import set_up
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.simulation.script import Gesture, Put, Script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from companion.table.evidence import SECOND, Sighting

FRAMES_S = (0.0, 0.15, 0.3, 0.5, 0.7, 0.9)
_APART_S = 1000


def _puts(look):
    puts = {}
    for zone, cards in look.items():
        for slot, stack in enumerate(cards.split() if isinstance(cards, str) else cards):
            for face in stack.split("/") if stack != "-" else ():
                piece = (
                    f"{zone}:{slot}" if face == "back" else face.rstrip("ab") if "marker" in face else face
                )
                puts[piece] = Put(face, zone, slot)
    return puts


class Viewing:
    """Each look is shown by `next`, so that a test can use the phone in between."""

    def __init__(self, looks, players=3, options=None):
        self.setup = set_up("bohnanza", players, options or {})
        script, before = Script(self.setup, Random(0), edition=1), {}
        for index, look in enumerate(looks):
            now = _puts(look)
            moved = {put.zone for piece, put in now.items() if piece in before and before[piece] != put}
            changes = {piece: None for piece in before if piece not in now}
            changes |= {p: put for p, put in now.items() if before.get(p) != put or put.zone in moved}
            if changes:
                script.gestures.append(Gesture(1, index * _APART_S, index * _APART_S + 1, changes))
            before = now
        self.script, self._stage = script, Stage(script, arms=False)
        self._camera = by_geometry(self._stage, flawless=True)
        self._left, self._shown, self.now_s = len(looks), 0, 0.0
        self.match = Match(Header("looks", self.setup, (Player(),) * players))

    def reading(self, look, at_s):
        return self._camera(self._stage.at(look * _APART_S + 2), at_s)

    def next(self, seconds=1.0):
        for at_s in (self.now_s + offset for offset in FRAMES_S):
            self.match.see(Sighting(round(at_s * SECOND), self.reading(self._shown, at_s)))
        self.skip()
        self.now_s += FRAMES_S[-1]
        return self.wait(seconds - FRAMES_S[-1])

    def skip(self):
        self._shown += 1

    def wait(self, seconds):
        end_s = self.now_s + seconds
        while self.now_s < end_s:
            self.now_s = min(self.now_s + 0.5, end_s)
            self.match.tick(round(self.now_s * SECOND))
        return self

    def rest(self, seconds=1.0):
        while self._shown < self._left:
            self.next(seconds)
        return self

    def restart(self):
        self.match = Match(self.match.header, self.match.ledger.entries)

    def logged(self, kind):
        return [entry.code for entry in self.match.ledger.entries if entry.kind == kind]

    def prompts(self, kind):
        return [prompt for prompt in self.match.outlook().prompts if prompt.kind == kind]

    @property
    def scores(self):
        return self.match.ledger.scores


def changing(first, *changes):
    """Looks, each given by the zones in which it differs from the one before."""
    looks = [first]
    for change in changes:
        looks.append(looks[-1] | change)
    return looks
