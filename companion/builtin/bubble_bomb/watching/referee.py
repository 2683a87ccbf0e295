"""Runs a game of Bubble Bomb: set-up, play, a verdict, the claimant's steps, a countdown, and play again."""

from collections.abc import Callable, Sequence

from companion.builtin.bubble_bomb.phone import forms as by_hand
from companion.builtin.bubble_bomb.rules.engine import Standings
from companion.builtin.bubble_bomb.rules.moves import Move
from companion.builtin.bubble_bomb.watching.judge import GRACE_NS, Hearing, note_places
from companion.builtin.bubble_bomb.watching.last_boom import COUNTS, TOO_EARLY
from companion.builtin.bubble_bomb.watching.outlook import outlook_of
from companion.builtin.bubble_bomb.watching.play_state import BLIND_NS, PlayState
from companion.builtin.bubble_bomb.watching.pronouncing import (
    ask_about,
    hear,
    note_runner_up,
    pronounce_answered,
    settle_the_last_boom,
)
from companion.builtin.bubble_bomb.watching.race import PHOTO_FINISH_NS
from companion.builtin.bubble_bomb.watching.revising import ask_about_tie, follow_log, look_back, rule_on
from companion.builtin.bubble_bomb.watching.rival import Rival
from companion.builtin.bubble_bomb.watching.strays import Strays
from companion.games.display import Picks
from companion.log.entries import Header, Player
from companion.log.ledger import Ledger, Step
from companion.referee.buzzers import BY_MISTAKE
from companion.referee.referee import Outlook, Press
from companion.table.evidence import Evidence, Glimpse


class ClaimReferee:
    def __init__(
        self, header: Header, ledger: Ledger[Standings, Move], elapsed_ms: Callable[[int], int]
    ) -> None:
        self._play = PlayState(header, ledger, elapsed_ms)
        self._rivals = [
            Rival(computer, self._play.rules, ledger) for computer in header.setup.computers or ()
        ]
        self._strays = Strays(header.setup)
        self._places: dict[str, Glimpse] = {}

    def observe(self, evidence: Evidence) -> None:
        play = self._play
        play.frames.append(evidence)
        while evidence.at_ns - play.frames[0].at_ns > GRACE_NS + BLIND_NS and len(play.frames) > 2:
            play.frames.popleft()
        for hearing in play.race.waiting:
            hearing.observe(evidence)
        note_places(self._places, evidence)
        look_back(play, evidence)
        strays = self._strays.observe(evidence)
        if not play.started:
            play.setting_up.observe(evidence)
            if not play.setting_up.faults and not play.held:
                play.count_down(evidence.at_ns)
        elif play.pause is not None:
            play.pause.observe(evidence)
            for press, claim in play.pause.take_false_booms(evidence.at_ns):
                play.ledger.record(Step(claim), at_ms=play.elapsed_ms(press.at_ns))
                play.lock(press.seat, press.at_ns)
            play.end_pause_if_done(evidence.at_ns)
        elif not play.ledger.winners:
            for notice in strays:
                play.notify(notice)

    def press(self, press: Press) -> None:
        play = self._play
        if press.seat not in play.setup.people or play.is_locked(press) or play.questions.holds(press.seat):
            return
        is_new, hearing = (
            play.race.remember(press),
            Hearing(press, play.frames, set(play.scored), self._places),
        )
        winner = play.pause.winner if play.pause else None
        if winner is not None and press.at_ns - winner.at_ns < PHOTO_FINISH_NS:
            if is_new:
                note_runner_up(play, press, winner)
                play.doubts.pass_over([hearing], winner)
        elif not play.ledger.winners:
            play.race.enter(hearing)

    def tick(self, now_ns: int) -> None:
        play = self._play
        play.now_ns = max(play.now_ns, now_ns)
        hear(play, play.now_ns)
        play.end_pause_if_done(play.now_ns)
        if play.last_boom and play.last_boom.is_due(play.now_ns):
            ask_about(play, play.last_boom)
        # A press that is still undecided came first.
        if play.started and not (play.race.waiting or play.questions or play.last_boom):
            for rival in self._rivals:
                rival.score_if_due()

    def act(self, action_id: str, picks: Picks) -> None:
        play = self._play
        if action_id == "play-on":
            play.count_down(play.now_ns)
        elif action_id in (COUNTS, TOO_EARLY):
            settle_the_last_boom(play, counts=action_id == COUNTS, by_hand=True)
        elif play.questions and not play.ledger.winners:
            answered = play.questions.answer(action_id)
            play.doubts.open = [doubt for doubt in play.doubts if doubt.press != answered]
            pronounce_answered(play)
        elif action_id in (*by_hand.VERDICTS, BY_MISTAKE) and (doubt := play.asked_about):
            rule_on(
                play, doubt, None if action_id == BY_MISTAKE else by_hand.claim(action_id, doubt.press.seat)
            )
        elif play.verdict is not None:
            ruled, ruling = play.verdict.entry, play.verdict.ruling(action_id, picks)
            if doubt := next(
                (doubt for doubt in play.doubts if play.doubts.entry_for(doubt.press) is ruled), None
            ):
                rule_on(play, doubt, ruling)
            else:
                play.ledger.correct(ruled.seq, Step(ruling, by_hand=True) if ruling else None)
                follow_log(play, taken_back=True)
            ask_about_tie(play, ruled.at_ms)

    def hold_start(self, *, held: bool) -> None:
        play = self._play
        # With a camera the set-up starts the race, and alone a tap does.
        if play.held and not (held or play.started or play.rules.is_timed) and play.is_blind:
            play.count_down(play.now_ns)
        play.held = held

    def waiting_presses(self) -> Sequence[Press]:
        play = self._play
        presses = play.questions.presses
        if doubt := play.asked_about:
            presses.append(doubt.press)
        if play.last_boom:
            presses.append(play.last_boom.hearing.press)
        return list(dict.fromkeys(presses))

    def ask_again(self, presses: Sequence[Press]) -> None:
        play = self._play
        play.started, play.pause = True, None
        for press in presses:
            self.press(press)
        hear(play, None)

    def change_players(self, players: Sequence[Player]) -> None:
        self._play.race.change_players(players)

    def log_changed(self, *, taken_back: bool) -> None:
        follow_log(self._play, taken_back=taken_back)

    def finish(self) -> None:
        play = self._play
        hear(play, None)
        pronounce_answered(play, guessing=True)
        if play.last_boom:
            ask_about(play, play.last_boom)
            settle_the_last_boom(play, counts=True, by_hand=False)

    def outlook(self) -> Outlook:
        return outlook_of(self._play)
