"""What phones and lamps show of a game of Bubble Bomb."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from companion.builtin.bubble_bomb.watching.play_state import BEAT_NS, PlayState
from companion.builtin.bubble_bomb.watching.questions import hands_away, question_about
from companion.games.display import Board, Form, Prompt
from companion.referee.referee import Outlook
from companion.wording import say


def outlook_of(play: PlayState) -> Outlook:
    board = _board(play)
    prompts = tuple(notice for until_ns, notice in play.notices if until_ns > play.now_ns)
    verdict = play.verdict
    if play.questions and not play.ledger.winners:
        hands_off = replace(board, headline=say("bubble-bomb.hands-off"))
        question = play.questions.prompt(play.doubts.unasked(), blind=play.is_blind)
        return Outlook(hands_off, (question, *prompts), takes_presses=True, clock_s=play.clock_s)
    if verdict and (verdict.entry.unchecked or play.pause or play.now_ns < verdict.until_ns):
        being_checked = any(play.doubts.entry_for(press) is verdict.entry for press in play.doubts.unasked())
        prompts = (verdict.prompt(being_checked=being_checked), *prompts)
    if (doubt := play.asked_about) and doubt.likely_false:
        prompts = (
            question_about(doubt.likely_false) if doubt.asked else hands_away(doubt.press.seat),
            *prompts,
        )
    if play.last_boom and play.last_boom.asked:
        prompts = (play.last_boom.prompt, *prompts)
    outlook = Outlook(board, prompts, takes_presses=True, clock_s=play.clock_s)
    if play.ledger.winners:
        return outlook
    if play.held and not play.started:
        return replace(outlook, board=replace(board, headline=say("bubble-bomb.learn-first")))
    if not play.started and not play.is_blind:
        start = Form("play-on", say("bubble-bomb.start-anyway"))
        steps = _with_action(list(play.setting_up.faults.values()), start)
        return replace(outlook, board=replace(board, headline=say("bubble-bomb.set-up")), prompts=steps)
    if not play.started and play.rules.is_timed:
        start = Form("play-on", say("bubble-bomb.clock.start"))
        ready = Prompt("step", "start-clock", say("bubble-bomb.clock.ready"), actions=(start,))
        return replace(
            outlook, board=replace(board, headline=say("bubble-bomb.set-up")), prompts=(ready, *prompts)
        )
    if play.pause is not None:
        play_on = Form("play-on", say("bubble-bomb.play-on"))
        steps = _with_action([chore.prompt for chore in play.pause.chores], play_on)
        prompts = tuple(sorted((*steps, *prompts), key=lambda prompt: prompt.kind != "question"))
        if play.sets_own_pace:
            return replace(outlook, prompts=prompts, live_seats=play.setup.people)
        return replace(outlook, board=replace(board, headline=say("bubble-bomb.hands-off")), prompts=prompts)
    if play.now_ns < play.go_ns:
        beats = -((play.now_ns - play.go_ns) // BEAT_NS)
        return replace(outlook, board=replace(board, headline=say("bubble-bomb.ready")), countdown=beats)
    live = tuple(seat for seat in play.setup.people if play.locked_until_ns.get(seat, 0) <= play.now_ns)
    return replace(outlook, live_seats=live)


def _board(play: PlayState) -> Board:
    return play.rules.board(msgspec.structs.replace(play.ledger.state, face_up=play.bombs_in_view()))


def _with_action(steps: Sequence[Prompt], action: Form) -> tuple[Prompt, ...]:
    """The way past a list of steps is offered once, with the last."""
    return (*steps[:-1], *(replace(last, actions=(action,)) for last in steps[-1:]))
