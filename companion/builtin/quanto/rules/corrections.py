"""Which copies of its cards a corrected move gets."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.builtin.quanto.rules.cards import look_of
from companion.builtin.quanto.rules.state import Action, Cards, Deal, Move, Rearrange, Reveal, State
from companion.builtin.quanto.rules.variant import Variant


def with_free_copies(
    variant: Variant, state: State, move: Move, wrong: Move | None, later: Sequence[Move | None]
) -> Move:
    """The copies that the wrong move had, or else ones that no later move brings into play."""
    needed, known = {card for other in later for card in _cards_of(other)}, state.known
    free = [*_cards_of(wrong), *sorted(variant.cards, key=lambda card: card in needed)]
    chosen: list[str] = []
    for card in _cards_of(move):
        copies = (copy for copy in free if look_of(copy) == look_of(card) and copy not in known)
        usable = (copy for copy in copies if copy not in chosen and copy in variant.cards)
        chosen.append(card if card in known else next(usable, card))
    if isinstance(move, Deal | Reveal):
        return replace(move, cards=tuple(chosen))
    return replace(move, card=chosen[0]) if isinstance(move, Action) else move


def _cards_of(move: Move | None) -> Cards:
    if isinstance(move, Deal | Reveal):
        return move.cards
    if isinstance(move, Rearrange):
        return move.display
    return (move.card,) if isinstance(move, Action) else ()
