"""The cards that went into a harvest without being seen on its field, and where they came from."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from companion.builtin.bohnanza.rules.moves import (
    Lift,
    Uncover,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, Place
from companion.builtin.bohnanza.rules.state import Cards, without
from companion.builtin.bohnanza.watching.case import Case, Costs, Moves
from companion.referee.turns.costs import Cost
from companion.table.history import Clue

MOST_VANISHED, MOST_NEVER_SEEN = 3, 2


class Unseen(NamedTuple):
    """Cards of one kind of bean."""

    bean: str
    vanished: Cards
    """They lay in a row or in the offer, and are gone."""
    never_seen: int

    @property
    def size(self) -> int:
        return len(self.vanished) + self.never_seen


class Origin(NamedTuple):
    first: Moves
    """What must have happened before the harvest."""
    cards: Cards
    costs: Costs


def unseen_cards(case: Case, bean: str, by_ns: int) -> Iterator[Unseen]:
    """What may have gone with a harvest at that time, the most vanished cards first."""
    flying = case.in_the_air(bean, by_ns)[-MOST_VANISHED:]
    for size in range(len(flying), -1, -1):
        for vanished in combinations(flying, size):
            for never_seen in range(MOST_NEVER_SEEN + 1 if size in (len(flying), 0) else 1):
                yield Unseen(bean, vanished, never_seen)


def origins(case: Case, seat: int, unseen: Unseen, size: int, clues: Sequence[Clue] = ()) -> Iterator[Origin]:
    """From the deck or a hand, or from a row in which they lay hidden. `size` is the whole harvest's."""
    plain = _from_the_deck_or_a_hand(case, seat, unseen, size)
    state, hidden_hands = case.state, case.variant.hidden_hands
    guessed = [card for card in plain.cards[len(unseen.vanished) :] if case.place(card).kind != "loose"]
    unfetched = guessed and clues and all(case.fetched(clue) is False for clue in clues)
    yield Origin((), plain.cards, plain.costs + (Cost.UNFETCHED,) * bool(unfetched and not hidden_hands))

    costs = (*plain.costs, Cost.UNUSUAL)
    if own := tuple(card for card in plain.cards if card in state.seat(seat).row):
        yield Origin((Lift(seat, own),), plain.cards, costs)
    givers = [one for one in range(1, len(state.seats) + 1) if one == seat or state.turn.seat in (one, seat)]
    for giver in givers if guessed else ():
        # It left a row while an arm or another card hid its tag.
        row = [c for c in state.seat(giver).row if bean_of(c) == unseen.bean and c not in unseen.vanished]
        if hidden := [card for card in row if _may_have_gone(case, card, giver)]:
            lift = (Lift(seat, (hidden[0],)),) if giver == seat else ()
            yield Origin(lift, (*plain.cards[:-1], hidden[0]), costs + case.timing(giver, seat))
    if new := next((card for card in plain.cards if case.place(card) == DECK), None):
        # Or its tag never showed there at all.
        for giver in (giver for giver in givers if state.seat(giver).owed > 0):
            yield Origin(
                (Uncover(giver, new),), (new, *without(plain.cards, new)), costs + case.timing(giver, seat)
            )


def _may_have_gone(case: Case, card: str, seat: int) -> bool:
    """Unless it shows in its row, or has since been seen to go somewhere else."""
    history, row = case.history, Place("row", seat).zone
    return not history.shows(card, row) and history.zone_of(card) in (None, row, DISCARD.zone)


def _from_the_deck_or_a_hand(case: Case, seat: int, unseen: Unseen, size: int) -> Origin:
    state, variant = case.state, case.variant
    rows = [*state.seat(seat).row, *(card for player in state.seats for card in player.row)]
    vanished = sorted(unseen.vanished, key=lambda card: rows.index(card) if card in rows else len(rows))
    loose = [
        c for player in state.seats for c in player.loose if bean_of(c) == unseen.bean and c not in vanished
    ]
    loose = loose[: unseen.never_seen]
    guessed = state.stand_ins((unseen.bean,) * (unseen.never_seen - len(loose)))
    # Nobody shows the card from a hidden hand that makes a run ripe, and no run goes before it is.
    ripens = (
        variant.hidden_hands and not variant.forced_harvest and size <= variant.beans[unseen.bean].first_pay
    )
    costs = (Cost.GLIMPSED if ripens else Cost.UNSEEN,) * len(guessed) + (Cost.UNUSUAL,) * len(loose)
    return Origin((), (*vanished, *loose, *guessed), costs + case.timing_of(unseen.vanished, seat))
