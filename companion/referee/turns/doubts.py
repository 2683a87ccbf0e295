"""What the turn referee asks when the camera cannot tell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from companion.games.display import Choice, Field, Form, Prompt
from companion.games.game import Rules
from companion.referee.turns.prompts import AS_IT_LIES
from companion.referee.turns.watcher import Remark, Told
from companion.wording import Phrase, say

WHICH_STORY, CHECK_SCORES, GAME_OVER = "which-story", "check-scores", "game-over"
TABLE_DIFFERS, UNDONE = "table-differs", "undone"
SET_SCORE, STILL_PLAYING, CARRY_ON = "set-score", "still-playing", "carry-on"
# The Taler or the refill that settles a doubt usually follows within this time.
ASK_AFTER_S = 6.0
MORE_POINTS_OFFERED = 20


def differing_seats(scores: Iterable[Sequence[int]]) -> list[int]:
    return [seat for seat, points in enumerate(zip(*scores, strict=True), 1) if len(set(points)) > 1]


def which_story(rules: Rules[Any, Any], stories: Sequence[tuple[Sequence[Told[Any, Any]], Any]]) -> Remark:
    """Each story is its moves and the state that they end in. The first is the best guess."""
    scores = [rules.scores(state) for _, state in stories]
    seats = differing_seats(scores)
    actions = []
    for index, (moves, _) in enumerate(stories):
        others = {told.move for other, _ in stories if other is not moves for told in other}
        own = [told for told in moves if told.move not in others]
        scoring = [told for told in own if rules.scores(told.before) != rules.scores(told.after)]
        title = say("referee.outcome", scores=_scores_of(seats, scores[index]))
        for told in (scoring or own)[:1]:
            title = say("referee.story", move=rules.describe(told.before, told.move), outcome=title)
        actions.append(Form(f"story-{index}", title))
    text = say("referee.which-story")
    return Remark(Prompt("question", WHICH_STORY, text, None, (), tuple(actions), actions[0].id), ASK_AFTER_S)


def table_differs() -> Remark:
    actions = (AS_IT_LIES, Form("put-back", say("referee.put-back")))
    text = say("referee.table-differs")
    asked = Prompt("question", TABLE_DIFFERS, text, None, (), actions, AS_IT_LIES.id, yes_or_no=True)
    return Remark(asked, ASK_AFTER_S)


def put_the_cards_back() -> Remark:
    actions = (Form(CARRY_ON, say("referee.carry-on")), AS_IT_LIES)
    return Remark(Prompt("step", UNDONE, say("referee.undone"), actions=actions))


def game_over(*, needs_an_answer: bool) -> Remark:
    """It does if a last count is to follow. Otherwise people may as well just tidy up."""
    actions = (Form(GAME_OVER, say("common.yes")), Form(STILL_PLAYING, say("referee.still-playing")))
    asked = Prompt("question", GAME_OVER, say("referee.game-over"), None, (), actions, GAME_OVER)
    return Remark(asked if needs_an_answer else replace(asked, kind="step", best_guess=None, urgent=True))


def check_scores(
    scores: Sequence[int], seats: Sequence[int], *, over: bool, countable: bool = True
) -> Iterator[Remark]:
    """After the game, people may also let the camera count, if they have won anything `countable`."""
    everyone = sorted(range(1, len(scores) + 1), key=lambda seat: seat not in seats)
    whose = tuple(Choice(str(seat), say("referee.player", seat=seat)) for seat in everyone)
    offered = range(max(scores) + MORE_POINTS_OFFERED + 1)
    numbers = tuple(Choice(str(number), say("referee.number", number=number)) for number in offered)
    score = Field("score", say("referee.score"), numbers, near=tuple(scores[seat - 1] for seat in everyone))
    fields = (Field("seat", say("referee.whose"), whose), score)
    actions = (Form("scores-right", say("common.yes")), Form(SET_SCORE, say("referee.set-score"), fields))
    parts = _scores_of(seats, scores)
    last = say("referee.last-count", scores=parts) if countable else say("referee.last-check", scores=parts)
    text = last if over else say("referee.check-scores", scores=parts)
    yield Remark(Prompt("question", CHECK_SCORES, text, None, (), actions, "scores-right"))
    for seat in seats if over and countable else ():
        yield Remark(Prompt("step", "spread-out", say("referee.spread-out", seat=seat), seat))


def _scores_of(seats: Iterable[int], scores: Sequence[int]) -> list[Phrase]:
    return [say("referee.seat-has", seat=seat, points=scores[seat - 1]) for seat in seats]
