"""Entering moves by hand: enough to play a whole game with no camera."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from companion.builtin.bohnanza.rules.decks import bean_name
from companion.builtin.bohnanza.rules.legal import (
    beans_unseen,
    harvestable,
    is_trading,
    may_buy,
    progress,
    to_plant,
)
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
from companion.builtin.bohnanza.rules.places import OFFER, Place, card_name, place_of, shown
from companion.builtin.bohnanza.rules.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    ROW_CARDS,
    Seat,
    State,
    deck_size,
    is_last_pass,
    leaders,
    top_run,
)
from companion.builtin.bohnanza.rules.variant import Variant
from companion.games.display import Choice, Field, Form, Picks, Spot
from companion.wording import Phrase, say

_USUAL_HAND, _LARGEST_HAND = 5, 30
_NOTHING = "nothing"


def forms_for(variant: Variant, state: State) -> tuple[Form, ...]:
    if state.over:
        return (count_hands_form(state),) if needs_hand_sizes(variant, state) else ()
    if not state.dealt:
        seats = () if variant.hidden_hands else range(1, variant.players + 1)
        rows = (_beans(variant, state, f"row{seat}", Place("row", seat).title, ROW_CARDS) for seat in seats)
        return (Form("deal", say("bohnanza.form.deal"), tuple(rows)),)
    forms = (
        *_turn_forms(variant, state),
        *_card_forms(variant, state),
        *_deal_forms(state),
        *_field_forms(variant, state),
    )
    return tuple(form for form in forms if all(field.choices for field in form.fields))


def needs_hand_sizes(variant: Variant, state: State) -> bool:
    return variant.classic and state.over and not state.hand_sizes and len(leaders(state)) > 1


def count_hands_form(state: State) -> Form:
    sizes = tuple(
        Choice(str(size), say("bohnanza.form.cards", count=size)) for size in range(_LARGEST_HAND + 1)
    )
    fields = (
        Field(f"hand{seat}", say("bohnanza.form.hand", seat=seat), sizes, near=(_USUAL_HAND,))
        for seat in leaders(state)
    )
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
    if name in ("swap", "gift"):
        return _deal(state, picks)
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


def _deal(state: State, picks: Picks) -> Move:
    """What changes hands is planted at once where its field is obvious."""
    active, given = state.turn.seat, picks["given"][0]
    if "field" in picks:
        seat, field = picks["field"][0].split(".")
        return Plant(int(seat), given, int(field))
    got = picks["got"][0]
    kept = [card for card in state.offer if card != given]
    own_field = _obvious_field(state.seat(active), got, others_wait=bool(kept or state.seat(active).received))
    if given == _NOTHING:
        return Plant(active, got, own_field) if own_field else Trade(active, got)
    other = place_of(state, got).seat
    other_field = _obvious_field(state.seat(other), given, others_wait=bool(state.seat(other).received))
    return Swap(active, got, own_field, other, given, other_field)


def _obvious_field(player: Seat, card: str, *, others_wait: bool = False) -> int:
    """The one with most of that kind on top, or else an empty one unless another card may need it; or 0."""
    runs = {number: top_run(cards) for number, cards in enumerate(player.fields, 1)}
    if same := [number for number, run in runs.items() if run and bean_of(run[0]) == bean_of(card)]:
        return max(same, key=lambda number: len(runs[number]))
    return next((number for number, run in runs.items() if not run and not others_wait), 0)


def _drawable(variant: Variant, state: State) -> int:
    return min(DRAWN_CARDS - state.turn.drawn, deck_size(variant, state)[1])


def _turn_forms(variant: Variant, state: State) -> Iterator[Form]:
    (seat, planted, revealed, _), (least, most) = progress(state), deck_size(variant, state)
    waiting = state.offer or any(player.received for player in state.seats)
    last = is_last_pass(variant, state)
    if least <= 0 and not last:
        yield Form("reshuffle", say("bohnanza.form.reshuffle"), at_hand=most <= 0 and not waiting)
    elif least <= 0 and not waiting:
        yield Form("end", say("bohnanza.form.end"), at_hand=most <= 0)
    if most <= 0:
        return
    if not revealed and planted < MOST_PLANTED:
        yield from _opening_plant(variant, state, seat, at_hand=variant.hidden_hands and not planted)
    if revealed < REVEALED_CARDS and (planted or not state.seat(seat).row):
        beans = _beans(
            variant, state, "beans", say("bohnanza.form.which"), min(REVEALED_CARDS - revealed, most)
        )
        yield Form("reveal", say("bohnanza.form.reveal", seat=seat), (beans,), at_hand=True)
    elif revealed and not waiting:
        drawn = _beans(variant, state, "beans", say("bohnanza.form.which"), _drawable(variant, state))
        title = say("bohnanza.form.draw", seat=seat)
        yield Form(f"draw:{seat}", title, () if variant.hidden_hands else (drawn,), at_hand=True)


def _opening_plant(variant: Variant, state: State, seat: int, *, at_hand: bool) -> Iterator[Form]:
    which = say("bohnanza.form.which")
    if variant.hidden_hands and state.in_hands <= 0:
        return
    row = state.seat(seat).row
    card = (
        _beans(variant, state, "beans", which, 1) if variant.hidden_hands else _cards(state, row[:1], which)
    )
    title = say("bohnanza.form.plant-first", seat=seat)
    yield Form(f"plant:{seat}", title, _planting(state, seat, card), at_hand)


def _planting(state: State, seat: int, cards: Field) -> tuple[Field, Field]:
    """A tap on a card plants it on its obvious field, and a tap on a field plants the first card there."""
    player = state.seat(seat)

    def with_field(card: Choice) -> Choice:
        field = _obvious_field(player, card.value)
        return replace(card, implies=(("field", str(field)),)) if field else card

    first = tuple((cards.name, card.value) for card in cards.choices[:1] if card.spot)
    fields = tuple(
        replace(_field(state, seat, number), value=str(number), implies=first)
        for number in range(1, len(player.fields) + 1)
    )
    return (
        replace(cards, choices=tuple(map(with_field, cards.choices))),
        Field("field", say("bohnanza.form.field"), fields),
    )


def _card_forms(variant: Variant, state: State) -> Iterator[Form]:
    turn, which = state.turn, say("bohnanza.form.which")
    everyone = range(1, variant.players + 1)
    for seat in everyone:
        cards, title = _cards(state, to_plant(state, seat), which), say("bohnanza.form.plant", seat=seat)
        yield Form(f"plant:{seat}:received", title, _planting(state, seat, cards))
    if not is_trading(state):
        return
    others = _seats(seat for seat in everyone if seat != turn.seat)
    given = _cards(state, state.offer + state.seat(turn.seat).row, which)
    yield Form("trade:give", say("bohnanza.form.give", seat=turn.seat), (given, others))
    for seat, player in enumerate(state.seats, 1):
        if seat != turn.seat:
            # On the board, these cards begin a swap.
            cards_of = Field("card", which, tuple(_card(card) for card in player.row))
            yield Form(f"trade:{seat}", say("bohnanza.form.give", seat=seat), (cards_of, _seats([turn.seat])))
    if variant.hidden_hands and state.in_hands > 0:
        beans = _beans(variant, state, "beans", which, 1)
        yield Form("trade:hand", say("bohnanza.form.from-hand"), (beans, _seats(everyone)))


def _deal_forms(state: State) -> Iterator[Form]:
    """A whole deal as one move. It begins with a tap on the other player's card or field."""
    active = state.turn.seat
    if not is_trading(state):
        return
    others = [seat for seat in range(1, len(state.seats) + 1) if seat != active]
    wanted = tuple(
        replace(choice, label=say("bohnanza.form.card-of", seat=seat, bean=choice.label))
        for seat in others
        for choice in _cards(state, state.seat(seat).row, say("bohnanza.form.which")).choices
    )
    own = _cards(state, state.offer + state.seat(active).row, say("bohnanza.form.which")).choices
    nothing = Choice(_NOTHING, say("bohnanza.form.nothing"))
    yield Form(
        "swap",
        say("bohnanza.form.swap", seat=active),
        (
            Field("got", say("bohnanza.form.gets", seat=active), wanted),
            Field("given", say("bohnanza.form.gives", seat=active), (*own, nothing)),
        ),
    )
    fields = tuple(
        _field(state, seat, number)
        for seat in others
        for number in range(1, len(state.seat(seat).fields) + 1)
    )
    yield Form(
        "gift",
        say("bohnanza.form.gift", seat=active),
        (Field("given", say("bohnanza.form.which"), own), Field("field", say("bohnanza.form.field"), fields)),
    )


def _field_forms(variant: Variant, state: State) -> Iterator[Form]:
    players = list(enumerate(state.seats, 1))
    ripe = tuple(
        replace(_field(state, seat, field), spot=None)
        for seat, player in players
        for field in harvestable(variant, player)
    )
    yield Form("harvest", say("bohnanza.form.harvest"), (Field("field", say("bohnanza.form.field"), ripe),))
    buyers = _seats(seat for seat, player in players if may_buy(variant, player))
    yield Form("buy", say("bohnanza.form.buy"), (buyers,))


def _beans(variant: Variant, state: State, name: str, label: Phrase, count: int) -> Field:
    left = beans_unseen(variant, state)
    choices = tuple(Choice(bean, bean_name(bean), f"{bean}.1") for bean in left)
    return Field(name, label, choices, count, count, repeats=True)


def _card(card: str, spot: Spot | None = None) -> Choice:
    return Choice(card, card_name(card), shown(card).face, spot)


def _cards(state: State, cards: Iterable[str], label: Phrase) -> Field:
    """Each with its spot on the board."""
    zones = {OFFER: state.offer}
    for seat, player in enumerate(state.seats, 1):
        zones |= {Place("row", seat): player.row, Place("traded", seat): player.received}
    spots = {card: Spot(place.zone, at) for place, lying in zones.items() for at, card in enumerate(lying)}
    return Field("card", label, tuple(_card(card, spots.get(card)) for card in cards))


def _seats(seats: Iterable[int]) -> Field:
    choices = tuple(Choice(str(seat), say("bohnanza.form.player", seat=seat)) for seat in seats)
    return Field("seat", say("bohnanza.form.who"), choices)


def _field(state: State, seat: int, number: int) -> Choice:
    place, cards = Place("field", seat, number), state.seat(seat).fields[number - 1]
    return Choice(f"{seat}.{number}", place.title, shown(cards[-1]).face if cards else None, Spot(place.zone))
