"""The rules of the fields: planting, covering, harvesting and the third field."""

from msgspec.structs import replace

from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DISCARD, Place, place_of
from companion.games.bohnanza.state import Cards, Crop, Seat, discarded, top_run
from companion.games.bohnanza.turn import TurnRules, impossible, without

THIRD = 3
# Talers are sometimes taken only after two more harvests.
OPEN_CROPS = 3


def has_room(seat: Seat, bean: str) -> bool:
    """Whether some field is empty or has this kind on top."""
    return any(not field or bean_of(field[-1]) == bean for field in seat.fields)


class FieldRules(TurnRules):
    def plant(self, seat: int, card: str, field: int) -> None:
        source, target = place_of(self.state, card), Place("field", seat, field)
        if not 1 <= field <= THIRD:
            raise impossible()
        self.take(card, target)
        if field > len(self.state.seat(seat).fields):
            self.buy(seat, (card,), source)
        held, bean = self.state.seat(seat), bean_of(card)
        cards = held.fields[field - 1]
        covers = bool(cards) and bean_of(cards[-1]) != bean
        needless = covers and has_room(held, bean)
        if covers and self.variant.forced_harvest:
            self.foul("mixed-field", seat, (card,), target, source)
        elif needless and self.variant.strict_cover:
            self.foul("needless-cover", seat, (card,), target, source)
        self.state = self.state.with_field(seat, field, (*cards, card))
        self._count_planted(1, card if needless else "")
        kind = self.variant.beans[bean]
        if kind.deck == "single" and len(top_run((*cards, card))) >= kind.first_pay:
            self._reap(seat, field)

    def harvest(self, seat: int, field: int, unseen: Cards) -> None:
        fields = self.state.seat(seat).fields
        if not 0 <= field <= len(fields):
            raise impossible()
        lying = top_run(fields[field - 1]) if field else ()
        run, place = (*lying, *unseen), Place("field", seat, field or 1)
        if len({bean_of(card) for card in run}) != 1:
            raise impossible()
        bean = self.variant.beans[bean_of(run[0])]
        if not self.variant.forced_harvest and len(run) < bean.first_pay:
            self.foul("early-harvest", seat, run, DISCARD, place, count=bean.first_pay - len(run))
        if self.variant.protect_single and field and len(run) == 1 and max(map(len, fields)) > 1:
            self.foul("protected-bean", seat, run, DISCARD, place)
        if field:
            self.state = self.state.with_field(seat, field, fields[field - 1][: -len(lying) or None])
        self._bring_in(seat, field, lying, unseen)

    def scoop(self, seat: int, cards: Cards) -> None:
        """Two cards planted together may overshoot a run, and the extra one may be taken with it."""
        crop = self.state.seat(seat).crop_of(bean_of(cards[0])) if cards else None
        if crop is None or any(bean_of(card) != crop.bean for card in cards):
            raise impossible()
        extra = tuple(
            card for card in cards if place_of(self.state, card) == Place("field", seat, crop.field)
        )
        for card in extra:
            lying = self.state.seat(seat).fields[crop.field - 1]
            self.state = self.state.with_field(seat, crop.field, without(lying, card))
        self._bring_in(seat, crop.field, extra, tuple(card for card in cards if card not in extra), crop)

    def buy(self, seat: int, planted: Cards = (), source: Place = DISCARD) -> None:
        held, price = self.state.seat(seat), self.variant.third_field_price
        field = Place("field", seat, THIRD)
        if len(held.fields) >= THIRD:
            raise impossible()
        if not self.variant.third_field:
            self.foul("no-third-field", seat, planted, field, source)
            price = 0
        elif held.talers < price:
            self.foul("cannot-afford", seat, planted, field, source, count=price)
            price = max(held.talers, 0)
        staying = max(len(held.kept) - price, 0)
        pile = replace(self.state.pile, beans=self.state.pile.beans + held.kept[staying:])
        self.state = replace(self.state, pile=pile).with_seat(
            seat, fields=(*held.fields, ()), talers=held.talers - price, kept=held.kept[:staying]
        )

    def final_harvest(self) -> None:
        """Top runs that pay, and then any that they uncover. The cards stay where they are."""
        for seat, held in enumerate(self.state.seats, 1):
            talers = held.talers
            for cards in held.fields:
                while (run := top_run(cards)) and (
                    pay := self.variant.beans[bean_of(run[0])].talers_for(len(run))
                ):
                    talers, cards = talers + pay, cards[: -len(run)]
            self.state = self.state.with_seat(seat, talers=talers)

    def _count_planted(self, count: int, needless_cover: str = "") -> None:
        state = self.state.with_turn(cards=self.state.turn.cards + count)
        self.state = replace(state, plantings=state.plantings + count, needless_cover=needless_cover)

    def _reap(self, seat: int, field: int) -> None:
        cards = self.state.seat(seat).fields[field - 1]
        run = top_run(cards)
        self.state = self.state.with_field(seat, field, cards[: -len(run)])
        self._bring_in(seat, field, run, ())

    def _bring_in(
        self, seat: int, field: int, lying: Cards, unseen: Cards, joins: Crop | None = None
    ) -> None:
        """Pay for cards that have left a field and for those that never showed on it."""
        bean, pile = bean_of((*lying, *unseen)[0]), self.state.pile
        # On the pile one by one, so that no kind is ever counted short while the next card is checked.
        self.state = replace(self.state, pile=replace(pile, beans=pile.beans + (bean,) * len(lying)))
        for card in unseen:
            self.take(card, Place("field", seat, field or 1), seen=False)
            pile = self.state.pile
            self.state = replace(self.state, pile=replace(pile, beans=(*pile.beans, bean)))
        self._count_planted(len(unseen))
        state, held, pile = self.state, self.state.seat(seat), self.state.pile
        added = (*lying, *unseen)
        cards = (*joins.cards, *added) if joins else added
        talers = self.variant.beans[bean].talers_for(len(cards))
        gain = talers - (joins.talers if joins else 0)
        turn, plantings = (joins.turn, joins.plantings) if joins else (state.turn.number, state.plantings)
        part = Crop(bean, added, min(gain, len(added)), field, turn, plantings)
        kept = len(added) - discarded(self.variant, part)
        pile = replace(pile, harvested=pile.harvested + added)
        if pile.doubt_turn >= state.turn.number:
            pile = replace(pile, beans=pile.beans[: -len(added)], doubtful=(*pile.doubtful, part))
        else:
            pile = replace(pile, beans=pile.beans[: -kept or None], fresh=(*pile.fresh, part))
        whole = Crop(bean, cards, talers, field, turn, plantings)
        crops = [whole if crop is joins else crop for crop in held.crops] if joins else [whole, *held.crops]
        self.state = replace(state, pile=pile).with_seat(
            seat,
            talers=held.talers + gain,
            kept=held.kept + (bean,) * kept,
            crop=crops[0],
            earlier=tuple(crops[1:OPEN_CROPS]),
        )
