"""Families that play Quanto as they always have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from companion.builtin.quanto.bots.choices import Play, Position, legal_plays
from companion.builtin.quanto.bots.hands import PAUSES_IN_MID_MOVE, Hands, Puts
from companion.builtin.quanto.bots.players import _Game, _resting_on
from companion.builtin.quanto.rules.cards import number_of
from companion.simulation.people.habits import Habits, between, one_of
from companion.simulation.people.handling import FamilyScript
from companion.simulation.script import Put, StagedFoul
from companion.table.pieces import BACK

# A card is shown on what it takes, beside it, or a little nearer to its owner.
SHOWN_AT_MM = ((8.0, 12.0), (0.0, 35.0), (30.0, 10.0), (0.0, 70.0), (-20.0, 65.0))
# A card may be put on any of so many of the display's places, if its mat has that many.
DISPLAY_SLOTS = 10
# A foul that stays may be called for this long.
STAYS_S = 30.0


@dataclass(frozen=True)
class FamilyHabits(Habits):
    REPORTED_BY: ClassVar[tuple[str, ...]] = ("captures",)

    captures: str = one_of("catch", "catch", "pile", "buried", "face-down", "face-down")
    """Fanned in the catch; or straight onto the pile, with the played card on top, beneath, or face down."""
    shows_s: float = one_of(0.25, 0.6, 1.0, 1.0, 1.5)
    """How long the played card is shown at the display before it goes onto the pile with the rest."""
    lets_go: float = one_of(0, 0.3, 1)
    """It is laid down and let go of for that time, and not held."""
    unshown: float = one_of(0, 0, 0.1, 0.3)
    fan_step: float = one_of(1, 1, 0.7, 0.35)
    """In a catch and a Quanto, as a share of the printed step."""
    display: str = one_of("in-gaps", "in-gaps", "closed-up", "anywhere")
    forgets_refill: float = between(0, 0.08)
    draws_first: float = one_of(0, 0, 0.5, 1)
    """The hand is refilled before the display."""
    pays: str = one_of("at-once", "at-once", "late", "mostly")
    helps: float = one_of(0, 0, 0.05, 0.15)
    """A neighbour's hand does it for the player."""


def play_family(script: FamilyScript, fouls: bool) -> None:
    assert isinstance(script.habits, FamilyHabits)
    _Family(script, script.habits, fouls=fouls).play()


class _FamilyHands(Hands):
    def __init__(self, script: FamilyScript, tiles: Sequence[int], habits: FamilyHabits) -> None:
        super().__init__(script, tiles, "")
        self._family, self._habits = script, habits

    def carry(self, seat: int, puts: Puts, showing: tuple[Put, float] | None = None) -> None:
        script = self._family
        # Nobody else plays a card out of a player's hand.
        if all(piece in self.where or piece in script.sources for piece in puts) and script.chance(
            self._habits.helps
        ):
            seat = (seat + self._random.choice((0, -2))) % script.setup.players + 1
        pause_s = self._random.uniform(0.5, 2.5) if script.chance(PAUSES_IN_MID_MOVE) else 0.0
        script.carry(seat, puts, pause_s=pause_s, showing=showing)
        for piece, put in puts.items():
            self.where.pop(piece, None)
            if put is not None:
                self.where[piece] = put

    def take(self, seat: int, play: Play, *, neatly: bool = False) -> None:
        habits, script = self._habits, self._family
        if habits.captures == "catch" or play.kind not in ("capture", "bank"):
            return super().take(seat, play, neatly=neatly)
        banked = self._cards_in(f"seat{play.owner}.quanto") if play.kind == "bank" else []
        taken = [*sorted(play.taken, key=lambda card: self.where[card].slot), *banked]
        showing = None if play.card in self.where else self._show(seat, play.card, taken)
        cards = [play.card, *taken] if habits.captures == "buried" else [*taken, play.card]
        down = habits.captures == "face-down"
        puts: Puts = {card: Put(BACK if down else card, f"seat{seat}.score") for card in cards}
        tile = self._tile_move(seat, play)
        if script.chance(0.3):
            puts, tile = puts | tile, {}
        self.carry(seat, puts, showing)
        if tile:
            script.wait(0, 1.5)
            self.carry(seat, tile)
        return None

    def close_up(self, seat: int) -> None:
        cards = sorted(self.lying_in("display"), key=lambda card: self.where[card].slot)
        moved: Puts = {
            card: Put(card, "display", slot)
            for slot, card in enumerate(cards)
            if self.where[card].slot != slot
        }
        if moved and self._habits.display == "closed-up":
            self.carry(seat, moved)

    def _show(self, seat: int, card: str, taken: Sequence[str]) -> tuple[Put, float] | None:
        """Where and how long the card is held out; None if it is not, or has been laid down there."""
        habits, script = self._habits, self._family
        # A card that ends up on top of the pile is there for all to see anyway.
        if script.chance(habits.unshown) or (habits.captures == "pile" and script.chance(0.5)):
            return None
        beside = self.where[self._random.choice(taken)]
        put = beside._replace(face=card, off_mm=self._random.choice(SHOWN_AT_MM))
        seconds = habits.shows_s * self._random.uniform(0.6, 1.4)
        if not script.chance(habits.lets_go):
            return put, seconds
        self.carry(seat, {card: put})
        script.wait(max(seconds - 0.8, 0.0))  # The hand's way out and back is part of that time.
        return None

    def _fan(self, cards: list[str], zone: str, *, neatly: bool) -> list[Puts]:
        first, step = int("quanto" in zone), self._habits.fan_step
        return [
            {card: put and put._replace(slot=first + (put.slot - first) * step) for card, put in puts.items()}
            for puts in super()._fan(cards, zone, neatly=neatly)
        ]

    def _in_free_slots(self, cards: Sequence[str], zone: str) -> Puts:
        used = {self.where[card].slot for card in self.lying_in(zone)}
        zones = (each for mat in self._script.layout.mats for each in mat.zones if each.name == "display")
        free = [slot for slot in range(min(DISPLAY_SLOTS, len(next(zones).slots))) if slot not in used]
        if zone != "display" or self._habits.display != "anywhere" or len(free) < len(cards):
            return super()._in_free_slots(cards, zone)
        slots = self._random.sample(free, len(cards))
        return {card: Put(card, zone, slot) for card, slot in zip(cards, slots, strict=True)}


class _Family(_Game):
    hands: _FamilyHands

    def __init__(self, script: FamilyScript, habits: FamilyHabits, *, fouls: bool) -> None:
        super().__init__(script, "", fouls=fouls)
        self.family, self.habits = script, habits
        self.hands = _FamilyHands(script, self.tiles, habits)
        self.debts: list[tuple[int, int]] = []
        """Cards that are still owed for a 1: from whom, and to whom."""

    def _draw(self, count: int) -> list[str]:
        cards = super()._draw(count)
        self.family.sources |= dict.fromkeys(cards, "deck")
        return cards

    def _turn(self, seat: int) -> None:
        self.script.wait(*((-0.2, 0.2) if self._does(0.15) else (0.5, 3.0)))
        self.hands.sweep(seat)
        self._fidget(seat)
        debts, self.debts = self.debts, []
        self._act(seat, self.held[seat])
        for debt in debts:
            self.hands.pay(*debt)
        steps = [self._refill_display, self._refill_hand]
        for step in reversed(steps) if self._does(self.habits.draws_first) else steps:
            step(seat)
        if self.hands.lying_in(f"seat{seat}.catch") and self._does(0.4):
            self.script.wait(0.3, 1.5)
            self.hands.sweep(seat)

    def _refill_display(self, seat: int) -> None:
        self.hands.close_up(seat)
        if len(self.display) < self.display_size and not self._does(self.habits.forgets_refill):
            self.script.wait(0.0, 0.8)
            while self.deck and (missing := self.display_size - len(self.display)) > 0:
                self._turn_up(seat, self.random.choice((1, missing)))

    def _refill_hand(self, seat: int) -> None:
        if cards := self._draw(self.hand_size - len(self.held[seat])):
            self.held[seat] += cards
            self.script.hover(seat, "deck", 0, 0.1)
            self._clear_the_deck(seat)

    def _fidget(self, seat: int) -> None:
        super()._fidget(seat)
        if self.display and self._does(self.habits.fidgets):
            card, anyone = self.random.choice(self.display), self.random.choice((seat, *self.setup.seats))
            put = self.hands.where[card]
            self.hands.carry(anyone, {card: None})
            self.script.wait(0.0, 3.0)
            self.hands.carry(anyone, {card: put})

    def _act(self, seat: int, cards: list[str]) -> None:
        if self._does(self.habits.takes_back):
            self._take_back(seat, cards)
        super()._act(seat, cards)

    def _take_back(self, seat: int, cards: list[str]) -> None:
        """A legal move is made in full, and unmade after a second thought."""
        card, before, start_s = self.random.choice(cards), dict(self.hands.where), self.script.now_s
        position, scores = self._position(seat, cards), dict(self.scores)
        play = next(legal_plays(position, card, self.random), Play("discard", card))
        if play.kind == "discard":
            self.hands.lay(seat, [card])
            payers = [other for other in scores if other not in (seat, position.partner) and scores[other]]
            for payer in payers if number_of(card) == 1 else ():
                scores[payer], scores[seat] = scores[payer] - 1, scores[seat] + 1
        else:
            self.hands.take(seat, play)
            banked = self.quantos[seat][1] if play.kind == "bank" else 0
            scores[seat] += len(play.taken) + 1 + banked if play.kind in ("capture", "bank") else 0
        self.script.record(seat, start_s, play.kind, (card, *play.taken), scores.values())
        self.script.wait(0.3, 4.0)
        start_s = self.script.now_s
        self.hands.put_back(seat, before)
        self._record(seat, start_s, "take-back", (card, *play.taken))
        self.script.wait(0.3, 2.0)

    def _foul(self, position: Position, code: str, play: Play) -> Play | None:
        if play.kind != "capture" or not self._does(self.habits.leaves_fouls):
            return super()._foul(position, code, play)
        foul = StagedFoul(
            code, self.script.now_s, self.script.now_s + STAYS_S, position.seat, put_right=False
        )
        self.script.fouls.append(_resting_on(foul, position, play))
        return play

    def _pay(self, payer: int, seat: int) -> None:
        if self.habits.pays == "late":
            self.debts.append((payer, seat))
        elif self.habits.pays == "at-once" or self._does(0.7):
            self.hands.pay(payer, seat)
