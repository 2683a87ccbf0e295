"""`strong` against OpenSpiel's ISMCTS in Quanto for two, at equal time: python -m benchmarks.openspiel

It needs `pip install -e ".[openspiel]"`. Both play by the Companion's rules, and choose among the same moves.
"""

import time
from contextlib import suppress
from random import Random
from statistics import fmean
from types import SimpleNamespace

import click
import numpy as np
import pyspiel
from open_spiel.python.algorithms.ismcts import ISMCTSBot, ISMCTSFinalPolicyType
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from companion.computer.arena import play_game
from companion.computer.player import Computer
from companion.computer.world import World
from companion.games.shelf import set_up

GAME_TYPE = SimpleNamespace(
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
)
# It is rewarded by its lead, which tells it more than a win or a loss would. This many cards count as 1.
LEAD_CARDS = 10


class SpielState:
    """A dealt game as OpenSpiel's search reads it. An action is a place in the list of moves."""

    def __init__(self, world, random):
        self.world, self.random = world, random
        self._let_chance_come()

    def _let_chance_come(self):
        moves, world = self.world.moves, self.world
        while (seat := moves.decider(world.state)) is None and world.play(None):
            pass
        self.seat, self._listed = seat, None

    @property
    def listed(self):
        if self._listed is None:
            world = self.world
            self._listed = world.moves.candidates(world.state, self.seat, sorted(world.hands[self.seat]))
        return self._listed

    def get_game(self):
        return SimpleNamespace(get_type=lambda: GAME_TYPE)

    def is_terminal(self):
        return self.seat is None

    def is_chance_node(self):
        return False

    def current_player(self):
        return self.seat - 1

    def legal_actions(self, _player=None):
        return list(range(len(self.listed)))

    def apply_action(self, action):
        self.world.play(self.listed[action])
        self._let_chance_come()

    def returns(self):
        first, second = self.world.state.piles
        return [(first - second) / LEAD_CARDS, (second - first) / LEAD_CARDS]

    def information_state_string(self):
        return self.world.state, *sorted(self.world.hands[self.seat])

    def clone(self):
        world = self.world
        return SpielState(World(world.moves, world.state, world.hidden, self.random), self.random)

    def resample_from_infostate(self, _player, _sampler):
        world = self.world
        return dealt(world.moves, world.state, self.seat, world.hands[self.seat], self.random)


def dealt(moves, state, seat, hand, random):
    return SpielState(World(moves, state, moves.deal(state, {seat: hand}, random), random), random)


class TimedBot(ISMCTSBot):
    """It simulates until its time is up, and may finish the simulation that it has begun."""

    def action_by(self, state, deadline_s):
        self.deadline_s, self.simulations = deadline_s, 0
        with suppress(TimeoutError):
            return self.step(state)
        return max(self.get_final_policy(state, self._root_node), key=lambda pair: pair[1])[0]

    def sample_root_state(self, state):
        if time.process_time() >= self.deadline_s and self._root_node.total_visits > 0:
            raise TimeoutError
        self.simulations += 1
        return super().sample_root_state(state)


class Both(Computer):
    """It also plays as `ismcts`, which gets for each move the time that `strong` takes on average."""

    def __init__(self, rollout_moves, seed):
        super().__init__(set_up("quanto", 2))
        random = np.random.RandomState(seed)
        self.bot = TimedBot(
            None,
            RandomRolloutEvaluator(1, random, rollout_moves),
            uct_c=1.0,
            max_simulations=10**9,
            random_state=random,
            final_policy_type=ISMCTSFinalPolicyType.MAX_VALUE,
        )
        self.times_s, self.simulations = {"strong": [], "ismcts": []}, []

    def choose(self, state, seat, hand, strength, random, refused=()):
        started_s = time.process_time()
        if strength == "strong":
            move = super().choose(state, seat, hand, strength, random)
        else:
            root = dealt(self.moves, state, seat, hand, Random(random.random()))
            move = root.listed[self.bot.action_by(root, started_s + fmean(self.times_s["strong"] or [0.05]))]
            self.simulations.append(self.bot.simulations)
        self.times_s[strength].append(time.process_time() - started_s)
        return move


@click.command()
@click.option("--games", type=click.IntRange(1), default=100, show_default=True)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--rollout-moves", type=click.IntRange(1), help="By default it plays on to the game's end.")
def main(games, seed, rollout_moves):
    both = Both(rollout_moves, seed)
    results = [play_game(both, ["strong", "ismcts"], seed + number) for number in range(games)]
    for index, (name, times_s) in enumerate(both.times_s.items()):
        wins = sum(result.decided and result.won[index] for result in results)
        cards = fmean(result.scores[index] for result in results)
        print(f"{name}: {wins} wins of {games}, {cards:.1f} cards, {1000 * fmean(times_s):.0f} ms a move")
    print(f"ismcts: {fmean(both.simulations):.0f} simulations a move")


if __name__ == "__main__":
    main()
