"""Sloppy bots that play Quanto. They keep the rules and the score themselves, apart from the engine."""

from collections.abc import Sequence

from companion.builtin.quanto.bots.choices import Play, Position, foul_plays, legal_plays
from companion.builtin.quanto.bots.hands import DECK, Hands
from companion.builtin.quanto.rules.cards import is_rainbow, number_of
from companion.builtin.quanto.rules.pieces import data_of, pieces
from companion.simulation.script import Script, StagedFoul

HABITS = ("pile", "buried")
"""Captures go straight onto the score pile: with the played card on top, or at the bottom."""

# How often a bot does each thing, when it has the chance.
FOULS = 0.03
RARE_FOULS = 0.12
SHOWS_A_HAND_CARD = 0.06
RESTS_AN_ARM = 0.05
DISCARDS_BY_CHOICE = 0.12
FORGETS_TO_REFILL = 0.03
PAYS = 0.8
SWEEPS_AT_ONCE = 0.4
SKIPS_THE_REVEAL_ZONE = 0.2
SWAPS_WITH_PARTNER = 0.15
STARTS_EARLY = 0.15
TIDIES_UP = 0.3
FOUL_LASTS_S = (5.0, 8.0)
# Bots capture if they can once the display fills its mats.
FULL_DISPLAY = 9


def play(script: Script, habit: str, fouls: bool) -> None:
    _Game(script, habit, fouls=fouls).play()


def _resting_on(foul: StagedFoul, position: Position, play: Play) -> StagedFoul:
    same = [card for card in position.display if number_of(card) == number_of(play.card)]
    before = (*play.taken, *(same if foul.code == "left-behind" else ()))
    return foul._replace(before=before, after=(play.card,))


class _Game:
    def __init__(self, script: Script, habit: str, *, fouls: bool) -> None:
        self.script, self.random, self.setup, self.fouls = script, script.random, script.setup, fouls
        data, five = data_of(self.setup), self.setup.options["five-cards"]
        self.hand_size, self.display_size = (5, 5) if five else (data.hand, data.display)
        self.deck = [piece.id for piece in pieces(self.setup) if piece.kind == "card"]
        self.random.shuffle(self.deck)
        self.held = {seat: [self.deck.pop() for _ in range(self.hand_size)] for seat in self.setup.seats}
        self.scores = dict.fromkeys(self.setup.seats, 0)
        self.quantos: dict[int, tuple[int, int]] = {}
        """By seat: the tile, and how many cards lie with it."""
        self.tiles = sorted(data.tiles)
        self.hands = Hands(script, self.tiles, habit)

    @property
    def display(self) -> list[str]:
        return self.hands.lying_in("display")

    def play(self) -> None:
        seat = self.setup.first_seat
        self.script.wait(1.0)
        wanted = self.display_size
        while wanted and self.deck:
            dealt = self._turn_up(seat, wanted)
            wanted = sum(is_rainbow(card) for card in dealt) if self.setup.options["opening-rainbow"] else 0
        while any(self.held.values()):
            if self.held[seat]:
                self._turn(seat)
            seat = seat % self.setup.players + 1
        teams = (score + self.scores.get(self._partner(seat) or 0, 0) for seat, score in self.scores.items())
        self.script.end(self.scores.values(), teams)
        self.script.spreads = self.hands.spreads(self.scores)
        if self._does(TIDIES_UP):
            self.script.wait(2.0, 12.0)
            self.script.tidied_s = self.script.now_s
            self.hands.tidy_up(self.setup.seats)

    def _does(self, share: float) -> bool:
        return self.random.random() < share

    def _partner(self, seat: int) -> int | None:
        players = self.setup.players
        return (seat - 1 + players // 2) % players + 1 if self.setup.options["partners"] else None

    def _turn(self, seat: int) -> None:
        self.script.wait(*((-0.2, 0.2) if self._does(STARTS_EARLY) else (0.5, 2.0)))
        self.hands.sweep(seat)
        self._fidget(seat)
        self._act(seat, self.held[seat])
        missing = self.display_size - len(self.display)
        if missing > 0 and not self._does(FORGETS_TO_REFILL):
            self.script.wait(0.0, 0.8)
            at_once = self.random.randint(1, missing)
            self._turn_up(seat, at_once)
            self._turn_up(seat, missing - at_once)
        if self.deck:
            self.held[seat] += self._draw(self.hand_size - len(self.held[seat]))
            self.script.hover(seat, "deck", 0, 0.1)
            self._clear_the_deck(seat)
        if self.hands.lying_in(f"seat{seat}.catch") and self._does(SWEEPS_AT_ONCE):
            self.script.wait(0.3, 1.5)
            self.hands.sweep(seat)

    def _fidget(self, seat: int) -> None:
        random, partner = self.random, self._partner(seat)
        if partner and self.held[partner] and self._does(SWAPS_WITH_PARTNER):
            mine, theirs = self.held[seat], self.held[partner]
            mine[0], theirs[0] = theirs[0], mine[0]
            self.script.hover(seat, f"seat{partner}.catch", 3, 0.4, showing=theirs[0])
        anyone = random.choice([other for other, cards in self.held.items() if cards])
        zone = random.choice(("display", "display", "reveal", f"seat{anyone}.catch", f"seat{anyone}.quanto"))
        slot = random.uniform(0, 8 if zone == "display" else 2)
        if self._does(SHOWS_A_HAND_CARD):
            self.script.hover(
                anyone, zone, slot, random.uniform(0.3, 4.0), showing=random.choice(self.held[anyone])
            )
        elif self._does(RESTS_AN_ARM):
            self.script.hover(anyone, zone, slot, random.uniform(1.0, 5.0))

    def _position(self, seat: int, cards: list[str]) -> Position:
        display = [card for card in self.display if card not in cards]
        tiles = {owner: tile for owner, (tile, _) in self.quantos.items()}
        return Position(seat, self._partner(seat), display, tiles, self.tiles)

    def _act(self, seat: int, cards: list[str]) -> None:
        """Play one of the cards, which are a hand or were revealed, with all its effects."""
        position = self._position(seat, cards)
        stands = self._perhaps_foul(position, cards) if self.fouls else None
        plays = [play for card in cards for play in legal_plays(position, card, self.random)]
        self.script.moves += 1
        full = len(position.display) >= FULL_DISPLAY
        if not stands and (not plays or (not full and self._does(DISCARDS_BY_CHOICE))):
            card = min(cards, key=lambda card: (number_of(card) or 13) + self.random.uniform(0, 8))
            cards.remove(card)
            self._discard(seat, card)
            return
        play = stands or max(
            plays, key=lambda play: len(play.taken) + 4 * (play.kind == "bank") + self.random.uniform(0, 2)
        )
        cards.remove(play.card)
        start_s = self.script.now_s
        self.hands.take(seat, play)
        self._count(seat, play)
        self._record(seat, start_s, play.kind, (play.card, *play.taken))

    def _record(self, seat: int, start_s: float, kind: str, cards: Sequence[str]) -> None:
        self.script.record(seat, start_s, kind, cards, self.scores.values())

    def _count(self, seat: int, play: Play) -> None:
        count = len(play.taken) + 1
        if play.kind == "open":
            self.quantos[seat] = play.tile, count
        elif play.kind == "extend":
            tile, before = self.quantos[play.owner]
            self.quantos[play.owner] = tile, before + count
        else:
            self.scores[seat] += count + (self.quantos.pop(seat)[1] if play.kind == "bank" else 0)

    def _perhaps_foul(self, position: Position, cards: list[str]) -> Play | None:
        """Gives the foul if it was not put right, and is yet to be played as the turn's action."""
        lenient = bool(self.setup.options["lenient"])
        fouls = [foul for card in cards for foul in foul_plays(position, card, self.random, lenient=lenient)]
        if not fouls:
            return None
        # Each kind alike, so that the commonest chance does not crowd out the others.
        code = self.random.choice(sorted({code for code, _ in fouls}))
        if not self._does(RARE_FOULS if code.startswith("bank") else FOULS):
            return None
        return self._foul(position, code, self.random.choice([play for kind, play in fouls if kind == code]))

    def _foul(self, position: Position, code: str, play: Play) -> Play | None:
        before, start_s = dict(self.hands.where), self.script.now_s
        self.hands.take(position.seat, play, neatly=True)
        self.script.wait(*FOUL_LASTS_S)
        self.hands.put_back(position.seat, before)
        foul = StagedFoul(code, start_s, self.script.now_s + 1.0, position.seat)
        self.script.fouls.append(_resting_on(foul, position, play))
        self.script.wait(1.0, 2.0)
        return None

    def _discard(self, seat: int, card: str) -> None:
        start_s = self.script.now_s
        self.hands.lay(seat, [card])
        if is_rainbow(card):
            self._turn_up(seat, 1)
        self.script.wait(0.0, 1.0)
        for payer in self.setup.seats if number_of(card) == 1 else ():
            if payer not in (seat, self._partner(seat)) and self.scores[payer]:
                self.scores[payer] -= 1
                self.scores[seat] += 1
                self._pay(payer, seat)
        self._record(seat, start_s, "discard", [card])
        if number_of(card) == 2 and self.held[seat]:
            self._act(seat, self.held[seat])
        elif number_of(card) == 3 and self.deck:
            self._reveal(seat)

    def _pay(self, payer: int, seat: int) -> None:
        if self._does(PAYS):
            self.hands.pay(payer, seat)

    def _reveal(self, seat: int) -> None:
        """Some look at the three cards in their hand, and so do all when the zone is taken."""
        revealed = self._draw(3)
        if self.hands.lying_in("reveal") or self._does(SKIPS_THE_REVEAL_ZONE):
            self.script.hover(seat, "deck", 0, 0.3)
        else:
            self.hands.lay(seat, revealed, "reveal")
        self._clear_the_deck(seat)
        self.script.wait(0.8, 2.5)
        self._act(seat, revealed)
        self.script.wait(0.0, 0.8)
        self.hands.lay(seat, revealed)

    def _draw(self, count: int) -> list[str]:
        return [self.deck.pop() for _ in range(min(count, len(self.deck)))]

    def _turn_up(self, seat: int, count: int) -> list[str]:
        cards, start_s = self._draw(count), self.script.now_s
        self.hands.lay(seat, cards)
        if cards:
            self._record(seat, start_s, "deal", cards)
        self._clear_the_deck(seat)
        return cards

    def _clear_the_deck(self, seat: int) -> None:
        if not self.deck and DECK in self.hands.where:
            self.hands.carry(seat, {DECK: None})
