"""Reminders and questions that follow from how the table lies. None names a card that is not in the state."""

from collections.abc import Iterator

from companion.games.display import Form, Prompt
from companion.games.quanto.board import headline
from companion.games.quanto.cards import UNSEEN
from companion.games.quanto.fit import is_half_made
from companion.games.quanto.forms import FINISH, count_form
from companion.games.quanto.play import ACTION_DUE
from companion.games.quanto.variant import Variant
from companion.games.quanto.view import Pending, View, number_on
from companion.games.stories import FOUL_AFTER_S, Remark
from companion.wording import say

# Most people have done the next small thing by then, and need no reminder.
FORGOTTEN_S = 6.0
# Nobody thinks this long about the last few cards of a game.
STOPPED_S = 20.0
# With more cards than this unplayed, a long pause is likelier a break than the end.
FEW_MISSING = 4


def remarks(variant: Variant, pending: Pending, view: View) -> Iterator[Remark]:
    state = pending.state
    if state.due == "over":
        if state.missing:
            actions = (count_form(variant), Form("keep", say("quanto.ask.keep")))
            text = say("quanto.ask.count", count=state.missing)
            yield Remark(Prompt("question", "count-piles", text, actions=actions, best_guess="keep"))
        return
    if view.still_s >= STOPPED_S and (view.deck_is_out or not state.deck):
        guess = FINISH.id if state.unplayed <= FEW_MISSING else "play-on"
        actions = (FINISH, Form("play-on", say("quanto.ask.play-on")))
        text = say("quanto.ask.finished", count=state.unplayed)
        yield Remark(Prompt("question", "finished", text, actions=actions, best_guess=guess), STOPPED_S / 2)
    yield from _about_the_last_action(pending, view)
    yield from _about_this_turn(variant, pending)
    yield from _about_tiles(pending)


def _about_the_last_action(pending: Pending, view: View) -> Iterator[Remark]:
    state = pending.state
    one = pending.history.middle.get(state.last_one)
    if state.payers and (one is None or view.piles_changed_ns[state.last_paid - 1] < one.at_ns):
        text = say("quanto.notice.pay", seats=state.payers, count=len(state.payers), seat=state.last_paid)
        yield Remark(Prompt("notice", "pay", text, state.last_paid), FOUL_AFTER_S)
    seat = state.last_taker
    if seat and state.captured[seat - 1][-1:] == (UNSEEN,):
        yield Remark(Prompt("notice", "unchecked", say("quanto.notice.unchecked", seat=seat), seat), 1.0)
    if seat and state.overlooked:
        text = say("quanto.notice.left-behind", seat=seat, number=state.overlooked)
        yield Remark(Prompt("notice", "left-behind", text, seat), FOUL_AFTER_S)


def _about_this_turn(variant: Variant, pending: Pending) -> Iterator[Remark]:
    state, seat = pending.state, pending.state.turn
    if state.due in ("refill", "rainbow"):
        yield Remark(Prompt("notice", "refill", headline(variant, state), seat), FORGOTTEN_S)
    laid = [visit for visit in pending.landings if visit.card in pending.known]
    if is_half_made(variant, pending, laid):
        yield Remark(Prompt("step", "lay-your-card", say("quanto.step.lay-your-card", seat=seat), seat), 1.0)
    alone = any(v.seat == seat and v.place != "score" and v.lying and v.sure for v in pending.landings)
    if alone and state.due in ACTION_DUE and not laid:
        text = say("quanto.notice.nothing-taken", seat=seat)
        yield Remark(Prompt("notice", "nothing-taken", text, seat), FORGOTTEN_S)


def _about_tiles(pending: Pending) -> Iterator[Remark]:
    busy = {visit.seat for visit in pending.landings}
    for seat, held in enumerate(pending.state.quantos, 1):
        tiles = [number_on(visit) for visit in pending.history.tiles if visit.seat == seat and visit.lying]
        spare = [tile for tile in tiles if held is None or tile != held.tile]
        if seat in busy:
            continue
        if held and held.tile not in tiles:
            text = say("quanto.notice.take-tile", seat=seat, tile=held.tile)
            yield Remark(Prompt("notice", "take-tile", text, seat), FORGOTTEN_S)
        elif spare:
            text = say("quanto.notice.return-tile", seat=seat, tile=spare[0])
            yield Remark(Prompt("notice", "return-tile", text, seat), FORGOTTEN_S)
