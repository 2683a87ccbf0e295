"""One good move for a person, and why. It is told no hidden card but those that its owner shows."""

from collections import Counter
from typing import Any, NamedTuple

from companion.computer.player import Computer
from companion.games.coach import Coach
from companion.games.display import Board, Prompt
from companion.games.legal_moves import Transfer, hand_of
from companion.games.shelf import find_game
from companion.match.seat.pictures import arrows, marks
from companion.match.seat.thinking import Position
from companion.wording import Phrase, say

HINT = "hint"
# Of the cards that somebody might hold, the moves that gain most at first sight are thought through.
_MOST_GUESSED = 6


class Advice(NamedTuple):
    text: Phrase | None
    """None if there is no telling without the seat's cards."""
    transfers: tuple[Transfer, ...] = ()

    def prompt(self, coach: Coach[Any, Any], seat: int, board: Board, hand_zone: str | None = None) -> Prompt:
        """`hand_zone` is where a camera would see the seat's cards."""
        text = self.text or say("computer.hint.tap-cards", seat=seat)
        if self.text is None and hand_zone:
            text = say("computer.hint.lay-cards", seat=seat, place=coach.place(hand_zone))
        fixes, spots = arrows(coach, self.transfers), marks(coach, self.transfers, board)
        return Prompt("notice", HINT, text, seat, fixes, urgent=True, spots=spots)


def advise(position: Position) -> Advice:
    """`position.hand` are the cards that were shown, which may be none or only some."""
    setup, state, seat, shown = position
    game, computer = find_game(setup.game), Computer[Any, Any](setup)
    coach, moves = game.coach(game, setup), computer.moves
    if moves.decider(state) != seat:
        return Advice(coach.rules.board(state).headline)
    # With no hand, `legal` lists the moves of every card that might be in it.
    needs_cards = not shown and any(_from_hand(coach, state, move) for move in moves.legal(state, seat))
    if needs_cards and not coach.suggests_cards:
        return Advice(None)
    among = _with_likely_cards(coach, state, seat) if needs_cards else None
    move = next(
        (rated.choice for rated in computer.ranked(state, seat, shown, position.random(), among)), None
    )
    if move is None:
        return Advice(say("computer.hint.pass", seat=seat, step=coach.next_step(state)))
    advice, why = coach.advice(state, move), coach.reason(state, move)
    if needs_cards and (held := _from_hand(coach, state, move)):
        text = say(
            "computer.hint.if-you-hold", seat=seat, card=coach.shown(held[0]).label, advice=advice, why=why
        )
    else:
        text = say("computer.hint.move", seat=seat, advice=advice, why=why)
    return Advice(text, tuple(coach.transfers(state, move)))


def _from_hand(coach: Coach[Any, Any], state: Any, move: Any) -> list[str]:
    hand = hand_of(coach.rules.mover(move) or 0)
    return [one.piece for one in coach.transfers(state, move) if one.source == hand]


def _with_likely_cards(coach: Coach[Any, Any], state: Any, seat: int) -> list[Any]:
    """The best moves with the commoner kinds of card. A joker would win, and hardly anybody holds one."""
    moves, unseen = coach.moves, coach.moves.unseen(state)
    copies = Counter(map(coach.look, unseen))
    cards = {coach.look(card): card for card in unseen if 2 * copies[coach.look(card)] > max(copies.values())}
    found = [move for card in cards.values() for move in moves.candidates(state, seat, [card])]
    return sorted(found, key=lambda move: -moves.worth(moves.carry_out(state, move), seat, ()))[
        :_MOST_GUESSED
    ]
