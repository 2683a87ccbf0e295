"""A watcher for any game that lists its moves: it matches what each would carry against the clues."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import ClassVar, Generic, NamedTuple

from companion.games.game import IllegalMove, Move, State
from companion.games.legal_moves import DECK, Hand, LegalMoves, Transfer, hand_of
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.watcher import Debt, Explanation, Told, Watcher, by_hand_of, seat_and_name
from companion.table.evidence import SECOND, Evidence
from companion.table.history import Clue, Kind
from companion.table.pieces import BACK

__all__ = ["MoveWatcher"]

NEW_CARD = Debt(1.5, PRICES[Cost.UNEXPLAINED])
GONE = Debt(0.5, PRICES[Cost.FOUL])
# The camera is not sure of it, or it lies on a pile, where it changes nothing.
PERHAPS = Debt(0.2, 1.0)
# One reach takes no longer than this, so clues that lie further apart are of two moves.
REACH_NS = 3 * SECOND


class _Try(NamedTuple, Generic[State, Move]):
    move: Move
    after: State
    transfers: Sequence[Transfer]


class MoveWatcher(Watcher[State, Move]):
    """A game supplies `places`, and `attempts` if its fouls are to be called."""

    FACE_DOWN: ClassVar[tuple[str, ...]] = (DECK,)
    """The zones that hold a face-down pile. `pile` stands for every `seatN.pile`."""

    def __init__(self, moves: LegalMoves[State, Move]) -> None:
        super().__init__()
        self.moves, self._rules = moves, moves.rules
        # A card that goes back into a hand may be laid in the same zone on a later turn.
        self.history.longest_absence_ns = 2 * SECOND

    def attempts(self, state: State, seat: int, hand: Hand) -> Iterable[Move]:
        """All that the seat might try with this hand, legal or not.

        BACK in the hand is a card that nobody saw. Leave it out if the rules cannot do without its face.
        """
        return self.moves.legal(state, seat, [card for card in hand if card != BACK])

    def observe(self, evidence: Evidence) -> None:
        """A pile that shifts tells where cards went, so what led up to it is explained anew."""
        nudges = self.history.nudges.total()
        super().observe(evidence)
        if self.history.nudges.total() > nudges:
            lately = (c for c in self.history.clues if evidence.at_ns - c.latest_ns < REACH_NS)
            if left := next((clue for clue in lately if clue.kind == "left"), None):
                self.history.clues.reconsider_from(left)

    def wants(self, kind: Kind, zone: str) -> bool:
        return kind in (("came", "backs", "nudged") if self._is_pile(zone) else ("came", "left", "shown"))

    def debt(self, state: State, clue: Clue) -> Debt | None:
        if self._rules.winners(state):
            return None  # People are tidying up.
        if clue.kind == "backs":
            return Debt(0.0, 0.0)
        lies_there = self.places(state).get(clue.piece) == clue.zone
        if clue.kind == "came":
            return None if lies_there else NEW_CARD if clue.sure and not self._is_pile(clue.zone) else PERHAPS
        return (GONE if clue.sure else PERHAPS) if lies_there else None

    def explanations(
        self, state: State, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterator[Explanation]:
        clues = [clue for clue in clues if clue.kind != "backs"]
        if not clues:
            return
        for index, came in enumerate(clues):
            for left in clues[index + 1 :] if came.kind == "came" else ():
                if (left.kind, left.piece) == ("left", came.piece):
                    yield Explanation((), (came, left), self._of_putting_back(left))
        unseen = self.moves.unseen(state)
        laid = [*dict.fromkeys(c.piece for c in clues if c.kind == "came" and c.piece in unseen)]
        yield from (explanation for explanation, _ in self._seen(state, laid, clues))
        glimpsed = {hint.piece for hint in hints if hint.kind == "shown" and self._is_near(hint, clues)}
        yield from self._after_a_missed_move(
            state, [*sorted(glimpsed.intersection(unseen) - {*laid}), BACK], laid, clues
        )

    def patience_s(self, told: Told[State, Move]) -> float:
        """An arm may hide the card that made this move legal, so the place for that must be in full view."""
        state, history = told.before, self.history
        arrivals = (clue for clue in told.explanation.clues if clue.kind == "came")
        if not all(self._is_pile(c.zone) or history.shows(c.piece, c.zone) for c in arrivals):
            return math.inf
        places, due = self.places(told.after), self.moves.decider(state)
        skipped = self._tries(state, [due], self.moves.unseen(told.after)[:1]) if due else ()
        for name in {transfer.target for one in skipped for transfer in one.transfers}:
            zone = history.evidence.zones.get(name)
            if zone and due != self._rules.mover(told.move) and not self._is_pile(name):
                strays = any(places.get(placed.face.piece) != name for placed in zone.pieces)
                if strays or not zone.clear:
                    return math.inf
        return super().patience_s(told)

    def _seen(
        self, state: State, laid: Hand, clues: Sequence[Clue]
    ) -> Iterator[tuple[Explanation, _Try[State, Move]]]:
        """The moves that have left at least one of the clues."""
        tries = list(self._tries(state, self.moves.seats, laid))
        if laid and (chance := self.moves.chance(state, laid)) is not None:
            tries += self._tried(state, [chance])
        for one in tries:
            if explanation := self._matched(one, clues):
                yield explanation, one

    def _after_a_missed_move(
        self, state: State, hand: Hand, laid: Hand, clues: Sequence[Clue]
    ) -> Iterator[Explanation]:
        """The seat that was due moved unnoticed, as when a trick is gathered at once."""
        due = self.moves.decider(state)
        for missed in self._tries(state, [due] if due else [], hand):
            played = [t for t in missed.transfers if t.source == hand_of(due or 0)]
            if not played and self._matched(missed, clues):
                continue
            glimpsed = played and all(transfer.piece != BACK for transfer in played)
            for explanation, then in self._seen(missed.after, laid, clues):
                if any(c.piece in laid and c.precedes(explanation.clues[0]) for c in clues):
                    continue  # The card that was played may well be that one.
                # A card that still lies there would show, unless it is under another.
                gone = {(transfer.piece, transfer.source) for transfer in then.transfers}
                hides = not played or any((t.piece, t.target) not in gone for t in played)
                costs = (Cost.GLIMPSED if glimpsed else Cost.UNSEEN, *(Cost.UNVISITED, Cost.UNSEEN) * hides)
                moves = (missed.move, then.move)
                yield Explanation(moves, explanation.clues, explanation.costs + costs, only_if_legal=True)

    def _matched(self, one: _Try[State, Move], clues: Sequence[Clue]) -> Explanation | None:
        found: list[Clue] = []
        lacking: list[tuple[Kind, str, str]] = []
        for piece, source, target in one.transfers:
            ends: tuple[tuple[Kind, str], ...] = (("left", source), ("came", target))
            for kind, zone in ends:
                if clue := next((c for c in clues if (c.kind, c.piece, c.zone) == (kind, piece, zone)), None):
                    found.append(clue)
                elif piece != BACK and zone in self.history.evidence.zones and not self._is_pile(zone):
                    lacking.append((kind, piece, zone))
        if not found or any(
            kind == "left" and self.history.outlasts(piece, zone, found[-1]) for kind, piece, zone in lacking
        ):
            return None
        costs = [Cost.STACKED] * len(lacking)
        for pile in {transfer.target for transfer in one.transfers if self._is_pile(transfer.target)}:
            costs += self._of_a_pile(pile, found)
        fresh = [clue for clue in found if clue.kind != "came" or not self._lay_there_before(clue)]
        for came in (clue for clue in fresh if clue.kind == "came"):
            overtaken = (c for c in clues if (c.kind, c.zone) == ("came", came.zone) and c not in found)
            costs += [Cost.COINCIDENCE] * any(c.precedes(came) for c in overtaken)
        if (seat := self._rules.mover(one.move)) and by_hand_of(seat, fresh):
            from_the_hand = any(transfer.source == hand_of(seat) for transfer in one.transfers)
            is_shared = not any(seat_and_name(clue.zone)[0] for clue in found)
            costs.append(Cost.WRONG_ARM if from_the_hand and is_shared else Cost.OTHER_HAND)
        return Explanation((one.move,), tuple(found), tuple(costs))

    def _lay_there_before(self, came: Clue) -> bool:
        """It was glimpsed there earlier, so the arm that was seen may only have uncovered it."""
        glimpses = (c for c in self.history.clues.about(came.piece, "shown") if c.zone == came.zone)
        left_ns = [clue.latest_ns for clue in self.history.clues.about(came.piece, "left")]
        since_ns = max((at_ns for at_ns in left_ns if at_ns < came.earliest_ns), default=-REACH_NS) + SECOND
        return any(since_ns < c.latest_ns < came.earliest_ns - SECOND for c in glimpses)

    def _of_putting_back(self, left: Clue) -> tuple[Cost, ...]:
        """A card that is taken back goes alone."""
        others = (c for c in self.history.clues if (c.kind, c.zone) == ("left", left.zone) and c is not left)
        return Cost.PUT_BACK, *[Cost.COINCIDENCE] * any(map(left.overlaps, others))

    def _of_a_pile(self, pile: str, found: Sequence[Clue]) -> list[Cost]:
        """Cards that go onto a pile shift its top one. If another seat's shifted instead, they went there."""
        touches = (clue for clue in self.history.clues if self._is_pile(clue.zone) and clue.sure)
        touched = {clue.zone for clue in touches if self._is_near(clue, found)}
        if pile in touched:
            return []
        elsewhere = any(seat_and_name(zone)[1] == seat_and_name(pile)[1] for zone in touched)
        return [Cost.UNVISITED, *[Cost.COINCIDENCE] * elsewhere]

    def _tries(self, state: State, seats: Iterable[int], hand: Hand) -> Iterator[_Try[State, Move]]:
        return self._tried(state, (move for seat in seats for move in self.attempts(state, seat, hand)))

    def _tried(self, state: State, moves: Iterable[Move]) -> Iterator[_Try[State, Move]]:
        for move in moves:
            with suppress(IllegalMove):
                after = self._rules.play(state, move, let_stand=True)
                yield _Try(move, after, self.moves.transfers(state, move, after))

    def _is_pile(self, zone: str) -> bool:
        return seat_and_name(zone)[1] in self.FACE_DOWN

    @staticmethod
    def _is_near(clue: Clue, others: Sequence[Clue]) -> bool:
        return any(
            other.earliest_ns - REACH_NS < clue.latest_ns and clue.earliest_ns < other.latest_ns + REACH_NS
            for other in others
        )
