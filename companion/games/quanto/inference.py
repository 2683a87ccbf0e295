"""Reads a game of Quanto from the table, for the turn referee."""

import math
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import tee

from companion.games.display import Picks
from companion.games.game import Setup
from companion.games.quanto import forms, weights
from companion.games.quanto.cards import is_unseen
from companion.games.quanto.fit import fit
from companion.games.quanto.fouls import left_behind
from companion.games.quanto.leads import leads
from companion.games.quanto.pieces import pieces
from companion.games.quanto.remarks import remarks
from companion.games.quanto.shown import ShownCards
from companion.games.quanto.state import Capture, Discard, Move, Open, Quanto, Rearrange, State, Take
from companion.games.quanto.takes import LAST_SLOTS
from companion.games.quanto.trails import CARRYING_NS, LONG_AGO, MIDDLE, NEVER, Trails
from companion.games.quanto.twins import Twins
from companion.games.quanto.variant import variant_of
from companion.games.quanto.view import History, Pending, View, history_of, number_on
from companion.games.stories import Findings, Lead, Remark
from companion.table.evidence import SECOND, Evidence, Presence

# A run of discards can be told apart only by the next capture, but the search must stay small.
MOST_PROVISIONAL = 16
# The last capture may grow for this long. Whatever follows is tidying up.
LAST_MOVE_S = 10.0
# Cards that left the display are awaited this long at a seat where a hand is busy.
AWAITED_S = 3.0


class QuantoInference:
    def __init__(self, setup: Setup) -> None:
        self._variant = variant_of(setup)
        self._trails = Trails(piece.id for piece in pieces(setup))
        self._shown = ShownCards()
        self._twins = Twins(self._variant.cards)
        self._history, self._version = History(), 0
        self._tidying, self._fouled, self._still_s = False, False, 0.0
        self._over_ns = NEVER
        self._known_at_first: frozenset[str] = frozenset()
        self._looked = False
        self._told_before: State | None = None
        """Where the story ended before the latest look."""
        self._read_of = self._history
        self._readings: dict[State, tuple[Pending, Iterator[Lead[Move]]]] = {}

    def glance(self, evidence: Evidence) -> None:
        self._shown.follow(evidence)
        self._trails.glance(self._twins.renamed(self._shown.corrected(evidence)))

    def look(self, evidence: Evidence, state: State, still_s: float) -> View:
        if not self._looked and not evidence.zones["display"].settled:
            return View(self._history, piles_changed_ns=(0,) * len(self._variant.seats))
        evidence = self._shown.corrected(evidence)
        for one, other in self._twins.pair_up(evidence, state, self._seen_lately(evidence)):
            self._trails.exchange(one, other)
        evidence = self._twins.renamed(evidence)
        zones, seats = evidence.zones, self._variant.seats
        self._told_before = state
        # Putting a last foul right looks like tidying up.
        over, self._fouled = state.due == "over" and not self._fouled, False
        self._over_ns = min(self._over_ns, evidence.at_ns) if over else NEVER
        self._tidying = over and (self._tidying or _is_tidying(evidence, state, self._over_ns))
        if not self._tidying:
            self._follow(evidence, state, still_s)
        ended = still_s == math.inf
        self._still_s = self._still_s if ended else still_s
        still = {
            seat
            for seat in seats
            if zones[f"seat{seat}.catch"].settled and zones[f"seat{seat}.quanto"].settled
        }
        still_s = LAST_MOVE_S if self._tidying else self._still_s
        timed = state.due == "over" or self._read(state, self._history)[0].is_unfinished
        timed = timed or self._history.newest_laid_last is not None
        return View(
            self._history,
            still_s if timed else 0.0,
            still_s,
            ended,
            zones["deck"].empty,
            tuple(zones[f"seat{seat}.score"].changed_ns for seat in seats),
            frozenset(still | {0} if zones["display"].settled else still),
        )

    def _seen_lately(self, evidence: Evidence) -> Iterator[str]:
        """In a hand too. After a restart the trails begin with the state's word, which is no sighting."""
        for card, trail in self._trails.of.items():
            if trail and trail[-1].at_ns != LONG_AGO and evidence.at_ns - trail[-1].left_ns <= CARRYING_NS:
                yield card

    def _follow(self, evidence: Evidence, state: State, still_s: float) -> None:
        trails = self._trails
        still_until_ns = max(zone.changed_ns for zone in evidence.zones.values()) + round(
            (0 if still_s == math.inf else still_s) * SECOND
        )
        if not self._looked:
            self._looked, self._known_at_first = True, state.known
            trails.expect(state)
        trails.follow(evidence, max(evidence.at_ns, still_until_ns), state.known)
        if still_s == math.inf and not evidence.busy:
            trails.confirm_all()
        if trails.version != self._version and (
            still_s >= AWAITED_S or not self._awaits_cards(evidence, state)
        ):
            history = history_of(trails, frozenset[str]().union(*state.captured), self._variant.display)
            self._history = self._history if history == self._history else history
            self._version = trails.version

    def _awaits_cards(self, evidence: Evidence, state: State) -> bool:
        """A refill can settle before the catch does, or a pile before the display: half a capture."""
        display = evidence.zones["display"]
        changed = (zone for zone in evidence.zones.values() if zone.changed_ns > display.changed_ns)
        if not display.settled and any(
            zone.name.endswith("score") or any(placed.slot > LAST_SLOTS for placed in zone.pieces)
            for zone in changed
        ):
            return True
        lasts = (self._trails.of[card][-1] for card in state.display if card in self._trails.of)
        if all(visit.lying or visit.seat for visit in lasts):
            return False
        places = (f"seat{seat}.{place}" for seat in self._variant.team_of(state.turn) for place in _AT_A_SEAT)
        return not all(evidence.zones[name].settled for name in places if evidence.zones[name].located)

    def examine(self, state: State, view: View) -> Findings[Move]:
        pending, offered = self._read(state, view.history)
        # Misfits are no guide: a card that has gone is one only once the state knows of it.
        to_go = weights.TO_GO * (len(pending.arrivals) + len(pending.landings))
        return Findings(*fit(self._variant, pending, view), offered, to_go=to_go)

    def cost_now(self, before: State, lead: Lead[Move], view: View) -> float:
        """A move that the table no longer suggests is far-fetched, unless it was made before a restart."""
        if self._read(before, view.history)[0].known < self._known_at_first:
            return weights.MOVE
        costs = (other.cost for other in self._read(before, view.history)[1] if other.move == lead.move)
        return min(costs, default=weights.NO_LONGER_SEEN)

    def _read(self, state: State, history: History) -> tuple[Pending, Iterable[Lead[Move]]]:
        """Kept for as long as the history stands; the leads are worked out when first asked for."""
        if history is not self._read_of:
            self._read_of, self._readings = history, {}
        if state not in self._readings:
            pending = Pending(state, history)
            self._readings[state] = pending, tee(leads(self._variant, pending), 1)[0]
        pending, offered = self._readings[state]
        return pending, copy(offered)

    def doubts(self, before: State, move: Move, view: View, *, stuck: bool) -> bool:
        return True

    def certain(self, before: State, move: Move, view: View) -> bool:
        self._fouled = self._fouled or before.unplayed == 1
        if not isinstance(move, Take) or any(map(is_unseen, (move.card, *move.taken))):
            return False
        landings = {visit.card: visit for visit in reversed(view.history.landings) if visit.sure}
        played = landings.get(move.card)
        if played is None:
            return False
        taken = [landings[card] for card in move.taken if card in landings]
        if len(taken) < len(move.taken) and played.place != "score":
            return False
        left, middle = left_behind(before, move) if isinstance(move, Capture) else (), view.history.middle
        if any(card not in middle or middle[card].left_ns <= played.at_ns for card in left):
            return False
        end_ns = max(visit.at_ns for visit in (played, *taken))
        own = {move.card, *move.taken}
        since = [
            visit for visit in view.history.newest_first if visit.at_ns >= end_ns and visit.card not in own
        ]
        if since and since[-1].seat == played.seat and since[-1].lying:
            return False  # Another card lies with them, and may be the one that was played.
        if any(visit.sure for visit in since):
            return True
        if not {0, played.seat} <= view.clear_seats:
            return False
        # The played card comes last. If it came first, or the tile is not there, more may be on its way.
        unfinished = any(visit > played for visit in taken) and played.place != "score"
        if isinstance(move, Open):
            unfinished = not any(tile.lying and tile.seat == move.seat for tile in view.history.tiles)
        return view.still_s >= (AWAITED_S if unfinished else 0)

    def final_moves(self, states: Sequence[State], moves: Sequence[Move], view: View) -> int:
        """An action that shows its seat is final once the next one does: until then the turn may be off."""
        if states[-1].due == "over" and view.still_s >= LAST_MOVE_S * (1 + self._fouled):
            return len(moves)
        if self.examine(states[-1], view).misfits:
            return max(0, len(moves) - MOST_PROVISIONAL)
        # What only the latest look suggests may yet turn out to be something else.
        told = states.index(self._told_before) if self._told_before in states else 0
        firm = moves if view.still_s else moves[:told]
        takes = [index for index, move in enumerate(firm) if isinstance(move, Take)]
        final = takes[-2] + 1 if len(takes) > 1 else 0
        if takes and any(isinstance(move, Discard) for move in firm[takes[-1] :]):
            final = takes[-1]
        return max(final, len(moves) - MOST_PROVISIONAL)

    def remarks(self, state: State, view: View) -> Iterable[Remark]:
        return remarks(self._variant, self._read(state, view.history)[0], view)

    def answer(self, state: State, view: View, action_id: str, picks: Picks) -> Sequence[Move]:
        if action_id in ("finish", "count"):
            return [forms.entered(self._variant, state, action_id, picks)]
        return []

    def as_it_lies(self, state: State, view: View) -> Move | None:
        if state.due == "over":
            return None
        history = view.history
        quantos = []
        for seat, before in enumerate(state.quantos, 1):
            cards = tuple(
                v.card for v in history.landings if v.lying and (v.seat, v.place) == (seat, "quanto")
            )
            tiles = [number_on(tile) for tile in history.tiles if tile.lying and tile.seat == seat]
            tile = tiles[-1] if tiles else before.tile if before else None
            quantos.append(Quanto(tile, cards) if cards and tile else None)
        return Rearrange(history.lying, tuple(quantos))


_AT_A_SEAT = ("catch", "quanto", "score")


def _is_tidying(evidence: Evidence, state: State, over_ns: int) -> bool:
    """Whether played cards have come back to the middle of the table, or the deck has."""
    captured, known = frozenset[str]().union(*state.captured), state.known
    return bool(evidence.zones["deck"].seen) or any(
        placed.face.piece in (known if placed.since_ns > over_ns else captured)
        for name in MIDDLE
        for placed in evidence.zones[name].pieces
        if placed.presence is Presence.THERE
    )
