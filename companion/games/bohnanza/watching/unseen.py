"""Harvests that were not seen whole: which cards went with them, and what each guess costs."""

from collections.abc import Iterator
from itertools import combinations

from companion.games.bohnanza.decks import Bean
from companion.games.bohnanza.moves import Credit, Harvest, Move, Plant, Scoop
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, DISCARD, Place
from companion.games.bohnanza.state import DRAWN_CARDS, Cards, Crop, is_stand_in, top_run
from companion.games.bohnanza.watching.comparison import Cleared, Comparison
from companion.games.bohnanza.watching.ending import is_near_the_end
from companion.games.stories import Lead

# Costs. A card that vanished as a run of its kind did went with it, nearly always.
VANISHED_CARD = 0.25
UNKNOWN_CARD = 2.0
LEFT_OUT_CARD = 0.75
OVERSHOOT = 0.5
BURIED_CARD = 0.875
LATE_SCOOP = 1.0
AFTERTHOUGHT = 5.5
NEVER_ON_A_FIELD = 3.0
UNLIKELY_SEAT = 0.5
EARLIER_CROP = 0.375
TRACK_ALONE = 11.0
# Two cards from the row and one traded is about the most that joins a run unseen.
MOST_UNKNOWN = 3
MOST_STRAYS = 5
# More of a harvest comes to light within a turn; its Talers may be taken a round later.
FRESH_PLANTINGS, OPEN_PLANTINGS = 8, 30


class Unseen:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._variant, self._state, self._view = comparison.variant, comparison.state, comparison.view

    def harvest(self, cleared: Cleared) -> Lead[Move]:
        """The likeliest reading of a run that has left its field."""
        return self._harvest(cleared, self._feed(cleared), 0)

    def rival_harvests(self, cleared: Cleared) -> Iterator[Lead[Move]]:
        """Other cards may have gone with it, if several harvests happened between two looks."""
        feed, strays = self._feed(cleared), self._strays_with(cleared)[:MOST_STRAYS]
        for count in range(len(feed), -1, -1):
            for other in combinations(strays, count):
                if other != feed:
                    yield self._harvest(cleared, other, len(feed) - count)
        for card in self._strays_of(bean_of(cleared.run[0]), cleared.field.seat):
            if card not in strays and self._view.left_soon_after(card, cleared.run):
                yield self._harvest(cleared, (*feed, card), 2)

    def other_harvests(self, cleared: Cleared) -> Iterator[Lead[Move]]:
        feed, bean = self._feed(cleared), bean_of(cleared.run[0])
        yield from self.rival_harvests(cleared)
        for card, place in self._comparison.held.items():
            if card in self._view.veiled and place.kind != "field" and bean_of(card) == bean:
                yield self._harvest(cleared, (*feed, card), 1)
        if (
            self._variant.hidden_hands
            and len(cleared.run) == 1
            and self._view.piles.dumped[-1:] != cleared.run
        ):
            # Nothing shows that this bean was alone, and so protected.
            unknown = self._state.stand_ins((bean,))
            yield Lead(
                Harvest(cleared.field.seat, cleared.field.field, unknown), UNKNOWN_CARD, unchecked=True
            )

    def readings(self) -> Iterator[list[Lead[Move]]]:
        """For each loose end, the ways to tie it up."""
        strays = self.settled_strays()
        for bean in dict.fromkeys(map(bean_of, strays)):
            yield list(self._for_strays(self._variant.beans[bean], strays))
        seats = range(1, self._variant.players + 1)
        for seat in seats:
            if self._comparison.surplus(seat) > 0:
                yield list(self._for_surplus(seat))
        if self._comparison.missing_reveals:
            yield [lead for seat in seats for lead in self._for_missing_reveal(seat)]

    def settled_strays(self) -> Cards:
        """Those that are not just in somebody's hand for a moment."""
        view = self._view
        strays, seats = self._comparison.strays, range(1, self._variant.players + 1)
        late = view.waited or self._state.turn.drawn >= DRAWN_CARDS
        late = late or (bool(strays) and any(self._comparison.surplus(seat) > 0 for seat in seats))
        dumped = {bean_of(card) for card in strays if view.places.get(card) == DISCARD}
        return tuple(card for card in strays if late or card in view.overdue or bean_of(card) in dumped)

    def _strays_of(self, bean: str, seat: int) -> Cards:
        """In the order in which they could have been planted: the seat's own row first."""
        held = self._comparison.held
        cards = (card for card in self._comparison.strays if bean_of(card) == bean)
        mine = [c for c in cards if held.get(c, DECK).kind != "traded" or held[c].seat == seat]
        return tuple(
            sorted(mine, key=lambda card: held.get(card) not in (Place("loose", seat), Place("row", seat)))
        )

    def _strays_with(self, cleared: Cleared) -> Cards:
        strays = self._strays_of(bean_of(cleared.run[0]), cleared.field.seat)
        return tuple(card for card in strays if self._view.left_with(card, cleared.run))

    def _feed(self, cleared: Cleared) -> Cards:
        bean, strays = self._variant.beans[bean_of(cleared.run[0])], self._strays_with(cleared)
        return strays[: bean.first_pay - len(cleared.run)] if bean.deck == "single" else strays

    def _harvest(self, cleared: Cleared, feed: Cards, left_out: int) -> Lead[Move]:
        bean = self._variant.beans[bean_of(cleared.run[0])]
        short = 0 if self._variant.forced_harvest else max(bean.first_pay - len(cleared.run) - len(feed), 0)
        # With its own top card on top of the discard pile, a run that is well short was not made up unseen.
        as_it_lay = not feed and short > 1 and self._view.piles.dumped[-1:] == cleared.run[-1:]
        as_it_lay = as_it_lay and cleared.field.seat not in self._view.stackers
        if short > MOST_UNKNOWN or (as_it_lay and self._comparison.surplus(cleared.field.seat) <= 0):
            short = 0
        move = Harvest(
            cleared.field.seat, cleared.field.field, feed + self._state.stand_ins((bean.id,) * short)
        )
        cost = VANISHED_CARD * len(feed) + UNKNOWN_CARD * short + LEFT_OUT_CARD * left_out
        return Lead(move, cost, unchecked=bool(short))

    def _if_fresh(self, crop: Crop | None) -> Crop | None:
        state = self._state
        if crop is None:
            return None
        if self._variant.hidden_hands:
            return crop if state.plantings - crop.plantings <= FRESH_PLANTINGS else None
        return crop if state.turn.number - crop.turn <= 1 else None

    def _for_strays(self, bean: Bean, settled: Cards) -> Iterator[Lead[Move]]:
        players, turn = self._variant.players, self._state.turn
        for seat in ((turn.seat + step - 1) % players + 1 for step in range(players)):
            cards = tuple(card for card in self._strays_of(bean.id, seat) if card in settled)
            if not cards:
                continue
            yield from self._buried(seat, bean, cards)
            if crop := self._if_fresh(self._state.seat(seat).crop_of(bean.id)):
                yield from self._scoops(seat, crop, cards)
            sizes = (
                {min(len(cards), bean.first_pay)} if bean.deck == "single" else {len(cards), len(cards) - 1}
            )
            for size in sorted(sizes - {0}, reverse=True):
                for some in combinations(cards[:MOST_STRAYS], min(size, MOST_STRAYS)):
                    yield from self._never_on_a_field(seat, bean, some, self._from_others(seat, some))

    def _buried(self, seat: int, bean: Bean, cards: Cards) -> Iterator[Lead[Move]]:
        """Of two cards that are piled on a field together, only the upper one ever shows."""
        for field, planted in enumerate(self._state.seat(seat).fields, 1):
            run = [top for top in top_run(planted) if bean_of(top) == bean.id]
            for card in cards:
                if any(self._view.may_lie_under(card, top) for top in run):
                    yield Lead(Plant(seat, card, field), BURIED_CARD, unchecked=True)
                    break

    def _from_others(self, seat: int, cards: Cards) -> float:
        """A card from the head of a row, or one that left after the draw, was likely its owner's to plant."""
        places = (self._comparison.held.get(card, DECK) for card in cards)
        own = ("loose", "row") if self._state.turn.drawn else ("loose",)
        return UNLIKELY_SEAT * any(place.kind in own and place.seat != seat for place in places)

    def _scoops(self, seat: int, crop: Crop, cards: Cards) -> Iterator[Lead[Move]]:
        bean, view = self._variant.beans[crop.bean], self._view
        for card in cards:
            if view.left_soon_after(card, crop.cards):
                later = not view.left_with(card, crop.cards)
                overshoots = len(crop.cards) - bean.first_pay + 1 if bean.deck == "single" else 0
                cost = (
                    self._from_others(seat, (card,))
                    + (AFTERTHOUGHT if later else LATE_SCOOP)
                    + OVERSHOOT * overshoots**2
                )
                yield Lead(Scoop(seat, (card,)), cost)

    def _never_on_a_field(self, seat: int, bean: Bean, cards: Cards, cost: float) -> Iterator[Lead[Move]]:
        view, comparison = self._view, self._comparison
        dumped = any(view.places.get(card) == DISCARD for card in cards)
        paid = comparison.surplus(seat) > 0
        # Without either sign, only a turn that is over with its cards missing from fanned fields shows it.
        over = self._state.turn.drawn >= DRAWN_CARDS and not view.stackers
        over = over and all(map(view.may_be_discarded, cards))
        # At the very end, hands are thrown on the discard pile.
        thrown_in = self._variant.hidden_hands and is_near_the_end(self._variant, self._state, view.piles)
        if not (paid or over or (dumped and not thrown_in)):
            return
        short = max(bean.first_pay - len(cards), 0)
        budget = MOST_UNKNOWN if dumped or paid else comparison.missing_reveals
        shorts = {short} if short <= budget else set()
        if self._variant.forced_harvest:
            shorts = {0} | (shorts if paid or not self._variant.hidden_hands else set())
        for count in sorted(shorts):
            move = Harvest(seat, 0, cards + self._state.stand_ins((bean.id,) * count))
            yield Lead(move, cost + NEVER_ON_A_FIELD + UNKNOWN_CARD * count, unchecked=True)

    def _for_surplus(self, seat: int) -> Iterator[Lead[Move]]:
        """A Taler on the track is the only sign of a card that joined a harvest unseen."""
        state, held, paid_up = self._state, self._state.seat(seat), self._view.paid_up[seat - 1]
        for since, crop in enumerate(held.crops):
            age = state.plantings - crop.plantings
            closed = paid_up.finished and paid_up.covers(held, crop)
            if closed or age > OPEN_PLANTINGS or held.crop_of(crop.bean) is not crop:
                continue
            bean, guessed = self._variant.beans[crop.bean], sum(map(is_stand_in, crop.cards))
            most = MOST_UNKNOWN - guessed if age <= FRESH_PLANTINGS and not since else 1 + (not crop.talers)
            for count in range(1, most + 1):
                if bean.talers_for(len(crop.cards) + count) > crop.talers:
                    cost = UNKNOWN_CARD * count + EARLIER_CROP * since
                    yield Lead(Scoop(seat, state.stand_ins((bean.id,) * count)), cost, unchecked=True)
                    break
        yield from self._all_unknown(seat, self._comparison.missing_reveals)
        if seat in self._view.trusted:
            yield Lead(Credit(seat), TRACK_ALONE, unchecked=True)

    def _for_missing_reveal(self, seat: int) -> Iterator[Lead[Move]]:
        """Every revealed card is planted, so one that never showed went with a harvest."""
        crop, turn = self._if_fresh(self._state.seat(seat).crop), self._state.turn
        if crop is not None and not self._view.stackers and not self._would_pay_more(seat, crop):
            its_turn = turn.number - bool(turn.late_reveals)
            cost = UNKNOWN_CARD + LATE_SCOOP * (crop.turn != its_turn)
            yield Lead(Scoop(seat, self._state.stand_ins((crop.bean,))), cost, unchecked=True)
        yield from self._all_unknown(
            seat, self._comparison.missing_reveals * (self._comparison.surplus(seat) > 0)
        )

    def _would_pay_more(self, seat: int, crop: Crop) -> bool:
        """With one more card, though the seat has taken its Talers for this harvest."""
        more = self._variant.beans[crop.bean].talers_for(len(crop.cards) + 1) > crop.talers
        return more and self._view.paid_up[seat - 1].covers(self._state.seat(seat), crop)

    def _all_unknown(self, seat: int, most: int) -> Iterator[Lead[Move]]:
        quickest = min(self._variant.beans.values(), key=lambda bean: (bean.first_pay, -bean.copies))
        if quickest.first_pay <= most:
            move = Harvest(seat, 0, self._state.stand_ins((quickest.id,) * quickest.first_pay))
            yield Lead(move, NEVER_ON_A_FIELD + UNKNOWN_CARD * quickest.first_pay, unchecked=True)
