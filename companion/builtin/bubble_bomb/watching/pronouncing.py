"""From presses to verdicts: which count, which are asked about, and what is logged for them."""

from collections.abc import Sequence

import msgspec

from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb, Claim, FalseBoom, Move
from companion.builtin.bubble_bomb.watching.hindsight import Hindsight
from companion.builtin.bubble_bomb.watching.judge import Hearing, Judgement
from companion.builtin.bubble_bomb.watching.last_boom import LastBoom
from companion.builtin.bubble_bomb.watching.pause import Pause
from companion.builtin.bubble_bomb.watching.play_state import BLIND_NS, NOTICE_NS, PlayState
from companion.builtin.bubble_bomb.watching.questions import Case, question_about
from companion.builtin.bubble_bomb.watching.verdict import ShownVerdict
from companion.games.display import Prompt
from companion.log.ledger import Step
from companion.referee.referee import Press
from companion.table.evidence import MS
from companion.wording import say


def hear(play: PlayState, now_ns: int | None) -> None:
    """Give every verdict that is due, in the order of the presses."""
    while leaders := play.race.leaders(now_ns):
        last_ns = max(hearing.press.at_ns for hearing in leaders)
        last_chance = now_ns is None or (play.is_blind and (not play.frames or now_ns > last_ns + BLIND_NS))
        judged = [(hearing, _judgement(play, hearing, last_chance=last_chance)) for hearing in leaders]
        verdicts = [
            (
                hearing,
                judgement._replace(sure=False) if _cannot_see(play, hearing, judgement) else judgement,
            )
            for hearing, judgement in judged
            if judgement is not None
        ]
        if len(verdicts) < len(judged):
            return
        play.race.waiting = [hearing for hearing in play.race.waiting if hearing not in leaders]
        tie = [
            Case(hearing.press, judgement, play.race.photo_finish(hearing.press), hearing.by_hand)
            for hearing, judgement in verdicts
            if _counts(play, hearing, judgement) and _can_be_logged(play, hearing, judgement)
        ]
        if _must_ask(play, tie):
            play.questions.add(tie)
            for doubt in play.doubts:
                doubt.holds_up_play |= doubt.press in play.questions.presses
        else:
            _pronounce(play, tie)
    _ask_about_guesses(play, at_once=now_ns is None)


def _ask_about_guesses(play: PlayState, *, at_once: bool) -> None:
    """Once the table has had its time to tell, or if the camera cannot read it."""
    for doubt in () if play.ledger.winners else play.doubts:
        unseen = play.is_blind or f"seat{doubt.press.seat}.chips" in play.frames[-1].blind
        if doubt.guess and not doubt.asked and (at_once or unseen or doubt.is_due(play.now_ns)):
            doubt.asked, question = True, question_about(doubt.guess)
            play.ledger.note("question", question.code, question.text, question.seat)


def _judgement(play: PlayState, hearing: Hearing, *, last_chance: bool) -> Judgement | None:
    """During the set-up or a pause, the frame after the press is awaited: it may show that to be over."""
    in_play = play.started and play.pause is None
    return hearing.judgement(last_chance=last_chance) or (hearing.at_once() if in_play else None)


def _cannot_see(play: PlayState, hearing: Hearing, judgement: Judgement) -> bool:
    """Whether a place that the verdict rests on is unreadable."""
    places = {f"seat{judgement.claim.seat}.chips", *["bombs"] * isinstance(judgement.claim, Boom)}
    return not hearing.ruling and bool(play.frames and places & play.frames[-1].blind)


def _counts(play: PlayState, hearing: Hearing, judgement: Judgement) -> bool:
    press = hearing.press
    if play.ledger.winners or play.is_locked(press) or play.questions.holds(press.seat):
        return False
    is_false = isinstance(judgement.claim, FalseBoom)
    excused = is_false and press.at_ns < play.excused_until_ns.get(press.seat, press.at_ns)
    if excused or play.doubts.is_repeated_by(press):
        return False
    if play.sets_own_pace:
        if not play.started:
            play.notify(Prompt("notice", "buzzer-works", say("referee.buzzer-works"), press.seat))
        return play.started
    if play.held and not play.started:
        return judgement.sure and not is_false
    if not play.started and not play.is_blind:
        return not play.setting_up.tries_the_buzzer(judgement)
    pause = play.pause or play.last_pause
    behind = any(doubt.passed_over for doubt in play.doubts.just_before(press))
    if pause is None or not (behind or pause.forbids(press, judgement.claim)):
        return True
    if is_false and judgement.sure:
        play.excuse(press)
        pause.excused[press] = judgement.claim
    elif not pause.is_repeated_by(judgement.claim):
        play.doubts.open.append(Hindsight(hearing))
        if _would_win(play, [judgement.claim]):
            play.last_boom = play.last_boom or LastBoom(hearing, judgement)
    play.notify(Prompt("notice", "too-early", say("bubble-bomb.too-early", seat=press.seat), press.seat))
    return False


def _can_be_logged(play: PlayState, hearing: Hearing, judgement: Judgement) -> bool:
    """Doubt is never an accusation."""
    if judgement.sure or play.is_blind:
        return True
    play.doubts.open.append(doubt := Hindsight(hearing, guess=judgement.claim))
    if doubt.likely_false:
        play.excuse(hearing.press)
    return doubt.likely_false is None


def _must_ask(play: PlayState, tie: Sequence[Case]) -> bool:
    """A best guess counts at once only if the camera has one, and it does not end the game."""
    if tie and play.questions.is_just_before(tie[0].press):
        return True
    if all(case.judgement.sure for case in tie):
        return False
    blind = play.is_blind or any(f"seat{case.press.seat}.chips" in play.frames[-1].blind for case in tie)
    return blind or _would_win(play, [case.judgement.claim for case in tie])


def _would_win(play: PlayState, claims: Sequence[Claim]) -> bool:
    state = play.ledger.state
    for claim in claims:
        state = play.rules.play(state, claim, let_stand=True)
    return bool(play.rules.winners(state))


def _pronounce(play: PlayState, tie: Sequence[Case]) -> None:
    contested = sum(isinstance(case.judgement.claim, BubbleBomb) for case in tie) > 1
    true_claims: list[Claim] = []
    # False Booms first: a chip that one of them returns is in the bag for the others to draw.
    for index, case in enumerate(
        sorted(tie, key=lambda case: not isinstance(case.judgement.claim, FalseBoom))
    ):
        press, (claim, sure) = case.press, case.judgement
        claim = msgspec.structs.replace(claim, tied=index > 0, face_up=play.bombs_in_view())
        if isinstance(claim, BubbleBomb):
            claim = msgspec.structs.replace(claim, contested=contested)
        step: Step[Move] = Step(claim, unchecked=not sure, by_hand=case.by_hand)
        entry = play.ledger.record(step, at_ms=play.elapsed_ms(press.at_ns), photo_finish=case.photo_finish)
        play.verdict = ShownVerdict(entry, claim, play.now_ns + NOTICE_NS)
        play.started, play.go_ns = True, 0
        play.pause = play.last_pause = None
        if isinstance(claim, FalseBoom):
            # Play stood still while the question was open.
            play.lock(press.seat, play.now_ns if case.by_hand else press.at_ns)
        else:
            true_claims.append(claim)
    if true_claims:
        winner, play.last_boom = tie[0].press, None
        # The counts that they name no longer hold.
        play.notices = [notice for notice in play.notices if notice[1].code != "amend"]
        # A point that was paid for a false Boom is in the bag, and may be drawn now.
        play.scored &= play.chips_on("points") | play.chips_on("chips")
        # The steps after an answer have their time from the answer.
        answered = any(case.by_hand for case in tie)
        play.pause = Pause(true_claims, set(play.scored), None if answered else winner)
        for doubt in play.doubts.take_before(winner, {claim.seat for claim in true_claims}):
            play.questions.drop(doubt.press)
        play.doubts.pass_over(play.race.take_runners_up(winner), winner)


def pronounce_answered(play: PlayState, *, guessing: bool = False) -> None:
    while not play.ledger.winners and (tie := play.questions.take_next(guessing=guessing)):
        _pronounce(play, tie)
        if play.pause is not None:
            for late in play.questions.take_all():
                play.notify(_runner_up(late.press, tie[0].press))


def ask_about(play: PlayState, last: LastBoom) -> None:
    if not last.asked:
        last.asked, question = True, last.prompt
        play.ledger.note("question", question.code, question.text, question.seat)


def settle_the_last_boom(play: PlayState, *, counts: bool, by_hand: bool) -> None:
    last, play.last_boom = play.last_boom, None
    if last is None:
        return
    press = last.hearing.press
    play.doubts.open = [doubt for doubt in play.doubts if doubt.press != press]
    if counts:
        _pronounce(play, [Case(press, last.judgement._replace(sure=True), (), by_hand)])


def note_runner_up(play: PlayState, press: Press, winner: Press) -> None:
    finish = play.race.photo_finish(winner)
    text, at_ms = _runner_up(press, winner).text, play.elapsed_ms(winner.at_ns)
    play.ledger.note("notice", "runner-up", text, press.seat, at_ms=at_ms, photo_finish=finish)


def _runner_up(press: Press, winner: Press) -> Prompt:
    text = say("bubble-bomb.runner-up", seat=press.seat, ms=round((press.at_ns - winner.at_ns) / MS))
    return Prompt("notice", "runner-up", text, press.seat)
