"""Where one state and the table differ, and the plain moves that would close each gap."""

from dataclasses import dataclass
from functools import cached_property

from companion.games.bohnanza.fields import THIRD
from companion.games.bohnanza.moves import Buy, Draw, Move, Plant, Recognise, Reorder, Reveal, Scoop, Trade
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DECK, DISCARD, OFFER, Place, holdings, place_of, planted_on
from companion.games.bohnanza.state import DRAWN_CARDS, REVEALED_CARDS, Cards, State, is_stand_in, top_run
from companion.games.bohnanza.variant import Variant
from companion.games.bohnanza.watching.view import View

# The extra card of an overshot run is cleared away within about a turn.
OVERSHOOT_PLANTINGS = 6


@dataclass(frozen=True)
class Cleared:
    """A field whose top run has left."""

    field: Place
    run: Cards


class Comparison:
    def __init__(self, variant: Variant, state: State, view: View) -> None:
        self.variant, self.state, self.view = variant, state, view
        self.held = holdings(state)
        self.harvested = frozenset(state.pile.harvested)
        self.misfits = 0
        self.plain: list[Move] = []
        """Each accounts for a card that lies where the state does not have it."""
        self.draws: list[Draw] = []
        self.cleared: list[Cleared] = []
        self.returned: list[str] = []
        self.lingering: list[str] = []
        """Harvested by the rules, and still on their field."""
        self.unseen_new: list[str] = []
        """Cards from the deck that the state has yet to take."""
        self.withdrawn = 0
        for place, cards in view.zones.items():
            if place.kind == "field":
                self._compare_field(place, cards)
            elif place.kind == "row":
                self._compare_row(place, cards)
            elif cards and place.kind != "discard":
                self._compare_parking(place, cards)
        for seat in sorted(view.markers):
            if len(state.seat(seat).fields) < THIRD:
                self.misfits += 1
                self.plain.append(Buy(seat))

    @cached_property
    def strays(self) -> Cards:
        """Cards that have left a row or a parking place, or turned up on the discard pile, unexplained."""
        view = self.view
        left = [card for card, place in self.held.items() if place.kind != "field" and view.has_left(card)]
        left = [card for card in left if card not in view.trailed]
        if self.state.pile.pass_number != view.pass_number:
            return tuple(left)
        pile = self.state.pile
        doubtful = {card for crop in pile.doubtful for card in crop.cards}
        doubtful.update(card for card in pile.shuffled_in if card not in view.newcomers)
        unknown = (card for card in view.piles.dumped if card not in self.held and card not in self.harvested)
        return (
            *left,
            *(
                c
                for c in unknown
                if c not in doubtful and c not in view.trailed and bean_of(c) in self.variant.beans
            ),
        )

    @cached_property
    def missing_reveals(self) -> int:
        """Revealed cards that should have been planted by now, and were never seen."""
        state, turn, view = self.state, self.state.turn, self.view
        if self.variant.hidden_hands:
            return 0
        missing = state.lost_reveals + (turn.late_reveals if turn.revealed or view.waited else 0)
        if turn.drawn >= DRAWN_CARDS or (turn.drawn and view.waited):
            missing += max(REVEALED_CARDS - turn.revealed, 0)
        return missing

    @property
    def forgotten(self) -> int:
        if self.state.pile.pass_number != self.view.pass_number:
            return 0
        return len(self.view.known.difference(self.harvested, self.held, self.state.pile.shuffled_in))

    @property
    def unharvested(self) -> int:
        """Cards that the story so far has harvested, and that this state leaves in the air."""
        return sum(
            card in self.held and card in self.view.known for card in self.view.latest.pile.harvested[-12:]
        )

    @property
    def dug_out(self) -> int:
        """Cards that lie on the discard pile, and that this state has buried under other beans."""
        places = ((card, self.held.get(card, DECK)) for card in self.view.piles.dumped)
        return sum(
            place.kind == "field" and card not in top_run(planted_on(self.state, place))
            for card, place in places
        )

    def surplus(self, seat: int) -> int:
        return self.view.surplus(self.state, seat)

    def _is_news(self, card: str, place: Place) -> bool:
        """Whether a card that the view lists in a place has yet to get there; that is a misfit."""
        if self.held.get(card) == place:
            return False
        on_table = self.view.places.get(card) == place
        if card in self.harvested:
            back = on_table and (place.kind != "field" or self._has_returned(card, place))
            if back and place_of(self.state, card) == DECK:
                self.misfits += 1
                self.unseen_new.append(card)
                return True
            if back:
                self.returned.append(card)
                self.misfits += 1
            elif on_table:
                self.lingering.append(card)
            return False
        reshuffled = self.state.pile.pass_number != self.view.pass_number
        if not on_table and (
            reshuffled
            or (card in self.state.pile.shuffled_in and card not in self.view.latest.pile.shuffled_in)
        ):
            return False
        self.misfits += 1
        if card not in self.held:
            self.unseen_new.append(card)
        return True

    def _has_returned(self, card: str, field: Place) -> bool:
        """Unless it has been harvested once more since, and is just waiting to be cleared away."""
        since, crop = self.view.returned.get(card), self.state.seat(field.seat).crop
        return since is not None and not (crop and card in crop.cards and crop.plantings > since)

    def _step(self, card: str, place: Place, cards: Cards, move: Move) -> Move:
        """The move, unless the card was entered by hand, or was seen to go somewhere else first."""
        source = self.held.get(card, DECK)
        if source == DECK:
            for thought in cards:
                if is_stand_in(thought) and bean_of(thought) == bean_of(card):
                    return Recognise(thought, card)
        passed = self.view.passed.get(card, place)
        if passed == OFFER and source == DECK:
            return Reveal((card,))
        if passed.kind == "traded" and passed != place and source.kind in ("deck", "offer", "row", "loose"):
            return Trade(passed.seat, card)
        return move

    def _compare_parking(self, place: Place, cards: Cards) -> None:
        state = self.state
        own = state.seat(place.seat).received if place.seat else state.offer
        for card in cards:
            source = self.held.get(card, DECK)
            # Players hold out their own cards as they haggle, and put aside the revealed ones that they keep.
            shown_off = source.kind in ("row", "loose") and place.seat in (0, source.seat)
            kept = place.seat == state.turn.seat and source in (OFFER, DECK)
            if shown_off or (kept and source == OFFER) or not self._is_news(card, place):
                continue
            revealed = place == OFFER or (kept and not self.variant.hidden_hands)
            self.plain.append(
                self._step(card, place, own, Reveal((card,)) if revealed else Trade(place.seat, card))
            )

    def _compare_row(self, place: Place, cards: Cards) -> None:
        row = self.state.seat(place.seat).row
        if cards == row:
            return
        new = tuple(card for card in cards if self._is_news(card, place))
        if new:
            new = tuple(sorted(new, key=lambda card: self.view.arrivals.get(card, (0, 0))[1]))
            step = self._step(new[0], place, row, Draw(place.seat, new))
            if isinstance(step, Draw):
                self.draws.append(step)
            else:
                self.plain.append(step)
            return
        view = self.view
        seen = [
            card for card in cards if card in row and card not in view.unordered and card not in view.veiled
        ]
        expected = [card for card in row if card in seen]
        if seen != expected:
            order = iter(seen)
            firm = [card for card in seen if card not in view.excused]
            # An excused card may move among its like, but never ahead of a card whose place was clear.
            excused = [card for card in expected if card in firm] == firm and all(
                (a in firm) == (b in firm) for a, b in zip(seen, expected, strict=True)
            )
            self.misfits += 1
            self.plain.append(
                Reorder(place.seat, tuple(next(order) if c in seen else c for c in row), excused)
            )

    def _compare_field(self, place: Place, cards: Cards) -> None:
        planted = planted_on(self.state, place)
        if cards == planted and all(self.view.places.get(card) == place for card in top_run(cards)):
            return
        lingered = len(self.lingering)
        new = [card for card in cards if self._is_news(card, place)]
        run = top_run(planted)
        step = self._step(new[0], place, planted, Plant(place.seat, new[0], place.field)) if new else None
        if extra := self._overshoot(place, run, self.lingering[lingered:]):
            self.misfits += 1
            self.plain.append(Plant(place.seat, extra, place.field))
            return
        if self._is_left_over(place, cards, self.lingering[lingered:]):
            (stand_in,) = self.state.stand_ins((bean_of(cards[-1]),))
            self.misfits += 1
            planted_for_it = bool(run) and is_stand_in(run[-1])
            self.plain.append(
                Recognise(run[-1], cards[-1]) if planted_for_it else Plant(place.seat, stand_in, place.field)
            )
            return
        seen = self._without_buried(run)
        if not run or isinstance(step, Recognise) or not self._is_cleared(place, seen, new):
            self.plain += [step] if step else []
            self.withdrawn += self.view.waited and bool(run) and seen[-1] in self.view.gone
            return
        self.misfits += 1
        harvested = (*self.lingering[lingered:], *(card for card in self.returned if card in cards))
        left_behind = [card for card in harvested if bean_of(card) == bean_of(run[0])]
        crop = self.state.seat(place.seat).crop
        overshot = (
            crop is not None
            and (crop.bean, crop.field) == (bean_of(run[0]), place.field)
            and self.variant.beans[crop.bean].deck == "single"
            and crop.talers > 0
            and self.state.plantings - crop.plantings <= OVERSHOOT_PLANTINGS
        )
        alone = len(run) == 1 and not any(bean_of(card) == bean_of(run[0]) for card in self.strays)
        alone = alone and crop is not None and not self.view.came_after(run[0], crop.cards)
        if 0 < len(left_behind) <= len(run) and (overshot or left_behind[0] in self.lingering):
            self.plain.append(Recognise(run[-1], left_behind[0]))
        elif (overshot and alone) or self._is_rest_of_the_crop(place, run):
            self.plain.append(Scoop(place.seat, run))
        else:
            self.cleared.append(Cleared(place, run))

    def _is_rest_of_the_crop(self, place: Place, run: Cards) -> bool:
        """It lay on the run that was just harvested, and the arm hid that it went too."""
        view, crop = self.view, self.state.seat(place.seat).crop
        if crop is None or (crop.bean, crop.field) != (bean_of(run[0]), place.field):
            return False
        left_ns = view.left_at(crop.cards)[1]
        lay_on_it = all(view.planted_ns.get(card, left_ns) < left_ns for card in run)
        return (
            lay_on_it
            and self.state.plantings - crop.plantings <= len(run)
            and view.left_soon_after(run[-1], crop.cards)
        )

    def _without_buried(self, run: Cards) -> Cards:
        """A card that was planted beneath another never showed there, so nothing shows it leave."""
        view = self.view
        if not any(card in view.lay_on for card in run):
            return run
        return tuple(card for card in run if card in view.lay_on or card not in view.gone)

    def _overshoot(self, place: Place, run: Cards, lingering: list[str]) -> str | None:
        """A card that joined a run unseen, where the run has gone but for one card that was left behind."""
        view, crop = self.view, self.state.seat(place.seat).crop
        if (
            len(lingering) == 1
            and crop
            and lingering[0] in crop.cards
            and not (run and view.has_left(run[-1]))
        ):
            run = crop.cards
        there = [card for card in run if view.places.get(card) == place]
        if len(there) != 1 or len(run) < 2 or self.variant.beans[bean_of(run[0])].deck != "single":
            return None
        if not any(view.places.get(card) == DISCARD for card in (*run, *self.strays)):
            return None
        return next((card for card in self.strays if bean_of(card) == bean_of(run[0])), None)

    def _is_left_over(self, place: Place, cards: Cards, lingering: list[str]) -> bool:
        """One card of a harvest stays while play goes on, so one from a hidden hand went in its place."""
        crop, fields = self.state.seat(place.seat).crop, self.state.seat(place.seat).fields
        if not (self.variant.hidden_hands and crop and lingering and lingering == list(cards[-1:])):
            return False
        top = top_run(fields[place.field - 1])
        free = not top or (bean_of(top[-1]) == crop.bean) == is_stand_in(top[-1])
        landed = any(self.view.places.get(card) == DISCARD for card in crop.cards)
        return free and landed and cards[-1] in crop.cards and self.state.plantings > crop.plantings

    def _is_cleared(self, place: Place, run: Cards, new: list[str]) -> bool:
        view, bean = self.view, self.variant.beans[bean_of(run[0])]
        if new and view.lay_on.get(new[0]) == run[-1] and view.places.get(new[0]) != place:
            return False
        left = [card for card in run if view.has_left(card)]
        there = [card for card in run if view.places.get(card) == place and card not in view.veiled]
        if left and not there:
            all_talers = self.variant.cards_become_talers and bean.talers_for(len(run)) >= len(run)
            paid = all_talers or self.surplus(place.seat) > 0
            lifted = all(card in view.unlanded for card in left) and not new and not paid
            return not lifted or (view.waited and (len(run) > 1 or not self.variant.hidden_hands))
        if left:
            # The whole run goes, even if some of it is left lying.
            return bool(bean.talers_for(len(left))) and not any(card in view.unlanded for card in left)
        if there or not new or any(self._is_elsewhere(card, place) for card in run):
            return False
        # Stacked under a new card, or harvested before that came.
        if self.variant.forced_harvest and bean_of(new[0]) != bean.id:
            return True
        return any(bean_of(card) == bean.id and card in view.piles.dumped for card in self.strays)

    def _is_elsewhere(self, card: str, place: Place) -> bool:
        return self.view.places.get(card, place) != place
