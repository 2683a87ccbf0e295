"""The rules of the fields: planting, covering, harvesting and the third field."""

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.impossible import impossible
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DISCARD, Place, place_of
from companion.builtin.bohnanza.rules.refereeing import piles
from companion.builtin.bohnanza.rules.state import Cards, Crop, Seat, top_run, without
from companion.builtin.bohnanza.rules.turn import TurnRules
from companion.builtin.bohnanza.rules.variant import Variant

THIRD = 3


def has_room(seat: Seat, bean: str) -> bool:
    """Whether some field is empty or has this kind on top."""
    return any(not field or bean_of(field[-1]) == bean for field in seat.fields)


def last_harvest(variant: Variant, seat: Seat) -> int:
    """What the fields pay at the end: top runs that pay, and then any that they uncover."""
    talers = 0
    for cards in seat.fields:
        while (run := top_run(cards)) and (pay := variant.beans[bean_of(run[0])].talers_for(len(run))):
            talers, cards = talers + pay, cards[: -len(run)]
    return talers


class FieldRules(TurnRules):
    def plant(self, seat: int, card: str, field: int) -> None:
        """A card may cover another kind if it has to. A single-deck run is harvested as soon as it pays."""
        source, target = place_of(self.state, card), Place("field", seat, field)
        if not 1 <= field <= THIRD:
            raise impossible()
        self.take(card, target)
        if field > len(self.state.seat(seat).fields):
            self.buy(seat, (card,), source)
        player, bean = self.state.seat(seat), bean_of(card)
        cards = player.fields[field - 1]
        covers = bool(cards) and bean_of(cards[-1]) != bean
        needless = covers and has_room(player, bean)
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
        """The whole run on top goes, once it pays. Where harvests can be forced, it need not pay."""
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
        """The third field, once a game. Talers that are bean cards go to the discard pile."""
        player, price = self.state.seat(seat), self.variant.third_field_price
        field = Place("field", seat, THIRD)
        if len(player.fields) >= THIRD:
            raise impossible()
        if not self.variant.third_field:
            self.foul("no-third-field", seat, planted, field, source)
            price = 0
        elif player.talers < price:
            self.foul("cannot-afford", seat, planted, field, source, count=price)
            price = max(player.talers, 0)
        staying = max(len(player.kept) - price, 0)
        self.state = piles.with_discards(self.state, player.kept[staying:]).with_seat(
            seat, fields=(*player.fields, ()), talers=player.talers - price, kept=player.kept[:staying]
        )

    def final_harvest(self) -> None:
        """At the end, every field pays what it can. The cards stay where they are."""
        for seat, player in enumerate(self.state.seats, 1):
            self.state = self.state.with_seat(seat, talers=player.talers + last_harvest(self.variant, player))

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
        """Pay by the beanometer, for cards that have left a field and those that never showed on it."""
        cards = (*lying, *unseen)
        bean = bean_of(cards[0])
        # On the pile one by one, so that no kind is ever counted short while the next card is checked.
        self.state = piles.with_discards(self.state, (bean,) * len(lying))
        for card in unseen:
            self.take(card, Place("field", seat, field or 1), seen=False)
            self.state = piles.with_discards(self.state, (bean,))
        self._count_planted(len(unseen))
        counted, paid = (len(joins.cards), joins.talers) if joins else (0, 0)
        talers = self.variant.beans[bean].talers_for(counted + len(cards)) - paid
        self.state = piles.with_harvest(self.variant, self.state, seat, cards, field, talers, joins)
