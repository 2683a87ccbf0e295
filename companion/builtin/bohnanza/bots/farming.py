"""How bots plant and harvest."""

from companion.builtin.bohnanza.bots.table import Garden, Puts, Table
from companion.builtin.bohnanza.rules.legal import harvestable, may_buy
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.simulation.script import Put

UNSEEN_HARVESTS = 0.35
LATE_TALERS = 0.3


class Farming:
    def __init__(self, table: Table) -> None:
        self._table, self._variant, self._random = table, table.variant, table.random

    def plant(self, garden: Garden, cards: list[str], with_it: Puts | None = None) -> None:
        """One card, or two of a kind in one reach. A run that is then complete may never touch the field."""
        table, bean = self._table, self._table.bean(cards[0])
        index = self._choose_field(garden, cards[0])
        table.make_room(garden, index)
        puts: Puts = {card: table.next_step(garden, index, card, ahead) for ahead, card in enumerate(cards)}
        garden.fields[index] += cards
        table.script.moves += len(cards)
        start_s = table.script.now_s
        run = garden.run(index)
        ripe = len(run) >= bean.first_pay and (
            bean.deck == "single" or len(run) >= bean.pays[-1] or table.chance(0.2)
        )
        if ripe and bean.deck == "single" and len(run) > bean.first_pay and table.chance(0.5):
            table.carry(garden.seat, puts | (with_it or {}))
            table.record(garden.seat, start_s, "plant", cards)
            self._leave_the_extra(garden, index)
        elif ripe and table.chance(UNSEEN_HARVESTS):
            table.record(garden.seat, start_s, "plant", cards)
            self.harvest(garden, index, with_it)
        else:
            table.carry(garden.seat, puts | (with_it or {}))
            table.record(garden.seat, start_s, "plant", cards)
            if ripe:
                self.harvest(garden, index)

    def harvest(self, garden: Garden, index: int, with_it: Puts | None = None) -> None:
        run = garden.run(index)
        del garden.fields[index][-len(run) :]
        self._bring_in(garden, run, with_it or {})

    def harvest_at_will(self) -> None:
        """Anybody may, at any time."""
        garden = self._random.choice(self._table.gardens)
        for index in range(len(garden.fields)):
            run = garden.run(index)
            if run and self._table.bean(run[0]).talers_for(len(run)) and self._table.chance(0.3):
                self.harvest(garden, index)

    def final_talers(self, garden: Garden) -> int:
        talers, left = garden.talers, Garden(garden.seat, fields=[list(cards) for cards in garden.fields])
        for index, cards in enumerate(left.fields):
            while (run := left.run(index)) and (pay := self._table.bean(run[0]).talers_for(len(run))):
                talers += pay
                del cards[-len(run) :]
        return talers

    def _leave_the_extra(self, garden: Garden, index: int) -> None:
        run = garden.run(index)
        extra = self._random.choice((run[0], run[-1]))
        garden.fields[index][-len(run) :] = []
        place = self._table.next_step(garden, index, extra)
        garden.fields[index].append(extra)
        self._bring_in(garden, [card for card in run if card != extra], {extra: place})

    def _bring_in(self, garden: Garden, run: list[str], with_it: Puts) -> None:
        table = self._table
        talers = table.bean(run[0]).talers_for(len(run))
        if table.chance(0.5):
            self._random.shuffle(run)
        kept = run[:talers] if self._variant.cards_become_talers else []
        garden.talers += talers
        garden.kept += kept
        table.discard += run[len(kept) :]
        puts: Puts = {card: None if card in kept else Put(card, "discard") for card in run}
        table.script.moves += 1
        # A run that is harvested by rule counts from the moment at which its last card is planted.
        last = table.script.played[-1]
        start_s = last.start_s if last.kind == "plant" and last.pieces[0] in run else table.script.now_s
        table.carry(garden.seat, puts | with_it)
        table.record(garden.seat, start_s, "harvest", run)
        if not table.chance(LATE_TALERS):
            table.settle_talers(garden)

    def _choose_field(self, garden: Garden, card: str) -> int:
        table, variant = self._table, self._variant
        fitting = garden.fitting(card)
        careless = not (variant.forced_harvest or variant.strict_cover) and table.chance(0.03)
        if fitting and not careless:
            return max(fitting, key=lambda index: len(garden.run(index)))
        if may_buy(variant, garden.player) and table.chance(0.4):
            self._buy(garden)
            return 2
        every = range(1, len(garden.fields) + 1)
        fields = harvestable(variant, garden.player) if variant.forced_harvest else every

        def worth(index: int) -> tuple[int, float]:
            run = garden.run(index)
            return table.bean(run[0]).talers_for(len(run)) if run else 0, self._random.random() - len(run)

        index = max((field - 1 for field in fields), key=worth)
        if variant.forced_harvest or worth(index)[0]:
            self.harvest(garden, index)
            uncovered = garden.fields[index]
            if uncovered and bean_of(uncovered[-1]) != bean_of(card) and variant.strict_cover:
                return self._choose_field(garden, card)
        return index

    def _buy(self, garden: Garden) -> None:
        table, price = self._table, self._variant.third_field_price
        table.settle_talers(garden)
        start_s = table.script.now_s
        garden.fields.append([])
        garden.talers -= price
        spent = [garden.kept.pop() for _ in range(min(price, len(garden.kept)))]
        table.discard += spent
        table.script.moves += 1
        table.settle_talers(garden, {card: Put(card, "discard") for card in spent})
        if table.chance(0.6):
            marker = f"marker{garden.seat}"
            table.carry(garden.seat, {marker: Put(f"{marker}b", f"seat{garden.seat}.marker")})
        table.record(garden.seat, start_s, "buy")
