"""Times the check of one Quanto capture on a display of 14: python -m benchmarks.quanto_sums"""

import time
from random import Random

from msgspec.structs import replace

from companion.builtin.quanto.rules import sums
from companion.builtin.quanto.rules.cards import ANY, is_rainbow, number_of
from companion.builtin.quanto.rules.engine import QuantoRules
from companion.builtin.quanto.rules.fouls import foul_in
from companion.builtin.quanto.rules.state import Capture
from companion.games.shelf import set_up

CAPTURES = 3000
DISPLAY = 14


def main():
    """The hard cases: small numbers, jokers, a played joker or rainbow, most cards taken, and no cache."""
    rules, random, times_ms = QuantoRules(set_up("quanto", 2)), Random(0), []
    cards = rules.variant.cards
    jokers = [card for card in cards if number_of(card) == ANY]
    special = jokers * 6 + [card for card in cards if is_rainbow(card)]
    for _ in range(CAPTURES):
        played, highest = random.choice(special), random.randint(3, 12)
        lying = [card for card in jokers if card != played and random.random() < 0.5]
        small = [card for card in cards if 0 < number_of(card) <= highest and card != played]
        lying += random.sample(small, DISPLAY - len(lying))
        state = replace(rules.start(), due="play", display=tuple(lying))
        move = Capture(1, played, tuple(random.sample(lying, random.randint(DISPLAY - 4, DISPLAY))))
        sums._splits.cache_clear()
        started = time.process_time()
        foul_in(rules.variant, state, move)
        times_ms.append(1000 * (time.process_time() - started))
    times_ms.sort()
    print(f"median {times_ms[CAPTURES // 2]:.2f} ms, slowest {times_ms[-1]:.2f} ms of CPU time")


if __name__ == "__main__":
    main()
