"""Bohnanza's side of the turn referee: which moves fit the clues, when the game ends, and whom to accuse."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache

from companion.builtin.bohnanza.phone.forms import move_from
from companion.builtin.bohnanza.rules.fields import last_harvest
from companion.builtin.bohnanza.rules.moves import (
    Buy,
    Credit,
    End,
    Lay,
    Lift,
    Move,
    Relocate,
    Reshuffle,
    Uncover,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place, holdings
from companion.builtin.bohnanza.rules.state import Cards, State, deck_size, is_last_pass, is_stand_in
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.builtin.bohnanza.watching.arrivals import arrivals, deals
from companion.builtin.bohnanza.watching.case import Case, is_nearly_out, place_named, whereabouts
from companion.builtin.bohnanza.watching.debts import Debts
from companion.builtin.bohnanza.watching.fans import Fans
from companion.builtin.bohnanza.watching.harvests import (
    harvests,
    lying_crop,
    needless_harvests,
    standing_fouls,
)
from companion.builtin.bohnanza.watching.proof import patience_s
from companion.builtin.bohnanza.watching.remarks import Remarks
from companion.builtin.bohnanza.watching.rows import Rows
from companion.builtin.bohnanza.watching.talers import (
    AT_ONCE_NS,
    surplus,
    talers,
    unpaid_harvests,
)
from companion.games.display import Picks
from companion.games.game import Setup
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.watcher import Debt, Explanation, Remark, Told, Watcher
from companion.table.evidence import Evidence
from companion.table.history import Clue, Kind

# Whoever has begun to tidy up goes on within this time. A run that goes alone was rather harvested.
TIDYING_GOES_ON_S = 6.0
# After the last reveal there may be one more trade, for this long.
LAST_TRADES_S = 3.0
# A count under the camera that is further off than this is of something else, such as tidying up.
MOST_MISCOUNTED = 4


class BohnanzaWatcher(Watcher[State, Move]):
    BLIND = (*Watcher.BLIND, Cost.STACKED)

    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self._variant = variant_of(setup)
        self._seats = setup.seats
        self.scores_are_pieces = self._variant.has_taler_pieces
        self.hands_are_secret = self._variant.hidden_hands
        self.history.one_way = (DISCARD.zone,)
        self._rows = Rows(self.history)
        self._debts = Debts(self._variant, self.history, self._rows)
        self._fans = Fans(self.history)
        self._fields = [Place("field", seat, number).zone for seat in self._seats for number in (1, 2, 3)]
        self._tracks, self._paid = [Place("talers", seat).zone for seat in self._seats], 0
        self._remarks = Remarks(self._variant, self.history, self._rows)

    def observe(self, evidence: Evidence) -> None:
        super().observe(evidence)
        for seat in () if self._variant.hidden_hands else self._seats:
            self._rows.follow(Place("row", seat).zone)
        for zone in self._fields:
            self._fans.follow(zone)
        if (paid := sum(self.history.nudges[zone] for zone in self._tracks)) != self._paid:
            self._paid = paid
            self.history.look_back(evidence.at_ns - AT_ONCE_NS)

    def wants(self, kind: Kind, zone: str) -> bool:
        name = place_named(zone).kind
        if kind in ("backs", "nudged"):
            return name in ("deck", "talers")
        hidden = name == "row" and self._variant.hidden_hands
        if kind == "covered":
            # A row that is closed up leaves no gap where a card has gone.
            return name in ("row", "offer", "traded") and not hidden
        return kind == "pause" or (
            kind in ("came", "left") and not hidden and name not in ("deck", "bank", "talers")
        )

    def places(self, state: State) -> Mapping[str, str]:
        lying = holdings(state).items()
        return {card: place.zone for card, place in lying if place.kind != "loose" and not is_stand_in(card)}

    def merge_key(self, state: State) -> Hashable:
        turn = state.turn
        seats = tuple(
            (
                frozenset(seat.row),
                _kinds(seat.fields),
                seat.received,
                seat.talers,
                seat.owed,
                seat.unearned,
            )
            for seat in state.seats
        )
        step = () if self._variant.hidden_hands else (turn.seat, turn.planted, turn.revealed, turn.drawn)
        return seats, step, frozenset(state.offer), state.pile.pass_number, state.dealt, state.over

    def surprises(self, before: State, after: State) -> tuple[Cost, ...]:
        """A turn that ends has shown two reveals and three draws, unless they were hidden."""
        if self._variant.forced_harvest:
            for_nothing = (Cost.COINCIDENCE,) * needless_harvests(before, after)
        else:
            for_nothing = (Cost.NOT_PUT_RIGHT,) * standing_fouls(before, after)
        if after.turn.number == before.turn.number or self._variant.hidden_hands:
            return for_nothing
        undrawn = after.seat(before.turn.seat).owed - before.seat(before.turn.seat).owed
        return for_nothing + (Cost.UNSEEN,) * after.turn.late_reveals + (Cost.STACKED,) * min(undrawn, 2)

    def debt(self, state: State, clue: Clue) -> Debt | None:
        return self._debts.of(state, clue)

    def explanations(
        self, state: State, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterator[Explanation]:
        if state.over:
            laid = (
                clue
                for clue in clues
                if clue.kind == "backs" and clue.latest_ns > self._debts.planted_ns(state)
            )
            seats = (place_named(clue.zone).seat for clue in laid)
            yield from (
                Explanation((Credit(seat),), (), (Cost.UNSEEN, Cost.UNSEEN)) for seat in seats if seat
            )
            return
        case = Case(self._variant, self.history, self._rows, self._fans, state, clues)
        if not state.dealt:
            yield from deals(case, paused=any(hint.kind == "pause" for hint in hints))
            return
        if case.trails:
            yield from arrivals(case)
            yield from harvests(case)
        for clue in clues:
            zone = place_named(clue.zone)
            if clue.kind == "backs" and zone.seat:
                yield from talers(case, clue)
            elif clue.kind == "backs" and clue.count:
                yield Explanation((Reshuffle(),), (clue,))
            elif clue.kind == "came" and clue.piece.startswith("marker"):
                yield Explanation((Buy(zone.seat),), (clue,), only_if_legal=self._variant.hidden_hands)
        empty = any(clue.kind == "backs" and clue.zone == DECK.zone and not clue.count for clue in clues)
        if (doubt := self._doubt_of_the_end(state, deck_empty=empty)) is not None:
            unplanted = [card for card, place in case.places.items() if place.kind in ("offer", "traded")]
            # Tidying up comes after the end, so cards that have left before it speak against it.
            last_ns = self._debts.planted_ns(state)
            moved = (trail[-1] for trail in case.trails.values() if trail[-1].kind != "covered")
            costs = (Cost.UNUSUAL,) * sum(clue.kind == "came" or clue.latest_ns >= last_ns for clue in moved)
            costs += (Cost.UNSEEN, Cost.UNUSUAL) * len(unplanted)
            costs += (Cost.OUT_OF_ORDER,) * any(clue.latest_ns < last_ns for clue in case.arrivals.values())
            yield Explanation((End(),), (), doubt + costs)

    def _doubt_of_the_end(self, state: State, *, deck_empty: bool) -> tuple[Cost, ...] | None:
        """What it assumes to say that the deck has run out for the last time. None if it has not."""
        last = is_last_pass(self._variant, state)
        if deck_empty and is_nearly_out(self._variant, state):
            return () if last else (Cost.FORGOTTEN, Cost.UNUSUAL)
        if deck_empty:
            return (Cost.FOUL,) if last else None
        counted_out = last and not self._variant.hidden_hands and deck_size(self._variant, state)[1] <= 0
        return (Cost.UNUSUAL,) if counted_out else None

    def strain(self, state: State, still_s: float) -> float:
        if not state.dealt:
            return PRICES[Cost.STACKED]
        unpaid = PRICES[Cost.FORGOTTEN] * (unpaid_harvests(self.history, state) + self._uncleared(state))
        if state.over and still_s >= TIDYING_GOES_ON_S and self._only_one_run_went(state):
            return unpaid + PRICES[Cost.FOUL]
        if state.over or (still_s < LAST_TRADES_S and not state.turn.drawn):
            return unpaid
        return unpaid + PRICES[Cost.PUT_BACK] * self._is_ending(state)

    def _uncleared(self, state: State) -> int:
        """How many ripe runs still lie on their fields, though more has been planted since."""
        crops = (lying_crop(self.history, state, seat) for seat in self._seats)
        return sum(crop is not None and state.plantings > crop.plantings for crop in crops)

    def _only_one_run_went(self, state: State) -> bool:
        """Whether a seat's beans of one kind went to the discard pile after the end, and nothing else."""
        planted_ns, places = self._debts.planted_ns(state), whereabouts(state)
        since = [(c, places.get(c.piece, DECK)) for c in self.history.clues if c.latest_ns >= planted_ns]
        discarded = [(c, p) for c, p in since if (c.kind, c.zone) == ("came", DISCARD.zone) and p.field]
        emptied = [(c, p) for c, p in since if (c.kind, c.zone) == ("left", p.zone) and c.sure]
        return bool(discarded) and len({(p.seat, bean_of(c.piece)) for c, p in discarded + emptied}) == 1

    def _is_ending(self, state: State) -> bool:
        return is_last_pass(self._variant, state) and self._may_be_over(state)

    def _may_be_over(self, state: State) -> bool:
        return self._doubt_of_the_end(state, deck_empty=self.history.backs.get(DECK.zone) == 0) is not None

    def write_off(self, state: State, clue: Clue) -> tuple[Move, ...]:
        place = whereabouts(state).get(clue.piece, DECK)
        # A card that went missing from a row is mostly still in it, under its neighbour.
        lost = clue.kind == "left" and place.kind in ("offer", "traded")
        if lost and not self.history.zone_of(clue.piece):
            return (Lift(place.seat or state.turn.seat, (clue.piece,)),)
        zone = place_named(clue.zone)
        top = [placed.face.piece for placed in self.history.lying(clue.zone)][-1:]
        if (
            clue.kind == "came"
            and zone.field
            and top == [clue.piece]
            and not self._debts.lingers(state, clue.piece, zone)
        ):
            return (Relocate(clue.piece, "field", zone.seat, zone.field),)
        return ()

    def patience_s(self, told: Told[State, Move]) -> float:
        trading = told.before.offer or any(player.received for player in told.before.seats)
        if self._is_ending(told.before) and not trading:
            return math.inf  # They may be tidying up.
        return max(super().patience_s(told), patience_s(self._variant, told, self.history))

    def speaks_for_itself(self, told: Told[State, Move]) -> bool:
        return told.foul is not None and told.foul.code in ("kept", "traded-on")

    def remarks(self, state: State, clues: Sequence[Clue], still_s: float) -> Iterator[Remark]:
        return self._remarks.on(state, still_s, may_be_over=self._may_be_over(state))

    def answer(self, state: State, action_id: str, picks: Picks) -> Sequence[Move]:
        return (
            () if action_id in ("share", "play-on") else (move_from(self._variant, state, action_id, picks),)
        )

    def as_it_lies(self, state: State) -> Move | None:
        in_play, history = holdings(state), self.history

        def lying(place: Place) -> Cards:
            if not self.wants("came", place.zone) or place.zone not in history.evidence.zones:
                return ()
            seen = [placed.face.piece for placed in history.lying(place.zone)]
            gone = history.evidence.gone
            buried = [
                c
                for c in in_play
                if in_play[c] == place and place.field and seen and not history.zone_of(c) and c not in gone
            ]
            return tuple(
                c
                for c in (*buried, *seen)
                if bean_of(c) in self._variant.beans and not self._debts.lingers(state, c, place)
            )

        fields = []
        for seat in self._seats:
            three = tuple(lying(Place("field", seat, field)) for field in (1, 2, 3))
            fields.append(three if three[2] else three[: len(state.seat(seat).fields)])
            self._rows.accept(Place("row", seat).zone)
        rows, traded = (tuple(lying(Place(kind, seat)) for seat in self._seats) for kind in ("row", "traded"))
        return None if state.over else Lay(rows, tuple(fields), traded, lying(OFFER))

    def sees_every_point(self) -> bool:
        """A missed harvest shows where Talers lie side by side. With no Talers, its guesses must tell."""
        logs = (self.history.backs_log.get(Place("talers", seat).zone, ()) for seat in self._seats)
        # Two backs show now and then on any pile.
        laid_out = 2 * sum(any(count > 1 for _, count in log) for log in logs) > len(self._seats)
        return not self._variant.hidden_hands and (laid_out or not self.scores_are_pieces)

    def accounts_for_every_card(self, state: State) -> bool:
        """A card that went into a harvest unseen is missing from a row, or left over when the deck is out.

        Where a run of any length may be harvested, a harvest that lacks such a card looks like any other.
        """
        missing = any(player.owed > 0 or player.loose for player in state.seats) or state.lost_reveals
        left_over = state.over and deck_size(self._variant, state)[1] != 0
        return not (self._variant.hidden_hands or self._variant.forced_harvest or missing or left_over)

    def invents_a_card(self, told: Told[State, Move]) -> bool:
        while told.earlier and told.earlier.explanation is told.explanation:
            told = told.earlier
        move = told.move
        return isinstance(move, Uncover) and is_stand_in(move.card) and told.before.seat(move.seat).owed <= 0

    def confirms(self, state: State, seat: int) -> bool:
        count = self.history.backs.get(Place("talers", seat).zone, 0)
        unlaid = last_harvest(self._variant, state.seat(seat)) if state.over else 0
        own = (clue for clue in self.history.clues if place_named(clue.zone).seat == seat)
        return (
            self.scores_are_pieces
            and not (state.over and any(self._debts.is_hasty(state, clue) for clue in own))
            and (count > 0 or not state.seat(seat).crop)
            and not state.seat(seat).unearned
            and surplus(self.history, state, seat, count + unlaid) == 0
        )

    def spread_out(self, state: State, seat: int, since_ns: int) -> int | None:
        history = self.history
        if any(c.kind == "left" and "field" in c.zone and c.earliest_ns > since_ns for c in history.clues):
            return None  # They are harvesting, or tidying up.
        logs = [log for zone, log in history.backs_log.items() if place_named(zone).seat == seat]
        count = sum(log[-1][1] for log in logs) + last_harvest(self._variant, state.seat(seat))
        rose = any(log[-1][0] > since_ns and log[-1][1] > (log[-2][1] if log[1:] else 0) for log in logs)
        # One more on a track that is still short is only a late Taler.
        anew = all(
            any(at_ns > since_ns and not n for at_ns, n in log)
            or not any(n for at_ns, n in log if at_ns <= since_ns)
            for log in logs
        )
        more = count - state.seat(seat).talers
        return count if rose and (anew or more >= 0) and abs(more) <= MOST_MISCOUNTED else None


@lru_cache(maxsize=1024)
def _kinds(fields: tuple[Cards, ...]) -> tuple[Cards, ...]:
    return tuple(tuple(map(bean_of, cards)) for cards in fields)
