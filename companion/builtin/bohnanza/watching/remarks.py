"""What there is to say about the table, apart from illegal moves."""

import math
from collections.abc import Iterator

from companion.builtin.bohnanza.phone.forms import count_hands_form, needs_hand_sizes
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.places import DECK, Place, card_name, place_of, shown
from companion.builtin.bohnanza.rules.state import ROW_CARDS, State, is_last_pass
from companion.builtin.bohnanza.rules.variant import Variant
from companion.builtin.bohnanza.watching.harvests import lying_crop
from companion.builtin.bohnanza.watching.rows import Rows
from companion.builtin.bohnanza.watching.talers import surplus
from companion.games.display import Fix, Form, Prompt
from companion.referee.turns.watcher import FOUL_AFTER_S, Remark
from companion.table.history import History
from companion.wording import Phrase, say

# A reminder waits until it is plain that somebody has forgotten, and is not just slow.
REMIND_AFTER_S = 12.0
ASK_IF_OVER_S = 10.0


class Remarks:
    def __init__(self, variant: Variant, history: History, rows: Rows) -> None:
        self._variant, self._history, self._rows = variant, history, rows
        self._seats = range(1, variant.players + 1)

    def on(self, state: State, still_s: float, *, may_be_over: bool) -> Iterator[Remark]:
        if not state.dealt:
            yield from self._set_up()
        elif needs_hand_sizes(self._variant, state):
            actions = (count_hands_form(state), Form("share", say("bohnanza.ask.share")))
            yield Remark(
                Prompt("question", "hand-sizes", say("bohnanza.ask.hands"), None, (), actions, "share")
            )
        if state.over:
            return
        yield from self._other_deck()
        for seat in (
            self._seats if state.dealt and not (may_be_over and is_last_pass(self._variant, state)) else ()
        ):
            yield from self._row(state, seat)
            yield from self._reminders(state, seat)
        if (card := state.needless_cover) and (seat := place_of(state, card).seat):
            yield _notice(
                "needless-cover",
                seat,
                say("bohnanza.notice.needless-cover", seat=seat, bean=card_name(card)),
                1.0,
            )
        if may_be_over and still_s >= ASK_IF_OVER_S and not state.offer:
            actions = (Form("end", say("common.yes")), Form("play-on", say("common.no")))
            # With nothing to shuffle but the last harvests, most tables stop.
            few = len(state.pile.beans) <= ROW_CARDS and not is_last_pass(self._variant, state)
            text = say("bohnanza.ask.deck-out")
            yield Remark(Prompt("question", "deck-out", text, None, (), actions, "end" if few else "play-on"))

    def _set_up(self) -> Iterator[Remark]:
        zones = self._history.evidence.zones
        if not zones[DECK.zone].located:
            yield Remark(Prompt("step", "mat-unseen", say("bohnanza.setup.market")))
        for seat in self._seats:
            row = Place("row", seat).zone
            if not (zones[row].located and zones[Place("talers", seat).zone].located):
                yield Remark(Prompt("step", "mat-unseen", say("bohnanza.setup.mat", seat=seat), seat))
            elif (count := len(self._history.lying(row))) != ROW_CARDS:
                text = say("bohnanza.setup.row", seat=seat, count=count)
                yield Remark(Prompt("step", "row-size", text, seat, zone=row))

    def _other_deck(self) -> Iterator[Remark]:
        for clue in self._history.clues:
            bean = bean_of(clue.piece)
            if (
                clue.kind == "came"
                and bean not in self._variant.beans
                and "." in clue.piece
                and self._history.zone_of(clue.piece)
            ):
                yield _notice(
                    "other-deck",
                    None,
                    say("bohnanza.setup.other-deck", bean=card_name(clue.piece)),
                    FOUL_AFTER_S,
                )

    def _row(self, state: State, seat: int) -> Iterator[Remark]:
        row, player = Place("row", seat), state.seat(seat)
        if pairs := [pair for pair in self._rows.swapped(row.zone) if {*pair} <= {*player.row}]:
            # Of the cards that two others have swapped around, those two are the furthest apart.
            pair = max(pairs, key=lambda pair: abs(player.row.index(pair[0]) - player.row.index(pair[1])))
            fixes = tuple(Fix(shown(card), row.title, row.title) for card in pair)
            text = say("bohnanza.foul.reordered-row", seat=seat)
            seen = any(all(self._history.shows(card, row.zone) for card in one) for one in pairs)
            seen &= self._history.evidence.zones[row.zone].settled
            yield Remark(
                Prompt("foul", "reordered-row", text, seat, fixes, zone=row.zone),
                FOUL_AFTER_S if seen else math.inf,
            )
        waits = seat != state.turn.seat
        if player.owed > 0 and (waits or not state.plantings):
            # A card that hides under its neighbour looks just like one that was never drawn.
            text = say("bohnanza.notice.hidden-in-row", seat=seat, count=player.owed)
            notice = Prompt("notice", "hidden-in-row", text, seat, zone=row.zone)
            yield Remark(notice, FOUL_AFTER_S if waits else 1.0)

    def _reminders(self, state: State, seat: int) -> Iterator[Remark]:
        player, history = state.seat(seat), self._history
        count = history.backs.get(Place("talers", seat).zone, 0)
        more = surplus(history, state, seat, count) if self._variant.has_taler_pieces else 0
        track = history.evidence.zones[Place("talers", seat).zone].printed_slots
        if count >= track > 1 and more < 0:
            yield _notice("track-full", seat, say("bohnanza.notice.track-full", seat=seat), FOUL_AFTER_S)
        elif more < 0 and (player.talers < track or 0 < count < track):
            yield _notice("taler-owed", seat, say("bohnanza.notice.taler-owed", seat=seat, count=-more))
        elif more > 0 and len(player.fields) > 2:
            yield _notice("pay-field", seat, say("bohnanza.notice.pay-field", seat=seat))
        if lying_crop(history, state, seat):
            yield _notice("clear-field", seat, say("bohnanza.notice.clear-field", seat=seat), FOUL_AFTER_S)
        if player.received and state.turn.revealed == 0:
            yield _notice("still-to-plant", seat, say("bohnanza.notice.still-to-plant", seat=seat))


def _notice(code: str, seat: int | None, text: Phrase, after_s: float = REMIND_AFTER_S) -> Remark:
    return Remark(Prompt("notice", code, text, seat), after_s)
