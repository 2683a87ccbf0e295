"""Entering moves by hand. People pick a card by its look, and get a copy that is not yet in play."""

from collections.abc import Sequence

from companion.builtin.quanto.rules.cards import card_name, look_of, shown, shown_tile
from companion.builtin.quanto.rules.legal import aims, unseen_cards
from companion.builtin.quanto.rules.play import ACTION_DUE
from companion.builtin.quanto.rules.state import (
    Bank,
    Capture,
    Cards,
    Count,
    Deal,
    Discard,
    Extend,
    Finish,
    GoOn,
    Move,
    Open,
    Reveal,
    State,
)
from companion.builtin.quanto.rules.variant import Variant
from companion.errors import CompanionError
from companion.games.display import Choice, Field, Form, Picks
from companion.wording import say

FINISH = Form("finish", say("quanto.form.finish"))


def forms(variant: Variant, state: State) -> tuple[Form, ...]:
    if state.due == "over":
        return (count_form(variant, state),) if state.missing else ()
    seats = tuple(Choice(str(seat), say("quanto.form.seat", seat=seat)) for seat in variant.seats)
    go_on = Form("go-on", say("quanto.form.go-on"), (Field("seat", say("quanto.field.seat"), seats),))
    due = _actions(variant, state) if state.due in ACTION_DUE else [_turning_up(variant, state)]
    # Even a miscounted game is near its end only when a round would use up the deck.
    return (*due, go_on, FINISH) if state.deck <= 2 * len(variant.seats) else (*due, go_on)


def count_form(variant: Variant, state: State) -> Form:
    counts = tuple(Choice(str(n), say("quanto.score", count=n)) for n in range(len(variant.cards) + 1))
    fields = tuple(
        Field(f"seat{seat}", say("quanto.zone.score", seat=seat), counts, near=(state.piles[seat - 1],))
        for seat in variant.seats
    )
    return Form("count", say("quanto.form.count"), fields)


def entered(variant: Variant, state: State, form_id: str, picks: Picks) -> Move:
    kind, _, owner = form_id.partition(":")
    match kind:
        case "deal":
            return Deal(_copies(variant, state, picks["cards"]))
        case "reveal":
            return Reveal(_copies(variant, state, picks["cards"]))
        case "go-on":
            return GoOn(int(picks["seat"][0]))
        case "finish":
            return Finish()
        case "count":
            return Count(tuple(int(picks[f"seat{seat}"][0]) for seat in variant.seats))
    card = picks["card"][0] if state.due == "choose" else _copies(variant, state, picks["card"])[0]
    seat, taken = state.turn, tuple(picks.get("taken", ()))
    match kind:
        case "capture":
            return Capture(seat, card, taken)
        case "open":
            return Open(seat, card, taken, int(picks["tile"][0]))
        case "extend":
            return Extend(seat, card, taken, int(owner))
        case "bank":
            return Bank(seat, card, taken, seat)
    return Discard(seat, card)


def _turning_up(variant: Variant, state: State) -> Form:
    most = variant.cards_due(state)
    cards = Field("cards", say("quanto.field.cards"), _looks(variant, state), most=most, repeats=True)
    if state.due == "reveal":
        return Form("reveal", say("quanto.form.reveal"), (cards,))
    return Form("deal", say("quanto.form.deal"), (cards,))


def _actions(variant: Variant, state: State) -> list[Form]:
    """One form for each kind of legal move. A wrong sum can be entered, so that the rules can explain it."""
    lying = _choices(state.display)
    playable = _choices(state.revealed) if state.due == "choose" else _looks(variant, state)
    card = Field("card", say("quanto.field.card"), playable)

    def taking(least: int) -> tuple[Field, ...]:
        return (
            (card, Field("taken", say("quanto.field.taken"), lying, least, len(lying))) if lying else (card,)
        )

    open_aims, offered = aims(variant, state), []
    openable = [aim.tile for aim in open_aims if aim.kind is Open]
    tiles = tuple(Choice(str(n), shown_tile(n).label, shown_tile(n).face) for n in openable)
    for aim in open_aims:
        least = int(not (aim.kind is Bank or aim.for_partner))
        if aim.kind is Capture and lying:
            offered.append(Form("capture", say("quanto.form.capture"), taking(least)))
        elif aim.kind is Bank:
            offered.append(Form("bank", say("quanto.form.bank"), taking(least)))
        elif aim.kind is Open and lying and aim.tile == openable[0]:
            tile = Field("tile", say("quanto.field.tile"), tiles)
            offered.append(Form("open", say("quanto.form.open"), (*taking(least), tile)))
        elif aim.kind is Extend and len(lying) >= least:
            title = say("quanto.form.extend", tile=aim.tile)
            offered.append(Form(f"extend:{aim.owner}", title, taking(least)))
    return [*offered, Form("discard", say("quanto.form.discard"), (card,))]


def _choices(cards: Cards) -> tuple[Choice, ...]:
    return tuple(Choice(card, card_name(card), shown(card).face) for card in dict.fromkeys(cards))


def _looks(variant: Variant, state: State) -> tuple[Choice, ...]:
    """Drawn as the look's first copy, wherever that is."""
    faces = {look_of(card): card for card in reversed(variant.cards)}
    looks = dict.fromkeys(map(look_of, unseen_cards(variant, state)))
    return tuple(Choice(look, card_name(faces[look]), faces[look]) for look in looks)


def _copies(variant: Variant, state: State, looks: Sequence[str]) -> Cards:
    unplayed = unseen_cards(variant, state)
    copies: list[str] = []
    for look in looks:
        card = next((card for card in unplayed if look_of(card) == look and card not in copies), None)
        if card is None:
            raise CompanionError(say("quanto.refused.no-such-card"))
        copies.append(card)
    return tuple(copies)
