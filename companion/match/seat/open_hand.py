"""A hidden hand that lies face up: what the camera reads of it, or what people have told."""

from collections.abc import Iterable
from typing import Any

from companion.games.coach import Coach
from companion.games.display import Choice, Field
from companion.games.legal_moves import hand_of
from companion.log.entries import Entry
from companion.log.ledger import Ledger
from companion.table.evidence import ZoneEvidence
from companion.table.pieces import BACK
from companion.wording import Phrase

TOLD = "computer-hand"
"""The code of the notice that holds a hand as people told it."""


def lying_in(coach: Coach[Any, Any], state: Any, zone: ZoneEvidence) -> tuple[str, ...]:
    """The cards there that have not been played. None of them is held above the table."""
    lying = (placed.face.piece for placed in zone.pieces if not placed.held and placed.face.id != BACK)
    return unplayed(coach, state, lying)


def unplayed(coach: Coach[Any, Any], state: Any, cards: Iterable[str]) -> tuple[str, ...]:
    on_board = {shown.face for view in coach.rules.board(state).zones for shown in view.pieces}
    unseen = len(coach.moves.unseen(state))
    return tuple(
        card
        for card in cards
        # A card that was entered by hand is drawn as its first copy, wherever that is.
        if len(coach.moves.unseen(state, [card])) < unseen
        and (card not in on_board or card in coach.moves.unseen(state))
    )


def card_field(coach: Coach[Any, Any], state: Any, label: Phrase, least: int, most: int) -> Field:
    """One choice for each look that a hidden card can have."""
    cards = {coach.look(card): card for card in coach.moves.unseen(state)}.values()
    choices = tuple(Choice(card, coach.shown(card).label, coach.shown(card).face) for card in cards)
    return Field("cards", label, choices, least, most, repeats=True)


def free_copies(coach: Coach[Any, Any], state: Any, cards: Iterable[str]) -> tuple[str, ...]:
    """People name a card by its look. Each gets a copy that is not in play, or BACK if none is left."""
    copies: dict[str, list[str]] = {}
    for card in coach.moves.unseen(state):
        copies.setdefault(coach.look(card), []).append(card)
    return tuple((copies.get(coach.look(card)) or [BACK]).pop() for card in cards)


def as_told(coach: Coach[Any, Any], ledger: Ledger[Any, Any], seat: int) -> tuple[str, ...]:
    """The hand that was last told, after the moves since. A card that is yet to be told is BACK."""
    told, state = _last_told(ledger, seat), ledger.state
    hand = list(told.pieces) if told else []
    for done in ledger.standing:
        if done.entry.kind == "move" and (told is None or done.entry.seq > told.seq):
            before, move = ledger.state_before(done.entry.seq), ledger.step_of(done.entry).move
            for piece, source, target in coach.moves.transfers(before, move, done.state):
                if source == hand_of(seat):
                    alike = [card for card in hand if coach.look(card) == coach.look(piece)]
                    for card in (alike or [BACK] * (BACK in hand))[:1]:
                        hand.remove(card)
                if target == hand_of(seat):
                    hand.append(piece)
    if sizes := coach.moves.hand_sizes(state):
        hand = [*hand, *[BACK] * sizes[seat - 1]][: sizes[seat - 1]]
    return free_copies(coach, state, hand)


def is_just_told(ledger: Ledger[Any, Any], seat: int) -> bool:
    """Whether the seat has not moved since."""
    told = _last_told(ledger, seat)
    return told is not None and not any(
        done.entry.seat == seat and done.entry.seq > told.seq for done in ledger.standing
    )


def _last_told(ledger: Ledger[Any, Any], seat: int) -> Entry | None:
    """Taking back a move also takes back what was told after it."""
    taken_back_from = len(ledger.entries) + 1
    for entry in reversed(ledger.entries):
        if entry.kind == "retraction" and entry.code != "revised":
            taken_back_from = min((taken_back_from, *entry.refers_to))
        elif (entry.code, entry.seat) == (TOLD, seat) and entry.seq < taken_back_from:
            return entry
    return None
