"""A hint for one phone alone, and the look back on a match. It runs on the threads of those who ask."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from companion.errors import CompanionError
from companion.games.coach import Coach
from companion.games.display import Form
from companion.games.shelf import find_game
from companion.log.entries import Header
from companion.log.ledger import Ledger
from companion.match.seat.advice import advise
from companion.match.seat.open_hand import card_field, free_copies
from companion.match.seat.review import Moment, Review, review
from companion.match.seat.thinking import Position, Think
from companion.service.api import views
from companion.table.pieces import BACK
from companion.wording import Words, say
from web import records
from web.views import Form as FormView

# Of a hand that the rules do not count, this many cards are enough for a hint.
_MOST_SHOWN = 5


class Coaching:
    def __init__(self, ledger_of: Callable[[str], tuple[Header, Ledger[Any, Any]]], think: Think) -> None:
        self._ledger_of, self._think = ledger_of, think
        self._reviewing = threading.Lock()
        self._reviewed: tuple[tuple[str, int], list[Review]] | None = None

    def hint_form(self, match_id: str, seat: int, language: str) -> FormView:
        header, ledger = self._ledger_of(match_id)
        return views.forms([_form(_coach(header), ledger.state, seat)], views.words_for(header, language))[0]

    def hint(self, match_id: str, seat: int, cards: Sequence[str], language: str) -> records.Hint:
        """The cards are neither kept nor shown to anybody else."""
        header, ledger = self._ledger_of(match_id)
        coach, state, words = _coach(header), ledger.state, views.words_for(header, language)
        shown = free_copies(coach, state, _form(coach, state, seat).check({"cards": cards})["cards"])
        if BACK in shown:
            raise CompanionError(say("computer.too-many-copies"))
        board = coach.rules.board(state)
        advice = self._think(partial(advise, Position(header.setup, state, seat, shown))).result()
        prompt = advice.prompt(coach, seat, board)
        return records.Hint(
            words(prompt.text), views.fixes(prompt.fixes, words), views.board(board, words, [prompt])
        )

    def review(self, match_id: str, language: str) -> list[records.Review]:
        """Every phone at the table asks at once, so the last one is kept."""
        header, ledger = self._ledger_of(match_id)
        if not ledger.winners:
            raise CompanionError(say("computer.review.too-early"))
        with self._reviewing:
            key = header.id, len(ledger.entries)
            if self._reviewed is None or self._reviewed[0] != key:
                self._reviewed = key, review(_coach(header), ledger, self._think)
            found = self._reviewed[1]
        words = views.words_for(header, language)
        return [
            records.Review(seat, _moment(best, words), _moment(better, words)) for seat, best, better in found
        ]


def _coach(header: Header) -> Coach[Any, Any]:
    game = find_game(header.setup.game)
    return game.coach(game, header.setup)


def _form(coach: Coach[Any, Any], state: Any, seat: int) -> Form:
    if seat not in coach.setup.people:
        raise CompanionError(say("computer.hint.no-person", number=seat))
    sizes = coach.moves.hand_sizes(state)
    most = (sizes[seat - 1] if sizes else _MOST_SHOWN) * coach.game.hides_hands(coach.setup)
    return Form(
        "hint", say("computer.hint.title"), (card_field(coach, state, say("computer.hint.cards"), 0, most),)
    )


def _moment(moment: Moment | None, words: Words) -> records.Moment | None:
    return moment and records.Moment(moment.seq, words(moment.text), views.fixes(moment.fixes, words))
