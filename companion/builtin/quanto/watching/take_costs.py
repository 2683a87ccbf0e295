"""What a proposed capture or move with a Quanto assumes: about its goal, its course and the card played."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, product, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from companion.builtin.quanto.rules.cards import ANY, MISFIT, UNSEEN, is_unseen, number_of, numbers_of, unseen
from companion.builtin.quanto.rules.data import NUMBERS
from companion.builtin.quanto.rules.fouls import foul_in, opens, values_of
from companion.builtin.quanto.rules.play import DEAL_DUE, next_seat
from companion.builtin.quanto.rules.state import (
    Bank,
    Capture,
    Cards,
    Deal,
    Discard,
    Extend,
    Move,
    Open,
    Take,
)
from companion.builtin.quanto.rules.sums import makes, splits
from companion.builtin.quanto.watching.timeline import CARRY_NS, MIDDLE
from companion.builtin.quanto.watching.trails import SCOOP_NS, Trails, is_tile, was_in_passing
from companion.builtin.quanto.watching.turns import Costs, arm_costs, openings
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, seat_and_name
from companion.table.evidence import SECOND
from companion.table.history import Clue

# A move is mostly made in one go. A pause in it counts once for each of these that it outlasts.
PAUSES_NS = (3 * SECOND, 5 * SECOND, 8 * SECOND)
# Whoever shows a card for longer before the scoop is thinking, and may play another.
IN_ONE_GO_NS = 2 * SECOND


class Proposal(NamedTuple):
    take: Take
    along: Cards = ()
    """The other pieces that moved with it: a tile, or a Quanto's cards."""
    costs: Costs = ()


def explanations_of(proposal: Proposal, trails: Trails, *, may_be_foul: bool) -> Iterator[Explanation]:
    take = proposal.take
    last = trails.last(take.card) if take.card != UNSEEN else None
    # A slow hand brings the played card last, so it may still lie in the middle.
    lingers = last is not None and last.kind == "came" and last.zone in MIDDLE
    if lingers and not any(map(trails.goals.get, take.taken)):
        return
    thin = lingers or not may_be_foul
    if (thin or (take.card == UNSEEN and not _scores(take))) and not _adds_up(take, trails):
        return
    seen = _SeenTake(proposal, trails)
    if not seen.is_possible() or (of_the_goal := seen.costs_of_the_goal()) is None:
        return
    odd = seen.costs_of_the_hand() + seen.costs_of_the_order() + seen.costs_of_pauses()
    # A foul is rare enough without being made in an odd way as well.
    thin |= len(odd) > 1 or Cost.OUT_OF_ORDER in odd or (isinstance(take, Capture) and not take.taken)
    costs = proposal.costs + of_the_goal + odd + (Cost.UNVISITED, Cost.UNUSUAL) * lingers
    for move, of_the_card in seen.with_its_card(may_be_foul=may_be_foul):
        for first, assumed in openings(trails, move.seat, move.card):
            # Two fouls in one move are likelier two moves.
            if not first and move.seat != trails.state.turn and not _is_fair(move, trails):
                continue
            # A second tile is a foul with any card.
            plain = _scores(take) or (isinstance(take, Open) and trails.state.quantos[take.seat - 1])
            guess = is_unseen(move.card) and (Cost.UNVISITED in costs or bool(first) or not plain)
            yield Explanation((*first, move), seen.clues, costs + of_the_card + assumed, thin or guess)
            yield from seen.after_a_quick_discard(move, first, costs + of_the_card + assumed)
        yield from seen.after_an_unseen_refill(move, costs + of_the_card)
    yield from seen.after_a_glimpsed_card(costs)


class _SeenTake:
    """A take beside the clues that it would explain."""

    def __init__(self, proposal: Proposal, trails: Trails) -> None:
        take, self._along, _ = proposal
        self._take, self._trails = take, trails
        self._owner = take.owner if isinstance(take, Extend) else take.seat
        goals = [
            f"seat{self._owner}.{name}" for name in (("catch", "score") if _scores(take) else ("quanto",))
        ]
        clues = trails.about(take.card, *take.taken, *self._along)
        self._arrivals = [clue for clue in clues if clue.kind == "came" and clue.zone in goals]
        self._arrived = {clue.piece: clue for clue in reversed(self._arrivals)}
        # What happens to a card after it has come to the seat is not part of this move.
        ends = {piece: clues.index(arrival) for piece, arrival in self._arrived.items()}
        self.clues = tuple([c for index, c in enumerate(clues) if index <= ends.get(c.piece, index)])
        self._played = trails.about(take.card)
        self._middle = [clue for clue in self.clues if clue.zone in MIDDLE]
        self._going = self._lifted(take.taken)
        vanished = self._along if isinstance(take, Bank) and not self._arrived.keys() & self._along else ()
        self._banked = [clue for clue in self.clues if clue.kind == "left" and clue.piece in vanished]
        """If none of a Quanto's cards was seen to arrive, only their going ties them to the move."""
        self._fanned = any(not clue.zone.endswith("score") for clue in self._arrivals)

    def is_possible(self) -> bool:
        """Not if the played card lay on another Quanto, or lay in the middle well apart from the others."""
        take, played = self._take, self._played
        own = f"seat{take.owner if isinstance(take, Bank | Extend) else take.seat}.quanto"
        if not self.clues or any(clue.zone.endswith("quanto") and clue.zone != own for clue in played):
            return False
        only_laid = played and played[0].zone in MIDDLE and take.card not in self._arrived
        if only_laid and self._going and all(clue.precedes(played[0]) for clue in self._going):
            return False
        others_ns = [clue.earliest_ns for clue in self.clues if clue.piece != take.card]
        if not (played and others_ns and played[-1].kind == "left"):
            return True
        return min(others_ns) - played[-1].earliest_ns <= SCOOP_NS // (1 if played[-1].zone in MIDDLE else 2)

    # The goal.

    def costs_of_the_goal(self) -> Costs | None:
        """None while the cards may still be on their way."""
        take, trails = self._take, self._trails
        if self._fanned:
            # Once cards are stacked, one more hardly surprises.
            under = sum(card not in self._arrived for card in take.taken)
            return (Cost.STACKED,) * min(under, 1) + (Cost.MOVE, Cost.MOVE) * max(under - 1, 0)
        if self._arrivals or (_scores(take) and trails.pile_was_nudged(take.seat, self.clues)):
            return ()
        if not trails.play_went_on(self.clues):
            return None
        if not _scores(take):
            return Cost.STACKED, Cost.UNUSUAL, *(Cost.UNOWED,) * self._went_to_a_pile(trails.variant.seats)
        elsewhere = self._went_to_a_pile(seat for seat in trails.variant.seats if seat != take.seat)
        unchanged = trails.pile_is_unchanged(take.seat, self.clues)
        return Cost.UNVISITED, *(Cost.COINCIDENCE,) * unchanged, *(Cost.UNOWED,) * elsewhere

    def _went_to_a_pile(self, seats: Iterable[int]) -> bool:
        """One of these seats' piles shifted with the move, and no payment for a 1 explains that."""
        nudged = (self._trails.pile_was_nudged(seat, self.clues, CARRY_NS) for seat in seats)
        return not self._trails.state.payers and any(nudged)

    # The course of the move.

    def costs_of_the_hand(self) -> Costs:
        """Whose arm was seen, where it stopped, and what else vanished under it."""
        take, trails = self._take, self._trails
        laid = [clue for clue in self._middle if clue.kind == "came"]
        costs = arm_costs(trails.variant, take.seat, laid, from_the_hand=True)
        costs = costs or arm_costs(trails.variant, take.seat, self._middle or self.clues)
        costs = costs or arm_costs(trails.variant, take.seat, self._banked)
        for card in take.taken:
            trail = trails.of[card]
            costs += (Cost.UNUSUAL,) * (trail[-1].kind == "hidden")
            for stop, after in zip_longest(trail, trail[1:]):
                astray = stop.kind == "came" and seat_and_name(stop.zone)[0] not in (
                    0,
                    take.seat,
                    self._owner,
                )
                if astray and stop.sure and stop in self.clues:
                    costs += (Cost.UNUSUAL if was_in_passing(stop, after) else Cost.COINCIDENCE,)
        going = self._going
        if any(one.precedes(other) and not one.seats & other.seats for one in going for other in going):
            costs += (Cost.OTHER_HAND,)
        others = (
            trails.last(card) for card in trails.gone if card not in take.taken and not trails.goals[card]
        )
        if any(other.kind == "left" and any(map(other.overlaps, going)) for other in others):
            costs += (Cost.COINCIDENCE,)
        return costs

    def costs_of_the_order(self) -> Costs:
        """Cards that are taken together have lain together, and go before the played card or with it."""
        take, going = self._take, self._going
        # A tile may be fetched late, and a card may first show when an arm that rested on it has gone.
        timed = [
            clue
            for clue in self.clues
            if (clue.seats or clue.zone in MIDDLE) and clue.piece not in self._along
        ]
        costs = (Cost.OUT_OF_ORDER,) * min(self._trails.interruptions(timed or self.clues), 2)
        costs += (Cost.COINCIDENCE,) * self._trails.passes_a_card(timed or self.clues)
        together_ns = max(map(self._trails.laid_ns, take.taken), default=0)
        early = [clue for clue in self._middle if clue.kind == "left" and clue.earliest_ns < together_ns]
        if early:
            costs += (Cost.COINCIDENCE if any(c.latest_ns < together_ns for c in early) else Cost.UNUSUAL,)
        if going and any(all(map(lifted.precedes, going)) for lifted in self._lifted((take.card,))):
            costs += (Cost.UNUSUAL,)
        covered = [clue for clue in map(self._trails.last, take.taken) if clue.kind == "covered"]
        if going and any(all(lifted.precedes(clue) for lifted in going) for clue in covered):
            costs += (Cost.COINCIDENCE,)
        buried = (clue for clue in self._middle if clue.piece not in self._arrived)
        if take.card in self._arrived and any(map(self._arrived[take.card].precedes, buried)):
            costs += (Cost.UNUSUAL, Cost.MOVE)
        if self._banked and any(all(map(arrival.precedes, self._banked)) for arrival in self._arrivals):
            costs += (Cost.COINCIDENCE,)
        return costs

    def costs_of_pauses(self) -> Costs:
        """A Quanto's cards may be missed early or late, but one at least goes with the rest."""
        timed = [c for c in self.clues if c.kind != "hidden" and (c.sure or c.piece not in self._along)]
        faded = [clue for clue in self.clues if clue.piece in self._along]
        if not faded or any(clue.piece in self._along for clue in timed):
            return _pauses(timed)
        return min((_pauses([*timed, clue]) for clue in faded), key=len)

    def _lifted(self, cards: Cards) -> list[Clue]:
        """Where an arm was seen to take these from the middle."""
        return [clue for clue in self._middle if clue.kind == "left" and clue.piece in cards and clue.seats]

    # The card that was played.

    def with_its_card(self, *, may_be_foul: bool) -> Iterator[tuple[Take, Costs]]:
        """A card that only showed in a hand is never named: its number follows from what it took."""
        take, trails = self._take, self._trails
        if take.card != UNSEEN:
            yield take if self._was_laid() else self._nameless(take.card), self._costs_of_a_seen_card()
        elif not self._fanned or trails.play_went_on(self.clues):
            yield from self._with_a_card_from_the_hand(may_be_foul=may_be_foul)

    def _was_laid(self) -> bool:
        revealed = self._take.card in self._trails.state.revealed
        return revealed or any(clue.kind == "came" and clue.sure for clue in self._played)

    def _costs_of_a_seen_card(self) -> Costs:
        first, last, state = self._played[0], self._played[-1], self._trails.state
        in_a_fan = bool(self._arrivals) and not self._arrivals[0].zone.endswith("score")
        buried = (in_a_fan and first.piece not in self._arrived) or last.kind in ("hidden", "covered")
        costs = (Cost.UNUSUAL,) * buried
        if first.zone == "display" and first.kind == "came":
            costs += (Cost.COINCIDENCE,) * (state.due == "set-up") + self._trails.costs_from_the_hand(first)
        return costs

    def _with_a_card_from_the_hand(self, *, may_be_foul: bool) -> Iterator[tuple[Take, Costs]]:
        """One that was shown and fits; or else one that was shown over the cards, or one that never was."""
        take, trails = self._take, self._trails
        for card in trails.shown_with(self.clues):
            if self._foul_with(card) is None:
                yield self._nameless(card), (Cost.GLIMPSED,)
                return
        over = ("display", f"seat{take.owner}.quanto") if isinstance(take, Bank) else ("display",)
        misfits = trails.shown_with(self.clues, over, IN_ONE_GO_NS, by=take.seat)
        if misfits and may_be_foul and _scores(take):
            yield self._nameless(misfits[0]), (Cost.GLIMPSED,)
        if may_be_foul or _adds_up(take, trails):
            numbers = numbers_of(take.taken)
            rainbow = isinstance(take, Capture) and not any(splits(numbers, value) for value in NUMBERS)
            costs = (Cost.UNSEEN, *(Cost.UNUSUAL, Cost.UNUSUAL) * rainbow, *(Cost.STACKED,) * self._fanned)
            costs += (Cost.UNUSUAL, Cost.UNUSUAL) * trails.took_another_along(self._going)
            costs += (Cost.UNUSUAL,) * self._needs_no_card()
            # In a fan that shows every other card, the played one would show too.
            if self._fanned and len(self._arrivals) >= len(take.taken) > 1:
                costs += (Cost.UNVISITED, Cost.FORGOTTEN)
            yield take, costs + (Cost.COINCIDENCE, Cost.UNUSUAL) * bool(misfits and take.taken)

    def _needs_no_card(self) -> bool:
        """Whether a card that had only just been laid would itself have taken the others, by mere chance."""
        take, trails = self._take, self._trails
        last = max(take.taken, key=trails.laid_ns, default="")
        going_ns = min((clue.earliest_ns for clue in self._going), default=math.inf)
        if not max(going_ns - SCOOP_NS, 0) < trails.laid_ns(last):
            return False
        rest = tuple(card for card in take.taken if card != last)
        return bool(rest) and _adds_up(replace(take, card=last, taken=rest), trails)

    def _foul_with(self, card: str) -> str | None:
        """The code of the rule that the take would break, made with this card and in its turn."""
        state = replace(self._trails.state, turn=self._take.seat)
        foul = foul_in(self._trails.variant, state, replace(self._take, card=card))
        return foul.code if foul else None

    def _nameless(self, card: str) -> Take:
        """The take without this card's identity, and with its number only if what it took tells that."""
        take, plain, foul = self._take, unseen(number_of(card)), self._foul_with(card)
        if foul == ("wrong-sum" if isinstance(take, Capture) else "bank-number"):
            return replace(take, card=MISFIT)
        follows = number_of(card) and (self._foul_with(plain) is None or foul == "left-behind")
        return replace(take, card=plain if follows else UNSEEN)

    # A card that the camera missed may be what the sum lacks.

    def after_a_quick_discard(
        self, take: Take, first: tuple[Move, ...], costs: Costs
    ) -> Iterator[Explanation]:
        """A 2 can be discarded and taken up under other cards at once, with no trace but the sum."""
        trails, with_it = self._trails, replace(take, taken=(*take.taken, unseen(2)))
        if is_unseen(take.card) or not _adds_up(with_it, trails):
            return
        fanned = {c.piece for c in self.clues if c.kind == "came" and c.zone.endswith(("catch", "quanto"))}
        is_full = len(fanned) >= trails.history.evidence.zones[f"seat{take.seat}.catch"].printed_slots
        if is_full or any(clue.piece not in fanned and not is_tile(clue.piece) for clue in self.clues):
            filmed = any(clue.seats for clue in self._middle or self.clues)
            missed = filmed and 2 not in numbers_of(trails.shown_with(self.clues))
            moves = (*first, Discard(take.seat, unseen(2)), with_it)
            yield Explanation(moves, self.clues, (*costs, Cost.UNSEEN, *(Cost.COINCIDENCE,) * missed), True)

    def after_an_unseen_refill(self, take: Take, costs: Costs) -> Iterator[Explanation]:
        """The card that the display lacks may have been dealt under an arm."""
        if self._lacks_one_card() and not _adds_up(take, self._trails):
            fuller = (replace(take, taken=(*take.taken, unseen(number))) for number in NUMBERS)
            for move in islice((move for move in fuller if _adds_up(move, self._trails)), 1):
                assumed = (*costs, Cost.UNSEEN, Cost.STACKED, Cost.MOVE)
                yield Explanation((Deal(move.taken[-1:]), move), self.clues, assumed, only_if_legal=True)

    def after_a_glimpsed_card(self, costs: Costs) -> Iterator[Explanation]:
        """A refill or a discard showed, but was taken before it was seen to come to rest."""
        take, trails, state = self._take, self._trails, self._trails.state
        dealt = self._lacks_one_card()
        after_a_discard = state.due == "play" and take.seat in (state.turn, next_seat(trails.variant, state))
        if not (dealt or after_a_discard):
            return
        played = trails.shown_with(self.clues) if take.card == UNSEEN else [take.card]
        costs += (Cost.GLIMPSED,) if take.card == UNSEEN else self._costs_of_a_seen_card()
        for card, shown in product(played, trails.shown_with(self.clues, ("display",))):
            named, laid = card if self._was_laid() else unseen(number_of(card)), unseen(number_of(shown))
            move = replace(take, card=named, taken=(*take.taken, laid))
            if card != shown and unseen(ANY) not in (named, laid) and _adds_up(move, trails):
                moves = Deal((laid,)) if dealt else Discard(state.turn, laid), move
                assumed = (*costs, Cost.GLIMPSED, Cost.STACKED, Cost.MOVE)
                yield Explanation(moves, self.clues, assumed, only_if_legal=True)
                return

    def _lacks_one_card(self) -> bool:
        """The display does, and it cannot have been the played card."""
        variant, state = self._trails.variant, self._trails.state
        one_is_due = state.due in DEAL_DUE and variant.cards_due(state) == 1
        return one_is_due and not any(clue.zone == "display" for clue in self._played)


def _scores(take: Take) -> bool:
    return isinstance(take, Capture | Bank)


def _is_fair(take: Take, trails: Trails) -> bool:
    return take.card != MISFIT and _adds_up(take, trails)


def _adds_up(take: Take, trails: Trails) -> bool:
    """A quick look, which spares the rules most of the moves that they would refuse."""
    if isinstance(take, Capture):
        return bool(values_of(take))
    if isinstance(take, Open):
        return opens(take.card, take.taken, take.tile)
    quanto = trails.state.quantos[take.owner - 1]
    if isinstance(take, Bank) and quanto:
        fits = makes((number_of(take.card),), quanto.tile) and splits(numbers_of(take.taken), quanto.tile)
        return fits and take.owner == take.seat
    fits = quanto is not None and makes(numbers_of((take.card, *take.taken)), quanto.tile)
    return take.owner in trails.variant.team_of(take.seat) and (fits or take.owner != take.seat)


def _pauses(clues: Sequence[Clue]) -> Costs:
    ordered = sorted(clues, key=lambda clue: clue.earliest_ns)
    ends = accumulate((clue.latest_ns for clue in ordered), max)
    gap_ns = max((clue.earliest_ns - end for clue, end in zip(ordered[1:], ends, strict=False)), default=0)
    return (Cost.PAUSED,) * sum(gap_ns > step for step in PAUSES_NS)
