"""The bots' cards, and where their hands lay them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from companion.builtin.bohnanza.rules.decks import Bean
from companion.builtin.bohnanza.rules.pieces import bean_of, pieces
from companion.builtin.bohnanza.rules.state import Seat, top_run
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.simulation.script import Put, Script
from companion.table.pieces import BACK
from companion.table.slots import stretches_of

# How far a row may run on over free table. Five players have none, and squeeze their rows instead.
ROW_OVERFLOW = 3
PAUSES = 0.06
# By edition, Talers that are spread out to be counted: how many a row, and the steps across and down.
SPREADS = {1: (5, 35.0, 35.0), 2: (10, 25.0, -25.0)}

Puts = dict[str, Put | None]


@dataclass
class Garden:
    seat: int
    row: list[str] = field(default_factory=list)
    fields: list[list[str]] = field(default_factory=lambda: [[], []])
    talers: int = 0
    kept: list[str] = field(default_factory=list)
    laid_talers: int = 0

    @property
    def player(self) -> Seat:
        """As the list of legal moves knows it."""
        return Seat(fields=tuple(map(tuple, self.fields)), talers=self.talers)

    def run(self, index: int) -> list[str]:
        return list(top_run(tuple(self.fields[index])))

    def matching(self, card: str) -> list[int]:
        return [i for i, cards in enumerate(self.fields) if cards and bean_of(cards[-1]) == bean_of(card)]

    def fitting(self, card: str) -> list[int]:
        return self.matching(card) or [index for index, cards in enumerate(self.fields) if not cards][:1]


class Table:
    def __init__(self, script: Script, habit: str) -> None:
        self.script, self.random, self.variant = script, script.random, variant_of(script.setup)
        self.habit = habit
        self.lays_talers = habit != "no-talers" and self.variant.has_taler_pieces
        self._zones = stretches_of(script.layout.mats)
        self.row_slots, self.taler_slots = self.slots_of("row"), self.slots_of("talers")
        self.deck = [piece.id for piece in pieces(script.setup) if piece.kind == "card"]
        self.random.shuffle(self.deck)
        self.discard: list[str] = []
        self.passes = 1
        self.gardens = [Garden(seat) for seat in script.setup.seats]
        self.lying: dict[str, Put] = {}
        self._closes_up = {seat: self.random.random() for seat in script.setup.seats}

    def slots_of(self, place: str) -> int:
        """In a garden. The second edition prints only the places that a game needs."""
        return sum(len(part.zone.slots) for part in self._zones.get(f"seat1.{place}", ()))

    def last_step(self, index: int) -> int:
        return self.slots_of(f"field{index + 1}") - 1

    def step_mm(self, index: int) -> float:
        return math.hypot(*self._step(index))

    def card_mm(self, index: int) -> float:
        """A card's length along a field."""
        card, (across, _) = self.script.layout.shapes["card"], self._step(index)
        return card.width_mm if across else card.height_mm

    def somewhere_to_hover(self, garden: Garden) -> str:
        row = "row" if self.row_slots else "field3"
        return self.random.choice(("offer", f"seat{garden.seat}.field1", f"seat{garden.seat}.{row}"))

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def record(self, seat: int, start_s: float, kind: str, cards: Iterable[str] = ()) -> None:
        self.script.record(seat, start_s, kind, cards, (garden.talers for garden in self.gardens))

    def bean(self, card: str) -> Bean:
        return self.variant.beans[bean_of(card)]

    def lay_out(self) -> None:
        first = {"deck": Put(BACK, "deck")}
        if self.variant.talers_from_stack:
            first["bank"] = Put(BACK, "bank")
        for garden in self.gardens if self.variant.third_field else ():
            first[f"marker{garden.seat}"] = Put(f"marker{garden.seat}a", f"seat{garden.seat}.marker")
        self.lying |= first
        self.script.laid_out |= first
        self.script.wait(1.0)
        for garden in self.gardens:
            self.carry(1, self.onto_row(garden, [self.deck.pop() for _ in range(5)]))
        self.script.wait(1.5, 3.0)

    def carry(self, seat: int, puts: Mapping[str, Put | None]) -> None:
        """One reach, sometimes with a pause in mid-air, and a breath after it."""
        puts = {piece: put for piece, put in puts.items() if put is not None or piece in self.lying}
        if not puts:
            return
        pause_s = self.random.uniform(0.5, 4.0) if self.chance(PAUSES) else 0.0
        self.script.carry(seat, puts, pause_s=pause_s)
        for piece, put in puts.items():
            self.lying.pop(piece, None)
            if put is not None:
                self.lying[piece] = put
        self.script.wait(0.1, 1.4)

    def onto_row(self, garden: Garden, cards: list[str]) -> Puts:
        """Rows creep to the right as their heads are planted, until somebody closes them up."""
        zone, before = f"seat{garden.seat}.row", list(garden.row)
        garden.row += cards
        if self.variant.hidden_hands:
            return {}
        end = max((self.lying[card].slot + 1 for card in before), default=0)
        room = self.row_slots + (ROW_OVERFLOW if self.variant.players < 5 else 0)
        if end + len(cards) <= room and not self.chance(self._closes_up[garden.seat]):
            return {card: Put(card, zone, end + index) for index, card in enumerate(cards)}
        step = min(1.0, (room - 1) / max(len(garden.row) - 1, 1))
        slots = {card: Put(card, zone, index * step) for index, card in enumerate(garden.row)}
        if any(self.lying[card] != slots[card] for card in before):
            self.carry(garden.seat, {card: slots[card] for card in before})
        return {card: slots[card] for card in cards}

    def next_step(self, garden: Garden, index: int, card: str, ahead: int = 0) -> Put:
        """Where the next card of a field goes. A fan that has run out of steps ends in a stack."""
        zone = f"seat{garden.seat}.field{index + 1}"
        if self.habit == "stacked":
            return Put(card, zone)
        below = [self.lying[other].slot for other in garden.fields[index] if self._is_in(other, zone)]
        return Put(card, zone, min(max(below, default=-1) + 1 + ahead, self.last_step(index)))

    def make_room(self, garden: Garden, index: int) -> None:
        """When a fan is full, the buried beans are pushed together."""
        cards, zone = garden.fields[index], f"seat{garden.seat}.field{index + 1}"
        buried = len(cards) - len(garden.run(index))
        if buried > 1 and self.lying[cards[-1]].slot >= self.last_step(index):
            last = self.last_step(index)
            steps = {card: Put(card, zone, min(max(i - buried + 1, 0), last)) for i, card in enumerate(cards)}
            self.carry(garden.seat, steps)

    def on_track(self, talers: int) -> int:
        """How many of so many Talers lie on the track: each full ten goes aside when one more comes.

        Where there is only a pile, all do.
        """
        if self.habit == "full-track" or self.taler_slots == 1 or not talers:
            return talers
        return (talers - 1) % self.taler_slots + 1

    def taler(self, garden: Garden, index: int) -> Puts:
        return {
            f"taler{garden.seat}.{index}": Put(
                BACK, f"seat{garden.seat}.talers", min(index, self.taler_slots - 1)
            )
        }

    def settle_talers(self, garden: Garden, with_it: Puts | None = None) -> None:
        """Make the track show what the garden has."""
        puts: Puts = {}
        if self.lays_talers:
            laid, due = self.on_track(garden.laid_talers), self.on_track(garden.talers)
            if garden.talers - due > garden.laid_talers - laid:
                self.carry(garden.seat, {p: None for index in range(laid) for p in self.taler(garden, index)})
                laid = 0
            for index in range(laid, due):
                puts |= self.taler(garden, index)
            for index in range(due, laid):
                puts |= dict.fromkeys(self.taler(garden, index))
            garden.laid_talers = garden.talers
        self.carry(garden.seat, puts | (with_it or {}))

    def spread(self, garden: Garden) -> list[Puts]:
        """The row and the Talers are picked up, and all Talers laid out in rows from their place on."""
        if not self.variant.has_taler_pieces:
            return []
        track = f"seat{garden.seat}.talers"
        cleared = [
            piece for piece, put in self.lying.items() if put.zone in (track, f"seat{garden.seat}.row")
        ]
        columns, across_mm, down_mm = SPREADS[self.script.edition]
        laid: Puts = {
            f"taler{garden.seat}.{index}": Put(
                BACK, track, 0, (index % columns * across_mm, index // columns * down_mm)
            )
            for index in range(garden.talers)
        }
        return [dict.fromkeys(cleared), laid]

    def take_from_deck(self, seat: int, count: int) -> list[str]:
        """Fewer if the deck runs out; whoever calls lays the cards down with `deck_puts`."""
        if not self.deck:
            self.reshuffle(seat)
        cards, self.deck = self.deck[: -count - 1 : -1], self.deck[:-count]
        return cards

    def deck_puts(self) -> Puts:
        return {} if self.deck else {"deck": None}

    def reshuffle(self, seat: int) -> None:
        if self.deck or self.passes >= self.variant.passes or not self.discard:
            return
        self.deck, self.discard, self.passes = self.discard, [], self.passes + 1
        taken: Puts = {card: None for card, put in self.lying.items() if put.zone == "discard"}
        self.random.shuffle(self.deck)
        self.carry(seat, taken)
        self.script.wait(0.5, 5.0)
        self.carry(seat, {"deck": Put(BACK, "deck")})
        self.script.moves += 1

    def _step(self, index: int) -> tuple[float, float]:
        return self._zones[f"seat1.field{index + 1}"][0].step_at(0)

    def _is_in(self, card: str, zone: str) -> bool:
        return card in self.lying and self.lying[card].zone == zone
