"""A whole game, turn by turn, with nothing announced."""

from collections.abc import Callable
from functools import partial

from companion.builtin.bohnanza.bots.cheating import Cheating
from companion.builtin.bohnanza.bots.farming import Farming
from companion.builtin.bohnanza.bots.table import Garden, Puts, Table
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.simulation.script import Put, Script

SKIPPING_THE_OFFER, PARKING, TWO_AT_ONCE = 0.5, 0.3, 0.4
SLOW_PLANTERS, LATE_DRAWS, HOVERS, TIDYING = 0.5, 0.05, 0.25, 0.5
LONG_ROW = 7

Deal = tuple[Garden, str]
"""Who gets which card."""


class Players:
    def __init__(self, script: Script, habit: str, *, fouls: bool) -> None:
        self._script, self._random = script, script.random
        self._table = Table(script, habit)
        self._farming = Farming(self._table)
        self._cheating = Cheating(self._table, fouls=fouls)
        self._unfinished: list[Callable[[], None]] = []
        """What is still being done when the next player starts."""

    def play(self) -> None:
        table, seat = self._table, self._script.setup.first_seat
        table.lay_out()
        while self._turn(table.gardens[seat - 1]):
            seat = seat % len(table.gardens) + 1
        self._finish_up()
        self._end()
        self._script.wait(1.0, 6.0)
        if table.chance(TIDYING):
            self._script.tidied_s = self._script.now_s
            self._tidy_up()

    def _end(self) -> None:
        script, table = self._script, self._table
        scores = [self._farming.final_talers(garden) for garden in table.gardens]
        script.hand_sizes = tuple(len(garden.row) for garden in table.gardens)
        tie_breaks = [size / 1000 * (script.setup.options["deck"] == "classic") for size in script.hand_sizes]
        script.record(None, script.played[-1].start_s, "last-harvest", (), scores)
        script.end(scores, map(sum, zip(scores, tie_breaks, strict=True)))
        script.spreads = {garden.seat: table.spread(garden) for garden in table.gardens}

    def _turn(self, active: Garden) -> bool:
        """Whether the game goes on."""
        table = self._table
        self._plant_from_row(active)
        self._finish_up()
        deals = self._reveal(active)
        if self._is_last_deck():
            self._plant_all(active, deals + self._row_trades(active), may_dawdle=False)
            return False
        if table.chance(0.5):
            table.reshuffle(active.seat)
        self._plant_all(active, deals + self._row_trades(active), may_dawdle=len(table.deck) > 3)
        self._farming.harvest_at_will()
        if len(table.deck) > 3 and table.chance(LATE_DRAWS):
            self._unfinished.append(partial(self._draw, active))
            return True
        self._draw(active)
        if self._is_last_deck():
            return False
        if table.chance(0.5):
            table.reshuffle(active.seat)
        if not self._unfinished:
            self._cheating.after_drawing(active)
            self._cheating.between_turns()
        self._idle()
        return True

    def _is_last_deck(self) -> bool:
        table = self._table
        return not table.deck and (table.passes >= table.variant.passes or not table.discard)

    def _finish_up(self) -> None:
        while self._unfinished:
            self._unfinished.pop(0)()

    def _idle(self) -> None:
        table = self._table
        for garden in table.gardens:
            if table.chance(0.6):
                table.settle_talers(garden)
        if table.chance(HOVERS):
            garden = self._random.choice(table.gardens)
            zone = table.somewhere_to_hover(garden)
            card = (
                garden.row[-1]
                if table.variant.hidden_hands and garden.row and zone.endswith(("row", "field3"))
                else ""
            )
            now_s = self._script.now_s
            self._script.hover(garden.seat, zone, 1, self._random.uniform(1.0, 6.0), showing=card)
            self._script.now_s = now_s
        self._script.wait(0.2, 2.0)

    def _plant_from_row(self, active: Garden) -> None:
        if not active.row:
            return
        if not self._unfinished:
            self._cheating.before_planting(active)
        first = active.row.pop(0)
        if active.row and bean_of(active.row[0]) == bean_of(first) and self._table.chance(TWO_AT_ONCE):
            self._farming.plant(active, [first, active.row.pop(0)])
        else:
            self._farming.plant(active, [first])
            wanted = active.row and (active.fitting(active.row[0]) or len(active.row) >= LONG_ROW - 1)
            if not wanted or self._table.chance(0.1):
                return
            self._farming.plant(active, [active.row.pop(0)])
        if not self._unfinished:
            self._cheating.after_two_cards(active)

    def _reveal(self, active: Garden) -> list[Deal]:
        """The cards that are left on the offer, and who will get them."""
        table = self._table
        offer: list[str] = []
        revealed = 0
        while revealed < 2 and (
            cards := table.take_from_deck(active.seat, 2 - revealed if table.chance(0.5) else 1)
        ):
            revealed += len(cards)
            self._script.moves += 1
            if len(cards) == 1 and table.chance(SKIPPING_THE_OFFER) and active.fitting(cards[0]):
                self._farming.plant(active, cards, table.deck_puts())
            else:
                puts: Puts = {
                    card: Put(card, "offer", len(offer) + index) for index, card in enumerate(cards)
                }
                start_s = self._script.now_s
                table.carry(active.seat, puts | table.deck_puts())
                table.record(active.seat, start_s, "reveal", cards)
                offer += cards
            if self._is_last_deck():
                break
        if offer:
            self._script.wait(0.3, 3.0)
            self._cheating.while_trading(active, offer)
        return [(self._taker(active, card), card) for card in offer]

    def _taker(self, active: Garden, card: str) -> Garden:
        keen = [garden for garden in self._table.gardens if garden.matching(card)]
        if active in keen or (not keen and (active.fitting(card) or self._table.chance(0.5))):
            return active
        return self._random.choice(keen or self._table.gardens)

    def _row_trades(self, active: Garden) -> list[Deal]:
        """Up to two cards each way, and more from a row that has grown long."""
        table, deals = self._table, []
        for giver in table.gardens:
            takers = (
                [other for other in table.gardens if other is not active] if giver is active else [active]
            )
            offers = [(taker, card) for card in giver.row for taker in takers if taker.matching(card)]
            if len(giver.row) >= LONG_ROW and giver is active:
                offers += [(self._random.choice(takers), card) for card in giver.row]
            eager = 0.9 if len(giver.row) >= LONG_ROW else 0.5 if giver is active else 0.2
            for taker, card in self._random.sample(offers, min(len(offers), 1 + (giver is active))):
                if card in giver.row and table.chance(eager):
                    giver.row.remove(card)
                    deals.append((taker, card))
        return deals

    def _plant_all(self, active: Garden, deals: list[Deal], *, may_dawdle: bool) -> None:
        table = self._table
        self._random.shuffle(deals)
        parked: list[Deal] = []
        while deals:
            taker, card = deals.pop()
            pair = [deal for deal in deals if deal[0] is taker and bean_of(deal[1]) == bean_of(card)][:1]
            waiting = sum(other is taker for other, _ in parked)
            if pair and table.chance(TWO_AT_ONCE):
                deals.remove(pair[0])
                self._farming.plant(taker, [card, pair[0][1]])
            elif waiting < 2 and table.chance(PARKING):
                start_s = self._script.now_s
                table.carry(taker.seat, {card: Put(card, f"seat{taker.seat}.traded", waiting)})
                table.record(taker.seat, start_s, "trade", [card])
                parked.append((taker, card))
            else:
                self._farming.plant(taker, [card])
        if parked and parked[-1][0] is not active:
            self._cheating.with_a_parked_card(parked[-1][0], active, parked[-1][1])
        following = table.gardens[active.seat % len(table.gardens)]
        for taker, card in reversed(parked):
            if may_dawdle and taker not in (active, following) and table.chance(SLOW_PLANTERS):
                self._unfinished.append(partial(self._farming.plant, taker, [card]))
            else:
                self._farming.plant(taker, [card])

    def _draw(self, active: Garden) -> None:
        table, drawn = self._table, 0
        while drawn < 3 and (
            cards := table.take_from_deck(active.seat, 3 - drawn if table.chance(0.7) else 1)
        ):
            drawn += len(cards)
            start_s = self._script.now_s
            table.carry(active.seat, table.onto_row(active, cards) | table.deck_puts())
            table.record(active.seat, start_s, "draw", cards)
        self._script.moves += bool(drawn)

    def _tidy_up(self) -> None:
        table = self._table
        zones = sorted({put.zone for put in table.lying.values()} - {"discard"})
        self._random.shuffle(zones)
        for zone in zones[: self._random.randint(3, len(zones))]:
            pieces = [piece for piece, put in table.lying.items() if put.zone == zone]
            heap = table.chance(0.5)
            puts = {p: Put(p, "discard") if heap and table.lying[p].face == p else None for p in pieces}
            table.carry(self._random.choice(table.gardens).seat, puts)
