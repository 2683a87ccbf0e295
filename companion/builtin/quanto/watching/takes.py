"""Captures and moves with a Quanto, legal or not: which cards left the display, with which card, for whom."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, combinations, islice, zip_longest

from msgspec.structs import replace

from companion.builtin.quanto.rules.cards import ANY, MISFIT, UNSEEN, is_unseen, number_of, numbers_of, unseen
from companion.builtin.quanto.rules.data import NUMBERS
from companion.builtin.quanto.rules.fouls import foul_in, opens, values_of
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.state import (
    Bank,
    Capture,
    Cards,
    Deal,
    Discard,
    Extend,
    Open,
    Quanto,
    State,
    Take,
)
from companion.builtin.quanto.rules.sums import makes, splits
from companion.builtin.quanto.rules.variant import Variant
from companion.builtin.quanto.watching.turns import MIDDLE, acting_seats, openings
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation, by_hand_of, seat_and_name
from companion.table.evidence import SECOND
from companion.table.history import Clue, History

# A card is shown, and the pile is reached, within this time of the scoop.
SCOOP_NS = 5 * SECOND
# A card that was shown within this time of the scoop was in the same hand.
SHOWN_NS = 3 * SECOND
PAUSES_NS = tuple(seconds * SECOND for seconds in (3, 5, 7, 9, 12))
# Of more cards than this whose going is in doubt, only the first and the last ones are tried.
MOST_IN_DOUBT = 3


class Takes:
    """The open clues, sorted by the card that they are about."""

    def __init__(
        self,
        variant: Variant,
        state: State,
        known: frozenset[str],
        clues: Sequence[Clue],
        hints: Sequence[Clue],
        history: History,
    ) -> None:
        self._variant, self._state, self._clues, self._hints = variant, state, clues, hints
        self._history, self._may_be_foul = history, True
        self._about: dict[str, list[Clue]] = {}
        for clue in clues:
            self._about.setdefault(clue.piece, []).append(clue)
        self._gone = [card for card in self._about if card in state.display]
        self._new = [
            card
            for card, own in self._about.items()
            if (card not in known or card in state.revealed) and not card.startswith("tile")
        ]
        self._goals = {card: _goal(own) for card, own in self._about.items()}
        self._shown = [
            hint
            for hint in reversed(hints)
            if hint.kind == "shown"
            and not (hint.piece in known or hint.piece in self._about or "tile" in hint.piece)
        ]

    @cached_property
    def _laid_ns(self) -> dict[str, int]:
        return self._history.came_ns("display")

    def __iter__(self) -> Iterator[Explanation]:
        state = self._state
        opened = [seat for seat, quanto in enumerate(state.quantos, 1) if quanto and self._went(seat, quanto)]
        goals = dict.fromkeys(goal for card in self._about if (goal := self._goals[card]))
        if self._gone or opened:
            seats = acting_seats(self._variant, state, self._all((*self._gone,)))
            goals |= dict.fromkeys((seat, "score") for seat in (*seats, *opened))
            goals |= dict.fromkeys((seat, "quanto") for seat in seats if state.quantos[seat - 1])
        for owner, name in goals:
            for taken in self._choices(owner, name):
                # Whoever breaks a rule is taken to have taken all that is gone, and nothing else.
                self._may_be_foul = set(taken) == {
                    card
                    for card in self._gone
                    if self._goals[card] in ((owner, name), None) and self._about[card][-1].kind != "hidden"
                }
                if name == "quanto":
                    yield from self._with_a_quanto(owner, taken)
                else:
                    yield from self._scoring(owner, taken, opened)

    def _all(self, cards: Cards) -> tuple[Clue, ...]:
        return tuple(clue for card in cards for clue in self._about.get(card, ()))

    def _went(self, seat: int, quanto: Quanto) -> bool:
        """Whether a Quanto may have been taken up: some of it has gone, and none of its cards stayed."""
        clues = self._all((*quanto.cards, tile_id(quanto.tile)))
        last = max(clues, key=lambda clue: clue.latest_ns, default=None)
        lying = (card for card in quanto.cards if card not in self._about)
        zone = f"seat{seat}.quanto"
        return last is not None and not any(
            self._history.shows(card, zone) or self._history.outlasts(card, zone, last) for card in lying
        )

    def _choices(self, owner: int, name: str) -> Iterator[Cards]:
        """Cards that came there were taken. Those that only left the display may have been."""
        there = tuple(card for card in self._gone if self._goals[card] == (owner, name))
        unknown = tuple(card for card in self._gone if self._goals[card] is None)
        if len(unknown) <= MOST_IN_DOUBT:
            parts = [part for size in range(len(unknown), -1, -1) for part in combinations(unknown, size)]
        else:
            left = tuple(card for card in unknown if self._about[card][-1].kind != "hidden")
            cuts = range(len(unknown))
            parts = [*(unknown[cut:] for cut in cuts), *(unknown[:cut] for cut in cuts), left]
            parts += [tuple(card for card in unknown if card != out) for out in unknown]
        return iter(dict.fromkeys(there + part for part in parts))

    def _played(self, owner: int, name: str) -> list[str]:
        """The cards that came there from a hand, or lay somewhere for a moment. The likeliest first."""
        return [
            card
            for card in self._new[::-1]
            if self._goals[card] in ((owner, name), None)
            or (self._about[card][-1].kind == "left" and self._about[card][-1].zone.endswith("quanto"))
        ]

    def _scoring(self, seat: int, taken: Cards, opened: Sequence[int]) -> Iterator[Explanation]:
        for card in (*self._played(seat, "score"), UNSEEN):
            for owner in opened:
                quanto = self._state.quantos[owner - 1]
                assert quanto is not None
                if all(self._goals[c] in (None, (seat, "score")) for c in quanto.cards if c in self._about):
                    tile = (tile_id(quanto.tile),) * (not self._all(quanto.cards))
                    yield from self._explained(Bank(seat, card, taken, owner), quanto.cards + tile)
            if taken or (card != UNSEEN and self._goals[card]):
                yield from self._explained(Capture(seat, card, taken))

    def _with_a_quanto(self, owner: int, taken: Cards) -> Iterator[Explanation]:
        state, zone = self._state, f"seat{owner}.quanto"
        tiles = [
            piece
            for piece, own in self._about.items()
            if piece.startswith("tile") and (own[-1].kind, own[-1].zone) == ("came", zone)
        ]
        for card in (*self._played(owner, "quanto"), *([UNSEEN] if taken else [])):
            for tile in tiles[-1:] if taken else ():
                yield from self._explained(Open(owner, card, taken, number_of(tile[5:])), (tile,))
            if state.quantos[owner - 1]:
                for seat in dict.fromkeys(
                    (*acting_seats(self._variant, state, self._all((card, *taken))), owner)
                ):
                    if taken or (seat != owner and self._about[card][-1].kind == "came"):
                        yield from self._explained(Extend(seat, card, taken, owner))
            elif taken and not tiles and card != UNSEEN:
                # The tile is often fetched last, or lies under the cards.
                free = self._variant.free_tiles(state)
                fitting = [tile for tile in free if opens(card, taken, tile)]
                if not fitting and ANY not in numbers_of((card, taken[0])):
                    fitting = [sum(numbers_of((card, taken[0])))]
                for value in fitting[:2]:
                    yield from self._explained(Open(owner, card, taken, value), costs=(Cost.UNUSUAL,))

    def _explained(self, take: Take, more: Cards = (), costs: tuple[Cost, ...] = ()) -> Iterator[Explanation]:
        lingers = take.card != UNSEEN and self._lies_in_the_middle(take.card)
        if lingers and not any(map(self._goals.get, take.taken)):
            return
        thin, scores = lingers or not self._may_be_foul, isinstance(take, Capture | Bank)
        if (thin or (take.card == UNSEEN and not scores)) and not self._adds_up(take):
            return
        clues = self._all((take.card, *take.taken, *more))
        owner = take.owner if isinstance(take, Extend) else take.seat
        goals = [f"seat{owner}.{name}" for name in (("catch", "score") if scores else ("quanto",))]
        arrivals = [clue for clue in clues if clue.kind == "came" and clue.zone in goals]
        # What happens to a card after it has come to the seat is not part of this move.
        last = {clue.piece: clue for clue in reversed(arrivals)}
        clues = tuple(c for c in clues if c.piece not in last or clues.index(c) <= clues.index(last[c.piece]))
        lay_on = f"seat{take.owner if isinstance(take, Bank | Extend) else take.seat}.quanto"
        astray = any(c.zone.endswith("quanto") and c.zone != lay_on for c in self._about.get(take.card, ()))
        if not clues or astray or self._had_gone(take, clues):
            return
        if not arrivals:
            nudged = scores and self._was_nudged(take.seat, clues)
            if not (nudged or self._played_on(clues)):
                return
            costs += () if nudged else (Cost.UNVISITED,) if scores else (Cost.STACKED, Cost.UNUSUAL)
        elif any(seat_and_name(clue.zone)[1] != "score" for clue in arrivals):
            # Once cards are stacked, one more hardly surprises.
            under = sum(card not in last for card in take.taken)
            costs += (Cost.STACKED,) * min(under, 1) + (Cost.MOVE, Cost.MOVE) * max(under - 1, 0)
        odd = self._oddities(take, clues, last)
        timed = [c for c in clues if c.kind != "hidden" and (c.sure or c.piece not in more)]
        # A Quanto's cards may be missed early or late, but one at least goes with the rest.
        faded = [[c] for c in clues if c.piece in more and not any(one.piece in more for one in timed)]
        odd += min((_pauses(timed + one) for one in faded or [[]]), key=len)
        # A foul is rare enough without being made in an odd way as well.
        thin |= len(odd) > 1 or Cost.OUT_OF_ORDER in odd or (isinstance(take, Capture) and not take.taken)
        costs += odd
        # A slow hand brings the played card last.
        costs += (Cost.UNVISITED, Cost.UNUSUAL) * lingers
        for move, guessed in self._with_its_card(take, clues, arrivals):
            for first, assumed in openings(self._variant, self._state, move.seat, move.card):
                guess = is_unseen(move.card) and (Cost.UNVISITED in costs or bool(first) or not scores)
                yield Explanation((*first, move), clues, costs + guessed + assumed, thin or guess)
                yield from self._after_a_quick_discard(move, first, clues, costs + guessed + assumed)
            yield from self._after_an_unseen_refill(move, clues, costs + guessed)

    def _with_its_card(
        self, take: Take, clues: Sequence[Clue], arrivals: Sequence[Clue]
    ) -> Iterator[tuple[Take, tuple[Cost, ...]]]:
        """A card that only showed in a hand is never named: its number follows from what it took."""
        if take.card != UNSEEN:
            own = self._about[take.card]
            sure = any(clue.sure for clue in own if clue.kind == "came") or take.card in self._state.revealed
            under = bool(arrivals) and all(clue.piece != take.card for clue in arrivals)
            fanned = under and not arrivals[0].zone.endswith("score")
            costs = (Cost.UNUSUAL,) * (fanned or own[-1].kind in ("hidden", "covered"))
            # One that lay in the middle for long was rather dealt or discarded.
            long = own[0].zone == "display" and own[-1].earliest_ns - own[0].earliest_ns > 2 * SCOOP_NS
            drawn = self._state.due == "refill" and self._history.came_by("deck", own[0])
            dealt = own[0].zone == "display" and (drawn or self._state.due == "set-up")
            yield take if sure else self._nameless(take), costs + (Cost.COINCIDENCE,) * bool(long or dealt)
            return
        fanned = any(seat_and_name(clue.zone)[1] != "score" for clue in arrivals)
        if fanned and not self._played_on(clues):
            return
        state, shown = replace(self._state, turn=take.seat), self._shown_with(clues)
        for card in shown:
            if foul_in(self._variant, state, replace(take, card=card)) is None:
                yield self._nameless(replace(take, card=card)), (Cost.GLIMPSED,)
                return
        shown = self._shown_with(
            clues, ("display", "quanto") if isinstance(take, Bank) else ("display",), SHOWN_NS
        )
        if shown and self._may_be_foul and isinstance(take, Capture | Bank):
            yield self._nameless(replace(take, card=shown[0])), (Cost.GLIMPSED,)
        numbers = numbers_of(take.taken)
        rainbow = isinstance(take, Capture) and not any(splits(numbers, value) for value in NUMBERS)
        costs = (Cost.UNSEEN, *(Cost.UNUSUAL,) * (2 * rainbow), *(Cost.STACKED,) * fanned)
        # In a fan that shows every other card, the played one would show too.
        shows_all = fanned and len(arrivals) >= len(take.taken) > 1
        costs += (Cost.UNVISITED, Cost.FORGOTTEN) * shows_all
        if self._adds_up(take) or self._may_be_foul:
            yield take, costs + (Cost.COINCIDENCE, Cost.UNUSUAL) * bool(shown and take.taken)

    def _oddities(self, take: Take, clues: Sequence[Clue], arrived: Mapping[str, Clue]) -> tuple[Cost, ...]:
        """In whose hand, and in which order, the cards moved."""
        middle = [clue for clue in clues if clue.zone in MIDDLE]
        laid = [clue for clue in middle if clue.kind == "came"]
        costs = by_hand_of(take.seat, laid) or by_hand_of(take.seat, middle or clues)
        costs += (Cost.UNUSUAL,) * sum(self._about[card][-1].kind == "hidden" for card in take.taken)
        costs += (Cost.OUT_OF_ORDER,) * self._is_interrupted(clues)
        own = (0, take.seat, take.owner if isinstance(take, Extend) else 0)
        stops = (c for c in clues if c.kind == "came" and c.sure and c.piece in take.taken)
        costs += (Cost.COINCIDENCE,) * any(seat_and_name(clue.zone)[0] not in own for clue in stops)
        # What is taken together has lain together, and goes before the played card is laid on it.
        came_ns = max((self._laid_ns.get(card, 0) for card in take.taken), default=0)
        costs += (Cost.UNUSUAL,) * any(c.earliest_ns < came_ns for c in middle if c.kind == "left")
        lifted = [clue for clue in middle if clue.kind == "left" and clue.piece == take.card and clue.seats]
        going = [clue for clue in middle if clue.kind == "left" and clue.piece in take.taken and clue.seats]
        costs += (Cost.UNUSUAL,) * any(going and all(map(one.precedes, going)) for one in lifted)
        # What vanishes under the same hand goes with it.
        others = (self._about[card][-1] for card in self._gone if card not in take.taken)
        costs += (Cost.COINCIDENCE,) * any(
            other.kind == "left" and not self._goals[other.piece] and other.overlaps(c)
            for other in others
            for c in going
        )
        lost = (clue for clue in middle if clue.piece not in arrived and take.card in arrived)
        return costs + (Cost.UNUSUAL, Cost.MOVE) * any(arrived[take.card].precedes(clue) for clue in lost)

    def _lies_in_the_middle(self, card: str) -> bool:
        last = self._about[card][-1]
        return last.kind == "came" and last.zone in MIDDLE

    def _adds_up(self, take: Take) -> bool:
        """A quick look, which spares the rules most of the moves that they would refuse."""
        if isinstance(take, Capture):
            return bool(values_of(take))
        if isinstance(take, Open):
            return opens(take.card, take.taken, take.tile)
        quanto = self._state.quantos[take.owner - 1]
        if isinstance(take, Bank) and quanto:
            fits = makes((number_of(take.card),), quanto.tile) and splits(numbers_of(take.taken), quanto.tile)
            return fits and take.owner == take.seat
        fits = quanto is not None and makes(numbers_of((take.card, *take.taken)), quanto.tile)
        return take.owner in self._variant.team_of(take.seat) and (fits or take.owner != take.seat)

    def _had_gone(self, take: Take, clues: Sequence[Clue]) -> bool:
        """Whether the played card was taken up again well before the others moved."""
        own = self._about.get(take.card, ())
        others = [clue.earliest_ns for clue in clues if clue.piece != take.card]
        if not (own and others and own[-1].kind == "left"):
            return False
        return own[-1].earliest_ns + SCOOP_NS // (1 if own[-1].zone in MIDDLE else 2) < min(others)

    def _shown_with(
        self, clues: Sequence[Clue], zones: Cards = ("",), within_ns: int = SCOOP_NS
    ) -> list[str]:
        """The cards that a hand showed at about that time, and that have not been laid since."""
        return [h.piece for h in self._shown if h.zone.endswith(zones) and _is_near(h, clues, within_ns)]

    def _nameless(self, take: Take) -> Take:
        """Without its card's identity, and with its number only if what it took tells that anyway."""
        state, plain = replace(self._state, turn=take.seat), replace(take, card=unseen(number_of(take.card)))
        as_plain, as_it_is = (foul_in(self._variant, state, one) for one in (plain, take))
        if as_it_is and as_it_is.code == ("wrong-sum" if isinstance(take, Capture) else "bank-number"):
            return replace(take, card=MISFIT)
        follows = number_of(take.card) and (as_plain is None or (as_it_is and as_it_is.code == "left-behind"))
        return plain if follows else replace(take, card=UNSEEN)

    def _after_a_quick_discard(
        self, take: Take, first: tuple[object, ...], clues: tuple[Clue, ...], costs: tuple[Cost, ...]
    ) -> Iterator[Explanation]:
        """A 2 can be discarded and taken up under other cards at once, with no trace but the sum."""
        with_it = replace(take, taken=(*take.taken, unseen(2)))
        if is_unseen(take.card) or not self._adds_up(with_it):
            return
        fanned = {c.piece for c in clues if c.kind == "came" and c.zone.endswith(("catch", "quanto"))}
        is_full = len(fanned) >= self._history.evidence.zones[f"seat{take.seat}.catch"].printed_slots
        if is_full or any(c.piece not in fanned and not c.piece.startswith("tile") for c in clues):
            filmed = any(clue.seats for clue in clues if clue.zone in MIDDLE)
            missed = filmed and 2 not in numbers_of(self._shown_with(clues))
            costs += (Cost.UNSEEN, *(Cost.COINCIDENCE,) * missed)
            yield Explanation(
                (*first, Discard(take.seat, unseen(2)), with_it), clues, costs, only_if_legal=True
            )

    def _after_an_unseen_refill(
        self, take: Take, clues: tuple[Clue, ...], costs: tuple[Cost, ...]
    ) -> Iterator[Explanation]:
        """A card that the display lacks may have been dealt under an arm, and be what the sum lacks."""
        state = self._state
        if any(clue.piece == take.card and clue.zone == "display" for clue in clues):
            return
        if (
            state.due in ("refill", "set-up")
            and self._variant.cards_due(state) == 1
            and not self._adds_up(take)
        ):
            fuller = (replace(take, taken=(*take.taken, unseen(number))) for number in NUMBERS)
            for move in islice(filter(self._adds_up, fuller), 1):
                yield Explanation(
                    (Deal(move.taken[-1:]), move), clues, (*costs, Cost.UNSEEN, Cost.STACKED), True
                )

    def _was_nudged(self, seat: int, clues: Sequence[Clue]) -> bool:
        piles = (f"seat{seat}.score", f"seat{seat}.catch")
        # The tile often goes back afterwards.
        start_ns = min((clue.earliest_ns for clue in clues if not clue.piece.startswith("tile")), default=0)
        return any(
            hint.kind == "nudged"
            and hint.zone in piles
            and hint.latest_ns >= start_ns
            and _is_near(hint, clues)
            for hint in self._hints
        )

    def _played_on(self, clues: Sequence[Clue]) -> bool:
        """Whether something has happened since, so that no further card is to be expected."""
        end_ns = max(clue.earliest_ns for clue in clues)
        later = (c for c in self._clues if c.kind == "came" and c.zone in MIDDLE and c not in clues)
        hints = (hint for hint in self._hints if hint.kind == "pause" or hint.zone.endswith("score"))
        return any(clue.earliest_ns >= end_ns for clue in (*later, *hints))

    def _is_interrupted(self, clues: Sequence[Clue]) -> bool:
        """Whether a card that stayed was laid in the middle between two of the clues."""
        first, last = min(c.latest_ns for c in clues), max(c.earliest_ns for c in clues)
        return any(
            other.kind == "came"
            and other.zone in MIDDLE
            and other not in clues
            and first < other.earliest_ns
            and other.latest_ns < last
            for other in self._clues
        )


def _goal(own: Sequence[Clue]) -> tuple[int, str] | None:
    """The seat where a card came to lie, and whether with a Quanto or to be scored."""
    for clue, after in zip_longest(own, own[1:]):
        seat, name = seat_and_name(clue.zone)
        # A hand may hesitate anywhere on its way to a Quanto.
        passing = after and after.kind == "left" and after.earliest_ns - clue.latest_ns < SHOWN_NS
        if clue.kind == "came" and seat and not (passing and name != "quanto" and clue.seats):
            return seat, "quanto" if name == "quanto" else "score"
    return None


def _pauses(clues: Sequence[Clue]) -> tuple[Cost, ...]:
    """A move is mostly made in one go."""
    ordered = sorted(clues, key=lambda clue: clue.earliest_ns)
    ends = accumulate((clue.latest_ns for clue in ordered), max)
    gap_ns = max((clue.earliest_ns - end for clue, end in zip(ordered[1:], ends, strict=False)), default=0)
    return (Cost.UNUSUAL,) * sum(gap_ns > step for step in PAUSES_NS)


def _is_near(hint: Clue, clues: Sequence[Clue], within_ns: int = SCOOP_NS) -> bool:
    return any(
        hint.latest_ns > clue.earliest_ns - within_ns and hint.earliest_ns < clue.latest_ns + within_ns
        for clue in clues
    )
