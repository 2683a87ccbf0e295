"""The moves that would have brought a card to a field, a row, the offer or a seat's traded cards."""

from collections.abc import Iterator

from companion.builtin.bohnanza.rules.moves import (
    Credit,
    Deal,
    Draw,
    Harvest,
    Plant,
    Recognise,
    Relocate,
    Reorder,
    Reveal,
    Trade,
    Uncover,
)
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, DISCARD, OFFER, Place, planted_on
from companion.builtin.bohnanza.rules.state import ROW_CARDS, is_stand_in, top_run
from companion.builtin.bohnanza.watching.case import Case, place_named
from companion.referee.turns.costs import Cost
from companion.referee.turns.watcher import Explanation
from companion.table.evidence import SECOND
from companion.table.history import Clue


def deals(case: Case, *, paused: bool) -> Iterator[Explanation]:
    """The deal is over when every row is full, or play begins: some cards may hide each other's tags."""
    if case.variant.hidden_hands:
        yield Explanation((Deal(),))
        return
    dealt = {clue.piece: clue for clue in case.clues if clue.kind == "came" and clue.zone.endswith("row")}
    rows = [
        sorted(
            (clue for clue in dealt.values() if place_named(clue.zone).seat == seat),
            key=lambda clue: clue.slot,
        )[:ROW_CARDS]
        for seat in range(1, case.variant.players + 1)
    ]
    begun = any(
        clue.kind == "came" and place_named(clue.zone).kind in ("field", "offer") for clue in case.clues
    )
    if begun or min(map(len, rows)) >= (1 if paused else ROW_CARDS):
        deal = Deal(tuple(tuple(clue.piece for clue in row) for row in rows))
        yield Explanation(
            (deal,),
            tuple(clue for row in rows for clue in row),
            (Cost.UNUSUAL,) * sum(not row for row in rows),
        )


def arrivals(case: Case) -> Iterator[Explanation]:
    due = _in_turn(case)
    for card, clue in case.arrivals.items():
        target, trail = place_named(clue.zone), tuple(case.trails[card])
        later = next(
            (
                other
                for other in case.clues
                if other.piece == card and other.kind == "left" and other not in trail
            ),
            None,
        )
        known = case.place(card) != DECK
        if later and not (known and target.kind == "traded" and later.earliest_ns - clue.latest_ns >= SECOND):
            # Many try a card on one field, and then move it to the other.
            fields = (c.zone for c in case.clues if c.piece == card and c.kind == "came" and c is not clue)
            moved = target.field and any(place_named(zone)[:2] == target[:2] for zone in fields)
            yield Explanation((), (clue, later), (Cost.UNUSUAL if moved else Cost.PUT_BACK,) * clue.sure)
        if clue not in due:
            continue
        yield from _recognised(case, clue, target)
        if case.place(card).kind == "field":
            pass
        elif target.kind == "field":
            yield from _planted(case, clue, target, trail)
        elif target.kind == "row":
            yield from _drawn(case, clue, target, trail)
        elif target.kind == "traded":
            yield from case.explain(card, target, (Trade(target.seat, card),), trail)
        else:
            yield from case.explain(card, target, (Reveal((card,)),), trail)
        if later is None and known:
            yield Explanation(
                (Relocate(card, target.kind, target.seat, target.field),), trail, (Cost.UNEXPLAINED,)
            )


def _is_behind_another(case: Case, clue: Clue) -> bool:
    """Cards that come to a zone together are taken in the order in which they lie."""
    return any(
        other.zone == clue.zone and other.slot < clue.slot - 0.3 and other.latest_ns == clue.latest_ns
        for other in case.arrivals.values()
    )


def _in_turn(case: Case) -> list[Clue]:
    """The arrivals that may come next. Of a whole turn in the latest photo, those that a turn begins with."""
    free = [clue for clue in case.arrivals.values() if clue.zone != DISCARD.zone]
    free = [clue for clue in free if not _is_behind_another(case, clue)]
    newest_ns = max(clue.earliest_ns for clue in case.clues) - SECOND // 2
    together = [clue for clue in free if clue.latest_ns == free[-1].latest_ns]

    def step(clue: Clue) -> tuple[int, int]:
        source, target = case.place(clue.piece), place_named(clue.zone)
        if source == Place("row", target.seat):
            return 1, case.state.seat(source.seat).row.index(clue.piece)
        return (
            0 if source.kind in ("offer", "traded") else 4 if target.kind == "row" else 2 + (source != DECK)
        ), 0

    together.sort(key=step)
    waiting = [clue for index, clue in enumerate(together) if index > 1 or (index and step(clue)[0] == 4)]
    return [clue for clue in free if clue not in waiting or clue.latest_ns < newest_ns]


def _recognised(case: Case, clue: Clue, target: Place) -> Iterator[Explanation]:
    """A card that was entered by hand, or only guessed, is the one that now shows in its place."""
    if case.place(clue.piece) == DECK:
        for card, place in case.places.items():
            if place == target and is_stand_in(card) and bean_of(card) == bean_of(clue.piece):
                yield Explanation((Recognise(card, clue.piece),), (clue,))
                return


def _planted(case: Case, clue: Clue, field: Place, trail: tuple[Clue, ...]) -> Iterator[Explanation]:
    card, state = clue.piece, case.state
    plant = Plant(field.seat, card, field.field)
    run = top_run(planted_on(state, field))
    # It does not join cards that had been taken off the field before it came.
    gone = (
        case.trails[other][0] for other in run if other in case.trails and bean_of(other) == bean_of(card)
    )
    earlier = [one for one in gone if one.kind == "left" and one.latest_ns < clue.earliest_ns - SECOND]
    late = (Cost.COINCIDENCE,) if any(one.sure for one in earlier) else (Cost.STACKED,) * bool(earlier)
    yield from case.explain(card, field, (plant,), trail, late, thin=not clue.sure)
    for other in case.in_the_air(bean_of(card), clue.latest_ns)[:2]:
        # Of two cards that are laid together, the upper one may hide the other's tag.
        if other not in case.arrivals and case.place(other) != DECK:
            under, both = Plant(field.seat, other, field.field), (*case.trails[other], *trail)
            costs, row = (Cost.STACKED, *case.doubts_of((other,), clue)), Place("row", field.seat)
            pair = (other, card)
            if {*map(case.place, pair)} == {row} and {*case.ahead_of(other), *case.ahead_of(card)} <= {*pair}:
                rest = (one for one in state.seat(row.seat).row if one not in pair)
                yield Explanation(
                    (Reorder(row.seat, (*pair, *rest), excused=True), under, plant), both, costs, True
                )
            for first, moves in ((other, (under, plant)), (card, (plant, under))):
                yield from case.explain(first, field, moves, both, costs, thin=True)
    if (
        run
        and bean_of(run[0]) != bean_of(card)
        and not any(case.history.outlasts(c, field.zone, clue) for c in run)
    ):
        # The field was harvested and planted again within one reach.
        anew = Harvest(field.seat, field.field), plant
        yield from case.explain(card, field, anew, trail, (Cost.UNVISITED, Cost.UNUSUAL), thin=True)
    short = case.variant.third_field_price - state.seat(field.seat).talers
    if field.field > len(state.seat(field.seat).fields) and case.variant.third_field and short > 0:
        credits = (Credit(field.seat),) * short
        yield from case.explain(
            card, field, (*credits, plant), trail, (Cost.UNSEEN, Cost.UNUSUAL) * short, thin=True
        )


def _drawn(case: Case, clue: Clue, row: Place, trail: tuple[Clue, ...]) -> Iterator[Explanation]:
    card, state = clue.piece, case.state
    player, source = state.seat(row.seat), case.place(card)
    later = {
        p.face.piece: p.since_ns
        for p in case.history.lying(row.zone)
        if p.slot > clue.slot and case.history.shows(p.face.piece, row.zone)
    }
    behind = (index for index, other in enumerate(player.row) if other in later)
    uncover = Uncover(row.seat, card, next(behind, len(player.row)))
    drawing = state.turn.seat == row.seat and state.turn.revealed > 0
    kept = (OFFER.zone, Place("traded", row.seat).zone)
    carried = any(c.piece == card and c.kind == "came" and c.zone in kept for c in case.history.clues)
    drawn = case.history.came_by(DECK.zone, clue)
    if source == Place("loose", row.seat) or (
        source == DECK and player.owed > 0 and not (drawing or carried)
    ):
        yield Explanation((uncover,), trail)
        return
    costs = (Cost.UNUSUAL,) * (not clue.sure) + (Cost.COINCIDENCE,) * (carried and source == DECK)
    yield from case.explain(card, row, (Draw(row.seat, (card,)),), trail, costs, thin=not clue.sure)
    if source == DECK:
        # Nobody draws into the middle of a row, or with another's hand.
        older = any(since_ns < clue.earliest_ns - SECOND for since_ns in later.values())
        surfaced = (older or drawn is False or (clue.seats and row.seat not in clue.seats)) and not carried
        costs = (Cost.UNSEEN, Cost.UNUSUAL) if player.owed <= 0 else (Cost.UNUSUAL,)
        yield Explanation((uncover,), trail, costs if surfaced else (Cost.UNEXPLAINED,))
