"""One match: events go in, and its log and outlook follow. It does no I/O and belongs to one thread."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from companion.errors import CompanionError
from companion.games.display import Form, Picks
from companion.games.shelf import find_game
from companion.kit.editions import tagged_layouts
from companion.log.corrections import LaterMoves
from companion.log.entries import Entry, Header
from companion.log.ledger import Ledger, Step
from companion.match.card_answers import CardAnswers
from companion.match.hindrances import Hindrances
from companion.match.seat.hints import Hints
from companion.match.seat.referee import ComputerReferee
from companion.match.seat.thinking import Think, think_now
from companion.referee.buzzers import BY_MISTAKE, CanWait
from companion.referee.choice import referee_for
from companion.referee.referee import Outlook, Press, Referee, UsesPlayers
from companion.table.editions import LayoutRecogniser
from companion.table.evidence import MS, Evidence, Sighting
from companion.table.layout import Layout
from companion.wording import say

__all__ = ["Match"]


class Match:
    """One match: its table, referee and log, joined.

    Give it the stored entries to resume. A command that is refused raises CompanionError.
    `think` runs the computer's search, by default on the spot.
    """

    def __init__(self, header: Header, entries: Iterable[Entry] = (), think: Think = think_now) -> None:
        self.header = header
        self.game = find_game(header.setup.game)
        self.ledger: Ledger[Any, Any] = Ledger(self.game.rules(header.setup), entries)
        layouts = tagged_layouts(self.game.id, header.setup)
        self._recogniser = LayoutRecogniser(layouts, self.game.every_piece, header.setup.players)
        self.table = self._recogniser.table
        self._hindrances = Hindrances(self.game, self.ledger)
        self.cards = CardAnswers()
        self._resumed_ms = self.ledger.now_ms
        self._first_ns: int | None = None
        self._referee = referee_for(header, self.ledger, self.elapsed_ms)
        self._hints: Hints | None = None
        if self.game.legal_moves:
            coach = self.game.coach(self.game, header.setup)
            self._hints = Hints(coach, self.ledger, think, lambda: self.layout)
            if header.setup.computers:
                self._referee = ComputerReferee(self._referee, self.ledger, coach, think, lambda: self.layout)

    @property
    def evidence(self) -> Evidence:
        return self.table.evidence

    @property
    def referee(self) -> Referee:
        """To look into. Events and answers go to the match."""
        return self._referee

    @property
    def layout(self) -> Layout:
        """That of the mats which lie on the table."""
        return self._recogniser.layout

    def elapsed_ms(self, at_ns: int) -> int:
        """Playing time at a moment of this run. It starts with the first event, and stood still while off."""
        if self._first_ns is None:
            self._first_ns = at_ns
        return self._resumed_ms + max(0, round((at_ns - self._first_ns) / MS))

    def see(self, sighting: Sighting) -> None:
        self._advance(sighting.at_ns)
        self.table = self._recogniser.table_for(sighting.reading)
        sighting = Sighting(sighting.at_ns, self._recogniser.in_one_edition(sighting.reading))
        before = self.table.evidence
        is_new = self.table.see(sighting) is not before
        evidence = self._hindrances.follow(sighting, self.table)
        if is_new:
            self._referee.observe(self._hints.follow(evidence) if self._hints else evidence)
        self._referee.tick(sighting.at_ns)
        self.cards.see(sighting, self.table.places, self)
        if self._hints:
            for seat in self.cards.help_asked:
                self._hints.ask(seat)
            self._hints.tick(sighting.at_ns)
        self.cards.help_asked.clear()

    def press(self, press: Press) -> None:
        self._advance(press.at_ns)
        if press.seat in self.header.setup.seats:
            self._referee.press(press)

    def tick(self, now_ns: int) -> None:
        self._advance(now_ns)
        self._referee.tick(now_ns)
        if self._hints:
            self._hints.tick(now_ns)

    def finish(self) -> None:
        """The recording has ended."""
        self._referee.finish()

    def outlook(self) -> Outlook:
        outlook, hindrances = self.cards.added_to(self._referee.outlook()), self._hindrances.prompts
        outlook = self._hints.added_to(outlook) if self._hints else outlook
        if not hindrances or self.ledger.winners:
            return outlook
        urgent = sum(prompt.kind in ("foul", "question") for prompt in outlook.prompts[:1])
        return replace(outlook, prompts=(*outlook.prompts[:urgent], *hindrances, *outlook.prompts[urgent:]))

    def act(self, action_id: str, picks: Picks) -> None:
        """Answer a prompt."""
        actions = (action for prompt in self.outlook().prompts for action in prompt.actions)
        self._referee.act(action_id, _checked(actions, action_id, picks))

    def ask_for_hint(self, seat: int) -> None:
        """It comes as a prompt, once it is thought out."""
        if self._hints is None:
            raise CompanionError(say("common.no-legal-moves", game=self.game.title))
        if seat not in self.header.setup.people:
            raise CompanionError(say("computer.hint.no-person", number=seat))
        self._hints.ask(seat)

    def forms(self, instead_of: int | None = None) -> tuple[Form, ...]:
        """What can be entered by hand: now, or in place of the entry with that number."""
        return self.ledger.rules.forms(self._state(instead_of))

    def enter(
        self,
        form_id: str,
        picks: Picks,
        *,
        instead_of: int | None = None,
        let_stand: bool = False,
        later: LaterMoves = "ask",
    ) -> None:
        """Enter a move by hand. IllegalMove says which rule it breaks; `let_stand` enters it all the same.

        For a correction, `later` is as in `Ledger.correct`.
        """
        picks = _checked(self.forms(instead_of), form_id, picks)
        move = self.ledger.rules.entered(self._state(instead_of), form_id, picks)
        step = Step(move, let_stand=let_stand or self.header.setup.just_keeps_score, by_hand=True)
        if instead_of is None:
            self.ledger.record(step)
        else:
            self.ledger.correct(instead_of, step, later)
        self._referee.log_changed(taken_back=instead_of is not None)

    def end_early(self) -> None:
        """End the match now, with the game's final scoring."""
        if self.game.early_end is None or self.ledger.winners:
            raise CompanionError(say("common.moved-on"))
        if not self.ledger.standing:
            raise CompanionError(say("common.not-begun"))
        self.ledger.record(Step(self.game.early_end, by_hand=True))
        self._referee.log_changed(taken_back=False)

    def change_header(self, header: Header) -> None:
        """Take over players' new names and head starts."""
        self.header = header
        if isinstance(self._referee, UsesPlayers):
            self._referee.change_players(header.players)

    def strike_out(self, seq: int, later: LaterMoves = "ask") -> None:
        self.ledger.correct(seq, None, later)
        self._referee.log_changed(taken_back=True)

    def hold_start(self, *, held: bool) -> None:
        """Put off a race's start, while its rules are explained."""
        if isinstance(self._referee, CanWait):
            self._referee.hold_start(held=held)

    def undo(self) -> None:
        """Take back the latest thing that happened, which may be a press that is still asked about."""
        if any(action.id == BY_MISTAKE for prompt in self.outlook().prompts for action in prompt.actions):
            self._referee.act(BY_MISTAKE, {})
            return
        self.ledger.undo()
        self._referee.log_changed(taken_back=True)

    def adjust(self, seat: int, points: int) -> None:
        self.ledger.adjust(seat, points)
        self._referee.log_changed(taken_back=False)

    def _state(self, instead_of: int | None) -> Any:
        return self.ledger.state if instead_of is None else self.ledger.state_before(instead_of)

    def _advance(self, at_ns: int) -> None:
        self.ledger.now_ms = max(self.ledger.now_ms, self.elapsed_ms(at_ns))


def _checked(forms: Iterable[Form], form_id: str, picks: Picks) -> Picks:
    for form in forms:
        if form.id == form_id:
            return form.check(picks)
    raise CompanionError(say("common.moved-on"))
