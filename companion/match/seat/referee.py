"""The referee of a match in which the computer has a seat. It wraps the game's own.

The computer says its move, and people lay it. The move is known, so nobody has to read it from the table:
the game's referee rests until it lies there, and then goes on from the log.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from companion.games.coach import Coach
from companion.games.display import Board, Form, Picks, Prompt, ZoneView
from companion.games.legal_moves import DECK, Offer, hand_of
from companion.log.ledger import Ledger, Step
from companion.match.seat import thinking
from companion.match.seat.announced import LAID, PATIENCE_NS, SAYS, STOPPED_NS, Announced, left_unlaid
from companion.match.seat.blinkers import ComputerBlinkers
from companion.match.seat.hands import Hands
from companion.match.seat.laying import Laying
from companion.match.seat.thinking import Position, Think, Thought
from companion.match.seat.trading import Made, Trading
from companion.referee.referee import Outlook, Press, Referee
from companion.referee.turns.watcher import seat_and_name
from companion.table.evidence import MS, SECOND, Evidence
from companion.table.layout import Layout
from companion.table.pieces import BACK
from companion.wording import say

ITS_TURN = "computers-turn"
# Frames further apart than this mean that the camera is lost. A dozing one still sends more.
BLIND_NS = 5 * SECOND
# Half a move looks like a whole one. People who have paused for this long have finished theirs.
SPEAK_AFTER_NS = 2500 * MS


class ComputerReferee:
    def __init__(
        self,
        referee: Referee,
        ledger: Ledger[Any, Any],
        coach: Coach[Any, Any],
        think: Think,
        layout: Callable[[], Layout],
    ) -> None:
        self._referee, self._ledger, self._coach, self._layout = referee, ledger, coach, layout
        self._moves, self._computers = coach.moves, coach.setup.computer_seats
        self._hands, self._thought = Hands(coach, ledger, layout), Thought(think)
        self._blinkers = ComputerBlinkers(self._computers)
        self._trading = Trading(coach, think, self._position, partial(self._announce, is_trade=True))
        self._evidence, self._now_ns = Evidence(), 0
        self._seen: Evidence | None = None
        """The evidence, while the camera sees the table."""
        self._state, self._changed_ns, self._state_ns = ledger.state, 0, 0
        self._passed = False
        self._announced = left_unlaid(coach, ledger)
        self._shown: tuple[object, Outlook] | None = None
        ledger.blameless = frozenset(self._computers)
        think(partial(thinking.warm_up, coach.setup))

    # What a match tells it.

    def observe(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._changed_ns = max(self._changed_ns, *(zone.changed_ns for zone in evidence.zones.values()))
        if not (self._announced and self._announced.is_resumed):
            hands = None if self._ledger.winners else self._hands.zones.values()
            self._referee.observe(self._blinkers.view(evidence, hands))

    def press(self, press: Press) -> None:
        self._referee.press(press)

    def tick(self, now_ns: int) -> None:
        self._now_ns, self._state_ns = max(self._now_ns, now_ns), self._state_ns or now_ns
        self._seen = self._evidence if self._sees() else None
        if self._announced and self._seen:
            table = self._seen, self._layout(), self._hands.zones
            if step := self._announced.follow(*table, self._now_ns, self._changed_ns):
                self._record(step)
        if not self._rests:
            self._referee.tick(now_ns)
        self._follow_the_log()
        self._trading.tick(self._now_ns, can_wait=self._seen is None)
        if not (self._announced or self._trading.open or self._ledger.winners):
            self._go_on()

    def act(self, action_id: str, picks: Picks) -> None:
        if action_id == LAID and self._announced:
            self._record(Step(self._announced.progress.move, by_hand=True))
        elif action_id == ITS_TURN:
            self._record(Step(self._coach.hand_over(self._state), by_hand=True))
        elif self._hands.tell(action_id, picks):
            self._forget_plans()
        elif not self._trading.act(action_id, picks, self._now_ns):
            self._referee.act(action_id, picks)
            self._follow_the_log()

    def log_changed(self, *, taken_back: bool) -> None:
        self._forget_plans()
        if self._evidence.zones:
            self._blinkers.start_again(self._evidence, self._coach.rules.board(self._ledger.state))
            self.observe(self._evidence)
        self._referee.log_changed(taken_back=taken_back)
        self._follow_the_log()

    def finish(self) -> None:
        if self._announced and (progress := self._announced.progress).begun:
            self._record(Step(progress.move, unchecked=bool(progress.to_do)))
        self._referee.finish()

    def outlook(self) -> Outlook:
        outlook, announced, trading = self._referee.outlook(), self._announced, self._trading
        if self._ledger.winners:
            return outlook
        hands = {seat: self._hands.of(seat, self._seen) for seat in self._computers}
        laying = announced and (announced, announced.progress, announced.mislaid_ns)
        table = self._has_camera, not self._seen, self._is_quiet, self._rests, self._now_ns // SECOND
        key = outlook, hands, laying, trading.open, trading.reply, self._passed, table, self._is_being_dealt
        if self._shown is None or self._shown[0] != key:
            board = self._board(outlook.board)
            own = () if self._is_held_up else (*self._prompts(board), *self._about_trades())
            theirs = () if self._rests else map(self._blameless, outlook.prompts)
            prompts = sorted((*own, *theirs), key=lambda prompt: prompt.kind not in ("foul", "question"))
            self._shown = key, replace(outlook, board=board, prompts=tuple(prompts))
        return self._shown[1]

    # The table.

    @property
    def _has_camera(self) -> bool:
        return bool(self._evidence.zones) and self._now_ns - self._evidence.at_ns < BLIND_NS

    def _sees(self) -> bool:
        evidence, absent = self._evidence, self._layout().absent_zones
        located = (zone.located for name, zone in evidence.zones.items() if name not in absent)
        return self._has_camera and not evidence.sees_nothing and any(located)

    @property
    def _quiet_ns(self) -> int:
        return self._now_ns - max(self._state_ns, self._changed_ns)

    @property
    def _is_quiet(self) -> bool:
        if self._seen is None or self._quiet_ns >= 2 * SPEAK_AFTER_NS:
            return True
        # Somebody who moves one card at a time still has a hand over the table.
        zones = (zone for zone in self._seen.zones.values() if zone.located)
        return self._quiet_ns >= SPEAK_AFTER_NS and all(zone.settled for zone in zones)

    @property
    def _rests(self) -> bool:
        """The game's referee does, unless a person is still busy on their own mat and nobody has begun."""
        if self._announced is None:
            return False
        since_ns = max(self._announced.at_ns, self._now_ns - STOPPED_NS)
        changed = (name for name, zone in self._evidence.zones.items() if zone.changed_ns > since_ns)
        is_busy = any(seat_and_name(name)[0] in self._coach.setup.people for name in changed)
        return self._announced.is_resumed or self._announced.progress.begun or not is_busy

    @property
    def _is_held_up(self) -> bool:
        """A move of the computer's makes those before it final, so their doubts come first."""
        outlook = self._referee.outlook()
        is_urgent = any(prompt.kind in ("foul", "question") for prompt in outlook.prompts)
        return (outlook.mismatch or is_urgent) and not self._rests

    @property
    def _may_speak(self) -> bool:
        return self._is_quiet and not (self._is_held_up or self._referee.outlook().undecided)

    @property
    def _is_being_dealt(self) -> bool:
        """Cards are still coming, and may be those that would be asked for."""
        zones = self._seen.zones.values() if self._seen else ()
        lately = [zone for zone in zones if self._now_ns - zone.changed_ns < SPEAK_AFTER_NS]
        return any(not zone.settled or any(placed.held for placed in zone.pieces) for zone in lately)

    def _run_out(self) -> Any:
        """The move that mends the count, if the computer waits for a card of an empty deck."""
        deck = self._seen and self._seen.zones.get(DECK)
        is_its_turn = self._moves.turn_of(self._state) in self._computers
        return self._coach.run_out(self._state) if deck and deck.empty and is_its_turn else None

    def _follow_the_log(self) -> None:
        state = self._ledger.state
        if state is not self._state and state != self._state:
            if self._moves.turn_of(state) != self._moves.turn_of(self._state):
                self._trading.refused = ()
            self._state, self._state_ns = state, self._now_ns
            self._forget_plans()

    def _forget_plans(self) -> None:
        self._announced, self._trading.open, self._passed = None, None, False

    def _announce(self, move: Any, *, is_trade: bool = False) -> None:
        seat = self._coach.rules.mover(move)
        hand = self._hands.of(seat or 0, self._seen).cards
        laying = Laying(self._coach, self._state, move, hand, is_trade=is_trade)
        self._announced = Announced(self._coach, self._state, laying, self._now_ns)
        self._ledger.remember(SAYS, seat, move, hand)

    def _record(self, step: Step[Any]) -> None:
        self._ledger.record(step)
        self.log_changed(taken_back=False)

    # Choosing.

    def _position(self, seat: int) -> Position | None:
        """None while it lacks cards."""
        hand = self._hands.of(seat, self._seen)
        if hand.missing and not (hand.can_do_without and self._now_ns - self._state_ns >= PATIENCE_NS):
            return None
        return Position(self._coach.setup, self._state, seat, hand.cards)

    @property
    def _decider(self) -> int | None:
        return None if self._passed else self._moves.decider(self._state)

    def _go_on(self) -> None:
        seat = self._decider
        if seat is None:
            if self._may_speak and (draw := self._hidden_draw()):
                self._announce(draw)
            elif self._may_speak and self._quiet_ns >= STOPPED_NS and (run_out := self._run_out()):
                self._record(Step(run_out, unchecked=True))
        elif seat in self._computers:
            self._choose(seat)
        elif (proposal := self._trading.proposal(self._now_ns)) and self._may_speak:
            self._trading.open = proposal
        is_free = not (self._announced or self._trading.open) and self._may_speak
        if is_free and self._has_waited_enough() and self._kept_waiting():
            self._record(Step(self._coach.hand_over(self._state)))

    def _choose(self, seat: int) -> None:
        position = self._position(seat)
        question = position, self._trading.refused, self._hands.zones.get(seat)
        if position and self._thought.is_ready(thinking.choose, *question) and self._may_speak:
            choice = self._thought.answer
            if correction := self._seen and self._coach.correction(self._state, seat, self._seen):
                self._record(Step(correction))
            elif isinstance(choice, Offer):
                self._trading.open = Made(choice, seat, self._now_ns)
            elif choice is None:
                self._passed = True
            else:
                self._announce(choice)

    def _hidden_draw(self) -> Any:
        """Cards that go from the deck to the computer's hand, which the game's referee cannot see."""
        hands = {hand_of(seat) for seat in self._hands.zones}
        move = self._seen and hands and self._moves.chance(self._state, self._moves.unseen(self._state))
        return (
            move
            if move and any(one.target in hands for one in self._coach.transfers(self._state, move))
            else None
        )

    def _kept_waiting(self) -> int | None:
        """The computer whose turn it would be, had the camera seen the end of the last one."""
        is_stuck = self._seen and self._quiet_ns >= STOPPED_NS and self._decider not in self._computers
        move = self._coach.hand_over(self._state) if is_stuck else None
        seat = move and self._moves.decider(self._coach.rules.play(self._state, move))
        return seat if seat in self._computers else None

    def _has_waited_enough(self) -> bool:
        """Of a hidden draw, only the deck's top card shows anything."""
        if self._quiet_ns >= PATIENCE_NS:
            return True
        deck = self._evidence.zones[DECK].pieces if DECK in self._evidence.zones else ()
        if not any(top.nudged_ns > self._state_ns and not top.bare for top in deck):
            return False
        return any(one.piece == BACK for one in self._coach.from_the_deck(self._state))

    # What is shown.

    def _board(self, board: Board) -> Board:
        hands = {seat: self._hands.of(seat, self._seen).cards for seat in self._computers}
        zones = (
            ZoneView(hand_of(seat), say("computer.hand"), tuple(map(self._coach.shown, cards)), seat)
            for seat, cards in hands.items()
            if cards
        )
        if board.active_seat in self._computers:
            board = replace(board, headline=say("computer.turn", seat=board.active_seat))
        return replace(board, zones=(*zones, *board.zones))

    def _blameless(self, prompt: Prompt) -> Prompt:
        is_its_own = prompt.kind == "foul" and prompt.seat in self._computers
        return replace(prompt, kind="notice", urgent=True) if is_its_own else prompt

    def _prompts(self, board: Board) -> Iterator[Prompt]:
        offer, turn = self._trading.open, self._referee.outlook().board.active_seat
        seat = offer.offer.to if offer else self._decider
        # With a camera, its cards may be laid out in peace until it needs them.
        needy = (one for one in self._computers if not self._has_camera or (one == seat and self._is_quiet))
        if question := self._trading.question(self._state, board):
            yield question
        elif self._announced and not offer:
            yield self._announced.prompt(board, self._hands.retelling(turn, self._seen))
        elif lacking := next((one for one in needy if self._position(one) is None), None):
            yield self._hands.request(lacking, self._seen)
        elif seat in self._computers:
            text = say("computer.thinks", seat=seat)
            yield Prompt("step", "computer-thinks", text, seat, urgent=self._seen is None)
        else:
            if seat is None and turn in self._computers and not (self._is_being_dealt or self._run_out()):
                text = say("computer.please", seat=turn, step=self._coach.next_step(self._state))
                yield Prompt("step", "for-computer", text, turn, spoken=True)
            if waiting := self._kept_waiting():
                actions = (Form(ITS_TURN, say("computer.go", seat=waiting)),)
                yield Prompt("step", ITS_TURN, say("computer.waits", seat=waiting), waiting, actions=actions)

    def _about_trades(self) -> Iterator[Prompt]:
        if self._trading.reply:
            yield self._trading.reply[0]
        if not (self._announced and (self._announced.progress.begun or self._announced.laying.is_trade)):
            yield from self._trading.invitation()
