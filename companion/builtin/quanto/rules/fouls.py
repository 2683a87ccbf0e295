"""Which rule an action breaks, if any, and how to put it right."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from companion.builtin.quanto.rules.cards import (
    ANY,
    MISFIT,
    UNSEEN,
    card_name,
    is_rainbow,
    number_of,
    numbers_of,
    shown,
    shown_tile,
)
from companion.builtin.quanto.rules.data import NUMBERS
from companion.builtin.quanto.rules.state import (
    Action,
    Bank,
    Capture,
    Cards,
    Extend,
    Open,
    Quanto,
    State,
    Take,
)
from companion.builtin.quanto.rules.sums import groups_in, makes, splits
from companion.builtin.quanto.rules.variant import Variant
from companion.games.display import Fix
from companion.games.game import Foul
from companion.wording import Phrase, say

DISPLAY, HAND, TILES = say("quanto.zone.display"), say("quanto.zone.hand"), say("quanto.zone.tiles")


def foul_in(variant: Variant, state: State, move: Action) -> Foul | None:
    """The action must be one that can be carried out."""
    if move.seat != state.turn:
        text = say("quanto.foul.out-of-turn", seat=move.seat, turn_seat=state.turn)
        return Foul("out-of-turn", text, move.seat, _all_back(move) if isinstance(move, Take) else ())
    match move:
        case Capture():
            return _in_capture(variant, state, move)
        case Open():
            return _in_opening(variant, state, move)
        case Extend():
            return _in_extension(variant, quanto_of(state, move.owner), move)
        case Bank():
            return _in_banking(variant, quanto_of(state, move.owner), move)
    return None


def quanto_of(state: State, seat: int) -> Quanto:
    quanto = state.quantos[seat - 1]
    assert quanto is not None
    return quanto


def left_behind(state: State, move: Capture) -> Cards:
    """The cards of the played number that stay in the display. A joker is the number that leaves fewest."""
    left = [card for card in state.display if card not in move.taken]
    readings = (tuple(card for card in left if number_of(card) == value) for value in values_of(move))
    return min(readings, key=len, default=())


def written_sum(numbers: Iterable[int]) -> str:
    return " + ".join("★" if number == ANY else str(number) for number in numbers)


def values_of(move: Capture) -> list[int]:
    """The numbers that the played card can stand for, so that the capture adds up."""
    one_more = is_rainbow(move.card) or move.card == UNSEEN
    return list(_values(number_of(move.card), tuple(sorted(numbers_of(move.taken))), one_more))


@lru_cache(maxsize=1 << 14)
def _values(played: int, numbers: tuple[int, ...], one_more: bool) -> tuple[int, ...]:
    choices = [numbers]
    if len(numbers) > 1 and one_more:
        choices += [numbers[:index] + numbers[index + 1 :] for index in range(len(numbers))]
    values = NUMBERS if played == ANY else (played,)
    return tuple(value for value in values if any(splits(choice, value) for choice in choices))


def _in_capture(variant: Variant, state: State, move: Capture) -> Foul | None:
    if not move.taken:
        return _undo(move, "nothing-taken", say("quanto.foul.nothing-taken"))
    if move.card == MISFIT:
        return _undo(move, "wrong-sum", say("quanto.foul.misfit", sum=written_sum(numbers_of(move.taken))))
    if not values_of(move):
        if number_of(move.card) == ANY:
            return _undo(move, "wrong-sum", say("quanto.foul.no-number"))
        return _wrong_sum(move, number_of(move.card))
    if not variant.lenient and (left := left_behind(state, move)):
        text = say("quanto.foul.left-behind", seat=move.seat, number=number_of(left[0]), count=len(left))
        return Foul("left-behind", text, move.seat, tuple(Fix(shown(c), DISPLAY, _place(move)) for c in left))
    return None


def _in_opening(variant: Variant, state: State, move: Open) -> Foul | None:
    if own := state.quantos[move.seat - 1]:
        text = say("quanto.foul.second-quanto", seat=move.seat, tile=own.tile)
        return _undo(move, "second-quanto", text, Fix(shown_tile(move.tile), _place(move), TILES))
    if not move.taken:
        return _undo(move, "nothing-taken", say("quanto.foul.nothing-taken"))
    if not opens(move.card, move.taken, move.tile):
        return _wrong_tile(variant, state, move)
    for seat, quanto in zip(variant.seats, state.quantos, strict=True):
        if quanto and quanto.tile == move.tile:
            return _undo(move, "tile-taken", say("quanto.foul.tile-taken", tile=move.tile, seat=seat))
    if move.tile not in variant.tiles:
        return _undo(move, "wrong-tile", say("quanto.foul.no-such-tile", tile=move.tile))
    return None


def opens(card: str, taken: Cards, value: int) -> bool:
    """Whether the card and one of those taken make the value, and so do the others, in groups."""
    numbers = numbers_of(taken)
    return any(
        makes((number_of(card), number), value) and splits(numbers[:index] + numbers[index + 1 :], value)
        for index, number in enumerate(numbers)
    )


def _wrong_tile(variant: Variant, state: State, move: Open) -> Foul:
    tile_back = Fix(shown_tile(move.tile), _place(move), TILES)
    first = next((card for card in move.taken if makes(numbers_of((move.card, card)), move.tile)), None)
    if first is not None:
        return _wrong_sum(move, move.tile, [card for card in move.taken if card != first])
    right = [tile for tile in variant.free_tiles(state) if opens(move.card, move.taken, tile)]
    if right and number_of(move.card) != ANY:
        pair = written_sum((number_of(move.card), right[0] - number_of(move.card)))
        text = say("quanto.foul.wrong-tile", sum=pair, total=right[0], tile=move.tile)
        return Foul(
            "wrong-tile", text, move.seat, (tile_back, Fix(shown_tile(right[0]), TILES, _place(move)))
        )
    if len(move.taken) == 1:
        return _undo(move, "wrong-tile", _is_not(numbers_of((move.card, *move.taken)), move.tile), tile_back)
    text = say("quanto.foul.no-pair", card=card_name(move.card), tile=move.tile)
    return _undo(move, "wrong-tile", text, tile_back)


def _in_extension(variant: Variant, quanto: Quanto, move: Extend) -> Foul | None:
    if move.owner not in variant.team_of(move.seat):
        return _undo(move, "foreign-quanto", say("quanto.foul.extend-opponent", seat=move.owner))
    numbers = numbers_of((move.card, *move.taken))
    of_its_value = makes(numbers[:1], quanto.tile)
    if move.seat != move.owner and of_its_value and splits(numbers[1:], quanto.tile):
        return None
    if not move.taken:
        return _undo(move, "nothing-taken", say("quanto.foul.nothing-taken"))
    return None if makes(numbers, quanto.tile) else _undo(move, "wrong-sum", _is_not(numbers, quanto.tile))


def _in_banking(variant: Variant, quanto: Quanto, move: Bank) -> Foul | None:
    back = [
        Fix(shown(card), _place(move), say("quanto.zone.quanto", seat=move.owner)) for card in quanto.cards
    ]
    if move.owner == variant.partner_of(move.seat):
        return _undo(move, "bank-partner", say("quanto.foul.bank-partner", seat=move.owner), *back)
    if move.owner != move.seat:
        return _undo(move, "bank-opponent", say("quanto.foul.bank-opponent", seat=move.owner), *back)
    if move.card == MISFIT:
        return _undo(move, "bank-number", say("quanto.foul.bank-misfit", tile=quanto.tile), *back)
    if not makes((number_of(move.card),), quanto.tile):
        text = say("quanto.foul.bank-number", tile=quanto.tile, number=number_of(move.card))
        return _undo(move, "bank-number", text, *back)
    return None if splits(numbers_of(move.taken), quanto.tile) else _wrong_sum(move, quanto.tile)


def _wrong_sum(move: Take, value: int, cards: Sequence[str] | None = None) -> Foul:
    """Names only the cards that are too many."""
    cards = move.taken if cards is None else cards
    _, left = groups_in(numbers_of(cards), value)
    if len(left) == len(move.taken):
        return _undo(move, "wrong-sum", _is_not(left, value))
    spare = cards_with(left, cards)
    fixes = tuple(Fix(shown(card), _place(move), DISPLAY) for card in spare)
    return Foul("wrong-sum", _is_not(left, value), move.seat, fixes)


def cards_with(numbers: Iterable[int], cards: Iterable[str]) -> Cards:
    """A different one of the cards for each number."""
    rest = list(cards)
    return tuple(rest.pop(numbers_of(rest).index(number)) for number in numbers)


def _is_not(numbers: Sequence[int], value: int) -> Phrase:
    if ANY in numbers:
        return say("quanto.foul.too-much", sum=written_sum(numbers), value=value)
    if len(numbers) == 1:
        return say("quanto.foul.wrong-card", number=numbers[0], value=value)
    return say("quanto.foul.wrong-sum", sum=written_sum(numbers), total=sum(numbers), value=value)


def _undo(move: Take, code: str, text: Phrase, *more: Fix) -> Foul:
    return Foul(code, text, move.seat, (*_all_back(move), *more))


def _all_back(move: Take) -> tuple[Fix, ...]:
    place = _place(move)
    return (*(Fix(shown(card), place, DISPLAY) for card in move.taken), Fix(shown(move.card), place, HAND))


def _place(move: Take) -> Phrase:
    if isinstance(move, Capture | Bank):
        return say("quanto.zone.catch", seat=move.seat)
    return say("quanto.zone.quanto", seat=move.owner if isinstance(move, Extend) else move.seat)
