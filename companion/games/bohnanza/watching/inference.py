"""Bohnanza's side of the turn referee."""

from collections.abc import Iterable, Sequence
from itertools import chain

from companion.games.bohnanza.forms import move_from
from companion.games.bohnanza.moves import (
    Credit,
    Deal,
    Draw,
    End,
    Harvest,
    Lay,
    Lift,
    Move,
    Plant,
    Reorder,
    Reshuffle,
    Reveal,
    Scoop,
    Trade,
)
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, DISCARD, OFFER, Place, holdings
from companion.games.bohnanza.rules import BohnanzaRules
from companion.games.bohnanza.state import (
    DRAWN_CARDS,
    MOST_PLANTED,
    REVEALED_CARDS,
    ROW_CARDS,
    Cards,
    State,
    deck_size,
    is_overdrawn,
    is_stand_in,
)
from companion.games.bohnanza.watching.comparison import Comparison
from companion.games.bohnanza.watching.doubts import cards_of, is_a_guess, is_paid_for, is_taken_back
from companion.games.bohnanza.watching.ending import Deck, last_deck
from companion.games.bohnanza.watching.leads import Leads
from companion.games.bohnanza.watching.market import NEARLY_OUT
from companion.games.bohnanza.watching.remarks import ASK_IF_OVER_S, remarks_on
from companion.games.bohnanza.watching.unseen import FRESH_PLANTINGS, OPEN_PLANTINGS, Unseen
from companion.games.bohnanza.watching.view import View
from companion.games.bohnanza.watching.watcher import Watcher
from companion.games.display import Picks
from companion.games.game import Setup
from companion.games.stories import MISFIT, Findings, Lead, Remark
from companion.table.evidence import Evidence

# Strains, each above the cost of the guesses that it is meant to call for.
FORGOTTEN = 70.0
UNHARVESTED = 6.0
UNVOUCHED = 4.0
IN_THE_AIR = 2.75
STRAY = 8.0
DUMPED = 14.0
MISSING_REVEAL = 6.0
SURPLUS_TALER = 12.0
OWED_TALER, UNPAID_TALER = 0.125, 5.0
LEFT_LYING = 5.0
UNLIFTED = 1.0
OVERDUE_STEP = 30.0
# Play after the end reopens the game, but only if it is legal: anything else is tidying up.
PLAYED_ON, MOST_PLAYED_ON = 15.0, 45.0
END_COST, UNSURE_END_COST = 0.125, 20.0
END_IS_FINAL_S = 20.0
# Moves stay provisional for a turn beyond their own, or for this many planted cards if turns cannot be told.
PROVISIONAL_PLANTINGS = 10
# The table changes about this often in one turn.
RECENT_MOMENTS = 8


class BohnanzaInference:
    def __init__(self, setup: Setup) -> None:
        self._rules = BohnanzaRules(setup)
        self._variant = self._rules.variant
        self._watcher = Watcher(self._variant)
        self._latest: Comparison | None = None

    def look(self, evidence: Evidence, state: State, still_s: float) -> View:
        return self._watcher.look(evidence, state, still_s)

    def examine(self, state: State, view: View) -> Findings[Move]:
        if not state.dealt:
            return self._examine_set_up(state, view)
        comparison = Comparison(self._variant, state, view)
        if view.tidying:
            # Tidying up changes nothing.
            changed = [seat.crop for seat in state.seats] != [seat.crop for seat in view.latest.seats]
            end = [] if state.over else [Lead[Move](End(), END_COST)]
            return Findings(0, FORGOTTEN * changed + OVERDUE_STEP * len(end), end, partial=True)
        strain = (
            FORGOTTEN * comparison.forgotten + UNHARVESTED * comparison.unharvested + self._strain(comparison)
        )
        if state.over:
            # Talers that are put away after the end say nothing about who earned them.
            played_on = self._played_on(comparison)
            return Findings(strain=strain + played_on, partial=not played_on)
        last, due = self._ending(comparison)
        leads = chain(Leads(self._rules, comparison), [last] if last else [])
        return Findings(comparison.misfits, strain + OVERDUE_STEP * due, leads, partial=not view.calm)

    def doubts(self, before: State, move: Move, view: View, *, stuck: bool) -> bool:
        if isinstance(move, End):
            return not view.tidying and self._may_go_on(before, view)
        if view.latest.over and not self._played_on(self._compare(view.latest, view)):
            return False
        if isinstance(move, Deal):
            return (
                any(card in view.gone for row in move.rows for card in row)
                and self._deal(before, view) is not None
            )
        if (
            view.latest.plantings - before.plantings > PROVISIONAL_PLANTINGS + FRESH_PLANTINGS // 2
            or view.tidying
        ):
            return False
        if isinstance(move, Reshuffle):
            early = not self._variant.hidden_hands and deck_size(self._variant, before)[0] > NEARLY_OUT
            return not move.seen and (early or stuck)
        if before.pile.pass_number != view.latest.pile.pass_number:
            return False
        if not stuck or not view.calm or view.plain_trade:
            return is_taken_back(before, move, view) or (view.calm and self._may_be_hasty(before, move, view))
        if isinstance(move, Draw):
            return is_overdrawn(view.latest)
        if isinstance(move, Harvest) and move.unseen:
            # Taking an old harvest back would reopen its turn, and excuse any trade with that player.
            return is_a_guess(move) or view.left_at(move.unseen)[0] >= view.moment - RECENT_MOMENTS
        if isinstance(move, Scoop | Lift):
            return True
        order_matters = self._variant.strict_cover or self._variant.protect_single
        return order_matters and isinstance(move, Plant) and move.card in view.newcomers

    def certain(self, before: State, move: Move, view: View) -> bool:
        """Nothing may be hidden or in the air at the seats concerned: it might make the move legal."""
        held, cards = holdings(before), move.row if isinstance(move, Reorder) else cards_of(move)
        sources = [held.get(card, DECK) for card in cards_of(move)]
        seats = {self._rules.mover(move), before.turn.seat, *(source.seat for source in sources)} - {0, None}
        if isinstance(move, Reveal) or DECK in sources:
            seats.add(before.next_seat)
        if not view.calm or (view.askew and view.newest in cards):
            return False
        if view.tidying or any(place.seat in seats and place.kind != "talers" for place in view.unsure):
            return False
        if DECK in sources and not isinstance(move, Draw) and before.turn.revealed >= REVEALED_CARDS:
            # Cards that skip the offer are easily miscounted, so a third has to be seen beside the others.
            miscounted = not self._variant.hidden_hands and not before.turn.drawn
            if miscounted and len(view.zones[OFFER]) <= REVEALED_CARDS:
                return False
        if (
            self._variant.hidden_hands
            and Place("traded", before.turn.seat) in sources
            and not isinstance(move, Draw)
        ):
            return False
        if isinstance(move, Harvest):
            bean = bean_of(before.seat(move.seat).fields[move.field - 1][-1])
            return not any(bean_of(c) == bean and view.has_left(c) for c in held if held[c].kind != "field")
        return True

    def final_moves(self, states: Sequence[State], moves: Sequence[Move], view: View) -> int:
        last = states[-1]
        if last.over and view.still_s >= END_IS_FINAL_S:
            return len(moves)
        for index, move in enumerate(moves):
            after = states[index + 1]
            age = last.plantings - after.plantings
            if isinstance(move, Deal):
                final = age > 0
            elif is_a_guess(move) and not is_paid_for(states[index], move, after, view):
                final = age > OPEN_PLANTINGS
            elif self._variant.hidden_hands:
                final = age > PROVISIONAL_PLANTINGS
            else:
                final = last.turn.number - after.turn.number > 1 or age > 2 * PROVISIONAL_PLANTINGS
            if not final:
                return index
        return len(moves)

    def remarks(self, state: State, view: View) -> Iterable[Remark]:
        return remarks_on(self._compare(state, view), view)

    def answer(self, state: State, view: View, action_id: str, picks: Picks) -> Sequence[Move]:
        if action_id.startswith("credit-"):
            seat = int(action_id.removeprefix("credit-"))
            return [Credit(seat)] * (view.talers[seat - 1] - state.seat(seat).talers)
        return (
            []
            if action_id in ("share", "play-on") or action_id.startswith("keep-")
            else [move_from(self._variant, state, action_id, picks)]
        )

    def as_it_lies(self, state: State, view: View) -> Move | None:
        if state.over:
            return None
        held = holdings(state)
        lingering = Comparison(self._variant, state, view).lingering

        def lying(place: Place) -> Cards:
            seen = [card for card in view.zones.get(place, ()) if view.places.get(card) == place]
            unseen = (c for c in held if held[c] == place and c not in view.places and c not in view.gone)
            buried = [card for card in unseen if place.kind == "field" and seen and not is_stand_in(card)]
            return tuple(card for card in (*buried, *seen) if card not in lingering)

        seats = range(1, self._variant.players + 1)
        fields = []
        for seat in seats:
            three = tuple(lying(Place("field", seat, field)) for field in (1, 2, 3))
            fields.append(three if three[2] else three[: len(state.seat(seat).fields)])
        rows = tuple(lying(Place("row", seat)) for seat in seats)
        return Lay(rows, tuple(fields), tuple(lying(Place("traded", seat)) for seat in seats), lying(OFFER))

    def _compare(self, state: State, view: View) -> Comparison:
        """Most looks ask about the same state and the same cards as the last."""
        latest = self._latest
        if latest is None or latest.state is not state or latest.view.places is not view.places:
            latest = self._latest = Comparison(self._variant, state, view)
        return latest

    def _may_go_on(self, before: State, view: View) -> bool:
        """Whether anything speaks against the end."""
        unsure = last_deck(self._variant, before, view.piles) in (Deck.LASTS, Deck.MAY_BE_OUT)
        return not view.latest.over or unsure or self._played_on(self._compare(view.latest, view)) > 0

    def _may_be_hasty(self, before: State, move: Move, view: View) -> bool:
        """A harvest is read again if, just after it, a card is missing or a Taler too many shows."""
        if not isinstance(move, Harvest | Scoop):
            return False
        if isinstance(move, Harvest) and not move.field and self._has_a_run_gone(before, move, view):
            return True
        lying = (
            before.seat(move.seat).fields[move.field - 1][-1:]
            if isinstance(move, Harvest) and move.field
            else ()
        )
        if view.left_at((*lying, *cards_of(move)))[0] < view.moment - 2 * isinstance(move, Scoop):
            return False
        if all(map(is_stand_in, (*lying, *cards_of(move)))) and before.unseen_cards < view.vouched:
            return False
        latest = self._compare(view.latest, view)
        surpluses = [latest.surplus(seat) for seat in range(1, self._variant.players + 1)]
        surplus = max(surpluses) > 0 or (view.pays_at_once and min(surpluses) < 0)
        return surplus or bool(latest.cleared or Unseen(latest).settled_strays())

    def _has_a_run_gone(self, before: State, move: Harvest, view: View) -> bool:
        """The discard pile may settle before the field that its new card came from."""
        bean, soon = bean_of(move.unseen[0]), before.plantings + len(move.unseen) + MOST_PLANTED
        crops = (seat.crop for seat in view.latest.seats if seat.crop and seat.crop.field)
        if any(crop.bean == bean and before.plantings <= crop.plantings <= soon for crop in crops):
            return view.latest.plantings <= soon + MOST_PLANTED
        return any(bean_of(cleared.run[0]) == bean for cleared in self._compare(view.latest, view).cleared)

    def _examine_set_up(self, state: State, view: View) -> Findings[Move]:
        deal = self._deal(state, view)
        planted = sum(len(cards) for place, cards in view.zones.items() if place.kind == "field")
        if deal is None:
            return Findings(misfits=planted)
        return Findings(planted + 1, leads=[Lead(deal, 0.0)])

    def _deal(self, state: State, view: View) -> Deal | None:
        if self._variant.hidden_hands:
            return None if len(view.unlocated) > self._variant.players else Deal()
        rows = [view.zones[Place("row", seat)] for seat in range(1, self._variant.players + 1)]
        # The first player often plants as soon as their own cards are down.
        first = state.turn.seat
        planted = (*view.zones[Place("field", first, 1)], *view.zones[Place("field", first, 2)])
        if len(planted) <= MOST_PLANTED and len(planted) + len(rows[first - 1]) == ROW_CARDS:
            rows[first - 1] = planted + rows[first - 1]
        return Deal(tuple(rows)) if all(len(row) == ROW_CARDS for row in rows) else None

    def _strain(self, comparison: Comparison) -> float:
        state, view = comparison.state, comparison.view
        strain = MISSING_REVEAL * comparison.missing_reveals + LEFT_LYING * comparison.withdrawn
        strain += DUMPED * comparison.dug_out + UNVOUCHED * max(view.vouched - state.unseen_cards, 0)
        strict = view.pays_at_once and view.calm and not state.over
        owed = UNPAID_TALER if strict else OWED_TALER * any(view.talers)
        turn_over = state.turn.drawn >= DRAWN_CARDS
        for card in Unseen(comparison).settled_strays():
            strain += DUMPED if view.places.get(card) == DISCARD else STRAY if turn_over else IN_THE_AIR
            strain += UNLIFTED * (card in view.overdue and comparison.held.get(card, DECK).kind == "row")
        for seat in range(1, self._variant.players + 1):
            surplus = comparison.surplus(seat)
            strain += SURPLUS_TALER * surplus if surplus > 0 else owed * -surplus
        for card in comparison.lingering:
            # A run that is harvested by rule may lie there for a while, but not just one card of it.
            bean, crop = self._variant.beans[bean_of(card)], state.seat(view.places[card].seat).crop
            overshot = crop is not None and card in crop.cards and len(crop.cards) > bean.first_pay
            strain += LEFT_LYING * (bean.deck != "single" or (overshot and len(comparison.lingering) == 1))
        unshuffled = view.piles.shuffled_pass == state.pile.pass_number < self._variant.passes
        return strain + OVERDUE_STEP * unshuffled

    def _ending(self, comparison: Comparison) -> tuple[Lead[Move] | None, bool]:
        """The end, if it may have come, and whether it must have."""
        state, view = comparison.state, comparison.view
        deck = last_deck(self._variant, state, view.piles)
        if deck is Deck.LASTS:
            return None, False
        waiting = [card for card, place in comparison.held.items() if place.kind in ("offer", "traded")]
        ended = view.latest.over and deck is not Deck.MAY_BE_OUT
        if not (view.calm or ended):
            return None, False
        if comparison.unseen_new or any(not (view.waited and view.has_left(card)) for card in waiting):
            return None, False
        if deck is Deck.MAY_BE_OUT:
            return (Lead(End(), UNSURE_END_COST, unchecked=True) if comparison.cleared else None), False
        # In step 4 the game stops with the last card; after step 2 there may be one more trade.
        all_drawn = state.turn.drawn > 0 and deck_size(self._variant, state)[1] <= 0
        stopped = all_drawn and not comparison.strays and not comparison.missing_reveals
        if deck is Deck.COUNTED_OUT:
            due = view.still_s >= ASK_IF_OVER_S or (stopped and not view.piles.deck_runs_out)
        else:
            due = view.waited or stopped
        # The last harvest is no way to pay for Talers that lay on a track before it.
        lying = () if view.latest.over else map(min, view.talers, self._rules.scores(view.latest))
        unpaid = sum(max(count - seat.talers, 0) for count, seat in zip(lying, state.seats, strict=False))
        # The last card may have gone straight into a harvest, which is then no tidying up.
        counted = not self._variant.hidden_hands and not state.turn.drawn and comparison.cleared
        unrevealed = min(deck_size(self._variant, state)[0], REVEALED_CARDS - state.turn.revealed)
        cost = END_COST + SURPLUS_TALER * unpaid + (MISSING_REVEAL * max(unrevealed, 0) if counted else 0)
        return (Lead(End(), cost) if due or ended or comparison.cleared else None), due or ended

    def _played_on(self, comparison: Comparison) -> float:
        view = comparison.view
        signs = len(comparison.unseen_new) + sum(isinstance(move, Plant | Trade) for move in comparison.plain)
        signs += sum(max(comparison.surplus(seat), 0) for seat in range(1, self._variant.players + 1))
        signs += self._variant.hidden_hands and view.piles.deck == "there" and view.piles.deck_runs_out
        # Nobody trades after the last draw, so a card that leaves a row with a run is then being tidied up.
        signs += (not comparison.state.turn.drawn) * sum(
            bean_of(card) == bean_of(cleared.run[0])
            and view.left_at((card,))[0] == view.left_at(cleared.run)[0]
            for cleared in comparison.cleared
            for card in comparison.strays
        )
        drawn_on = len(comparison.unseen_new) >= DRAWN_CARDS
        return min(PLAYED_ON * signs, MOST_PLAYED_ON) + MISFIT * comparison.misfits * drawn_on
