"""Bots that play Bubble Bomb, all at once. They keep their own score, without the engine's rules."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from companion.builtin.bubble_bomb.rules.pieces import (
    BUBBLE_BOMB,
    CENTRE,
    FACES,
    HAND,
    OTHER_SIDE,
    bombs_of,
    chips_of,
)
from companion.simulation.script import Boom, Gesture, Played, Put, Script, StagedFoul
from companion.simulation.stage import LAID

HABITS: tuple[str, ...] = ()

BUBBLE = BUBBLE_BOMB.faces[0].id
# Chances, each time that a bot could do so.
PRESSES_FALSELY = 0.12
WAITS_FOR_A_RIVAL = 0.25
SWAPS_IN_TWO_GOES = 0.25
DITHERS = 0.04
AIMS_FOR_THE_BUBBLE_BOMB = 0.2
# From one press to the next in a close finish: a tie, and losses by less and less of a hair.
GAPS_S = (0.0001, 0.0005, 0.004, 0.03, 0.2)
TIE_S = 0.0002
LAST_POINTS_SLOT = 8
# With few chips on the table a bomb may be out of reach. After this long, bots try for another,
# and change a chip of the centre for one from the bag.
PATIENCE_S = 40.0


def play(script: Script, habit: str, fouls: bool) -> None:
    _Game(script, fouls).play()


def _right(chips: Iterable[str], bomb: str) -> int:
    """How many of the chips serve a bomb."""
    ((feature, wanted),) = FACES[bomb].shows.items()
    faces = [FACES[chip].shows for chip in chips]
    if wanted == "both":
        return len({face["colour"] for face in faces}) + len({face["symbol"] for face in faces}) - len(faces)
    if feature == "each":
        return len({face[str(wanted)] for face in faces})
    return Counter(face[feature] for face in faces)[wanted]


def _put(face: str, zone: str, slot: float) -> dict[str, Put | None]:
    return {FACES[face].piece: Put(face, zone, slot)}


class _Game:
    def __init__(self, script: Script, fouls: bool) -> None:
        self.script, self.random, self.fouls = script, script.random, fouls
        self.seats = list(script.setup.seats)
        chips = chips_of(script.setup)
        self.bag = [self.random.choice(chip.faces).id for chip in self.random.sample(chips, len(chips))]
        self.hands = {seat: [self.bag.pop() for _ in range(HAND)] for seat in self.seats}
        self.centre = [self.bag.pop() for _ in range(CENTRE)]
        self.bombs = [self.random.choice(bomb.faces).id for bomb in bombs_of(script.setup)]
        self.points: dict[int, list[str]] = {seat: [] for seat in self.seats}
        self.holder = 0
        few_chips = len(self.seats) == 1 or script.setup.is_starter
        self.patience_s = PATIENCE_S if few_chips or script.habits else math.inf
        self.free_s = dict.fromkeys(self.seats, 0.0)
        self.locked_s = dict.fromkeys(self.seats, 0.0)
        self.centre_free_s = [0.0] * CENTRE
        self.pace = {seat: self.random.uniform(0.9, 1.5) for seat in self.seats}
        rows = {"centre": self.centre, "bombs": [*self.bombs, BUBBLE]}
        for zone, faces in (rows | {f"seat{seat}.chips": hand for seat, hand in self.hands.items()}).items():
            for slot, face in enumerate(faces):
                script.laid_out[FACES[face].piece] = Put(face, zone, slot)

    def play(self) -> None:
        self.script.wait(1.0)
        while True:
            self._wait_for_the_start()
            claims = self._score(self._race())
            counts = bool(self.script.setup.options["bomb-counts-to-nine"])
            leader = max(self._points(seat, with_bomb=counts) for seat in self.seats)
            if not self.bag or (len(self.seats) < 4 and leader >= self.script.setup.data["points-to-win"]):
                self.script.end(self._scores())
                return
            self._do_steps(claims)

    def _wait_for_the_start(self) -> None:
        self.script.wait(2.4, 3.5)

    def _scores(self) -> tuple[int, ...]:
        return tuple(self._points(seat, with_bomb=True) for seat in self.seats)

    def _record(self, seat: int, at_s: float, verdict: str) -> None:
        self.script.played.append(Played(seat, at_s, at_s, verdict, tuple(self.hands[seat]), self._scores()))

    def _points(self, seat: int, *, with_bomb: bool) -> int:
        bonus: int = self.script.setup.data["bubble-bomb-points"]
        return len(self.points[seat]) + (bonus if with_bomb and seat == self.holder else 0)

    def _made(self, seat: int) -> list[str]:
        hand = self.hands[seat]
        return (
            [BUBBLE]
            if _right(hand, BUBBLE) == HAND
            else [bomb for bomb in self.bombs if _right(hand, bomb) == HAND]
        )

    def _race(self) -> list[int]:
        """Play until somebody's Boom is true. The result is the seats that score."""
        script, random = self.script, self.random
        self.free_s = {seat: script.now_s + random.uniform(0, 0.5) for seat in self.seats}
        bubblers = {seat for seat in self.seats if random.random() < AIMS_FOR_THE_BUBBLE_BOMB}
        aims = {seat: [BUBBLE] if seat in bubblers else self.bombs for seat in self.seats}
        waiting, since_s = 0, script.now_s
        while True:
            seat = min(self.seats, key=self.free_s.__getitem__)
            script.now_s = self.free_s[seat]
            if script.now_s > since_s + self.patience_s:
                aims, since_s = {seat: [random.choice(self.bombs)] for seat in self.seats}, script.now_s
                self._fetch_a_fresh_chip(seat)
            if not self._made(seat):
                self._take_a_turn(seat, aims[seat])
            elif script.now_s < self.locked_s[seat]:
                self.free_s[seat] = self.locked_s[seat]
            elif not waiting and random.random() < WAITS_FOR_A_RIVAL:
                waiting = seat
                self.free_s[seat] += random.uniform(2, 6)
            else:
                return self._finish(seat, waiting if waiting != seat else 0)

    def _fetch_a_fresh_chip(self, seat: int) -> None:
        slot = min(
            range(CENTRE),
            key=lambda slot: (self.centre_free_s[slot] > self.script.now_s, self.random.random()),
        )
        if self.bag and not self._made(seat):
            old, self.centre[slot] = self.centre[slot], self.bag.pop()
            self.bag.insert(0, old)
            self.script.carry(seat, {FACES[old].piece: None} | _put(self.centre[slot], "centre", slot))
            self.centre_free_s[slot] = self.script.now_s

    def _finish(self, seat: int, rival: int) -> list[int]:
        script, random = self.script, self.random
        at_s, scorers = script.now_s, [seat]
        bluffers = [
            other
            for other in self.seats
            if not self._made(other)
            and self.locked_s[other] < at_s - 0.1
            and self._is_idle(other, at_s - 0.1)
        ]
        if self.fouls and bluffers and random.random() < 0.5:
            self._false_boom(random.choice(bluffers), at_s - random.choice(GAPS_S[1:-1]))
        script.booms.append(Boom(at_s, seat, "true"))
        if rival:
            gap_s = random.choice(GAPS_S)
            script.booms.append(Boom(at_s + gap_s, rival, "true" if gap_s <= TIE_S else "none"))
            scorers += [rival] if gap_s <= TIE_S else []
        if random.random() < 0.1:
            script.booms.append(Boom(at_s + random.uniform(0.2, 0.5), seat, "none"))
        hands_off_s = max((gesture.end_s for gesture in script.gestures[-12:]), default=0.0)
        script.now_s = max(at_s + random.uniform(0.3, 1.5), hands_off_s)
        return scorers

    def _is_idle(self, seat: int, at_s: float) -> bool:
        return all(gesture.end_s < at_s for gesture in self.script.gestures[-12:] if gesture.seat == seat)

    def _false_boom(self, seat: int, at_s: float) -> None:
        script = self.script
        script.booms.append(Boom(at_s, seat, "false"))
        script.fouls.append(StagedFoul("false-boom", at_s, at_s, seat))
        script.moves += 1
        lock_s: float = script.setup.data["lock-seconds"]
        self.locked_s[seat] = at_s + lock_s + 0.05
        if lock_s > 2 and self.random.random() < 0.3:
            script.booms.append(Boom(at_s + self.random.uniform(0.3, 2), seat, "none"))
        if script.setup.options["false-boom"] == "point" and self.points[seat]:
            chip = self.points[seat].pop()
            self.bag.insert(0, chip)
            now_s, script.now_s = script.now_s, at_s + 0.5
            script.carry(seat, {FACES[chip].piece: None}, pace=2)
            script.now_s = now_s
        self._record(seat, at_s, "false-boom")

    def _take_a_turn(self, seat: int, aims: Sequence[str]) -> None:
        script, random, hand = self.script, self.random, self.hands[seat]
        aim = max(aims, key=lambda bomb: _right(hand, bomb) + random.random())
        may_bluff = self.fouls and script.now_s > self.locked_s[seat] and self._is_idle(seat, script.now_s)
        if may_bluff and _right(hand, aim) == HAND - 1 and random.random() < PRESSES_FALSELY:
            self._false_boom(seat, script.now_s)
            # A cheat mends the chip at once; the honest look at their chips first.
            self.free_s[seat] = script.now_s + random.choice((0.3, 1.5))
            return
        if random.random() < DITHERS:
            script.hover(
                seat,
                random.choice(("centre", f"seat{seat}.chips")),
                random.randrange(HAND),
                random.uniform(0.3, 1.2),
            )
        else:
            self._improve(seat, aim)
        self.free_s[seat] = self._free_again_s(seat, script.gestures[-1])

    def _free_again_s(self, seat: int, last: Gesture) -> float:
        """The quick buzz with their other hand as soon as the last chip is down."""
        random, leaving_s = self.random, (1 - LAID) * (last.end_s - last.start_s - last.pause_s)
        quick_s = last.end_s - leaving_s * random.uniform(0, 0.8)
        return (
            quick_s if self._made(seat) and random.random() < 0.4 else last.end_s + random.uniform(0.05, 0.5)
        )

    def _improve(self, seat: int, aim: str) -> None:
        random, hand, now_s = self.random, self.hands[seat], self.script.now_s
        free = [slot for slot in random.sample(range(CENTRE), CENTRE) if self.centre_free_s[slot] <= now_s]
        right = _right(hand, aim)
        spare = [
            i for i in random.sample(range(HAND), HAND) if _right([*hand[:i], *hand[i + 1 :]], aim) >= right
        ]

        def helps(index: int, chip: str) -> bool:
            return _right([*hand[:index], chip, *hand[index + 1 :]], aim) > right

        for index in spare:
            if helps(index, OTHER_SIDE[hand[index]]):
                return self._flip(seat, hand, f"seat{seat}.chips", index)
            for slot in free:
                if helps(index, self.centre[slot]):
                    return self._swap(seat, index, slot)
        if not free:
            return self._flip(seat, hand, f"seat{seat}.chips", (spare or [0])[0])
        promising = [
            slot for slot in free if any(helps(index, OTHER_SIDE[self.centre[slot]]) for index in spare)
        ]
        if not promising:
            return self._swap(seat, random.choice([*spare, *spare, random.randrange(HAND)]), free[0])
        self._flip(seat, self.centre, "centre", promising[0])
        self.centre_free_s[promising[0]] = self.script.now_s
        return None

    def _flip(self, seat: int, faces: list[str], zone: str, slot: int) -> None:
        faces[slot] = OTHER_SIDE[faces[slot]]
        self.script.carry(seat, _put(faces[slot], zone, slot), pace=self.pace[seat] * 1.2)

    def _swap(self, seat: int, index: int, slot: int) -> None:
        hand, script = self.hands[seat], self.script
        hand[index], self.centre[slot] = self.centre[slot], hand[index]
        give, take = _put(self.centre[slot], "centre", slot), _put(hand[index], f"seat{seat}.chips", index)
        if self.random.random() < SWAPS_IN_TWO_GOES:
            script.carry(seat, give | dict.fromkeys(take), pace=self.pace[seat])
            script.carry(seat, take, pace=self.pace[seat] * 1.5, pause_s=self.random.choice((0, 0, 0.6)))
        else:
            script.carry(seat, give | take, pace=self.pace[seat] * 0.8)
        self.centre_free_s[slot] = script.now_s

    def _score(self, scorers: Sequence[int]) -> list[tuple[int, list[str], list[tuple[int, str]]]]:
        """For each scorer: the bombs made, and the chips drawn with the places that they will take."""
        made = {seat: self._made(seat) for seat in scorers}
        bubblers = [seat for seat in scorers if made[seat] == [BUBBLE]]
        if len(bubblers) == 1:
            self.holder = bubblers[0]
        claims = []
        for seat, bombs in made.items():
            places = [] if seat in bubblers else self.random.sample(range(HAND), len(bombs))
            self.points[seat] += [self.hands[seat][index] for index in places]
            claims.append((seat, bombs, [(index, self.bag.pop()) for index in places if self.bag]))
            at_s = max(boom.at_s for boom in self.script.booms if (boom.seat, boom.verdict) == (seat, "true"))
            self._record(
                seat, at_s, "two-bombs" if len(bombs) == 2 else "one-bomb" if places else "bubble-bomb"
            )
        self.script.moves += len(claims)
        return claims

    def _do_steps(self, claims: Sequence[tuple[int, list[str], list[tuple[int, str]]]]) -> None:
        for seat, bombs, draws in claims:
            if bombs == [BUBBLE]:
                if self.holder == seat:
                    self.script.carry(seat, _put(BUBBLE, f"seat{seat}.points", LAST_POINTS_SLOT + 1))
                for index, slot in enumerate(self.random.sample(range(CENTRE), HAND)):
                    self._swap(seat, index, slot)
            for index, drawn in draws:
                self._replace(seat, index, drawn)
        made = dict.fromkeys(bomb for _, bombs, _ in claims for bomb in bombs if bomb != BUBBLE)
        self._flip_bombs(claims[0][0], list(made))

    def _points_slot(self, seat: int, chip: str) -> int:
        return self.points[seat].index(chip) % (LAST_POINTS_SLOT + 1)

    def _replace(self, seat: int, index: int, drawn: str) -> None:
        hand, script = self.hands[seat], self.script
        script.carry(seat, _put(hand[index], f"seat{seat}.points", self._points_slot(seat, hand[index])))
        hand[index] = drawn
        script.carry(seat, _put(drawn, f"seat{seat}.chips", index), pause_s=self.random.choice((0, 0, 0.8)))

    def _flip_bombs(self, seat: int, bombs: Sequence[str]) -> None:
        for bomb in bombs:
            self._flip(seat, self.bombs, "bombs", self.bombs.index(bomb))
