"""Families that play Bohnanza as they always have."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.builtin.bohnanza.bots.cheating import Cheating
from companion.builtin.bohnanza.bots.farming import Farming
from companion.builtin.bohnanza.bots.players import Deal, Players
from companion.builtin.bohnanza.bots.table import ROW_OVERFLOW, Garden, Puts, Table
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.simulation.people.habits import Habits, one_of
from companion.simulation.people.handling import FamilyScript
from companion.simulation.script import Put, StagedFoul

# Overlapped by 12 mm can mean two things: `overlapped` shows a strip of that width of each card, and
# `spread` covers one.
STRIP_MM = 12.0
# People who are late with their Talers take them at one chance in this many.
LATE_TALERS = 5
# A foul that stays may be called for this long.
STAYS_S = 30.0


@dataclass(frozen=True)
class FamilyHabits(Habits):
    fields: str = one_of(
        "fanned", "fanned", "fanned", "overlapped", "overlapped", "spread", "stacked", "stacked"
    )
    talers: str = one_of("laid-out", "laid-out", "piled", "late", "in-hand")
    closes_up: float = one_of(0, 0.1, 0.5, 1)
    """A row is moved back to its start before a draw. Otherwise it creeps to the right, and overflows."""
    row_step: float = one_of(1, 1, 1, 0.8, 0.55)
    """As a share of the printed step."""
    deal_step: float = one_of(1, 1, 0.8, 0.55)
    """Of the row as dealt, as a share of `row_step`."""
    hands_over: float = one_of(0, 0.3, 0.8)
    """The giver lays a traded card at the taker's place. Otherwise the taker fetches it."""


def play_family(script: FamilyScript, fouls: bool) -> None:
    assert isinstance(script.habits, FamilyHabits)
    _Family(script, _FamilyTable(script, script.habits), fouls=fouls).play()


class _FamilyTable(Table):
    def __init__(self, script: FamilyScript, habits: FamilyHabits) -> None:
        super().__init__(script, {"in-hand": "no-talers", "piled": "full-track"}.get(habits.talers, ""))
        self.family, self.habits = script, habits

    def carry(self, seat: int, puts: Mapping[str, Put | None]) -> None:
        giver = next((self.lying[card].zone for card in puts if card in self.lying), "")
        if len(puts) == 1 and giver.endswith(".row") and self.chance(self.habits.hands_over):
            seat = int(giver.removeprefix("seat").removesuffix(".row"))
        super().carry(seat, puts)

    def onto_row(self, garden: Garden, cards: list[str]) -> Puts:
        zone, before, dealing = f"seat{garden.seat}.row", list(garden.row), not self.script.played
        garden.row += cards
        if self.variant.hidden_hands:
            if not dealing:
                self.script.hover(garden.seat, "deck", 0, 0.1)
            return {}
        step = self.habits.row_step * (self.habits.deal_step if dealing else 1)
        last = self.row_slots - 1 + (ROW_OVERFLOW if self.variant.players < 5 else 0)
        end = max((self.lying[card].slot + step for card in before), default=0)
        if end + (len(cards) - 1) * step > last or self.chance(self.habits.closes_up):
            step = min(step, last / max(len(garden.row) - 1, 1))
            slots = {card: Put(card, zone, index * step) for index, card in enumerate(before)}
            if any(self.lying[card] != put for card, put in slots.items()):
                self.carry(garden.seat, slots)
            end = len(before) * step
        return {card: Put(card, zone, end + index * step) for index, card in enumerate(cards)}

    def next_step(self, garden: Garden, index: int, card: str, ahead: int = 0) -> Put:
        zone, card_mm = f"seat{garden.seat}.field{index + 1}", self.card_mm(index)
        steps_mm = {"overlapped": STRIP_MM, "spread": card_mm - STRIP_MM, "stacked": 0.0}
        step = steps_mm.get(self.habits.fields, self.step_mm(index)) / self.step_mm(index)
        below = [self.lying[other].slot + step for other in garden.fields[index] if self._is_in(other, zone)]
        return Put(card, zone, min(max(below, default=0) + ahead * step, self.last_step(index)))

    def taler(self, garden: Garden, index: int) -> Puts:
        puts = super().taler(garden, index)
        if not self.variant.cards_become_talers:
            self.family.sources |= {taler: "bank" for taler in puts if taler not in self.lying}
        return {taler: put and put._replace(slot=0) for taler, put in puts.items()} if self.habit else puts

    def settle_talers(self, garden: Garden, with_it: Puts | None = None) -> None:
        if self.habits.talers != "late" or with_it is not None or self.chance(1 / LATE_TALERS):
            owed = garden.talers > garden.laid_talers and self.variant.talers_from_stack
            if owed and self.habits.talers == "in-hand":
                self.script.hover(garden.seat, "bank", 0, 0.2)
                garden.laid_talers = garden.talers
            super().settle_talers(garden, with_it)

    def take_from_deck(self, seat: int, count: int) -> list[str]:
        cards = super().take_from_deck(seat, count)
        self.family.sources |= dict.fromkeys(cards, "deck")
        return cards

    def try_out(self, seat: int, card: str, put: Put | None) -> None:
        """Lay a card somewhere, or take it into the hand, and put it back after a second thought."""
        back = self.lying.get(card)
        self.carry(seat, {card: put})
        self.script.wait(0.0, 3.0)
        self.carry(seat, {card: back})

    def may_try(self, garden: Garden, index: int, card: str) -> bool:
        """Whether planting a card there would be legal, and ripen nothing."""
        if index in garden.matching(card):
            return len(garden.run(index)) + 1 < self.bean(card).first_pay
        return not garden.fields[index] or not (self.variant.forced_harvest or self.variant.strict_cover)


class _FamilyFarming(Farming):
    _table: _FamilyTable

    def _choose_field(self, garden: Garden, card: str) -> int:
        """Some lay the card on the other field first."""
        table, index = self._table, super()._choose_field(garden, card)
        other = int(index == 0)
        if table.chance(table.habits.takes_back) and table.may_try(garden, other, card):
            table.carry(garden.seat, {card: table.next_step(garden, other, card)})
            table.script.wait(0.0, 2.5)
        return index


class _FamilyCheating(Cheating):
    """Some fouls are not noticed, and play goes on from them."""

    _table: _FamilyTable

    def __init__(self, table: _FamilyTable, farming: Farming, *, fouls: bool) -> None:
        super().__init__(table, fouls=fouls)
        self._farming = farming

    def plants_the_second_card_alone(self, active: Garden) -> bool:
        differ = self._open_rows and len(active.row) > 1 and bean_of(active.row[0]) != bean_of(active.row[1])
        if not (differ and self._now() and self._table.chance(self._table.habits.leaves_fouls)):
            return False
        self._let_stand("wrong-card", active, {active.row[1]: None})
        self._farming.plant(active, [active.row.pop(1)])
        return True

    def _stage(self, code: str, garden: Garden, puts: Puts) -> None:
        table = self._table
        stays = code in ("third-card", "side-trade", "too-many-drawn", "reordered-row", "early-harvest")
        if not (puts and stays and table.chance(table.habits.leaves_fouls)):
            table.family.sources |= {card: "deck" for card in puts if card in table.deck}
            return super()._stage(code, garden, puts)
        self._let_stand(code, garden, puts)
        card, put = next(iter(puts.items()))
        if code == "reordered-row":
            garden.row[:] = puts
            table.carry(garden.seat, puts)
        elif code == "too-many-drawn":
            table.carry(garden.seat, table.onto_row(garden, table.take_from_deck(garden.seat, 1)))
        elif code == "early-harvest":
            self._farming.harvest(garden, next(i for i, cards in enumerate(garden.fields) if card in cards))
        elif put is not None:
            garden.row.remove(card)
            taker = next(other for other in table.gardens if put.zone.startswith(f"seat{other.seat}."))
            self._farming.plant(taker, [card])
        return None

    def _let_stand(self, code: str, garden: Garden, puts: Puts) -> None:
        script, (before, after) = self._table.script, self._rests_on(code, garden, puts)
        script.fouls.append(
            StagedFoul(code, script.now_s, script.now_s + STAYS_S, garden.seat, False, before, after)
        )

    def _one_more_taler(self, garden: Garden) -> Puts:
        """On a pile, one more cannot be told from one that is straightened."""
        return {} if self._table.habits.talers == "piled" else super()._one_more_taler(garden)


class _Family(Players):
    _table: _FamilyTable
    _cheating: _FamilyCheating

    def __init__(self, script: FamilyScript, table: _FamilyTable, *, fouls: bool) -> None:
        super().__init__(script, "", fouls=fouls)
        self._table, self._farming = table, _FamilyFarming(table)
        self._cheating = _FamilyCheating(table, self._farming, fouls=fouls)

    def _plant_from_row(self, active: Garden) -> None:
        table, row_length = self._table, len(active.row)
        if not self._unfinished and self._cheating.plants_the_second_card_alone(active):
            return
        super()._plant_from_row(active)
        if active.row and len(active.row) == row_length - 1 and table.chance(table.habits.takes_back):
            card, index = active.row[0], self._random.randrange(2)
            if table.may_try(active, index, card):
                table.try_out(active.seat, card, table.next_step(active, index, card))

    def _row_trades(self, active: Garden) -> list[Deal]:
        """An offer may be laid at the other's place, and withdrawn."""
        table = self._table
        if active.row and table.chance(table.habits.takes_back):
            other = self._random.choice([garden for garden in table.gardens if garden is not active])
            card = self._random.choice(active.row)
            table.try_out(active.seat, card, Put(card, f"seat{other.seat}.traded"))
        return super()._row_trades(active)

    def _idle(self) -> None:
        table = self._table
        for garden in table.gardens:
            if table.chance(0.6):
                table.settle_talers(garden)
            tops = [cards[-1] for cards in garden.fields if cards]
            cards = [card for card in (*garden.row, *tops) if card in table.lying]
            if cards and table.chance(table.habits.fidgets):
                table.try_out(garden.seat, self._random.choice(cards), None)
        garden = self._random.choice(table.gardens)
        if table.chance(0.2):
            zone = table.somewhere_to_hover(garden)
            card = garden.row[-1] if table.variant.hidden_hands and garden.row else ""
            self._script.hover(garden.seat, zone, 1, self._random.uniform(0.5, 3.0), showing=card)
        self._script.wait(0.2, 2.0)
