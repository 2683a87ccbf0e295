"""Whole games worked out from the rules, apart from the engine and the bots, as a series of looks."""

from dataclasses import dataclass
from random import Random

SINGLE = {"mean": (20, [5]), "sour": (16, [4]), "broad": (12, [3]), "stink": (8, [2])}
DOUBLE = {
    "jumping": (15, [4, 6]),
    "coffee": (13, [4, 6]),
    "jelly": (11, [3, 5]),
    "runner": (9, [3, 4]),
    "snow": (7, [2, 4]),
    "magic": (4, [2, 3]),
}
CLASSIC = {
    "classic-blue": (20, [4, 6, 8, 10]),
    "classic-chili": (18, [3, 6, 8, 9]),
    "classic-stink": (16, [3, 5, 7, 8]),
    "classic-green": (14, [3, 5, 6, 7]),
    "classic-soy": (12, [2, 4, 6, 7]),
    "classic-black-eyed": (10, [2, 4, 5, 6]),
    "classic-red": (8, [2, 3, 4, 5]),
    "classic-garden": (6, [2, 2, 3]),
}


@dataclass(frozen=True)
class Style:
    look: str = "card"
    """A look after every "card", "step" or "turn"."""
    harvests_seen: bool = True
    gaps: bool = False
    talers: str = "at once"
    """Or "late", or "never"."""
    deck_runs_out: bool = True
    tidy: bool = False


def kind(card):
    return card.split(".")[0]


class Strangers:
    def __init__(self, seed, players, options, style):
        self.random, self.style = Random(seed), style
        classic, level = options.get("deck") == "classic", options.get("level", 1)
        self.beans = CLASSIC if classic else {1: SINGLE, 2: DOUBLE, 3: SINGLE | DOUBLE}[level]
        self.forced = classic or options.get("forced-harvest", False)
        self.hidden = classic or options.get("hidden-hands", False)
        self.protect, self.turn_over = classic, classic or level == 3
        self.passes = options.get("passes", 3 if classic else players - 2)
        self.deck = [f"{bean}.{n + 1}" for bean, (copies, _) in self.beans.items() for n in range(copies)]
        self.random.shuffle(self.deck)
        self.seats = range(1, players + 1)
        self.rows = {seat: [self.deck.pop() for _ in range(5)] for seat in self.seats}
        self.fields = {seat: [[], []] for seat in self.seats}
        self.talers, self.shown = dict.fromkeys(self.seats, 0), dict.fromkeys(self.seats, 0)
        self.offer, self.discard = [], []
        self.looks, self.scores_by_look = [], []
        self.record = ["deal " + ("" if self.hidden else " / ".join(map(" ".join, self.rows.values())))]
        self.look("turn")
        seat = 1
        while self.turn(seat):
            seat = seat % players + 1
        self.look("turn")
        self.record.append("end")
        self.scores = tuple(self.final(seat) for seat in self.seats)
        for zone in list(self.looks[-1]) if style.tidy else ():
            self.looks.append(self.looks[-1] | {zone: []})

    def row(self, seat):
        return [card for card in self.rows[seat] if card != "-"]

    def take(self, seat, card):
        row = self.rows[seat]
        row[row.index(card)] = "-"
        while row and row[-1] == "-":
            row.pop()
        return card

    def pay(self, run):
        return sum(len(run) >= cards for cards in self.beans[kind(run[0])][1]) if run else 0

    @staticmethod
    def run(field):
        count = next(
            (n for n, card in enumerate(reversed(field)) if kind(card) != kind(field[-1])), len(field)
        )
        return field[len(field) - count :]

    def look(self, after):
        if ("card", "step", "turn").index(after) < ("card", "step", "turn").index(self.style.look):
            return
        look = {"offer": list(self.offer), "discard": self.discard[-1:]}
        look["deck"] = ["back"] if self.deck or not self.style.deck_runs_out else []
        for seat in self.seats:
            if self.style.talers == "at once" or (
                self.style.talers == "late" and self.random.random() < 0.25
            ):
                self.shown[seat] = self.talers[seat]
            if not self.style.gaps or len(self.rows[seat]) > 9:
                self.rows[seat] = self.row(seat)
            look[f"seat{seat}.row"] = [] if self.hidden else self.piled(self.rows[seat], 9)
            look[f"seat{seat}.talers"] = ["back"] * min(self.shown[seat], 10)
            for number, field in enumerate(self.fields[seat], 1):
                look[f"seat{seat}.field{number}"] = self.piled(field, 7)
        self.looks.append(look)
        self.scores_by_look.append(tuple(self.talers.values()))

    @staticmethod
    def piled(cards, slots):
        return [*cards[: slots - 1], "/".join(cards[slots - 1 :])] if len(cards) > slots else list(cards)

    def harvest(self, seat, index, *, by_rule=False):
        field = self.fields[seat][index]
        run = self.run(field)
        del field[-len(run) :]
        self.talers[seat] += self.pay(run)
        self.discard += run[self.pay(run) if self.turn_over else 0 :]
        self.record += [] if by_rule else [f"harvest {seat} {index + 1}"]
        self.look("card")

    def plant(self, seat, card, lift):
        fields = self.fields[seat]
        fits = [i for i, field in enumerate(fields) if field and kind(field[-1]) == kind(card)]
        fits = fits or [i for i, field in enumerate(fields) if not field]
        allowed = [i for i in (0, 1) if not self.protect or len(fields[i]) > 1 or len(fields[1 - i]) < 2]
        index = (
            fits[0] if fits else min(allowed, key=lambda i: (-self.pay(self.run(fields[i])), len(fields[i])))
        )
        if not fits and (self.forced or self.pay(self.run(fields[index]))):
            self.harvest(seat, index)
        lift(card)
        fields[index].append(card)
        self.record.append(f"plant {seat} {card} {index + 1}")
        run = self.run(fields[index])
        ripe = len(run) >= self.beans[kind(card)][1][-1] or (self.pay(run) and self.random.random() < 0.2)
        if self.style.harvests_seen or not ripe:
            self.look("card")
        if ripe:
            self.harvest(seat, index, by_rule=kind(card) in SINGLE)

    def from_deck(self):
        if not self.deck and self.passes > 1 and self.discard:
            self.look("card")
            self.deck, self.discard, self.passes = self.discard, [], self.passes - 1
            self.random.shuffle(self.deck)
            self.record.append("reshuffle")
        return self.deck[-1:] and [self.deck.pop()]

    def is_over(self):
        return not self.deck and (self.passes == 1 or not self.discard)

    def wants(self, seat, card):
        return any(field and kind(field[-1]) == kind(card) for field in self.fields[seat])

    def turn(self, active):
        for card in self.row(active)[: 2 if len(self.row(active)) > 5 else self.random.choice((1, 2))]:
            self.plant(active, card, lambda card: self.take(active, card))
        self.look("step")
        for _ in range(2):
            for card in self.from_deck():
                self.offer.append(card)
                self.record.append(f"reveal {card}")
        last = self.is_over()
        self.look("step")
        for card in list(self.offer):
            keen = [seat for seat in self.seats if self.wants(seat, card)]
            self.plant(self.random.choice(keen or [active]), card, self.offer.remove)
        for giver in self.seats:
            takers = [active] if giver != active else [seat for seat in self.seats if seat != active]
            deals = [(seat, card) for seat in takers for card in self.row(giver) if self.wants(seat, card)]
            if deals and self.random.random() < (0.9 if len(self.row(giver)) > 5 else 0.3):
                taker, card = self.random.choice(deals)
                self.plant(taker, card, lambda card, giver=giver: self.take(giver, card))
        self.look("step")
        for _ in range(0 if last else 3):
            for card in self.from_deck():
                self.rows[active].append(card)
                self.record += [] if self.hidden else [f"draw {active} {card}"]
        if last or self.is_over():
            return False
        self.look("turn")
        return True

    def final(self, seat):
        talers = self.talers[seat]
        for field in map(list, self.fields[seat]):
            while pay := self.pay(self.run(field)):
                talers += pay
                del field[-len(self.run(field)) :]
        return talers
