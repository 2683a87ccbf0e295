"""Bubble Bomb tables that a test describes in words, and plays frame by frame."""

from random import Random

from companion.builtin.bubble_bomb.rules.pieces import BOMBS, CHIPS, COLOURS, FACES, OTHER_SIDE, SYMBOLS
from companion.games.shelf import set_up
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.referee.referee import Press
from companion.simulation.script import Put, Script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from companion.table.evidence import SECOND, Sighting
from companion.wording import Words

SOME_SYMBOLS = ("triangle", "triangle", "circle", "square", "star", "heart", "moon")
PINK = [("pink", symbol) for symbol in SOME_SYMBOLS]
GREEN = [("green", symbol) for symbol in SOME_SYMBOLS]
BLUE_OF_EACH_SYMBOL = [("blue", symbol) for symbol in SYMBOLS]
RAINBOW = list(zip(COLOURS, SYMBOLS, strict=True))
OTHER_RAINBOW = list(zip(COLOURS, SYMBOLS[1:] + SYMBOLS[:1], strict=True))
JUMBLE = [
    (colour, symbol) for colour in ("black", "purple") for symbol in ("heart", "moon", "cross", "star")
][:7]


class Scene:
    """Bombs show their colours and "each colour", except those in `flipped`."""

    def __init__(self, *hands, flipped=(), options=None, head_starts_ms=None):
        self.script = Script(set_up("bubble-bomb", len(hands), options), Random(0), now_s=4.0, edition=1)
        self.spare = list(CHIPS)
        self.hands = {seat: [self.chip(*wish) for wish in hand] for seat, hand in enumerate(hands, 1)}
        rows = {f"seat{seat}.chips": hand for seat, hand in self.hands.items()}
        rows["centre"] = self.centre = [self.spare.pop(len(self.spare) // 2).faces[0].id for _ in range(9)]
        rows["bombs"] = [*(bomb.faces[bomb.id in flipped].id for bomb in BOMBS), "bomb9a"]
        for zone, row in rows.items():
            self.script.laid_out |= {
                FACES[face].piece: Put(face, zone, slot) for slot, face in enumerate(row)
            }
        players = tuple(Player(head_start_ms=ms) for ms in head_starts_ms or [0] * len(hands))
        self.match = Match(Header("test", self.script.setup, players))
        self.presses = []
        self._frame = 0
        self.camera = None

    def chip(self, colour, symbol):
        for chip in self.spare:
            for face in chip.faces:
                if face.shows == {"colour": colour, "symbol": symbol}:
                    self.spare.remove(chip)
                    return face.id
        raise LookupError(f"no {colour} {symbol} is left")

    def move(self, seat, face, zone, slot=0, **how):
        self.script.carry(seat, {FACES[face].piece: Put(face, zone, slot) if zone else None}, **how)

    def flip(self, seat, slot, **how):
        self.hands[seat][slot] = OTHER_SIDE[self.hands[seat][slot]]
        self.move(seat, self.hands[seat][slot], f"seat{seat}.chips", slot, **how)

    def start_flipped(self, seat, slot):
        face = self.hands[seat][slot] = OTHER_SIDE[self.hands[seat][slot]]
        self.script.laid_out[FACES[face].piece] = Put(face, f"seat{seat}.chips", slot)

    def press(self, seat, after_s=0.0, **how):
        self.presses.append(Press(seat, round((self.script.now_s + after_s) * SECOND), **how))

    def run(self, more_s=2.0, *, fps=10, late_s=0.05, blind=False):
        """Play on to `more_s` after the script's end. Frames arrive `late_s` after they were taken."""
        self.script.wait(more_s)
        stage = Stage(self.script)
        self.camera = self.camera or by_geometry(stage, flawless=True)
        while (seconds := self._frame / fps) <= self.script.now_s:
            arrival_ns = round((seconds + late_s) * SECOND)
            for press in [press for press in self.presses if press.at_ns <= arrival_ns]:
                self.presses.remove(press)
                self.match.press(press)
            self.match.tick(arrival_ns)
            if not blind:
                self.match.see(Sighting(round(seconds * SECOND), self.camera(stage.at(seconds), seconds)))
            self._frame += 1
        return self

    @property
    def scores(self):
        return self.match.ledger.scores

    @property
    def verdicts(self):
        return [(done.entry.seat, done.entry.code) for done in self.match.ledger.standing]

    @property
    def codes(self):
        return [prompt.code for prompt in self.match.outlook().prompts]

    @property
    def said(self):
        return [Words()(prompt.text) for prompt in self.match.outlook().prompts]
