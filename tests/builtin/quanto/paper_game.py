"""Quanto worked out from the rules by brute force, with no part of the engine or of the bots."""

from dataclasses import dataclass, field
from itertools import combinations, product
from random import Random


def readings(card):
    return range(1, 13) if card.startswith("joker") else (int(card.split(".")[0]),)


def adds_up(cards, value):
    return any(sum(numbers) == value for numbers in product(*map(readings, cards)))


def subsets(cards, most=None):
    sizes = range(1, (most or len(cards)) + 1)
    return (subset for size in sizes for subset in combinations(cards, size))


def falls_into_groups(cards, value):
    if not cards:
        return True
    first, *rest = cards
    return any(
        adds_up((first, *others), value) and falls_into_groups([c for c in rest if c not in others], value)
        for others in ((), *subsets(rest))
    )


def may_capture(display, card, taken):
    cores = [taken]
    if ".r" in card:
        cores += [[other for other in taken if other != extra] for extra in taken]
    left = [other for other in display if other not in taken]
    return any(
        core and falls_into_groups(core, value) and not any(other.startswith(f"{value}.") for other in left)
        for value in readings(card)
        for core in cores
    )


@dataclass
class PaperGame:
    """Calls `step` after each thing that a player does, and `turn_over` after each turn."""

    players: int
    random: Random
    partners: bool = False
    size: int = 4
    opening_rainbow: bool = False
    display: list = field(default_factory=list)
    revealed: list = field(default_factory=list)
    quantos: dict = field(default_factory=dict)
    """By seat: the tile, and the cards."""
    moves: list = field(default_factory=list)
    """As a log stores them, each with the scores after it."""

    def __post_init__(self):
        self.deck = [f"{n}.{copy}" for n in range(1, 13) for copy in (*range(1, 9), "r1")]
        self.deck += ["joker.1", "joker.2"]
        self.random.shuffle(self.deck)
        self.seats = range(1, self.players + 1)
        self.hands = {seat: self.draw(self.size) for seat in self.seats}
        self.scores = dict.fromkeys(self.seats, 0)

    def step(self, what, seat, **details):
        pass

    def turn_over(self, seat):
        pass

    def before_action(self, seat, cards):
        """A move to make in place of a legal one, if any."""

    def refills(self):
        return True

    def play(self, turns=1000):
        wanted = self.size
        while wanted:
            dealt = self.deal(1, wanted)
            wanted = sum(".r" in card for card in dealt) if self.opening_rainbow else 0
        self.turn_over(0)
        seat = 1
        while turns and any(self.hands.values()):
            if self.hands[seat]:
                turns -= 1
                self.step("start", seat)
                self.act(seat, self.hands[seat])
                if self.refills():
                    self.deal(seat, self.size - len(self.display))
                self.hands[seat] += self.draw(self.size - len(self.hands[seat]))
                self.turn_over(seat)
            seat = seat % self.players + 1
        return self

    def draw(self, count):
        return [self.deck.pop() for _ in range(min(count, len(self.deck)))]

    def note(self, kind, **fields):
        self.moves.append({"move": {"type": kind, **fields}, "scores": list(self.scores.values())})

    def deal(self, seat, count):
        if cards := self.draw(count):
            self.display += cards
            self.note("deal", cards=cards)
            self.step("deal", seat)
        return cards

    def team(self, seat):
        return {seat, (seat - 1 + self.players // 2) % self.players + 1} if self.partners else {seat}

    def free_tiles(self):
        return sorted(set(range(5, 13)) - {tile for tile, _ in self.quantos.values()})

    def groups(self, cards, value):
        taken = [card for card in cards if card.startswith(f"{value}.")]
        for group in subsets(cards, 3):
            if not set(group) & set(taken) and adds_up(group, value) and self.random.random() < 0.8:
                taken += group
        return taken

    def options(self, seat, card):
        value = self.random.choice(readings(card))
        if taken := self.groups(self.display, value):
            extra = [other for other in self.display if other not in taken][: ".r" in card]
            yield "capture", card, taken + extra, {}
        for other in self.display if seat not in self.quantos else ():
            if (tile := value + self.random.choice(readings(other))) in self.free_tiles():
                joining = self.groups([third for third in self.display if third != other], tile)
                yield "open", card, [other, *joining], {"tile": tile}
                break
        for owner in sorted(self.team(seat) & self.quantos.keys()):
            tile = self.quantos[owner][0]
            if tile in readings(card):
                mine = owner == seat
                yield (
                    "bank" if mine else "extend",
                    card,
                    self.groups(self.display, tile) * mine,
                    {"owner": owner},
                )
            if group := next((g for g in subsets(self.display, 2) if adds_up((card, *g), tile)), None):
                yield "extend", card, list(group), {"owner": owner}

    def act(self, seat, cards):
        options = [option for card in cards for option in self.options(seat, card)]
        move = self.before_action(seat, cards)
        if move is None and (not options or (len(self.display) < 9 and self.random.random() < 0.25)):
            card = self.random.choice(cards)
            cards.remove(card)
            self.discard(seat, card)
            return
        kind, card, taken, more = move or self.random.choice(options)
        cards.remove(card)
        self.take(seat, kind, card, taken, more)

    def take(self, seat, kind, card, taken, more):
        self.step("lift", seat, card=card)
        self.display = [other for other in self.display if other not in taken]
        laid = [*taken, card]
        if kind == "open":
            self.quantos[seat] = more["tile"], laid
        elif kind == "extend":
            tile, before = self.quantos[more["owner"]]
            self.quantos[more["owner"]] = tile, before + laid
        else:
            laid = (self.quantos.pop(more["owner"])[1] if kind == "bank" else []) + laid
            self.scores[seat] += len(laid)
        self.note(kind, seat=seat, card=card, taken=taken, **more)
        self.step(kind, seat, cards=laid)

    def discard(self, seat, card):
        self.display.append(card)
        self.note("discard", seat=seat, card=card)
        self.step("discard", seat)
        if ".r" in card:
            self.deal(seat, 1)
        if card.startswith("1."):
            payers = [other for other in self.seats if other not in self.team(seat) and self.scores[other]]
            for payer in payers:
                self.scores[payer] -= 1
            self.scores[seat] += len(payers)
            self.moves[-1]["scores"] = list(self.scores.values())
            self.step("pay", seat, payers=payers)
        elif card.startswith("2.") and self.hands[seat]:
            self.act(seat, self.hands[seat])
        elif card.startswith("3.") and (three := self.draw(3)):
            self.revealed.append(three)
            self.note("reveal", cards=list(three))
            self.step("reveal", seat)
            self.act(seat, three)
            self.display += self.revealed.pop()
            self.step("join", seat)
