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
from companion.builtin.bohnanza.rules.state import REVEALED_CARDS, ROW_CARDS, is_stand_in, top_run
from companion.builtin.bohnanza.watching.case import Case, Costs, place_named
from companion.builtin.bohnanza.watching.unseen import Unseen, origins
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
        revealed = known or any(c.zone == OFFER.zone for c in case.history.clues.about(card, "came"))
        traded = revealed and target.kind == "traded"
        if later and not (traded and later.earliest_ns - clue.latest_ns >= SECOND):
            yield Explanation((), (clue, later), _of_a_stop(case, clue, later) * clue.sure)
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


def _of_a_stop(case: Case, came: Clue, left: Clue) -> Costs:
    """What it assumes that a card lay somewhere only for a moment."""
    stop = place_named(came.zone)
    onward = [c for c in case.clues if c.piece == came.piece and c.kind == "came" and c is not came]
    # Many try a card on one field, and then move it to the other.
    if stop.field and any(place_named(c.zone)[:2] == stop[:2] for c in onward):
        return (Cost.UNUSUAL,)
    # A card too many is put back on the deck.
    if stop.kind == "row" and case.place(came.piece) == DECK and left.sure and not onward:
        return (Cost.UNUSUAL,)
    drawing = case.place(came.piece) == DECK and case.state.turn.revealed >= REVEALED_CARDS
    row = Place("row", case.state.turn.seat).zone
    paused = drawing and any(c.zone == row and c.earliest_ns < left.latest_ns + SECOND for c in onward)
    return (Cost.PAUSED if paused else Cost.PUT_BACK,)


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
    apart, gap = case.fans.lies_apart(field.zone, card), case.fans.has_room_beneath(field.zone, card)
    gap = gap and not (run and is_stand_in(run[-1]))
    odd = late + (Cost.COINCIDENCE,) * gap + (Cost.UNUSUAL,) * apart
    yield from case.explain(card, field, (plant,), trail, odd, thin=apart or not clue.sure)
    for first, (under,), costs in origins(case, field.seat, Unseen(bean_of(card), (), 1), 0) if gap else ():
        moves = *first, Plant(field.seat, under, field.field), plant
        yield from case.explain(card, field, moves, trail, (*late, *costs), thin=True)
    yield from _on_top_of_another(case, clue, plant, trail)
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


def _on_top_of_another(
    case: Case, clue: Clue, plant: Plant, trail: tuple[Clue, ...]
) -> Iterator[Explanation]:
    """Of two cards that are laid together, the upper one may hide the other's tag."""
    card, bean = plant.card, bean_of(plant.card)
    row, field = Place("row", plant.seat), Place("field", plant.seat, plant.field)
    ahead = case.ahead_of(card, clue) if case.place(card) == row else []
    cards = case.state.seat(row.seat).row
    before = dict.fromkeys((*cards[: cards.index(card)][:1], *ahead) if card in cards else ())
    unread = [c for c in before if bean_of(c) == bean and not case.history.outlasts(c, row.zone, clue)]
    for other in dict.fromkeys((*unread[-1:], *case.in_the_air(bean, clue.latest_ns)[:2])):
        if other in case.arrivals or case.place(other) == DECK:
            continue
        under, both = Plant(plant.seat, other, plant.field), (*case.trails.get(other, ()), *trail)
        costs = (Cost.STACKED, *(() if other in unread else case.doubts_of((other,), clue)))
        costs += (Cost.UNUSUAL, Cost.UNUSUAL) * case.fans.lie_evenly(field.zone, (card,))
        pair = (other, card)
        if {*map(case.place, pair)} == {row} and {*case.ahead_of(other, clue), *ahead} <= {*pair}:
            rest = (one for one in case.state.seat(row.seat).row if one not in pair)
            moves = Reorder(row.seat, (*pair, *rest), excused=True), under, plant
            yield Explanation(moves, both, costs + case.timing(row.seat, row.seat), True)
            continue
        # Told after the upper card, the lower one would be left lying in view when that ripens the run.
        kind, run = case.variant.beans[bean], top_run(planted_on(case.state, field))
        ripens = kind.deck == "single" and sum(bean_of(one) == bean for one in run) + 1 == kind.first_pay
        for first, second, odd in ((under, plant, ()), (plant, under, (Cost.STACKED,) * ripens)):
            timing = case.timing_of((second.card,), plant.seat)
            yield from case.explain(first.card, field, (first, second), both, costs + timing + odd, thin=True)
    for other in case.tried_elsewhere(field, bean):
        moved = Relocate(other, "field", plant.seat, plant.field), plant
        costs = (Cost.STACKED, Cost.UNUSUAL, *case.doubts_of((other,), clue))
        yield from case.explain(card, field, moved, (*case.trails[other], *trail), costs, thin=True)


def _drawn(case: Case, clue: Clue, row: Place, trail: tuple[Clue, ...]) -> Iterator[Explanation]:
    """A card that shows in a row was drawn, or has come out from under its neighbour."""
    card, state, history = clue.piece, case.state, case.history
    player, source, turn = state.seat(row.seat), case.place(card), state.turn
    later = {p.face.piece: p.since_ns for p in history.lying(row.zone) if p.slot > clue.slot}
    behind = (i for i, other in enumerate(player.row) if other in later and history.shows(other, row.zone))
    older = any(since_ns < clue.earliest_ns - SECOND for since_ns in later.values())
    uncover = Uncover(row.seat, card, next(behind, len(player.row)))
    drawing = turn.seat == row.seat and turn.revealed > 0
    kept = (OFFER.zone, Place("traded", row.seat).zone)
    carried = any(c.piece == card and c.kind == "came" and c.zone in kept for c in history.clues)
    carried &= not (drawing and turn.revealed >= REVEALED_CARDS)
    if source == Place("loose", row.seat) or (
        source == DECK and player.owed > 0 and not (drawing or carried)
    ):
        yield Explanation((uncover,), trail)
        return
    draw = Draw(row.seat, (card,), in_turn=drawing and player.owed > 0 and not older)
    costs: Costs = (Cost.UNUSUAL,) * (not clue.sure)
    if source == DECK:
        drawn = case.fetched(clue)
        # Nobody draws into the middle of a row, with another's hand, or while taking a card out of it.
        bared = not drawn and any(
            (c.kind, c.zone) == ("left", row.zone) and c.overlaps(clue) for c in history.clues
        )
        foreign = bool(clue.seats) and row.seat not in clue.seats
        surfaced = (older or bared or foreign or drawn is False) and not carried
        costs += (Cost.COINCIDENCE,) * carried + case.untimely * ((older or bared) and not turn.drawn)
        hidden: Costs = (Cost.UNEXPLAINED,)
        if surfaced:
            hidden = (Cost.MOVE,) if player.owed > 0 else (Cost.UNSEEN, Cost.UNUSUAL)
        elif player.owed > 0 and drawn is None and not carried:
            hidden = (Cost.UNSEEN,)
        yield Explanation((uncover,), trail, hidden)
    yield from case.explain(card, row, (draw,), trail, costs, thin=not clue.sure)
