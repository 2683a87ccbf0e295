"""Entering moves by hand: enough to play a whole game with no camera."""

from collections.abc import Iterable, Iterator

from companion.games.bohnanza.decks import bean_name
from companion.games.bohnanza.fields import THIRD
from companion.games.bohnanza.moves import (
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
    Trade,
)
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import Place, card_name, shown
from companion.games.bohnanza.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    ROW_CARDS,
    State,
    copies_unseen,
    deck_size,
    is_last_pass,
    leaders,
    top_run,
)
from companion.games.bohnanza.variant import Variant
from companion.games.display import Choice, Field, Form, Picks
from companion.wording import Phrase, say

_LARGEST_HAND = 30


def forms_for(variant: Variant, state: State) -> tuple[Form, ...]:
    if state.over:
        return (count_hands_form(state),) if needs_hand_sizes(variant, state) else ()
    if not state.dealt:
        seats = () if variant.hidden_hands else range(1, variant.players + 1)
        rows = (_beans(variant, state, f"row{seat}", Place("row", seat).title, ROW_CARDS) for seat in seats)
        return (Form("deal", say("bohnanza.form.deal"), tuple(rows)),)
    forms = (*_turn_forms(variant, state), *_card_forms(variant, state), *_field_forms(variant, state))
    return tuple(form for form in forms if all(field.choices for field in form.fields))


def needs_hand_sizes(variant: Variant, state: State) -> bool:
    return variant.classic and state.over and not state.hand_sizes and len(leaders(state)) > 1


def count_hands_form(state: State) -> Form:
    sizes = tuple(
        Choice(str(size), say("bohnanza.form.cards", count=size)) for size in range(_LARGEST_HAND + 1)
    )
    fields = (Field(f"hand{seat}", say("bohnanza.form.hand", seat=seat), sizes) for seat in leaders(state))
    return Form("count-hands", say("bohnanza.form.count-hands"), tuple(fields))


def move_from(variant: Variant, state: State, form_id: str, picks: Picks) -> Move:
    name, _, detail = form_id.partition(":")
    seats = range(1, variant.players + 1)
    beans = tuple(picks.get("beans", ()))
    if name == "deal":
        cards = state.stand_ins(tuple(bean for seat in seats for bean in picks.get(f"row{seat}", ())))
        return Deal(tuple(cards[start : start + ROW_CARDS] for start in range(0, len(cards), ROW_CARDS)))
    if name == "plant":
        card = state.stand_ins(beans)[0] if beans else picks["card"][0]
        return Plant(int(detail.partition(":")[0]), card, int(picks["field"][0]))
    if name == "trade":
        card = state.stand_ins(beans)[0] if beans else picks["card"][0]
        return Trade(int(picks["seat"][0]), card)
    if name == "draw":
        hidden = _drawable(variant, state) if variant.hidden_hands else 0
        return Draw(int(detail), state.stand_ins(beans), hidden)
    if name == "harvest":
        seat, field = picks["field"][0].split(".")
        return Harvest(int(seat), int(field))
    if name == "buy":
        return Buy(int(picks["seat"][0]))
    if name == "count-hands":
        return CountHands(tuple(int(picks.get(f"hand{seat}", ("0",))[0]) for seat in seats))
    simple: dict[str, Move] = {
        "reveal": Reveal(state.stand_ins(beans)),
        "reshuffle": Reshuffle(),
        "end": End(),
    }
    return simple[name]


def _drawable(variant: Variant, state: State) -> int:
    return min(DRAWN_CARDS - state.turn.drawn, deck_size(variant, state)[1])


def _turn_forms(variant: Variant, state: State) -> Iterator[Form]:
    turn, (least, most) = state.turn, deck_size(variant, state)
    passing = turn.drawn >= DRAWN_CARDS
    seat = state.next_seat if passing else turn.seat
    planted, revealed = (0, 0) if passing else (turn.planted, turn.revealed)
    waiting = state.offer or any(held.received for held in state.seats)
    last = is_last_pass(variant, state)
    if least <= 0 and not last:
        yield Form("reshuffle", say("bohnanza.form.reshuffle"))
    elif least <= 0 and not waiting:
        yield Form("end", say("bohnanza.form.end"))
    if most <= 0:
        return
    if not revealed and planted < MOST_PLANTED:
        yield from _opening_plant(variant, state, seat)
    if revealed < REVEALED_CARDS and (planted or not state.seat(seat).row):
        beans = _beans(
            variant, state, "beans", say("bohnanza.form.which"), min(REVEALED_CARDS - revealed, most)
        )
        yield Form("reveal", say("bohnanza.form.reveal", seat=seat), (beans,))
    elif revealed and not waiting:
        drawn = _beans(variant, state, "beans", say("bohnanza.form.which"), _drawable(variant, state))
        title = say("bohnanza.form.draw", seat=seat)
        yield Form(f"draw:{seat}", title, () if variant.hidden_hands else (drawn,))


def _opening_plant(variant: Variant, state: State, seat: int) -> Iterator[Form]:
    which = say("bohnanza.form.which")
    if variant.hidden_hands and state.in_hands <= 0:
        return
    row = state.seat(seat).row
    card = _beans(variant, state, "beans", which, 1) if variant.hidden_hands else _cards(row[:1], which)
    yield Form(f"plant:{seat}", say("bohnanza.form.plant-first", seat=seat), (card, _fields(state, seat)))


def _card_forms(variant: Variant, state: State) -> Iterator[Form]:
    turn, which = state.turn, say("bohnanza.form.which")
    trading = turn.revealed > 0 and not turn.drawn
    for seat, held in enumerate(state.seats, 1):
        cards = held.received + held.loose + (state.offer if seat == turn.seat else ())
        title = say("bohnanza.form.plant", seat=seat)
        yield Form(f"plant:{seat}:received", title, (_cards(cards, which), _fields(state, seat)))
    if not trading:
        return
    everyone = range(1, variant.players + 1)
    others = _seats(seat for seat in everyone if seat != turn.seat)
    given = _cards(state.offer + state.seat(turn.seat).row, which)
    yield Form("trade:give", say("bohnanza.form.give", seat=turn.seat), (given, others))
    for seat, held in enumerate(state.seats, 1):
        if seat != turn.seat:
            title = say("bohnanza.form.give", seat=seat)
            yield Form(f"trade:{seat}", title, (_cards(held.row, which), _seats([turn.seat])))
    if variant.hidden_hands and state.in_hands > 0:
        beans = _beans(variant, state, "beans", which, 1)
        yield Form("trade:hand", say("bohnanza.form.from-hand"), (beans, _seats(everyone)))


def _field_forms(variant: Variant, state: State) -> Iterator[Form]:
    ripe = tuple(
        Choice(f"{seat}.{field}", Place("field", seat, field).title, shown(cards[-1]).face)
        for seat, held in enumerate(state.seats, 1)
        for field, cards in enumerate(held.fields, 1)
        if cards
        and (variant.forced_harvest or variant.beans[bean_of(cards[-1])].talers_for(len(top_run(cards))))
    )
    yield Form("harvest", say("bohnanza.form.harvest"), (Field("field", say("bohnanza.form.field"), ripe),))
    if variant.third_field:
        buyers = (
            seat
            for seat, held in enumerate(state.seats, 1)
            if len(held.fields) < THIRD and held.talers >= variant.third_field_price
        )
        yield Form("buy", say("bohnanza.form.buy"), (_seats(buyers),))


def _beans(variant: Variant, state: State, name: str, label: Phrase, count: int) -> Field:
    left = (bean for bean in variant.beans if copies_unseen(variant, state, bean) > 0)
    choices = tuple(Choice(bean, bean_name(bean), f"{bean}.1") for bean in left)
    return Field(name, label, choices, count, count, repeats=True)


def _cards(cards: Iterable[str], label: Phrase) -> Field:
    return Field("card", label, tuple(Choice(card, card_name(card), shown(card).face) for card in cards))


def _seats(seats: Iterable[int]) -> Field:
    choices = tuple(Choice(str(seat), say("bohnanza.form.player", seat=seat)) for seat in seats)
    return Field("seat", say("bohnanza.form.who"), choices)


def _fields(state: State, seat: int) -> Field:
    choices = tuple(
        Choice(str(field), Place("field", seat, field).title, shown(cards[-1]).face if cards else None)
        for field, cards in enumerate(state.seat(seat).fields, 1)
    )
    return Field("field", say("bohnanza.form.field"), choices)
