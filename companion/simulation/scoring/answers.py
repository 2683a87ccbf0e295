"""Answers the referee's questions as an honest player would, from what the bots really did."""

from collections.abc import Callable

from companion.games.display import Picks, Prompt
from companion.match.match import Match
from companion.simulation.script import Script
from companion.wording import Phrase

# Time to hear a question, pick up a phone and tap.
ANSWER_AFTER_S = 4.0
# A question is about a press that came this shortly before it.
ASKED_WITHIN_S = 10.0

Answer = tuple[str, Picks] | None


def answer_questions(match: Match, script: Script, seconds: float) -> None:
    """Answer the most urgent question that has been open for long enough. Call it about once a second."""
    for prompt in match.outlook().prompts:
        if prompt.kind != "question" or seconds < _asked_s(match, prompt) + ANSWER_AFTER_S:
            continue
        if answer := true_answer(prompt, match, script, seconds):
            match.act(*answer)
            return


def true_answer(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    """None if people would not answer now."""
    if prompt.code not in _ANSWERS:
        raise LookupError(f"The bots cannot answer the question {prompt.code!r}.")
    return _ANSWERS[prompt.code](prompt, match, script, seconds)


def _asked_s(match: Match, prompt: Prompt) -> float:
    entries = reversed(match.ledger.entries)
    asked = (entry for entry in entries if (entry.kind, entry.code) == ("question", prompt.code))
    return next((entry.at_ms / 1000 for entry in asked), 0.0)


def _is_in_mid_move(script: Script, seconds: float) -> bool:
    """People finish a move that changes a score before they say what the scores are."""
    return any(
        move.start_s <= seconds < move.end_s and move.scores != script.scores_at(seconds)
        for move in script.played
    )


def _which_story(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    true = script.scores_at(seconds)
    for action in prompt.actions:
        outcome = action.title.values.get("outcome", action.title)
        parts = outcome.values["scores"] if isinstance(outcome, Phrase) else []
        said = [part.values for part in parts if isinstance(part, Phrase)] if isinstance(parts, list) else []
        if all(true[int(str(values["seat"])) - 1] == values["points"] for values in said):
            return action.id, {}
    return None


def _table_differs(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    mending = any(foul.put_right and foul.start_s <= seconds <= foul.end_s for foul in script.fouls)
    return "put-back" if mending else "as-it-lies", {}


def _check_scores(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    if _is_in_mid_move(script, seconds):
        return None
    for seat, (shown, true) in enumerate(zip(match.ledger.scores, script.scores_at(seconds), strict=True), 1):
        picks = {"seat": [str(seat)], "score": [str(true)]}
        if shown != true:
            offered = {choice.value for choice in prompt.actions[1].fields[1].choices}
            return ("set-score", picks) if str(true) in offered else None
    return "scores-right", {}


def _count_piles(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    if seconds < script.ended_s:
        return None
    return "count", {f"seat{seat}": [str(score)] for seat, score in enumerate(script.scores, 1)}


def _is_it_over(yes: str, no: str = "play-on") -> Callable[[Prompt, Match, Script, float], Answer]:
    return lambda prompt, match, script, seconds: (yes if seconds >= script.ended_s else no, {})


def _hand_sizes(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    picks = {f"hand{seat}": [str(size)] for seat, size in enumerate(script.hand_sizes, 1)}
    return "count-hands", picks


def _unseen_boom(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    """A press that did not count has no true answer."""
    asked_s = _asked_s(match, prompt)
    for move in reversed(script.played):
        if move.seat == prompt.seat and move.start_s < asked_s:
            return (move.kind, {}) if asked_s - move.start_s < ASKED_WITHIN_S else None
    return None


def _early_boom(prompt: Prompt, match: Match, script: Script, seconds: float) -> Answer:
    won = seconds >= script.ended_s and prompt.seat in script.winners
    return "boom-counts" if won else "boom-too-early", {}


_ANSWERS: dict[str, Callable[[Prompt, Match, Script, float], Answer]] = {
    "which-story": _which_story,
    "table-differs": _table_differs,
    "check-scores": _check_scores,
    "count-piles": _count_piles,
    "finished": _is_it_over("finish"),
    "deck-out": _is_it_over("end"),
    "game-over": _is_it_over("game-over", "still-playing"),
    "early-boom": _early_boom,
    "hand-sizes": _hand_sizes,
    "unseen-boom": _unseen_boom,
}
