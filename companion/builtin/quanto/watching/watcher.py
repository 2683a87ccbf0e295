"""Quanto's side of the turn referee: what each clue is worth, and what there is to say."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from companion.builtin.quanto.phone.board import headline
from companion.builtin.quanto.phone.forms import FINISH, count_form, entered
from companion.builtin.quanto.rules.cards import UNSEEN, is_unseen
from companion.builtin.quanto.rules.pieces import tile_id
from companion.builtin.quanto.rules.state import (
    Action,
    Cards,
    Finish,
    Move,
    Quanto,
    Rearrange,
    State,
)
from companion.builtin.quanto.rules.variant import variant_of
from companion.builtin.quanto.watching.origins import MIDDLE, Origin, Origins
from companion.builtin.quanto.watching.proof import patience_s, speaks_for_itself
from companion.builtin.quanto.watching.takes import takes
from companion.builtin.quanto.watching.trails import Trails, is_tile
from companion.builtin.quanto.watching.turns import in_the_middle
from companion.games.display import Form, Picks, Prompt
from companion.games.game import Setup
from companion.referee.turns.costs import PRICES, Cost
from companion.referee.turns.watcher import (
    FOUL_AFTER_S,
    Debt,
    Explanation,
    Remark,
    Told,
    Watcher,
    seat_and_name,
)
from companion.table.evidence import SECOND, Evidence, Presence
from companion.table.history import Clue, Kind
from companion.wording import say

NEW_CARD = Debt(1.5, PRICES[Cost.UNEXPLAINED] + 1)
AT_A_SEAT = Debt(0.5, PRICES[Cost.UNEXPLAINED])
# A white sleeve looks like a gap in the display, but nothing else does.
LEFT, HIDDEN = Debt(0.5, 7.5), Debt(0.2, 1.0)
# A card of a Quanto lies near its owner, whose sleeve is often over it.
FADED = Debt(0.2, 1.5)
# Out of its place, though it changes no score: a tile, or a card of a fan that was swept up.
MISLAID = Debt(0.5, 3.0)
# A card that went onto a pile unseen shows when the one above it is paid.
SURFACED = Debt(0.5, 5.5)

# A move that is taken back is undone within this time.
TAKEN_BACK_NS = 30 * SECOND
# A card that is laid in the middle by mistake is taken up within this time, and elsewhere within twice that.
SECOND_THOUGHT_S = 6.0
# Most people have done the next small thing by then, and need no reminder.
FORGOTTEN_S = 6.0
# Nobody thinks this long about the last few cards of a game.
STOPPED_S = 20.0
# With more cards than this unplayed, a long pause is likelier a break than the end.
FEW_MISSING = 4
# A count under the camera that is further off than this is of something else, such as tidying up.
MOST_MISCOUNTED = 8
_AT_A_SEAT = ("catch", "score", "quanto")


@lru_cache(maxsize=512)
def _places(state: State) -> dict[str, str]:
    """Where every card that has come out is, and every tile that is taken."""
    places = {card: f"seat{seat}.score" for seat, cards in enumerate(state.captured, 1) for card in cards}
    places |= dict.fromkeys(state.display, "display") | dict.fromkeys(
        state.revealed + state.waiting, "reveal"
    )
    for seat, quanto in enumerate(state.quantos, 1):
        if quanto:
            places |= dict.fromkeys((tile_id(quanto.tile), *quanto.cards), f"seat{seat}.quanto")
    return places


class QuantoWatcher(Watcher[State, Move]):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self._variant, self._computers = variant_of(setup), setup.computer_seats
        self._cards = frozenset(self._variant.cards)
        self.history.longest_absence_ns = TAKEN_BACK_NS
        self.history.one_way = tuple(f"seat{seat}.catch" for seat in setup.seats)
        self._origins = Origins(self.history)

    def observe(self, evidence: Evidence) -> None:
        super().observe(evidence)
        self._origins.follow()

    def wants(self, kind: Kind, zone: str) -> bool:
        name = seat_and_name(zone)[1]
        if kind in ("hidden", "covered", "nudged"):
            return name in (("score", "catch", "deck") if kind == "nudged" else MIDDLE)
        return kind == "pause" or name in (("score",) if kind == "backs" else (*MIDDLE, *_AT_A_SEAT))

    def places(self, state: State) -> Mapping[str, str]:
        return {
            piece: zone
            for piece, zone in _places(state).items()
            if not zone.endswith("score") and not is_unseen(piece)
        }

    def merge_key(self, state: State) -> Hashable:
        lying = frozenset(state.display), frozenset(state.revealed), frozenset(state.waiting), state.unshown
        quantos = tuple(quanto and (quanto.tile, len(quanto.cards)) for quanto in state.quantos)
        return state.turn, state.due, state.deck, state.hands, lying, quantos

    def debt(self, state: State, clue: Clue) -> Debt | None:
        debt = self._debt(state, clue)
        if debt in (NEW_CARD, AT_A_SEAT, LEFT) and debt and not is_tile(clue.piece):
            return Debt(debt.at_first, debt.at_last, self._origins.next_refill_ns(clue))
        return debt

    def _debt(self, state: State, clue: Clue) -> Debt | None:
        place, (seat, name) = _places(state).get(clue.piece), seat_and_name(clue.zone)
        if clue.kind == "backs":
            return MISLAID if clue.count and not state.piles[seat - 1] and state.due != "over" else None
        if clue.kind != "came":
            return self._of_a_card_that_went(state, clue)
        if is_tile(clue.piece):
            if place == clue.zone or state.due == "over":
                return None
            return AT_A_SEAT if state.quantos[seat - 1] else MISLAID
        if place is None:
            return self._of_a_new_card(state, clue)
        if state.due == "over":
            return MISLAID if name == "catch" and place in MIDDLE else None
        if place in MIDDLE and not seat:
            return MISLAID if clue.piece in state.revealed and name == "display" else None
        if not place.endswith("score"):
            return None if place == clue.zone else LEFT
        # Cards move between the piles when a 1 is paid.
        owed = seat == state.last_paid and state.last_one in self.history.came_ns("display")
        paid = name != "quanto" and (seat == seat_and_name(place)[0] or owed)
        return None if paid else MISLAID if name == "score" else LEFT

    def _of_a_card_that_went(self, state: State, clue: Clue) -> Debt | None:
        place, (seat, name) = _places(state).get(clue.piece), seat_and_name(clue.zone)
        if place is None or not (place == clue.zone or (place in MIDDLE and not seat)):
            return None
        if clue.piece in state.waiting or name == "score" or (seat and state.due == "over"):
            return None
        if clue.kind == "hidden" or self._is_after_the_end(state, clue):
            return HIDDEN
        if seat and is_tile(clue.piece):
            return LEFT if clue.sure else MISLAID
        return FADED if seat and not clue.sure else MISLAID if seat or clue.kind == "covered" else LEFT

    def _is_after_the_end(self, state: State, clue: Clue) -> bool:
        if state.due != "over":
            return False
        came_ns = self.history.came_ns("display")
        return all(came_ns.get(card, 0) <= clue.latest_ns for card in state.display)

    def _of_a_new_card(self, state: State, clue: Clue) -> Debt | None:
        seat, name = seat_and_name(clue.zone)
        if clue.piece not in self._cards:
            return None
        quanto = state.quantos[seat - 1] if name == "quanto" else None
        under = quanto.cards if quanto else [card for cards in state.captured for card in cards]
        if (seat or state.due == "over") and any(map(is_unseen, under)):
            if name == "score" and seat in state.payers:
                return None
            if state.due == "over":
                return HIDDEN  # Tidying up shows what went onto the piles unseen.
            return MISLAID if quanto else LEFT if name == "catch" else SURFACED
        return MISLAID if not clue.sure else AT_A_SEAT if seat else NEW_CARD

    def explanations(
        self, state: State, clues: Sequence[Clue], hints: Sequence[Clue]
    ) -> Iterator[Explanation]:
        clues = [clue for clue in clues if clue.kind != "backs"]
        if state.due == "over" or not clues:
            return
        self._origins.follow()
        trails = Trails(self._variant, state, _places(state), clues, hints, self._origins)
        moves = chain(in_the_middle(trails), takes(trails))
        yield from filter(self._is_by_people, moves) if self._computers else moves
        for index, clue in enumerate(clues):
            if clue.kind == "came":
                yield from self._by_no_move(state, clue, clues[index + 1 :])

    def _is_by_people(self, explanation: Explanation) -> bool:
        """The computer announces its own actions, so none has to be guessed."""
        return not any(
            isinstance(move, Action) and move.seat in self._computers for move in explanation.moves
        )

    def _by_no_move(self, state: State, came: Clue, later: Sequence[Clue]) -> Iterator[Explanation]:
        """The card was put back, the display is not as the story has it, or people are tidying up."""
        card, place = came.piece, _places(state).get(came.piece)
        trail = [other for other in later if other.piece == card]
        again = next((other for other in trail if other.kind in ("came", "left")), None)
        slip = (Cost.UNUSUAL,) if is_tile(card) else (Cost.PUT_BACK,)
        if again and again.kind == "left" and card not in state.display:
            lain_s = (again.earliest_ns - came.latest_ns) / SECOND
            long = lain_s > SECOND_THOUGHT_S * (1 if came.zone in MIDDLE else 2)
            origin = self._origins.of(came) if came.zone == "display" else Origin.UNKNOWN
            dealt = came.zone == "display" and (state.due == "set-up" or origin is Origin.DECK)
            costs = (*slip, *(Cost.PAUSED, Cost.PAUSED) * long, *(Cost.FETCHED,) * dealt)
            costs += (Cost.UNUSUAL,) * (origin is Origin.PAST_THE_DECK)
            costs += (Cost.COINCIDENCE,) * self._origins.went_with_others(again)
            yield Explanation((), (came, *trail[: trail.index(again) + 1]), costs)
            # After a whole move that is taken back, it is in the hand again.
            if not place and trail[-1] is not again and trail[-1].kind == "left":
                yield Explanation((), (came, *trail), costs)
        elif came.zone not in MIDDLE:
            if not place and not self.history.shows(card, came.zone):
                buried = (Cost.STACKED,) * (1 + came.zone.endswith("score"))
                yield Explanation((), (came,), slip + buried)
        elif came.sure and card not in state.revealed and not trail:
            move = self._rearranged(state, card, (card,))
            yield Explanation(
                (move,), (came,), (Cost.PUT_BACK, Cost.UNUSUAL) if place else (Cost.UNEXPLAINED,)
            )
            if place and state.unplayed <= FEW_MISSING:
                yield Explanation((Finish(),), (), (Cost.UNSEEN,) * state.unplayed)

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
        return patience_s(told, self.history)

    def speaks_for_itself(self, told: Told[State, Move]) -> bool:
        return speaks_for_itself(told)

    def remarks(self, state: State, clues: Sequence[Clue], still_s: float) -> Iterator[Remark]:
        if state.due == "over":
            if state.missing:
                actions = (count_form(self._variant), Form("keep", say("quanto.ask.keep")))
                text = say("quanto.ask.count", count=state.missing)
                yield Remark(Prompt("question", "count-piles", text, actions=actions, best_guess="keep"))
            return
        if still_s >= STOPPED_S and (self.history.backs.get("deck") == 0 or not state.deck):
            guess = FINISH.id if state.unplayed <= FEW_MISSING else "play-on"
            actions = (FINISH, Form("play-on", say("quanto.ask.play-on")))
            text = say("quanto.ask.finished", count=state.unplayed)
            yield Remark(
                Prompt("question", "finished", text, actions=actions, best_guess=guess, yes_or_no=True),
                STOPPED_S / 2,
            )
        yield from self._about_the_last_action(state)
        yield from self._about_this_turn(state, clues)
        yield from self._about_tiles(state, clues)

    def _about_the_last_action(self, state: State) -> Iterator[Remark]:
        if state.payers and not self._is_paid(state):
            text = say("quanto.notice.pay", seats=state.payers, count=len(state.payers), seat=state.last_paid)
            yield Remark(Prompt("notice", "pay", text, state.last_paid), FOUL_AFTER_S)
        seat = state.last_taker
        if seat and state.captured[seat - 1][-1:] == (UNSEEN,):
            yield Remark(Prompt("notice", "unchecked", say("quanto.notice.unchecked", seat=seat), seat), 1.0)
        if seat and state.overlooked:
            text = say("quanto.notice.left-behind", seat=seat, number=state.overlooked)
            yield Remark(Prompt("notice", "left-behind", text, seat), FOUL_AFTER_S)

    def _is_paid(self, state: State) -> bool:
        for clue in reversed(self.history.clues):
            if clue.piece == state.last_one and clue.kind == "came":
                return False
            if clue.kind in ("came", "nudged") and seat_and_name(clue.zone)[0] == state.last_paid:
                return True
        return True

    def _about_this_turn(self, state: State, clues: Sequence[Clue]) -> Iterator[Remark]:
        if state.due in ("refill", "rainbow"):
            yield Remark(Prompt("notice", "refill", headline(self._variant, state), state.turn), FORGOTTEN_S)
        seat = state.turn
        laid = [
            c.piece
            for c in clues
            if c.kind == "came" and c.zone in (f"seat{seat}.catch", f"seat{seat}.quanto")
        ]
        laid = [piece for piece in laid if piece in self._cards and self.history.zone_of(piece)]
        if laid and all(card in state.display for card in laid):
            yield Remark(
                Prompt("step", "lay-your-card", say("quanto.step.lay-your-card", seat=seat), seat), 1.0
            )
        elif laid and not any(card in _places(state) for card in laid):
            yield Remark(
                Prompt("notice", "nothing-taken", say("quanto.notice.nothing-taken", seat=seat), seat),
                FORGOTTEN_S,
            )

    def _about_tiles(self, state: State, clues: Sequence[Clue]) -> Iterator[Remark]:
        busy = {seat_and_name(clue.zone)[0] for clue in clues if clue.piece in self._cards}
        for seat, quanto in enumerate(state.quantos, 1):
            spare = [tile for tile in self._tiles_at(seat) if quanto is None or tile != quanto.tile]
            if quanto and self.history.shows(tile_id(quanto.tile), "tiles"):
                text = say("quanto.notice.take-tile", seat=seat, tile=quanto.tile)
                yield Remark(Prompt("notice", "take-tile", text, seat), FORGOTTEN_S)
            elif spare and seat not in busy:
                text = say("quanto.notice.return-tile", seat=seat, tile=spare[0])
                yield Remark(Prompt("notice", "return-tile", text, seat), FORGOTTEN_S)

    def _tiles_at(self, seat: int) -> list[int]:
        lying = self.history.lying(f"seat{seat}.quanto")
        return [int(placed.face.shows["number"]) for placed in lying if placed.face.kind == "tile"]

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
                self._tiles_at(seat) or ([quanto.tile] if quanto else []),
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
