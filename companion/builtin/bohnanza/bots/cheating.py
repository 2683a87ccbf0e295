"""Fouls that bots stage, leave on the table for some seconds, and put right."""

from companion.builtin.bohnanza.bots.table import Garden, Puts, Table
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.simulation.script import Put, StagedFoul

# Times a weight, at each of the chances that a turn offers.
FOUL_SHARE = 0.025
LEFT_LYING_S = (5.0, 8.0)


class Cheating:
    """Each method offers the fouls that are possible at one point of a turn."""

    def __init__(self, table: Table, *, fouls: bool) -> None:
        self._table, self._random, self._fouls = table, table.random, fouls
        self._open_rows = not table.variant.hidden_hands

    def before_planting(self, active: Garden) -> None:
        if self._now() and self._open_rows and len(active.row) > 1:
            self._stage("wrong-card", active, self._planted(active, self._random.choice(active.row[1:])))

    def after_two_cards(self, active: Garden) -> None:
        if self._now(2) and self._open_rows and active.row:
            self._stage("third-card", active, self._planted(active, active.row[0]))

    def while_trading(self, active: Garden, offer: list[str]) -> None:
        if not (self._now(2) and self._open_rows) or len(self._table.gardens) < 3:
            return
        giver, taker = self._random.sample(
            [garden for garden in self._table.gardens if garden is not active], 2
        )
        if giver.row and self._table.chance(0.5):
            self._stage("side-trade", giver, self._planted(taker, self._random.choice(giver.row)))
        else:
            self._stage("kept", giver, self._kept(giver, offer[0]))

    def with_a_parked_card(self, receiver: Garden, active: Garden, card: str) -> None:
        if not self._now(3):
            return
        self._table.script.wait(1.0)
        others = [garden for garden in self._table.gardens if garden not in (receiver, active)]
        if self._open_rows and self._table.chance(0.5):
            self._stage("kept", receiver, self._kept(receiver, card))
        elif others:
            self._stage("traded-on", receiver, self._planted(self._random.choice(others), card))

    def after_drawing(self, active: Garden) -> None:
        deck = self._table.deck
        if self._now() and self._open_rows and len(deck) > 1:
            self._stage("too-many-drawn", active, self._kept(active, deck[-1]))

    def between_turns(self) -> None:
        if not self._now(4):
            return
        garden = self._random.choice(self._table.gardens)
        offered = {
            "reordered-row": self._swapped(garden),
            "early-harvest": self._harvested_early(garden),
            "protected-bean": self._harvested_single(garden),
            "mixed-field": self._mixed(garden),
            "unearned-taler": self._one_more_taler(garden),
        }
        if possible := [code for code, puts in offered.items() if puts]:
            code = self._random.choice(possible)
            self._stage(code, garden, offered[code])

    def _now(self, weight: int = 1) -> bool:
        return self._fouls and self._table.chance(FOUL_SHARE * weight)

    def _stage(self, code: str, garden: Garden, puts: Puts) -> None:
        table, script = self._table, self._table.script
        if not puts:
            return
        # A card that goes back into a fan or a row is slid under its neighbours, which are laid again.
        zones = {table.lying[piece].zone for piece in puts if piece in table.lying}
        back: Puts = {piece: None for piece in puts if piece not in table.lying}
        relaid = [(piece, put) for piece, put in table.lying.items() if put.zone in zones]
        back |= dict(sorted(relaid, key=lambda entry: entry[1].slot))
        start_s, (before, after) = script.now_s, self._rests_on(code, garden, puts)
        table.carry(garden.seat, puts)
        script.wait(*LEFT_LYING_S)
        table.carry(garden.seat, back)
        script.wait(0.8, 1.5)
        script.fouls.append(StagedFoul(code, start_s, script.now_s, garden.seat, True, before, after))

    def _rests_on(self, code: str, garden: Garden, puts: Puts) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """What one must see before the foul, and during it. Of a harvest, only the top card shows."""
        lying = self._table.lying
        moved = [piece for piece, put in puts.items() if put != lying.get(piece)]
        before = [*moved, *(garden.row[:1] if code == "wrong-card" else ())]
        if code == "unearned-taler":
            before += [taler for taler, put in lying.items() if put.zone == f"seat{garden.seat}.talers"]
        after = moved if code == "reordered-row" else moved[-1:]
        return tuple(piece for piece in before if piece in lying), tuple(after)

    def _planted(self, garden: Garden, card: str) -> Puts:
        fitting = garden.fitting(card) or ([] if self._table.variant.forced_harvest else [0])
        return {card: self._table.next_step(garden, fitting[0], card)} if fitting else {}

    def _kept(self, garden: Garden, card: str) -> Puts:
        end = max((self._table.lying[other].slot + 1 for other in garden.row), default=0)
        return {card: Put(card, f"seat{garden.seat}.row", end)} if end < self._table.row_slots else {}

    def _swapped(self, garden: Garden) -> Puts:
        if not self._open_rows or len(garden.row) < 2:
            return {}
        a, b = self._random.sample(garden.row, 2)
        places = {card: self._table.lying[card] for card in garden.row}
        places[a], places[b] = places[b]._replace(face=a), places[a]._replace(face=b)
        return (
            dict(sorted(places.items(), key=lambda entry: entry[1].slot)) if bean_of(a) != bean_of(b) else {}
        )

    def _harvested_early(self, garden: Garden) -> Puts:
        run = garden.run(self._random.randrange(2))
        if not run or self._table.variant.forced_harvest or self._table.bean(run[0]).talers_for(len(run)):
            return {}
        return {card: Put(card, "discard") for card in run}

    def _harvested_single(self, garden: Garden) -> Puts:
        if not self._table.variant.protect_single or max(map(len, garden.fields)) < 2:
            return {}
        singles = [cards[0] for cards in garden.fields if len(cards) == 1]
        return {card: Put(card, "discard") for card in singles[:1]}

    def _mixed(self, garden: Garden) -> Puts:
        """Only from a hidden hand: from an open row it would be out of turn as well."""
        if not self._table.variant.forced_harvest or self._open_rows or not garden.row:
            return {}
        card = garden.row[0]
        taken = [i for i, cards in enumerate(garden.fields) if cards and i not in garden.matching(card)]
        return {card: self._table.next_step(garden, taken[0], card)} if taken else {}

    def _one_more_taler(self, garden: Garden) -> Puts:
        table, laid = self._table, self._table.on_track(garden.talers)
        if garden.laid_talers != garden.talers or laid >= table.taler_slots or not table.lays_talers:
            return {}
        return table.taler(garden, laid)
