"""Changes verdicts afterwards: by what the table shows later, or on people's word."""

import msgspec

from companion.builtin.bubble_bomb.rules.moves import BubbleBomb, Claim, FalseBoom, Move
from companion.builtin.bubble_bomb.watching.amends import amends
from companion.builtin.bubble_bomb.watching.hindsight import Hindsight
from companion.builtin.bubble_bomb.watching.judge import Judgement
from companion.builtin.bubble_bomb.watching.pause import Pause
from companion.builtin.bubble_bomb.watching.play_state import PlayState
from companion.builtin.bubble_bomb.watching.pronouncing import hear, pronounce_answered
from companion.builtin.bubble_bomb.watching.race import PHOTO_FINISH_NS
from companion.builtin.bubble_bomb.watching.verdict import ShownVerdict
from companion.log.clock import clock_s
from companion.log.entries import Entry
from companion.log.ledger import Step
from companion.referee.referee import Press
from companion.table.evidence import MS, SECOND, Evidence

# Whoever corrected a move is still in the list of moves.
AMENDS_NS = 30 * SECOND


def look_back(play: PlayState, evidence: Evidence) -> None:
    play.doubts.take_stale(evidence.at_ns)
    for doubt in play.doubts:
        if not play.ledger.winners and (found := doubt.observe(evidence)):
            _decide(play, doubt, found)
    pause = play.pause or play.last_pause
    for doubt in play.doubts:
        if doubt.passed_over and pause and pause.was_over_at(doubt.press, evidence.at_ns):
            play.pause = play.last_pause = None
            _hear_again(play, doubt.press)


def rule_on(play: PlayState, doubt: Hindsight, claim: Claim | None) -> None:
    """People's word on a press. No claim is a mistake, which like a doubtful foul is not logged."""
    judgement = Judgement(claim) if claim else Judgement(FalseBoom(seat=doubt.press.seat), sure=False)
    _decide(play, doubt, judgement, by_hand=True)


def _decide(play: PlayState, doubt: Hindsight, judgement: Judgement, *, by_hand: bool = False) -> None:
    """Settle a doubt. A false Boom that is not sure is left out of the log."""
    press, claim = doubt.press, judgement.claim
    play.doubts.open.remove(doubt)
    if case := play.questions.about(press):
        case.judgement = judgement
        if not judgement.sure:
            play.questions.drop(press)
        pronounce_answered(play)
    elif entry := play.doubts.entry_for(press):
        _revise(play, entry, claim if judgement.sure else None, by_hand=by_hand)
        if isinstance(claim, FalseBoom) and not play.doubts.rivals_of(press):
            _hear_again(play, press)
    elif isinstance(claim, FalseBoom):
        if judgement.sure:
            step: Step[Move] = Step(claim, by_hand=by_hand)
            play.ledger.record(step, at_ms=play.elapsed_ms(press.at_ns))
    elif not play.doubts.was_beaten(doubt):
        while rivals := play.doubts.rivals_of(press, tied=False):
            _revise(play, rivals[0], None)
        doubt.hearing.ruling, doubt.hearing.by_hand = judgement, by_hand
        play.pause = play.last_pause = None
        play.race.enter(doubt.hearing)
        _hear_again(play, press)
    if isinstance(claim, FalseBoom) and judgement.sure:
        play.lock(press.seat, press.at_ns)
    hear(play, play.now_ns)


def _hear_again(play: PlayState, first: Press) -> None:
    for hearing in play.doubts.take_passed_over(first):
        play.race.enter(hearing)


def _revise(play: PlayState, entry: Entry, claim: Claim | None, *, by_hand: bool = False) -> None:
    """Correct a verdict, and what is on show because of it."""
    old = play.ledger.step_of(entry).move
    if claim and isinstance(old, Claim):
        claim = msgspec.structs.replace(claim, tied=old.tied, face_up=old.face_up)
        if isinstance(claim, BubbleBomb) and isinstance(old, BubbleBomb):
            claim = msgspec.structs.replace(claim, contested=old.contested)
    play.ledger.correct(entry.seq, Step(claim, by_hand=by_hand) if claim else None)
    if verdict := play.verdict:
        shown = play.doubts.verdict_at(verdict.entry.seat, verdict.entry.at_ms)
        now = claim if claim and verdict.entry is entry else verdict.claim
        play.verdict = ShownVerdict(shown, now, verdict.until_ns) if shown else None
    pause = play.pause or play.last_pause
    if pause and old in pause.claims and claim != old:
        claims = [claim if other == old else other for other in pause.claims]
        true = [other for other in claims if other and not isinstance(other, FalseBoom)]
        play.pause = Pause(true, set(play.scored), pause.winner) if true and play.pause else None
        play.last_pause = None


def ask_about_tie(play: PlayState, at_ms: int) -> None:
    """Several presses of one tie may have counted on a guess. Each is asked about in turn."""
    for standing in play.ledger.standing:
        entry = standing.entry
        if entry.unchecked and abs(entry.at_ms - at_ms) * MS < PHOTO_FINISH_NS:
            claim = play.ledger.step_of(entry).move
            if isinstance(claim, Claim):
                play.verdict = ShownVerdict(entry, claim, play.now_ns)


def follow_log(play: PlayState, *, taken_back: bool) -> None:
    last, play.doubts.open = play.ledger.entries[-1], []
    play.last_boom = None
    if play.ledger.winners:
        play.questions.take_all()
    if last.kind == "adjustment" and not taken_back:
        return
    if taken_back:
        play.locked_until_ns.clear()
        play.scored.clear()
    under_way = play.pause
    # Alone, taking back a first move brings back the button that starts the clock.
    play.started = not play.rules.is_timed or bool(play.ledger.standing) or clock_s(play.ledger) is not None
    play.pause = play.last_pause = play.verdict = None
    if last.is_foul and last.seat is not None and not last.refers_to:
        play.lock(last.seat, play.now_ns)
    if taken_back:
        _amend(play, under_way)
    else:
        play.pause_for_last_entry()


def _amend(play: PlayState, under_way: Pause | None) -> None:
    """After a correction, steps that are done are not asked for again; only the difference is."""
    ledger = play.ledger
    retraction = next(entry for entry in reversed(ledger.entries) if entry.kind == "retraction")
    if under_way or any(ledger.entries[seq - 1].is_foul for seq in retraction.refers_to[:1]):
        play.pause_for_last_entry()
    stepping = {claim.seat for claim in play.pause.claims} if play.pause else set()
    latest = ledger.standing[-1].entry if ledger.standing else None
    if under_way and latest and latest.refers_to and latest.kind == "move":
        play.pause = under_way if ledger.step_of(latest).move in under_way.claims else None
    play.notices = []
    for notice in amends(ledger, retraction, play.setup.people):
        if notice.seat not in stepping:
            play.notify(notice, AMENDS_NS)
