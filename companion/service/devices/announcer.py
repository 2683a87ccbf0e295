"""What is said aloud, by the table's speaker and by phones that opt in. Nothing is said once it is untrue."""

import time
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from companion.games.shelf import find_game
from companion.log.entries import Entry
from companion.referee.referee import Said
from companion.service.devices.protocols import PreparingSpeaker, Speaker
from companion.service.play.guide import Lesson
from companion.service.play.snapshot import Announcement, MatchSnapshot, Sound
from companion.table.evidence import SECOND
from companion.wording import Phrase, Words, say

# Half a capture looks like a smaller one, and a turn may be revised: give the hand time to finish.
PROVISIONAL_DELAY_NS = SECOND
_MOST_LISTED = 4


class _Item(NamedTuple):
    text: Phrase
    sound: Sound
    about: int | str
    """The entry's number, the prompt's id, `_TURN` or `_LESSON`: it is true for as long as that stands."""
    due_ns: int


_TURN = "turn"
_LESSON = "lesson"


class Announcer:
    def __init__(self, speaker: Speaker, language: str) -> None:
        self.language = language
        self._speaker = speaker
        # Phones remember the last id that they spoke, also across a restart of the table.
        self._ids = count(time.time_ns() // 1_000_000)
        self._before: MatchSnapshot | None = None
        self._waiting: list[_Item] = []
        self._said: list[tuple[Announcement, _Item]] = []

    @property
    def announcements(self) -> tuple[Announcement, ...]:
        return tuple(announcement for announcement, _ in self._said)

    def follow(self, match: MatchSnapshot | None, now_ns: int) -> None:
        before, self._before = self._before, match
        if match is None or before is None or before.header.id != match.header.id:
            if before is not None:
                self._hush()
            self._note_lesson(None, match.lesson if match else None, now_ns)
            return
        new = match.entries[before.seq :]
        if any(entry.kind == "retraction" and entry.code != "revised" for entry in new) or any(
            entry.code == "corrected" for entry in new
        ):
            self._hush()
            self._note_said(before.outlook.card_understood, match.outlook.card_understood, now_ns)
            self._note_lesson(before.lesson, match.lesson, now_ns)
            self._note_said(before.outlook.card_question, match.outlook.card_question, now_ns)
            return
        self._drop({seq for entry in new if entry.kind == "retraction" for seq in entry.refers_to})
        self._drop(set(before.prompt_ids) - set(match.prompt_ids))
        if (asked := before.outlook.card_question) and asked != match.outlook.card_question:
            self._drop({f"said-{asked.number}"})
        self._note_said(before.outlook.card_understood, match.outlook.card_understood, now_ns)
        self._note_entries(new, before, _tunes(match), now_ns)
        self._note_lesson(before.lesson, match.lesson, now_ns)
        self._note_outlook(before, match, new, now_ns)
        self._note_said(before.outlook.card_question, match.outlook.card_question, now_ns)
        self._speak_due(match, now_ns)
        if match != before and isinstance(self._speaker, PreparingSpeaker):
            for item in self._waiting:
                words = Words(self.language, [player.name for player in match.header.players])
                self._speaker.prepare(words(item.text), self.language)

    def _note_said(self, before: Said | None, said: Said | None, now_ns: int) -> None:
        if said is not None and said != before:
            self._waiting.append(_Item(said.text, "", f"said-{said.number}", now_ns))

    def _note_lesson(self, before: Lesson | None, lesson: Lesson | None, now_ns: int) -> None:
        if before is not None and lesson != before:
            if now_ns < before.said_by_ns:
                self._drop({_LESSON})
            self._said = [(announcement, item) for announcement, item in self._said if item.about != _LESSON]
        if lesson is not None and lesson != before:
            self._waiting.append(_Item(lesson.rule.text, "", _LESSON, now_ns))

    def _note_entries(
        self, new: Sequence[Entry], before: MatchSnapshot, tunes: Mapping[str, str], now_ns: int
    ) -> None:
        retracted = {seq for entry in new if entry.kind == "retraction" for seq in entry.refers_to}
        scores, announced = before.scores, [prompt.text for prompt in before.outlook.prompts if prompt.spoken]
        for entry in new:
            sound = _sound_of(entry, scores, tunes)
            if sound is not None and entry.text in announced:
                self._speaker.play(tunes.get(sound, sound))
            elif sound is not None and entry.text is not None and entry.seq not in retracted:
                due_ns = now_ns + PROVISIONAL_DELAY_NS * entry.provisional
                self._waiting.append(_Item(entry.text, sound, entry.seq, due_ns))
            scores = entry.scores

    def _note_outlook(
        self, before: MatchSnapshot, match: MatchSnapshot, new: Sequence[Entry], now_ns: int
    ) -> None:
        verdicts = {entry.code for entry in new if entry.photo_finish}
        for key, prompt in zip(match.prompt_ids, match.outlook.prompts, strict=True):
            is_spoken = prompt.kind != "step" or prompt.spoken
            if key not in before.prompt_ids and is_spoken and prompt.code not in verdicts:
                self._waiting.append(_Item(prompt.text, "foul" if prompt.kind == "foul" else "", key, now_ns))
        board, later_ns = match.outlook.board, now_ns + PROVISIONAL_DELAY_NS
        if board.active_seat != before.outlook.board.active_seat:
            self._drop({_TURN})
            if board.active_seat is not None and not match.winners:
                self._waiting.append(_Item(board.headline, "turn", _TURN, later_ns))
        if match.winners and match.winners != before.winners:
            text = say("service.wins", seats=match.winners, count=len(match.winners))
            self._waiting.append(_Item(text, "win", match.head, later_ns))
        if match.outlook.countdown != before.outlook.countdown:
            if match.outlook.countdown:
                self._speaker.play("tick")
            elif before.outlook.countdown and match.outlook.live_seats:
                self._speaker.play("go")

    def _speak_due(self, match: MatchSnapshot, now_ns: int) -> None:
        for item in [item for item in self._waiting if item.due_ns <= now_ns]:
            self._waiting.remove(item)
            # The step may have moved on within the turn.
            text = match.outlook.board.headline if item.about == _TURN else item.text
            self._said = [*self._said, (Announcement(next(self._ids), text, item.sound), item)][
                -_MOST_LISTED:
            ]
            if item.sound:
                self._speaker.play(_tunes(match).get(item.sound, item.sound))
            words = Words(self.language, [player.name for player in match.header.players])
            self._speaker.say(words(text), self.language)

    def _drop(self, untrue: set[int] | set[str]) -> None:
        if any(item.about in untrue for _, item in self._said):
            self._speaker.cancel()
        self._said = [(announcement, item) for announcement, item in self._said if item.about not in untrue]
        self._waiting = [item for item in self._waiting if item.about not in untrue]

    def _hush(self) -> None:
        self._speaker.cancel()
        self._said, self._waiting = [], []


def _tunes(match: MatchSnapshot) -> Mapping[str, str]:
    """A game that names no tunes of its own gets the chime of a turn."""
    return {"score": "turn", "press": "turn", **find_game(match.header.setup.game).sounds}


def _sound_of(entry: Entry, scores_before: tuple[int, ...], tunes: Mapping[str, str]) -> Sound | None:
    if entry.photo_finish and entry.kind != "notice":
        return "foul" if entry.is_foul else tunes["press"]
    if entry.kind in ("move", "adjustment") and entry.scores != scores_before:
        return "score"
    return None
