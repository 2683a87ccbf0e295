"""Proposes captures and moves with a Quanto, legal or not: for whom, which cards, and with which card.

Say a 3 and a 5 have left the display, and an 8 has come to seat 1's catch. The goal is seat 1's score. The
cards taken are both, either or none, and the card played is the 8 or one that was not seen. Each such take
goes to `take_costs`, which says what it assumes.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from companion.builtin.quanto.rules.cards import ANY, UNSEEN, number_of, numbers_of
from companion.builtin.quanto.rules.fouls import opens, quanto_of
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.state import Bank, Capture, Cards, Extend, Open
from companion.builtin.quanto.watching.take_costs import Proposal, explanations_of
from companion.builtin.quanto.watching.timeline import CARRY_NS
from companion.builtin.quanto.watching.trails import Goal, Trails, is_tile
from companion.builtin.quanto.watching.turns import acting_seats
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation

# Of more cards than this whose going is in doubt, only the first and the last ones are tried.
MOST_IN_DOUBT = 3


def takes(trails: Trails) -> Iterator[Explanation]:
    lifted = [seat for seat, quanto in enumerate(trails.state.quantos, 1) if quanto and _lifted(trails, seat)]
    for goal in _goals(trails, lifted):
        seat, name = goal
        all_gone = {c for c in trails.gone if trails.goals[c] in (goal, None) and not _is_hidden(trails, c)}
        surely_gone = {card for card in all_gone if trails.last(card).kind != "covered"}
        for taken in _cards_taken(trails, goal):
            # Whoever breaks a rule is taken to have taken all that is gone, and nothing else.
            may_be_foul = set(taken) in (all_gone, surely_gone)
            split = _splits_a_scoop(trails, taken)
            cards = _cards_played(trails, goal) + [UNSEEN] * (not split)
            for proposal in (
                _with_a_quanto(trails, seat, cards, taken)
                if name == "quanto"
                else _scoring(trails, seat, cards, taken, lifted)
            ):
                yield from explanations_of(proposal, trails, may_be_foul=may_be_foul)


def _lifted(trails: Trails, seat: int) -> bool:
    """Whether the seat's Quanto may have been taken up: some of it has gone, and none of its cards stayed."""
    quanto, zone, history = quanto_of(trails.state, seat), f"seat{seat}.quanto", trails.history
    last = max(trails.about(*quanto.cards, tile_id(quanto.tile)), key=lambda c: c.latest_ns, default=None)
    others = (card for card in quanto.cards if card not in trails.of)
    return last is not None and not any(
        history.shows(card, zone) or history.outlasts(card, zone, last) for card in others
    )


def _goals(trails: Trails, lifted: Sequence[int]) -> list[Goal]:
    """Where cards were seen to come, and where those may have gone that only vanished."""
    goals = [goal for goal in trails.goals.values() if goal]
    if trails.gone or lifted:
        going = trails.about(*trails.gone)
        seats = acting_seats(trails.variant, trails.state, going)
        arms = sorted({seat for clue in going for seat in clue.seats}.difference(seats))
        reached = [seat for seat in arms if trails.pile_was_nudged(seat, going, CARRY_NS)]
        goals += [(seat, "score") for seat in (*seats, *lifted, *reached)]
        goals += [(seat, "quanto") for seat in seats if trails.state.quantos[seat - 1]]
    return list(dict.fromkeys(goals))


def _cards_taken(trails: Trails, goal: Goal) -> list[Cards]:
    """Cards that came to the goal were taken. Those that only left the display may have been."""
    arrived = tuple(card for card in trails.gone if trails.goals[card] == goal)
    vanished = tuple(card for card in trails.gone if trails.goals[card] is None)
    if len(vanished) <= MOST_IN_DOUBT:
        parts = [part for size in range(len(vanished), -1, -1) for part in combinations(vanished, size)]
    else:
        cuts = range(len(vanished))
        parts = [*(vanished[cut:] for cut in cuts), *(vanished[:cut] for cut in cuts)]
        parts += [tuple(card for card in vanished if not _is_hidden(trails, card))]
        parts += [tuple(card for card in vanished if card != stayed) for stayed in vanished]
    return list(dict.fromkeys(arrived + part for part in parts))


def _splits_a_scoop(trails: Trails, taken: Cards) -> bool:
    """Whether the arm that took these was seen to take another card too. Only a card's sum can tell that."""
    going = [clue for clue in trails.about(*taken) if clue.kind == "left" and clue.seats]
    others = (trails.last(card) for card in trails.gone if card not in taken and not trails.goals[card])
    return any(o.kind == "left" and o.seats & c.seats and o.overlaps(c) for o in others for c in going)


def _is_hidden(trails: Trails, card: str) -> bool:
    return trails.last(card).kind == "hidden"


def _cards_played(trails: Trails, goal: Goal) -> list[str]:
    """The cards that came there from a hand, or lay somewhere for a moment. The likeliest first."""
    return [
        card
        for card in reversed(trails.new)
        if trails.goals[card] in (goal, None)
        or (trails.last(card).kind == "left" and trails.last(card).zone.endswith("quanto"))
    ]


def _scoring(
    trails: Trails, seat: int, cards: Sequence[str], taken: Cards, lifted: Sequence[int]
) -> Iterator[Proposal]:
    """The seat banks a Quanto, its own or another's, or it captures."""
    for card in cards:
        for owner in lifted:
            quanto = quanto_of(trails.state, owner)
            if all(trails.goals.get(one) in (None, (seat, "score")) for one in quanto.cards):
                tile = () if trails.about(*quanto.cards) else (tile_id(quanto.tile),)
                yield Proposal(Bank(seat, card, taken, owner), quanto.cards + tile)
        if taken or (card != UNSEEN and trails.goals[card]):
            yield Proposal(Capture(seat, card, taken))


def _with_a_quanto(trails: Trails, owner: int, cards: Sequence[str], taken: Cards) -> Iterator[Proposal]:
    """The owner opens a Quanto, or somebody extends the one that it has."""
    came = (trails.last(piece) for piece in trails.of if is_tile(piece))
    tiles = [clue.piece for clue in came if (clue.kind, clue.zone) == ("came", f"seat{owner}.quanto")]
    for card in cards:
        if taken and tiles:
            yield Proposal(Open(owner, card, taken, number_of(tiles[-1].removeprefix("tile."))), (tiles[-1],))
        if trails.state.quantos[owner - 1]:
            seats = acting_seats(trails.variant, trails.state, trails.about(card, *taken))
            for seat in dict.fromkeys((*seats, owner)):
                if taken or (seat != owner and card != UNSEEN and trails.last(card).kind == "came"):
                    yield Proposal(Extend(seat, card, taken, owner))
        elif taken and not tiles and card != UNSEEN:
            for value in _values_without_a_tile(trails, card, taken):
                yield Proposal(Open(owner, card, taken, value), costs=(Cost.UNUSUAL,))


def _values_without_a_tile(trails: Trails, card: str, taken: Cards) -> list[int]:
    """The tile is often fetched last, or lies under the cards."""
    fitting = [tile for tile in trails.variant.free_tiles(trails.state) if opens(card, taken, tile)]
    first_two = numbers_of((card, taken[0]))
    return fitting[:2] if fitting or ANY in first_two else [sum(first_two)]
