"""Whether the camera has seen enough of a foul in Quanto for anybody to be told of it, and how soon."""

import math
from collections.abc import Sequence
from itertools import combinations, islice, takewhile

from companion.builtin.quanto.rules.cards import number_of, numbers_of
from companion.builtin.quanto.rules.data import NUMBERS, TILE_NUMBERS
from companion.builtin.quanto.rules.fouls import opens, quanto_of, values_of
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.state import Bank, Capture, Deal, Extend, Move, Open, State, Take
from companion.builtin.quanto.rules.sums import splits
from companion.builtin.quanto.watching.remarks import tiles_at
from companion.builtin.quanto.watching.timeline import CARRY_NS, MIDDLE, Origin, Timeline
from companion.builtin.quanto.watching.trails import SHOWN_NS, is_tile
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import FOUL_AFTER_S, Told, by_hand_of
from companion.table.evidence import SECOND
from companion.table.history import Clue, History
from companion.table.record import FEWEST_TAKINGS

# A card that lay in the display may have been discarded, and be taken slowly with a card that is yet to come:
# a 2 by the same player, and any card into a Quanto.
SLOW_CAPTURE_S = 13.0
# Whose turn it is follows from so many moves, if they assume nothing more than this.
TURN_TOLD_BY, _PLAIN = 5, (Cost.MOVE, Cost.STACKED, Cost.GLIMPSED)


def patience_s(told: Told[State, Move], timeline: Timeline) -> float:
    move, assumed, history = told.move, set(told.explanation.costs), timeline.history
    if _a_refill_may_have_been_a_turn(told, timeline):
        return math.inf
    if not isinstance(move, Take) or assumed & {Cost.UNVISITED, Cost.UNEXPLAINED}:
        return math.inf
    if not _was_theirs(told, history):
        return math.inf
    if isinstance(move, Bank) and move.owner != move.seat:
        return FOUL_AFTER_S  # It makes no difference with which card.
    if Cost.UNSEEN in assumed or not _is_in_view(told, move, history):
        return math.inf
    if _may_have_another_tile(told, move, history) or _has_more_to_lay(told, move, history):
        return math.inf
    if _had_company(told, history) or _may_be_two_moves(told, move) or _is_put_back(told, move, history):
        return math.inf
    return _time_to_finish_s(told, move, history)


def _time_to_finish_s(told: Told[State, Move], move: Take, history: History) -> float:
    """How long it may take to tell whether this is the card that was played, and all that it takes."""
    lay_first = any(clue.piece == move.card and clue.zone == "display" for clue in told.explanation.clues)
    has_lain = any(clue.zone == "display" for clue in history.clues.about(move.card, "came", "left"))
    odd = {*told.explanation.costs} & {Cost.FORGOTTEN, Cost.COINCIDENCE, Cost.FETCHED}
    by_its_sum = told.foul is not None and told.foul.code in ("wrong-sum", "wrong-tile")
    if by_its_sum and _roles_may_differ(move, history):
        return math.inf
    if has_lain and (odd or _another_card_fits(told, move, history)):
        return math.inf  # It may have been a refill or a discard, and another card the played one.
    fanned = {c.piece for c in told.explanation.clues if c.kind == "came" and c.zone.endswith("quanto")}
    if has_lain and any(clue.zone.endswith("quanto") for clue in told.explanation.clues):
        return SLOW_CAPTURE_S
    if fanned and move.card not in fanned:
        return SLOW_CAPTURE_S  # The card that is really played may be yet to come.
    if lay_first and number_of(move.card) == 2:
        stayed = [card for card in told.before.display if card not in move.taken]
        more = (part for size in range(3) for part in combinations(stayed, size))
        sums = (numbers_of((move.card, *move.taken, *part)) for part in more)
        if any(splits(numbers, value) for numbers in sums for value in NUMBERS):
            return SLOW_CAPTURE_S
    return FOUL_AFTER_S


def speaks_for_itself(told: Told[State, Move], history: History) -> bool:
    """Another's Quanto, or every card of the move, was seen to come to the seat or to go with its arm."""
    move, clues = told.move, told.explanation.clues
    arrived = {clue.piece for clue in clues if clue.kind == "came" and clue.zone not in MIDDLE}
    if isinstance(move, Bank) and move.owner != move.seat:
        arms = {seat for clue in clues if clue.kind == "left" for seat in clue.seats}
        came = any(clue.kind == "came" and clue.zone.endswith(("catch", "score")) for clue in clues)
        return came or arms == {move.seat} or _went_to_the_pile(move, clues, history)
    if not isinstance(move, Take) or Cost.PAUSED in told.explanation.costs:
        return False
    return move.seat == told.before.turn and {move.card, *move.taken} <= arrived


def _went_to_the_pile(move: Bank, clues: Sequence[Clue], history: History) -> bool:
    """The seat's pile shifted just after one of the clues, and not under the arm of the Quanto's owner."""
    nudges = (c for c in history.clues if (c.kind, c.zone) == ("nudged", f"seat{move.seat}.score"))
    near = (n for n in nudges if any(0 <= n.latest_ns - clue.earliest_ns < CARRY_NS for clue in clues))
    return any(move.owner not in nudge.seats for nudge in near)


def _a_refill_may_have_been_a_turn(told: Told[State, Move], timeline: Timeline) -> bool:
    """The seat that seems to have been passed over may have discarded a card that was not seen drawn."""
    if told.foul is None or told.foul.code != "out-of-turn" or len(timeline.takings) < FEWEST_TAKINGS:
        return False
    deals = takewhile(lambda one: isinstance(one.move, Deal), told.before_it())
    return any(timeline.origin(clue) is not Origin.DECK for one in deals for clue in one.explanation.clues)


def _was_theirs(told: Told[State, Move], history: History) -> bool:
    """Cards that come to a seat tell whose move it was. Where none do, the arm and the turn must."""
    assert told.foul is not None
    move, clues = told.move, told.explanation.clues
    if told.foul.code == "foreign-quanto" and isinstance(move, Extend):
        # The owner may have taken a card that the other had discarded, and have its own yet to lay.
        arms = [c.seats for c in clues if c.seats and not (c.kind == "came" and c.zone in MIDDLE)]
        return not arms or any(move.seat in seats and move.owner not in seats for seats in arms)
    if told.foul.code == "out-of-turn":
        earlier = (one for one in islice(told.before_it(), TURN_TOLD_BY) if one.before.due != "set-up")
        return all(
            cost in _PLAIN for one in (*earlier, told) for cost in {*one.explanation.costs} - {Cost.FOUL}
        )
    if isinstance(move, Bank):
        return _took_the_quanto(move, clues, history)
    arrived = any(clue.kind == "came" and clue.zone not in MIDDLE for clue in clues)
    return arrived or Cost.OTHER_HAND not in told.explanation.costs


def _took_the_quanto(move: Bank, clues: Sequence[Clue], history: History) -> bool:
    """Neighbours' arms are mixed up, so another's counts only if it is the owner's or came afterwards."""
    lifted = [clue for clue in clues if clue.kind == "left" and clue.zone.endswith("quanto")]
    arrived = {clue.piece: clue for clue in clues if clue.kind == "came" and clue.zone not in MIDDLE}
    if any(clue.piece in arrived for clue in lifted) or _went_to_the_pile(move, lifted, history):
        return True
    in_one_reach = any(clue.latest_ns <= home.earliest_ns for clue in lifted for home in arrived.values())
    by_the_owner = any(move.owner in clue.seats for clue in lifted)
    return not by_hand_of(move.seat, lifted) or (in_one_reach and not by_the_owner)


def _may_have_another_tile(told: Told[State, Move], move: Take, history: History) -> bool:
    """A Quanto's value may be a guess, and a second Quanto looks like a wrong card for the first."""
    if not isinstance(move, Bank | Extend):
        return False
    start_ns = min(clue.earliest_ns for clue in told.explanation.clues)
    since = (c for c in history.clues if c.zone == f"seat{move.owner}.quanto" and c.latest_ns >= start_ns)
    own = quanto_of(told.before, move.owner).tile
    guessed = own not in TILE_NUMBERS or any(tile != own for tile in tiles_at(history, move.owner))
    if guessed and told.foul and told.foul.code in ("wrong-sum", "bank-number"):
        return True
    # Nobody brings a tile to a Quanto that is only extended.
    return any(is_tile(c.piece) and (c.piece != tile_id(own) or _brings(move, c)) for c in since)


def _brings(move: Take, tile: Clue) -> bool:
    return isinstance(move, Extend) and tile.kind in ("came", "shown")


def _had_company(told: Told[State, Move], history: History) -> bool:
    """Another card that came to the same place meanwhile may belong to the move, and mend it."""
    moved = {clue.piece for clue in told.explanation.clues}
    arrivals = [
        c for c in told.explanation.clues if c.kind == "came" and c.zone.endswith(("catch", "quanto"))
    ]
    others = (c for c in history.clues if c.kind == "came" and c.piece not in moved and not is_tile(c.piece))
    return any(other.zone == clue.zone and other.overlaps(clue) for other in others for clue in arrivals)


def _another_card_fits(told: Told[State, Move], move: Take, history: History) -> bool:
    """The card that seems played may have been taken: by one of a 3's, or one shown in the same reach."""
    clues, cards = told.explanation.clues, {move.card, *move.taken}
    left = [clue for clue in clues if clue.kind == "left"]
    if not isinstance(move, Capture) or not left:
        return False
    from_ns, to_ns = min(c.earliest_ns for c in left) - SHOWN_NS, max(c.latest_ns for c in clues) + SECOND
    seen = [c for c in history.clues if c.kind == "shown" or (c.kind == "came" and c.zone not in MIDDLE)]
    seen += [clue for clue in left if clue.zone == "reveal"]
    near = {c.piece for c in seen if from_ns <= c.latest_ns <= to_ns and not is_tile(c.piece)}
    from_a_hand = {card for card in near - {move.card} if card in cards or card not in told.before.known}
    return any(values_of(Capture(move.seat, card, tuple(cards - {card}))) for card in from_a_hand)


def _roles_may_differ(move: Take, history: History) -> bool:
    """The card showed over the display before another came to rest there, which would take it rightly."""
    shown = [clue.latest_ns for clue in history.clues.about(move.card, "shown") if clue.zone == "display"]
    laid = (c for card in move.taken for c in history.clues.about(card, "came") if c.zone == "display")
    for card in (clue.piece for clue in laid if clue.latest_ns > min(shown, default=math.inf)):
        others = (move.card, *(other for other in move.taken if other != card))
        if isinstance(move, Open) and any(opens(card, others, tile) for tile in TILE_NUMBERS):
            return True
        if isinstance(move, Capture) and values_of(Capture(move.seat, card, others)):
            return True
    return False


def _may_be_two_moves(told: Told[State, Move], move: Take) -> bool:
    """A card left later than another, and with another arm, or only vanished when that one had arrived."""
    taken = [clue for clue in told.explanation.clues if clue.kind == "left" and clue.seats]
    came = (clue for clue in told.explanation.clues if clue.kind == "came" and not is_tile(clue.piece))
    home = {clue.piece: clue for clue in came if clue.zone not in MIDDLE}
    vanished = (clue for clue in taken if clue.zone in MIDDLE and clue.piece not in home)
    if any(arrival.precedes(clue) for clue in vanished for arrival in home.values()):
        return True
    return any(a.precedes(b) and move.seat not in a.seats & b.seats for a in taken for b in taken)


def _is_put_back(told: Told[State, Move], move: Take, history: History) -> bool:
    """The played card has since been taken up, or one that it took has shown on its way elsewhere."""
    end_ns = max(clue.latest_ns for clue in told.explanation.clues)
    gone = history.clues.about(move.card, "left")
    if any(clue.zone.endswith("quanto") and clue.earliest_ns > end_ns for clue in gone):
        return True
    shown = (clue for card in move.taken for clue in history.clues.about(card, "shown"))
    elsewhere = (*MIDDLE, "quanto") if isinstance(move, Capture) else MIDDLE
    return any(clue.zone.endswith(elsewhere) and clue.earliest_ns > end_ns + SECOND for clue in shown)


def _has_more_to_lay(told: Told[State, Move], move: Take, history: History) -> bool:
    """A card that the hand has only just shown over its catch may be the one that was played."""
    moved = {clue.piece for clue in told.explanation.clues}
    return any(
        (clue.kind, clue.zone) == ("shown", f"seat{move.seat}.catch")
        and history.evidence.at_ns - clue.latest_ns < FOUL_AFTER_S * SECOND
        and clue.piece not in moved
        for clue in history.clues
    )


def _is_in_view(told: Told[State, Move], move: Take, history: History) -> bool:
    """Whether the cards that make it a foul lie where the story has them."""
    assert told.foul is not None
    for seat, quanto in enumerate(told.before.quantos, 1):
        if quanto and isinstance(move, Open) and (seat == move.seat or quanto.tile == move.tile):
            pieces = (*quanto.cards, *(tile_id(quanto.tile),) * (seat == move.seat))
            if not any(history.shows(piece, f"seat{seat}.quanto") for piece in pieces):
                return False
    own = [clue for clue in told.explanation.clues if clue.piece == move.card]
    if isinstance(move, Bank) and own and all(clue.zone.endswith("score") for clue in own):
        return False  # The card on top of the pile may be one of the Quanto's that never showed there.
    if told.foul.code == "out-of-turn" and any(p.held for p in history.evidence.zones["display"].pieces):
        return False  # It may be the discard of the seat that seems to have been passed over.
    stayed = [card for card in told.before.display if card not in move.taken]
    if told.foul.code == "left-behind" and not all(history.shows(card, "display") for card in stayed):
        return False
    # An arm may lie where one more card was taken, with which it adds up.
    hidden = (card for card in stayed if not history.shows(card, "display"))
    fuller = (Capture(move.seat, move.card, (*move.taken, card)) for card in hidden)
    if told.foul.code == "wrong-sum" and isinstance(move, Capture) and any(map(values_of, fuller)):
        return False
    last = told.explanation.clues[-1:]
    on_top = all(history.shows(c.piece, c.zone) for c in last if c.kind == "came" and c.piece == move.card)
    return on_top and bool(move.taken or isinstance(move, Bank))
