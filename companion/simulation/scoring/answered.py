"""Plays a game a second time, with people who answer questions and spread their scores out when asked."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random

from companion.match.match import Match
from companion.referee.referee import Press
from companion.simulation.scoring.answers import ANSWER_AFTER_S, answer_questions
from companion.simulation.scoring.tape import Event
from companion.simulation.script import Script
from companion.simulation.stage import Stage
from companion.simulation.trial import Camera, new_match
from companion.table.evidence import SECOND, Sighting

SPREAD_OUT = "spread-out"
"""The code of a prompt that asks its seat to spread its score out under the camera."""
# After the game, people wait this long for the result, and again after each thing that they were asked.
PATIENCE_S = 40.0
LONGEST_WAIT_S = 300.0
LOOK_EVERY_S = 1.0
# Laying out a row of cards with care takes twice as long as an ordinary reach.
SPREADING_PACE = 0.5


def was_asked(match: Match) -> bool:
    """Whether people who answer could have changed anything."""
    said = ((entry.kind, entry.code) for entry in match.ledger.entries)
    shown = ((prompt.kind, prompt.code) for prompt in match.outlook().prompts)
    return any(kind == "question" or code == SPREAD_OUT for kind, code in (*said, *shown))


def play_answered(
    script: Script, events: Iterable[Event], new_camera: Callable[[Stage], Camera], fps: float, seed: int
) -> Match:
    """`events` are those of the first time. `new_camera` is only needed if somebody spreads a score out."""
    match, last, looked_s = new_match(script), None, 0.0
    for event in events:
        if isinstance(event, Press):
            match.press(event)
            continue
        match.see(event)
        last, seconds = event, event.at_ns / SECOND
        if seconds >= looked_s + LOOK_EVERY_S:
            looked_s = seconds
            answer_questions(match, script, seconds)
            if script.ended_s <= seconds < script.tidied_s and _asked_to_spread(match):
                break
    if last is not None:
        _Epilogue(match, script, last, new_camera, seed).play(fps)
    match.finish()
    return match


def _asked_to_spread(match: Match) -> list[int]:
    return [prompt.seat for prompt in match.outlook().prompts if prompt.code == SPREAD_OUT and prompt.seat]


class _Epilogue:
    """The table after play. Once somebody has begun to tidy up, there is nothing left to spread out."""

    def __init__(
        self, match: Match, script: Script, last: Sighting, new_camera: Callable[[Stage], Camera], seed: int
    ) -> None:
        self._match, self._new_camera, self._seed = match, new_camera, seed
        self._still, self._from_s = replace(last.reading, motion=()), last.at_ns / SECOND
        begun = [gesture for gesture in script.gestures if gesture.start_s <= self._from_s]
        self._script = replace(script, gestures=begun, random=Random(seed), now_s=self._from_s)
        self._spreads = dict(script.spreads) if self._from_s < script.tidied_s else {}
        self._filmed: tuple[Stage, Camera] | None = None

    def play(self, fps: float) -> None:
        match, seconds, asked_s = self._match, self._from_s, self._from_s
        while seconds < min(asked_s + PATIENCE_S, self._from_s + LONGEST_WAIT_S):
            if any(prompt.kind == "question" for prompt in match.outlook().prompts):
                logged = len(match.ledger.entries)
                answer_questions(match, self._script, seconds)
                asked_s = max(asked_s, seconds) if len(match.ledger.entries) > logged else asked_s
            elif (
                match.ledger.winners
                and not _asked_to_spread(match)
                and seconds > asked_s + 2 * ANSWER_AFTER_S
            ):
                return
            for seat in _asked_to_spread(match):
                if seat in self._spreads:
                    asked_s = max(asked_s, self._spread(seat, seconds + ANSWER_AFTER_S))
            for _ in range(round(LOOK_EVERY_S * fps)):
                seconds += 1 / fps
                reading = (
                    self._filmed[1](self._filmed[0].at(seconds), seconds) if self._filmed else self._still
                )
                match.see(Sighting(round(seconds * SECOND), reading))

    def _spread(self, seat: int, start_s: float) -> float:
        """Gives the time at which it is done. Seats take turns, as one may owe another a card."""
        script = self._script
        script.now_s = max(script.now_s, start_s)
        for puts in self._spreads.pop(seat):
            script.carry(seat, puts, pace=SPREADING_PACE, neatly=True)
        stage = Stage(script, self._seed)
        self._filmed = stage, self._filmed[1] if self._filmed else self._new_camera(stage)
        return script.now_s
