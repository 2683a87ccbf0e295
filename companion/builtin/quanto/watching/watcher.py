"""Quanto's side of the turn referee."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain

from companion.builtin.quanto.phone.forms import entered
from companion.builtin.quanto.rules.cards import ANY, UNSEEN, is_unseen, number_of, numbers_of
from companion.builtin.quanto.rules.state import (
    Action,
    Cards,
    Discard,
    Finish,
    Move,
    Quanto,
    Rearrange,
    Recognise,
    State,
)
from companion.builtin.quanto.rules.sums import groups
from companion.builtin.quanto.rules.variant import variant_of
from companion.builtin.quanto.watching.debts import Debts, places_in
from companion.builtin.quanto.watching.proof import patience_s, speaks_for_itself
from companion.builtin.quanto.watching.remarks import FEW_MISSING, Remarks, tiles_at
from companion.builtin.quanto.watching.takes import takes
from companion.builtin.quanto.watching.timeline import MIDDLE, Origin, Timeline
from companion.builtin.quanto.watching.trails import Trails, is_tile
from companion.builtin.quanto.watching.turns import in_the_middle
from companion.games.display import Picks
from companion.games.game import Setup
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import (
    Debt,
    Explanation,
    Remark,
    Told,
    Watcher,
    seat_and_name,
)
from companion.table.evidence import SECOND, Evidence, Presence
from companion.table.history import Clue, Kind

# A card that is laid in the middle by mistake is taken up within this time, and elsewhere within twice that.
SECOND_THOUGHT_S = 6.0
# A count under the camera that is further off than this is of something else, such as tidying up.
MOST_MISCOUNTED = 8
_PILES = ("catch", "score")
_AT_A_SEAT = (*_PILES, "quanto")


class QuantoWatcher(Watcher[State, Move]):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self._variant, self._computers = variant_of(setup), setup.computer_seats
        self._cards = frozenset(self._variant.cards)
        self.history.one_way = tuple(f"seat{seat}.catch" for seat in setup.seats)
        self._timeline = Timeline(self.history)
        self._debts, self._remarks = Debts(self._cards, self.history), Remarks(self._variant, self.history)

    def observe(self, evidence: Evidence) -> None:
        super().observe(evidence)
        self._timeline = self._timeline.brought_up_to_date()

    def wants(self, kind: Kind, zone: str) -> bool:
        name = seat_and_name(zone)[1]
        if kind in ("hidden", "covered", "nudged"):
            return name in (("score", "catch", "deck") if kind == "nudged" else MIDDLE)
        return kind == "pause" or name in (("score",) if kind == "backs" else (*MIDDLE, *_AT_A_SEAT))

    def places(self, state: State) -> Mapping[str, str]:
        return {
            piece: zone
            for piece, zone in places_in(state).items()
            if not zone.endswith("score") and not is_unseen(piece)
        }

    def merge_key(self, state: State) -> Hashable:
        lying = frozenset(state.display), frozenset(state.revealed), frozenset(state.waiting), state.unshown
        quantos = tuple(quanto and (quanto.tile, len(quanto.cards)) for quanto in state.quantos)
        return state.turn, state.due, state.deck, state.hands, lying, quantos

    def debt(self, state: State, clue: Clue) -> Debt | None:
        return self._debts.of(state, clue, self._timeline)

    def explanations(
        self, state: State, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterator[Explanation]:
        clues = [clue for clue in clues if clue.kind != "backs"]
        if state.due == "over" or not clues:
            return
        self._timeline = self._timeline.brought_up_to_date()
        trails = Trails(self._variant, state, places_in(state), clues, hints, self._timeline)
        moves = chain(in_the_middle(trails), takes(trails))
        yield from filter(self._is_by_people, moves) if self._computers else moves
        for index, clue in enumerate(clues):
            if clue.kind == "came":
                yield from self._by_no_move(state, clue, clues[index + 1 :])
        # People are tidying up: the next card that shows in the middle is one that has been played.
        first = next((c for c in clues if c.kind == "came" and c.zone in MIDDLE and c.sure), None)
        place = places_in(state).get(first.piece) if first else None
        if place and place not in MIDDLE and state.unplayed <= FEW_MISSING:
            yield Explanation((Finish(),), (), (Cost.UNSEEN,) * state.unplayed)

    def _is_by_people(self, explanation: Explanation) -> bool:
        """The computer announces its own actions, so none has to be guessed."""
        return not any(
            isinstance(move, Action) and move.seat in self._computers for move in explanation.moves
        )

    def _by_no_move(self, state: State, came: Clue, later: Sequence[Clue]) -> Iterator[Explanation]:
        """The card was put back, the display is not as the story has it, or people are tidying up."""
        card, place = came.piece, places_in(state).get(came.piece)
        trail = [other for other in later if other.piece == card]
        again = next((other for other in trail if other.kind in ("came", "left")), None)
        slip = (Cost.UNUSUAL,) if is_tile(card) else (Cost.PUT_BACK,)
        if again and again.kind == "left" and card not in state.display:
            lain_s = (again.earliest_ns - came.latest_ns) / SECOND
            long = lain_s > SECOND_THOUGHT_S * (1 if came.zone in MIDDLE else 2)
            origin = self._timeline.origin(came) if came.zone == "display" else Origin.UNKNOWN
            dealt = came.zone == "display" and (state.due == "set-up" or origin is Origin.DECK)
            costs = (*slip, *(Cost.PAUSED, Cost.PAUSED) * long, *(Cost.FETCHED,) * dealt)
            costs += (Cost.UNUSUAL,) * (origin is Origin.PAST_THE_DECK)
            costs += (Cost.COINCIDENCE,) * bool(self._timeline.went_with(again))
            costs += (Cost.OTHER_HAND,) * bool(came.seats and again.seats and not came.seats & again.seats)
            yield Explanation((), (came, *trail[: trail.index(again) + 1]), costs)
            # After a whole move that is taken back, it is in the hand again.
            if not place and trail[-1] is not again and trail[-1].kind == "left":
                yield Explanation((), (came, *trail), costs)
        elif came.zone not in MIDDLE:
            if not place and not self.history.shows(card, came.zone):
                yield Explanation((), (came,), (*slip, Cost.STACKED))
        elif not place and [clue.kind for clue in trail] == ["covered"]:
            # It was held out, and another card was laid there before the mat could be seen.
            yield Explanation(
                (), (came, *trail), slip + (Cost.FETCHED,) * (self._timeline.origin(came) is Origin.DECK)
            )
        elif came.sure and card not in state.revealed and not trail:
            move = self._rearranged(state, card, (card,))
            yield Explanation(
                (move,), (came,), (Cost.PUT_BACK, Cost.UNUSUAL) if place else (Cost.UNEXPLAINED,)
            )
            # It never showed at a pile, so another card may have gone there while this one stayed in a hand.
            in_turn = state.turn in came.seats and state.turn not in self._computers
            if place and in_turn and not self.history.was_at(card, _PILES):
                moves = Recognise(card, UNSEEN), Discard(state.turn, card)
                yield Explanation(moves, (came,), (Cost.PUT_BACK, Cost.GLIMPSED), only_if_legal=True)

    def write_off(self, state: State, clue: Clue) -> tuple[Move, ...]:
        gone = (
            clue.kind == "left"
            and clue.piece in state.display
            and self.history.zone_of(clue.piece) not in MIDDLE
        )
        return (self._rearranged(state, clue.piece, ()),) if gone and clue.sure else ()

    def _rearranged(self, state: State, card: str, added: Cards) -> Rearrange:
        def rest(cards: Cards) -> Cards:
            return tuple(other for other in cards if other != card)

        quantos = tuple(quanto and Quanto(quanto.tile, rest(quanto.cards)) for quanto in state.quantos)
        return Rearrange(rest(state.display + state.waiting + state.revealed) + added, quantos)

    def patience_s(self, told: Told[State, Move]) -> float:
        return patience_s(told, self._timeline)

    def speaks_for_itself(self, told: Told[State, Move]) -> bool:
        return speaks_for_itself(told, self.history)

    def may_go_on(self, told: Told[State, Move]) -> bool:
        """The discarded card still lies there, and could take something."""
        move, before = told.move, told.before
        if not isinstance(move, Discard) or self.history.zone_of(move.card) != "display":
            return False
        number, quanto = number_of(move.card), before.quantos[move.seat - 1]
        on_offer = (*numbers_of(before.display), *([quanto.tile] if quanto else []))
        return bool(on_offer) if number == ANY else any(groups(on_offer, number))

    def remarks(self, state: State, clues: Sequence[Clue], still_s: float) -> Iterator[Remark]:
        return self._remarks.of(state, clues, still_s)

    def answer(self, state: State, action_id: str, picks: Picks) -> Sequence[Move]:
        return () if action_id in ("keep", "play-on") else (entered(self._variant, state, action_id, picks),)

    def as_it_lies(self, state: State) -> Move | None:
        def cards_in(*zones: str) -> Cards:
            lying = (placed.face.piece for zone in zones for placed in self.history.lying(zone))
            return tuple(card for card in lying if card in self._cards)

        quantos = []
        for seat, quanto in enumerate(state.quantos, 1):
            cards, tiles = (
                cards_in(f"seat{seat}.quanto"),
                tiles_at(self.history, seat) or ([quanto.tile] if quanto else []),
            )
            quantos.append(Quanto(tiles[0], cards) if cards and tiles else None)
        return None if state.due == "over" else Rearrange(cards_in(*MIDDLE), tuple(quantos))

    def spread_out(self, state: State, seat: int, since_ns: int) -> int | None:
        """The cards lie face up, and may run over the mat's edge."""
        zones = [f"seat{seat}.{name}" for name in _AT_A_SEAT]
        glimpses = self.history.evidence.glimpses.items()
        count = sum(card in self._cards and glimpse.zone in (None, *zones) for card, glimpse in glimpses)
        laid = sum(
            placed.since_ns > since_ns and placed.presence is Presence.THERE
            for zone in zones
            for placed in self.history.lying(zone)
        )
        # Tidying up also moves a few cards, and leaves the pile.
        pile = state.piles[seat - 1]
        spread = 2 * laid > max(count, pile) and not self.history.backs.get(f"seat{seat}.score")
        return count if spread and abs(count - pile) <= MOST_MISCOUNTED else None
