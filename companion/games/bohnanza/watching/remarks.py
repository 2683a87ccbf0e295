"""What there is to say about the table, apart from illegal moves."""

import math
from collections.abc import Iterator

from companion.games.bohnanza.forms import count_hands_form, needs_hand_sizes
from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import BANK, DISCARD, Place, card_name, place_of
from companion.games.bohnanza.state import ROW_CARDS, is_last_pass, top_run
from companion.games.bohnanza.watching.comparison import Comparison
from companion.games.bohnanza.watching.ending import Deck, last_deck
from companion.games.bohnanza.watching.view import View
from companion.games.display import Fix, Form, Prompt, Shown
from companion.games.stories import FOUL_AFTER_S, Remark
from companion.table.pieces import BACK
from companion.wording import Phrase, say

# A reminder waits until it is plain that somebody has forgotten, and is not just slow.
REMIND_AFTER_S = 12.0
# Some take their Talers first and scoop the beans up afterwards.
TALER_FIRST_S = 4.5
ASK_IF_OVER_S = 10.0


def remarks_on(comparison: Comparison, view: View) -> Iterator[Remark]:
    variant, state = comparison.variant, comparison.state
    for card in view.strangers[:1]:
        yield _notice(
            "other-deck", None, say("bohnanza.setup.other-deck", bean=card_name(card)), FOUL_AFTER_S
        )
    if not state.dealt:
        yield from _set_up(view)
    elif needs_hand_sizes(variant, state):
        actions = (count_hands_form(state), Form("share", say("bohnanza.ask.share")))
        yield Remark(Prompt("question", "hand-sizes", say("bohnanza.ask.hands"), None, (), actions, "share"))
    elif state.over and not view.tidying:
        yield from _last_count(comparison)
    elif not view.tidying:
        for seat in range(1, variant.players + 1):
            yield from _talers(comparison, view, seat)
            yield from _reminders(comparison, seat)
        if card := state.needless_cover:
            seat = place_of(state, card).seat
            text = say("bohnanza.notice.needless-cover", seat=seat, bean=card_name(card))
            yield from [_notice("needless-cover", seat, text, 1.0)] if seat else []
        planted = not state.offer and not any(seat.received for seat in state.seats)
        if (
            view.still_s >= ASK_IF_OVER_S
            and planted
            and last_deck(variant, state, view.piles) is Deck.MAY_BE_OUT
        ):
            actions = (Form("end", say("common.yes")), Form("play-on", say("common.no")))
            taken_away = view.piles.deck == "empty" and is_last_pass(variant, state)
            guess = "play-on" if taken_away else "end"
            yield Remark(
                Prompt("question", "deck-out", say("bohnanza.ask.deck-out"), None, (), actions, guess)
            )


def _notice(code: str, seat: int | None, text: Phrase, after_s: float = REMIND_AFTER_S) -> Remark:
    return Remark(Prompt("notice", code, text, seat), after_s)


def _last_count(comparison: Comparison) -> Iterator[Remark]:
    for seat, held in enumerate(comparison.state.seats, 1):
        if comparison.surplus(seat) > 0:
            shown = comparison.view.talers[seat - 1]
            text = say("bohnanza.ask.talers", seat=seat, shown=shown, counted=held.talers)
            actions = (
                Form(f"keep-{seat}", say("bohnanza.score", count=held.talers)),
                Form(f"credit-{seat}", say("bohnanza.score", count=shown)),
            )
            yield Remark(
                Prompt("question", "last-count", text, seat, (), actions, actions[0].id), FOUL_AFTER_S
            )


def _set_up(view: View) -> Iterator[Remark]:
    for seat in view.unlocated:
        text = say("bohnanza.setup.mat", seat=seat) if seat else say("bohnanza.setup.market")
        yield Remark(Prompt("step", "mat-unseen", text, seat or None))
    for place, cards in view.zones.items():
        if place.kind == "row" and len(cards) != ROW_CARDS and place.seat not in view.unlocated:
            text = say("bohnanza.setup.row", seat=place.seat, count=len(cards))
            yield Remark(Prompt("step", "row-size", text, place.seat))


def _talers(comparison: Comparison, view: View, seat: int) -> Iterator[Remark]:
    """More Talers showing than were earned is a foul; fewer is a notice."""
    variant, held = comparison.variant, comparison.state.seat(seat)
    surplus, track = comparison.surplus(seat), Place("talers", seat)
    if surplus > 0:
        runs = [top_run(field) for field in held.fields if field]
        standing = sum(variant.beans[bean_of(run[0])].talers_for(len(run)) for run in runs)
        hidden = any(place.seat == seat and place.kind in ("field", "talers") for place in view.unsure)
        in_the_air = any(view.gone.issuperset(run) for run in runs)
        after_s = math.inf if hidden or in_the_air else TALER_FIRST_S if surplus <= standing else FOUL_AFTER_S
        home = DISCARD if variant.cards_become_talers else BANK
        fixes = (Fix(Shown(BACK, say("bohnanza.score", count=1)), track.title, home.title),)
        text = say("bohnanza.foul.unearned-taler", seat=seat, count=surplus)
        yield Remark(Prompt("foul", "unearned-taler", text, seat, fixes), after_s)
    elif surplus < 0:
        yield _notice("taler-owed", seat, say("bohnanza.notice.taler-owed", seat=seat, count=-surplus))
    elif view.talers[seat - 1] < held.talers and seat in view.full_tracks:
        yield _notice("track-full", seat, say("bohnanza.notice.track-full", seat=seat), FOUL_AFTER_S)
    elif view.talers[seat - 1] > max(held.talers, 0):
        yield _notice("pay-field", seat, say("bohnanza.notice.pay-field", seat=seat))


def _reminders(comparison: Comparison, seat: int) -> Iterator[Remark]:
    state, view, held = comparison.state, comparison.view, comparison.state.seat(seat)
    if held.owed > 0 and view.piles.deck != "empty":
        text = say("bohnanza.notice.forgot-to-draw", seat=seat, count=held.owed)
        yield _notice("forgot-to-draw", seat, text, FOUL_AFTER_S)
    if any(view.places[card].seat == seat for card in comparison.lingering):
        yield _notice("clear-field", seat, say("bohnanza.notice.clear-field", seat=seat), 1.0)
    if held.received and state.turn.revealed == 0:
        yield _notice("still-to-plant", seat, say("bohnanza.notice.still-to-plant", seat=seat))
    # One reminder does for a table where everybody stacks.
    asked = min(view.stackers, key=lambda stacker: (stacker != state.turn.seat, stacker), default=None)
    if seat == asked and (comparison.strays or comparison.missing_reveals):
        yield _notice("fan", seat, say("bohnanza.notice.fan", seat=seat), FOUL_AFTER_S)
