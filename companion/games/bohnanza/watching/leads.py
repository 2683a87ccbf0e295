"""Which move to try next. Orders that come to the same are one story, so the first that fits is taken:
what was plainly seen before what must be guessed, this turn before the next, and a foul last of all."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from companion.games.bohnanza.moves import (
    Draw,
    Harvest,
    Lift,
    Move,
    Plant,
    Recognise,
    Reorder,
    Reshuffle,
    Reveal,
    Trade,
)
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import Place
from companion.games.bohnanza.rules import BohnanzaRules
from companion.games.bohnanza.state import DRAWN_CARDS, State, deck_size
from companion.games.bohnanza.turn import without
from companion.games.bohnanza.watching.comparison import Comparison
from companion.games.bohnanza.watching.market import NEARLY_OUT
from companion.games.bohnanza.watching.unseen import Unseen
from companion.games.game import IllegalMove
from companion.games.stories import Lead

# A reshuffle while the count says that the deck is far from out: the deck list may not match the box.
EARLY_SHUFFLE, RETURNS_FOR_AN_EARLY_SHUFFLE = 20.0, 3
UNSEEN_SHUFFLE = 2.0
# A card that was drawn and left its row again between two looks.
UNSEEN_DRAW = 8.0
# A card is in play that was thought harvested: it was another of its kind that went.
MISTAKEN_HARVEST = 25.0
MOST_FOULS_TRIED = 2


class Leads:
    def __init__(self, rules: BohnanzaRules, comparison: Comparison) -> None:
        self._rules, self._comparison = rules, comparison
        self._variant, self._state, self._view = comparison.variant, comparison.state, comparison.view
        self._unseen = Unseen(comparison)
        self._outcomes: dict[Move, State | None] = {}

    def __iter__(self) -> Iterator[Lead[Move]]:
        stages: tuple[Callable[[], Iterable[Lead[Move]]], ...] = (
            self._forced_shuffle,
            self._within_the_turn,
            self._seen_shuffle,
            self._into_the_next_turn,
            self._unblocking,
            self._far_fetched,
            self._loose_ends,
            self._fouls,
        )
        for stage in stages if self._view.calm else (*stages[:4], self._fouls):
            if leads := list(stage()):
                yield from leads
                if stage in (self._far_fetched, self._loose_ends):
                    yield from self._fouls()
                return

    def _after(self, move: Move) -> State | None:
        if move not in self._outcomes:
            try:
                self._outcomes[move] = self._rules.play(self._state, move)
            except IllegalMove:
                self._outcomes[move] = None
        return self._outcomes[move]

    def _legal(self, leads: Iterable[Lead[Move]], *, same_turn: bool = False) -> Iterator[Lead[Move]]:
        for lead in leads:
            after = self._after(lead.move)
            if after is not None and not (same_turn and after.turn.number != self._state.turn.number):
                yield lead

    def _seen(self) -> list[Lead[Move]]:
        """Step 1 first, and then harvests, which make room."""
        held = self._comparison.held

        def is_opening(move: Move) -> bool:
            return isinstance(move, Plant) and held.get(move.card) == Place("row", move.seat)

        plain = [Lead(move, 0.0) for move in self._comparison.plain]
        harvests = (self._unseen.harvest(cleared) for cleared in self._comparison.cleared)
        return [
            *(lead for lead in plain if is_opening(lead.move)),
            *(lead for lead in harvests if not lead.unchecked),
            *(lead for lead in plain if not is_opening(lead.move)),
        ]

    def _guessed(self) -> Iterator[Lead[Move]]:
        harvests = (self._unseen.harvest(cleared) for cleared in self._comparison.cleared)
        return (lead for lead in harvests if lead.unchecked and self._view.calm)

    def _draws(self) -> Iterator[Lead[Move]]:
        for draw in self._comparison.draws:
            for count in range(len(draw.cards), 0, -1):
                yield Lead(Draw(draw.seat, draw.cards[:count]), 0.0)

    def _first(self, candidates: Iterable[Lead[Move]], *, same_turn: bool) -> list[Lead[Move]]:
        """The first legal one; and that seat's others, where the order on its fields can make a foul."""
        legal = self._legal(candidates, same_turn=same_turn)
        first = next(legal, None)
        if first is None:
            return []
        if not isinstance(first.move, Plant | Harvest):
            return [first]
        leads, seat = [first], first.move.seat
        for cleared in self._comparison.cleared if isinstance(first.move, Harvest) else ():
            if cleared.field == Place("field", seat, first.move.field):
                leads += self._legal(self._unseen.rival_harvests(cleared))
        if self._variant.strict_cover or self._variant.protect_single:
            leads += (o for o in legal if isinstance(o.move, Plant | Harvest) and o.move.seat == seat)
        return leads

    def _within_the_turn(self) -> list[Lead[Move]]:
        same_turn = not self._variant.hidden_hands
        return (
            self._first(self._in_turn_order(self._seen()), same_turn=same_turn)
            or self._first(self._guessed(), same_turn=same_turn)
            or self._first(self._draws(), same_turn=True)
        )

    def _in_turn_order(self, leads: list[Lead[Move]]) -> list[Lead[Move]]:
        """With hidden hands, all that a turn shows of itself is that its player plants before the others."""
        if not self._variant.hidden_hands:
            return leads
        state = self._state
        first = state.next_seat if state.turn.revealed or state.turn.cards > 2 else state.turn.seat
        return sorted(leads, key=lambda lead: self._rules.mover(lead.move) != first)

    def _into_the_next_turn(self) -> list[Lead[Move]]:
        return self._first([*self._seen(), *self._guessed()], same_turn=False)

    def _shuffle(self, cost: float) -> list[Lead[Move]]:
        """It counts as seen if the pile was seen to go, and no harvest can have come at the same time."""
        comparison, piles = self._comparison, self._view.piles
        planting = any(isinstance(move, Plant) for move in comparison.plain)
        harvesting = planting or bool(piles.dumped or comparison.cleared or comparison.strays)
        seen = piles.shuffled_pass == self._state.pile.pass_number and not harvesting
        return list(self._legal([Lead(Reshuffle(tuple(comparison.lingering), seen), cost)]))

    def _forced_shuffle(self) -> list[Lead[Move]]:
        comparison, state = self._comparison, self._state
        if not comparison.returned and (self._variant.hidden_hands or not comparison.unseen_new):
            return []
        least, most = deck_size(self._variant, state)
        if not comparison.returned and (most > 0 or not (state.pile.beans or state.pile.doubtful)):
            return []
        likely = least <= NEARLY_OUT or self._view.piles.shuffled_pass == state.pile.pass_number
        needed = 1 if self._variant.hidden_hands else RETURNS_FOR_AN_EARLY_SHUFFLE
        if not likely and len(self._returned()) < needed:
            return []
        return self._shuffle(UNSEEN_SHUFFLE if likely else EARLY_SHUFFLE)

    def _returned(self) -> list[str]:
        """Not the one that may just be on its way to the discard pile."""
        alone = len(self._comparison.returned) == 1 and len(self._view.newcomers) == 1
        return [card for card in self._comparison.returned if not (alone and card == self._view.newest)]

    def _seen_shuffle(self) -> list[Lead[Move]]:
        # After a reshuffle nothing shows that a story has skipped a harvest, so none may be missing.
        if self._view.piles.shuffled_pass != self._state.pile.pass_number or self._comparison.forgotten:
            return []
        return self._shuffle(0.0)

    def _unblocking(self) -> list[Lead[Move]]:
        """A card in the air at the head of a row stands in nobody's way."""
        if not self._comparison.misfits:
            return []
        for seat in (self._state.turn.seat, self._state.next_seat):
            head = tuple(takewhile(self._may_have_left, self._state.seat(seat).row))
            if head:
                return [Lead(Lift(seat, head), 0.0)]
        return [Lead(move, 0.0) for move in islice(self._unclear_heads(), 1)]

    def _unclear_heads(self) -> Iterator[Reorder]:
        """Of cards whose order was never clear, the one that is planted was the first."""
        unclear = self._view.excused | self._view.unordered
        for move in self._comparison.plain:
            if isinstance(move, Plant) and move.card in (row := self._state.seat(move.seat).row)[1:]:
                ahead = row[: row.index(move.card)]
                if unclear.issuperset((*ahead, move.card)):
                    yield Reorder(move.seat, (move.card, *without(row, move.card)), excused=True)

    def _may_have_left(self, card: str) -> bool:
        place = self._view.places.get(card)
        aside = place is not None and place.kind in ("offer", "traded") and not self._is_traded(card)
        return self._view.has_left(card) or card in self._view.veiled or aside

    def _is_traded(self, card: str) -> bool:
        return any(isinstance(move, Trade) and move.card == card for move in self._comparison.plain)

    def _far_fetched(self) -> Iterator[Lead[Move]]:
        for cleared in self._comparison.cleared:
            yield from self._legal(self._unseen.other_harvests(cleared))
        state = self._state
        for card in self._returned()[:1]:
            yield Lead(
                Recognise(card, state.stand_ins((bean_of(card),))[0]), MISTAKEN_HARVEST, unchecked=True
            )
        drawers = [seat for seat, held in enumerate(state.seats, 1) if held.owed > 0]
        moved_on = self._comparison.misfits > DRAWN_CARDS
        if state.turn.revealed and state.turn.drawn < DRAWN_CARDS and moved_on:
            drawers.append(state.turn.seat)
        for move in self._comparison.plain:
            if isinstance(move, Plant | Trade) and move.card in self._comparison.unseen_new:
                yield from self._legal(Lead(Draw(seat, (move.card,)), UNSEEN_DRAW, True) for seat in drawers)
                return

    def _loose_ends(self) -> list[Lead[Move]]:
        leads = []
        for readings in self._unseen.readings():
            legal = list(self._legal(readings))
            leads += [replace(lead, alternatives=tuple(o for o in legal if o is not lead)) for lead in legal]
        for seat, held in enumerate(self._state.seats, 1):
            overdue = tuple(card for card in held.row if card in self._view.overdue)
            if overdue and self._state.turn.number >= self._view.latest.turn.number:
                return [*leads, Lead(Lift(seat, overdue), 0.0)]
        return leads

    def _fouls(self) -> list[Lead[Move]]:
        comparison = self._comparison
        harvests = (Harvest(cleared.field.seat, cleared.field.field) for cleared in comparison.cleared)
        # A reveal comes last: it is illegal after any foul in step 1.
        plain = sorted(comparison.plain, key=lambda move: _is_from_the_deck(move, comparison))
        moves = [move for move in (*harvests, *plain, *comparison.draws) if self._is_possible(move)]
        return [Lead(move, 0.0) for move in moves[:MOST_FOULS_TRIED]]

    def _is_possible(self, move: Move) -> bool:
        try:
            self._rules.play(self._state, move, let_stand=True)
        except IllegalMove:
            return False
        return self._after(move) is None


def _is_from_the_deck(move: Move, comparison: Comparison) -> bool:
    return isinstance(move, Reveal) or (
        isinstance(move, Plant | Trade) and move.card in comparison.unseen_new
    )
