"""Families that play Bubble Bomb as they always have."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.builtin.bubble_bomb.bots.players import _Game, _put
from companion.builtin.bubble_bomb.rules.pieces import FACES, HAND
from companion.simulation.people.habits import Habits, between, one_of
from companion.simulation.people.handling import FamilyScript
from companion.simulation.script import Gesture

LINGERS_S = (0.3, 3.0)


@dataclass(frozen=True)
class FamilyHabits(Habits):
    lingers: float = between(0, 0.5)
    """The hand that laid the last chip stays on it while the other one presses."""
    waits_s: float = between(0.3, 3.0)
    """From the claimant's last step until play goes on. The countdown takes longer than the least."""
    points: str = one_of("laid-out", "laid-out", "piled", "in-hand")
    draws_first: float = one_of(0, 0, 0.5)
    """The new chip is on the table before the old one has gone."""
    forgets_flip: float = one_of(0, 0, 0.05, 0.15)


def play_family(script: FamilyScript, fouls: bool) -> None:
    assert isinstance(script.habits, FamilyHabits)
    _Family(script, script.habits, fouls).play()


class _Family(_Game):
    def __init__(self, script: FamilyScript, habits: FamilyHabits, fouls: bool) -> None:
        super().__init__(script, fouls)
        self.family, self.habits = script, habits

    def _wait_for_the_start(self) -> None:
        self.script.wait(self.habits.waits_s, self.habits.waits_s + 1.0)

    def _improve(self, seat: int, aim: str) -> None:
        script, hand, zone = self.family, self.hands[seat], f"seat{seat}.chips"
        index = self.random.randrange(HAND)
        if script.chance(self.habits.fidgets):
            script.carry(seat, {FACES[hand[index]].piece: None}, pace=self.pace[seat])
            script.carry(seat, _put(hand[index], zone, index), pace=self.pace[seat])
        elif script.chance(self.habits.takes_back):
            self._flip(seat, hand, zone, index)
            self._flip(seat, hand, zone, index)
        else:
            super()._improve(seat, aim)

    def _free_again_s(self, seat: int, last: Gesture) -> float:
        let_go_s = last.route[-2].acts_s
        if self._made(seat) and self.family.chance(self.habits.lingers):
            self.family.linger(self.random.uniform(*LINGERS_S))
            return let_go_s + self.random.uniform(0.1, 0.6)
        if self._made(seat) and self.family.chance(0.4):
            return self.random.uniform(let_go_s + 0.05, last.end_s)
        return last.end_s + self.random.uniform(0.05, 0.5)

    def _replace(self, seat: int, index: int, drawn: str) -> None:
        script, hand, habits = self.family, self.hands[seat], self.habits
        old, hand[index] = hand[index], drawn
        slot = 0 if habits.points == "piled" else self._points_slot(seat, old)
        aside = (
            {FACES[old].piece: None} if habits.points == "in-hand" else _put(old, f"seat{seat}.points", slot)
        )
        new = _put(drawn, f"seat{seat}.chips", index)
        if script.chance(habits.draws_first):
            # Beside the seven, until there is room.
            script.carry(seat, _put(drawn, f"seat{seat}.chips", HAND))
        script.carry(seat, aside)
        script.wait(0.0, 1.5)
        script.carry(seat, new, pause_s=self.random.choice((0, 0, 0.8)))

    def _flip_bombs(self, seat: int, bombs: Sequence[str]) -> None:
        remembered = [bomb for bomb in bombs if not self.family.chance(self.habits.forgets_flip)]
        super()._flip_bombs(self.random.choice((seat, *self.seats)), remembered)
