"""Bohnanza's legal moves in the rulebook's order, and what each does on the table."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.builtin.bohnanza.rules.fields import THIRD, has_room
from companion.builtin.bohnanza.rules.moves import (
    Buy,
    CountHands,
    Deal,
    Draw,
    End,
    Harvest,
    Move,
    Plant,
    Reshuffle,
    Reveal,
    Swap,
    Trade,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import BANK, DECK, DISCARD, OFFER, Place, place_of
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    ROW_CARDS,
    Cards,
    Seat,
    State,
    copies_unseen,
    deck_size,
    discarded,
    is_last_pass,
    top_run,
)
from companion.builtin.bohnanza.rules.variant import Variant
from companion.games.game import Rules
from companion.games.legal_moves import Hand, Hidden, LegalMoves, Offer, Transfer, fill_up, hand_of
from companion.table.pieces import BACK


class Progress(NamedTuple):
    """How far a turn has got. Once its cards are drawn, it is the next seat's."""

    seat: int
    planted: int = 0
    revealed: int = 0
    drawn: int = 0


def progress(state: State) -> Progress:
    turn = state.turn
    if turn.drawn >= DRAWN_CARDS:
        return Progress(state.next_seat)
    return Progress(turn.seat, turn.planted, turn.revealed, turn.drawn)


def to_plant(state: State, seat: int) -> Cards:
    """What the seat has received, and for the active one what lies on the offer."""
    player = state.seat(seat)
    return player.received + player.loose + (state.offer if seat == state.turn.seat else ())


def fields_for(variant: Variant, player: Seat, bean: str) -> list[int]:
    """Where a bean may be planted."""
    may_cover = not variant.forced_harvest and not (variant.strict_cover and has_room(player, bean))
    fields = enumerate(player.fields, 1)
    return [number for number, cards in fields if may_cover or not cards or bean_of(cards[-1]) == bean]


def harvestable(variant: Variant, player: Seat) -> list[int]:
    protected = variant.protect_single and max(map(len, player.fields)) > 1
    return [
        number
        for number, run in enumerate(map(top_run, player.fields), 1)
        if run
        and (variant.forced_harvest or len(run) >= variant.beans[bean_of(run[0])].first_pay)
        and not (protected and len(run) == 1)
    ]


def may_buy(variant: Variant, player: Seat) -> bool:
    return variant.third_field and len(player.fields) < THIRD and player.talers >= variant.third_field_price


def beans_unseen(variant: Variant, state: State) -> list[str]:
    return [bean for bean in variant.beans if copies_unseen(variant, state, bean) > 0]


def is_trading(state: State) -> bool:
    return state.turn.revealed > 0 and not state.turn.drawn and not state.over


Due = Literal["deal", "plant", "reveal", "plant-received", "draw", "reshuffle", "end", "over"]


class BohnanzaMoves(LegalMoves[State, Move]):
    def __init__(self, rules: Rules[State, Move], variant: Variant) -> None:
        super().__init__(rules, range(1, variant.players + 1))
        self.variant = variant

    def due(self, state: State) -> Due:
        if state.over or not state.dealt:
            return "over" if state.over else "deal"
        turn, empty = progress(state), deck_size(self.variant, state)[1] <= 0
        if empty and not is_last_pass(self.variant, state):
            return "reshuffle"
        if 0 < turn.revealed < REVEALED_CARDS and not (empty or turn.drawn):
            return "reveal"
        if state.offer or any(player.received or player.loose for player in state.seats):
            return "plant-received"
        if empty:
            return "end"
        if turn.revealed or turn.drawn:
            return "draw"
        return "plant" if turn.planted < MOST_PLANTED else "reveal"

    def decider(self, state: State) -> int | None:
        """Others plant what they get at once, so that the active player can go on trading."""
        due, active = self.due(state), progress(state).seat
        if due == "plant-received":
            return next((seat for seat in self.seats if seat != active and to_plant(state, seat)), active)
        return active if due == "plant" or (due == "draw" and not state.turn.drawn) else None

    def may_pass(self, state: State, hand: Hand) -> bool:
        due, turn = self.due(state), progress(state)
        must_plant = not turn.planted and self.row(state, turn.seat, hand)
        return due == "draw" or (due == "plant" and not must_plant)

    def row(self, state: State, seat: int, hand: Hand) -> Hand:
        return hand if self.variant.hidden_hands else state.seat(seat).row

    def plantable(self, state: State, seat: int, hand: Hand | None) -> Cards:
        turn, cards = progress(state), to_plant(state, seat)
        if seat != turn.seat or turn.revealed or turn.drawn or turn.planted >= MOST_PLANTED:
            return cards
        if hand is None and self.variant.hidden_hands:
            return (*cards, *self.unseen(state))
        return (*cards, *self.row(state, seat, hand or ())[:1])

    def legal(self, state: State, seat: int, hand: Hand | None = None) -> Iterator[Move]:
        if state.over or not state.dealt:
            return
        variant, player = self.variant, state.seat(seat)
        for card in self.plantable(state, seat, hand):
            yield from (Plant(seat, card, field) for field in fields_for(variant, player, bean_of(card)))
        yield from (Harvest(seat, field) for field in harvestable(variant, player))
        if may_buy(variant, player):
            yield Buy(seat)

    def offers(self, state: State, seat: int, hand: Hand | None = None) -> Iterator[Offer[Move]]:
        """Gifts either way, and one card for one. Of a hidden hand, a kind of bean is asked for."""
        active = state.turn.seat
        if not is_trading(state):
            return
        for other in self.seats if seat == active else (active,):
            if other == seat:
                continue
            own, theirs = self._tradable(state, seat, hand), self._tradable(state, other, None)
            trades: list[Move] = [Trade(other, card) for card in own if self._tells_giver(state, other)]
            trades += (Trade(seat, card) for card in theirs if self._tells_giver(state, seat))
            trades += (Swap(seat, got, 0, other, card, 0) for got in theirs for card in own if card != got)
            yield from (Offer(trade, other) for trade in trades)

    def _tells_giver(self, state: State, taker: int) -> bool:
        """A gift names its taker alone, so one to the active seat could come from any hidden hand."""
        return taker != state.turn.seat or not self.variant.hidden_hands

    def _tradable(self, state: State, seat: int, hand: Hand | None) -> Cards:
        offer = state.offer if seat == state.turn.seat else ()
        if hand is None and self.variant.hidden_hands:
            return (*offer, *(state.stand_ins((bean,))[0] for bean in beans_unseen(self.variant, state)))
        return (*offer, *self.row(state, seat, hand or ()))

    def granted(self, state: State, offer: Offer[Move], hand: Hand) -> Move | None:
        move = offer.move
        if not isinstance(move, Swap | Trade | Plant) or not self.variant.hidden_hands:
            return move
        name = "other_card" if move.seat == offer.to else "card"
        wanted = getattr(move, name, None)
        if wanted is None or wanted in state.offer:
            return move
        card = next((card for card in hand if bean_of(card) == bean_of(wanted)), None)
        return None if card is None else replace(move, **{name: card})

    def chance(self, state: State, deck: Sequence[str]) -> Move | None:
        due, turn, hidden = self.due(state), progress(state), self.variant.hidden_hands
        if due == "deal":
            starts = () if hidden else range(0, ROW_CARDS * len(self.seats), ROW_CARDS)
            return Deal(tuple(tuple(deck[start : start + ROW_CARDS]) for start in starts))
        if due in ("plant", "reveal") and deck:
            return Reveal(tuple(deck[: REVEALED_CARDS - turn.revealed]))
        if due == "draw" and (cards := tuple(deck[: DRAWN_CARDS - turn.drawn])):
            return Draw(turn.seat, hidden=len(cards)) if hidden else Draw(turn.seat, cards)
        return Reshuffle() if due == "reshuffle" else End() if due == "end" else None

    def transfers(self, before: State, move: Move, after: State) -> list[Transfer]:
        match move:
            case Deal() if self.variant.hidden_hands:
                return [Transfer(BACK, DECK.zone, hand_of(seat)) for seat in self.seats] * ROW_CARDS
            case Deal():
                return [_dealt(card, seat) for seat, row in enumerate(move.rows, 1) for card in row]
            case Draw():
                unseen = [Transfer(BACK, DECK.zone, hand_of(move.seat))] * move.hidden
                return [_dealt(card, move.seat) for card in move.cards] + unseen
            case Reveal():
                return [Transfer(card, DECK.zone, OFFER.zone) for card in move.cards]
            case Reshuffle():
                return [Transfer(BACK, DISCARD.zone, DECK.zone)]
            case Swap():
                moved = [
                    self._handed(before, move.card, move.other_seat, move.seat, move.field),
                    self._handed(before, move.other_card, move.seat, move.other_seat, move.other_field),
                ]
            case Plant() | Trade():
                field = move.field if isinstance(move, Plant) else 0
                moved = [self._handed(before, move.card, progress(before).seat, move.seat, field)]
            case _:
                moved = []
        return [*moved, *_harvested(self.variant, before, after)]

    def _handed(self, state: State, card: str, giver: int, taker: int, field: int) -> Transfer:
        source, target = place_of(state, card), Place("field" if field else "traded", taker, field)
        if source == DECK and self.variant.hidden_hands:
            return Transfer(card, hand_of(giver), target.zone)
        return Transfer(card, source.zone.replace("loose", "row"), target.zone)

    def unseen(self, state: State, held: Hand = ()) -> list[str]:
        """Right by kind. Which copies were turned into Talers or entered by hand, nobody knows."""
        out, kinds = {*state.in_play(), *state.pile.harvested, *held}, [bean_of(card) for card in held]
        cards: list[str] = []
        for bean in self.variant.beans.values():
            left = copies_unseen(self.variant, state, bean.id) - kinds.count(bean.id)
            copies = (f"{bean.id}.{copy}" for copy in range(1, bean.copies + 1))
            cards += [card for card in copies if card not in out][: max(left, 0)]
        return cards

    def deal(self, state: State, known: Mapping[int, Hand], random: Random) -> Hidden:
        """The state counts all hidden hands together, so those that are not known share alike."""
        hidden = super().deal(state, known, random)
        others = [seat for seat in self.seats if seat not in known]
        sizes = [len(hand) for hand in hidden.hands.values()]
        for index in range(state.in_hands - sum(sizes) if others else 0):
            sizes[others[index % len(others)] - 1] += 1
        fill_up(hidden, sizes)
        return hidden

    def winners(self, state: State, hands: Mapping[int, Hand]) -> tuple[int, ...]:
        if state.over and self.variant.classic:
            state = self.rules.play(state, CountHands(tuple(len(hands[seat]) for seat in self.seats)))
        return self.rules.winners(state)

    def turn_of(self, state: State) -> int:
        return progress(state).seat

    def carry_out(self, state: State, move: Move) -> State:
        """After a foul that was let stand, the rules may guess another turn than the one that is listed."""
        return self.rules.play(state, move, let_stand=True)


def _dealt(card: str, seat: int) -> Transfer:
    return Transfer(card, DECK.zone, Place("row", seat).zone)


def _harvested(variant: Variant, before: State, after: State) -> Iterator[Transfer]:
    for seat, (was, now) in enumerate(zip(before.seats, after.seats, strict=True), 1):
        if (crop := now.crop) and crop != was.crop:
            field, talers = Place("field", seat, crop.field or 1).zone, Place("talers", seat).zone
            gone = discarded(variant, crop)
            yield from (Transfer(card, field, DISCARD.zone) for card in crop.cards[:gone])
            yield from (Transfer(card, field, talers) for card in crop.cards[gone:])
            yield from [Transfer(BACK, BANK.zone, talers)] * crop.talers * variant.talers_from_stack
        if len(now.fields) > len(was.fields) and variant.has_taler_pieces:
            stack = BANK if variant.talers_from_stack else DISCARD
            yield from [Transfer(BACK, Place("talers", seat).zone, stack.zone)] * variant.third_field_price
