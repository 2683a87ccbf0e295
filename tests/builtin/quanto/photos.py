"""A paper game laid out as a series of photos, in any of the styles in which people might record one."""

from copy import deepcopy
from dataclasses import dataclass
from itertools import count
from random import Random

from companion.games.shelf import set_up
from companion.simulation import trial
from companion.simulation.script import Gesture, Put, Script, StagedFoul
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Sighting
from companion.table.pieces import BACK
from tests.builtin.quanto.paper_game import PaperGame, may_capture, readings

LAST_SLOT = {"display": 13, "reveal": 2, "catch": 6, "quanto": 6}


@dataclass(frozen=True)
class Style:
    every_step: bool = True
    """Or else one photo a turn."""
    photo_s: float = 1.0
    closes_gaps: bool = False
    """The display's cards move up."""
    via_display: bool = False
    uses_reveal_zone: bool = True
    on_the_pile: bool = False
    sweeps_early: bool = False
    face_down: bool = False
    pays: bool = True
    overflow: str = "stack"
    """Or "squeeze", or "run on"."""
    forgets: float = 0.0
    fouls: str = ""
    """Or "put right", or "stay"."""
    turns: int = 1000
    tidies: bool = False


class Photographed(PaperGame):
    def __init__(self, style, players, seed, **options):
        super().__init__(players, Random(seed), **options)
        switches = {
            "partners": self.partners,
            "five-cards": self.size == 5,
            "opening-rainbow": self.opening_rainbow,
        }
        self.style, self.script = style, Script(set_up("quanto", players, switches), Random(seed), edition=1)
        self.catches = {seat: [] for seat in self.seats}
        self.piles = {seat: [] for seat in self.seats}
        self.slots, self.lying, self.foul = {}, {}, None
        self.play(style.turns)
        if style.tidies:
            self.tidy_up()
        self.script.scores, self.script.moves = tuple(self.scores.values()), len(self.moves)

    def watched(self, fps=4.0):
        stage = Stage(self.script, arms=False)
        camera, match = trial.by_geometry(stage, flawless=True), trial.new_match(self.script)
        for index in range(int(stage.seconds * fps)):
            match.see(Sighting(round(index / fps * SECOND), camera(stage.at(index / fps), index / fps)))
        match.finish()
        return match

    def step(self, what, seat, card=None, cards=(), payers=()):
        style = self.style
        if what == "start":
            self.sweep(seat)
        if what in ("capture", "bank"):
            (self.piles if style.on_the_pile else self.catches)[seat] += cards
        for payer in payers if style.pays else ():
            if source := self.piles[payer] or self.catches[payer]:
                self.piles[seat].append(source.pop())
        if style.every_step and (what != "lift" or style.via_display):
            self.photo(extra=[card] if what == "lift" else [])

    def turn_over(self, seat):
        self.photo()
        if self.foul:
            self.script.wait(5.0)
            self.script.fouls.append(StagedFoul(*self.foul, self.script.now_s + 1))
            self.foul = None
        if seat and self.style.sweeps_early:
            self.sweep(seat)
            self.photo()

    def refills(self):
        return not (len(self.deck) > 12 and self.random.random() < self.style.forgets)

    def sweep(self, seat):
        self.piles[seat] += self.catches[seat]
        self.catches[seat] = []

    def before_action(self, seat, cards):
        card, display = self.random.choice(cards), self.display
        taken = self.random.sample(display, min(2, len(display)))
        plain = taken and ".r" not in card and all(len(readings(c)) == 1 for c in (card, *taken))
        if (
            not self.style.fouls
            or not plain
            or self.random.random() > 0.08
            or may_capture(display, card, taken)
        ):
            return None
        if self.style.via_display and card.startswith("2."):
            return None  # It can look like a discard and half a capture, for longer than these fouls lie.
        if self.style.fouls == "stay":
            self.foul = "wrong-sum", self.script.now_s
            return "capture", card, taken, {}
        self.photo()
        start_s = self.script.now_s
        saved = deepcopy((self.display, self.catches, self.piles, self.slots, self.scores, self.moves))
        index = cards.index(card)
        self.take(seat, "capture", cards.pop(index), taken, {})
        self.photo()
        self.script.wait(4.0)
        self.display, self.catches, self.piles, self.slots, self.scores, self.moves = saved
        cards.insert(index, card)
        self.photo()
        self.script.fouls.append(StagedFoul("wrong-sum", start_s, self.script.now_s))
        return None

    def tidy_up(self):
        self.piles[1] += self.display
        self.display = []
        self.photo()
        for seat in self.seats:
            self.sweep(seat)
            self.display += self.piles[seat][-2:]
            self.piles[seat], self.deck = [], [BACK]
            self.quantos.pop(seat, None)
            self.photo()

    def photo(self, extra=()):
        lying = {"deck": Put(BACK, "deck")} if self.deck else {}
        revealed = [card for three in self.revealed for card in three if card not in extra]
        lying |= self.row(revealed if self.style.uses_reveal_zone else [], "reveal")
        lying |= self.laid_display([*self.display, *extra])
        lying |= {f"tile.{tile}": Put(f"tile.{tile}", "tiles", tile - 5) for tile in self.free_tiles()}
        for seat in self.seats:
            lying |= self.row(self.catches[seat], f"seat{seat}.catch")
            for card in self.piles[seat][-1:]:
                lying[card] = Put(BACK if self.style.face_down else card, f"seat{seat}.score")
            if seat in self.quantos:
                tile, cards = self.quantos[seat]
                lying |= self.row([f"tile.{tile}", *cards], f"seat{seat}.quanto")
        puts = dict.fromkeys(self.lying.keys() - lying.keys())
        puts |= {piece: put for piece, put in lying.items() if self.lying.get(piece) != put}
        if not self.lying:
            self.script.laid_out = lying
            self.script.wait(self.style.photo_s)
        elif puts:
            self.script.gestures.append(Gesture(1, self.script.now_s - 0.02, self.script.now_s - 0.01, puts))
        self.script.wait(self.style.photo_s if puts else 0)
        self.lying = lying

    def laid_display(self, cards):
        if self.style.closes_gaps:
            return self.row(cards, "display")
        self.slots = {card: slot for card, slot in self.slots.items() if card in cards}
        for card in cards:
            if card not in self.slots:
                self.slots[card] = next(slot for slot in count() if slot not in self.slots.values())
        return {card: Put(card, "display", self.slots[card]) for card in cards}

    def row(self, pieces, zone):
        last = LAST_SLOT[zone.rpartition(".")[2]]
        step = min(1, last / max(len(pieces) - 1, 1)) if self.style.overflow == "squeeze" else 1
        end = last + 3 if self.style.overflow == "run on" and "seat" in zone else last
        return {piece: Put(piece, zone, min(index * step, end)) for index, piece in enumerate(pieces)}
