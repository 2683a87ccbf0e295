"""The rules of Bubble Bomb."""

from typing import Any

import msgspec
from msgspec.structs import replace

from companion.builtin.bubble_bomb.phone import forms as by_hand
from companion.builtin.bubble_bomb.rules.bombs import fit_bubble_bomb, fitting, name_of, shown
from companion.builtin.bubble_bomb.rules.moves import (
    Boom,
    BubbleBomb,
    Claim,
    FalseBoom,
    Move,
    RivalPoint,
    Stop,
)
from companion.builtin.bubble_bomb.rules.pieces import BUBBLE_BOMB, CENTRE, HAND, HouseNumbers, chips_of
from companion.games.display import Board, Form, Picks, ZoneView
from companion.games.game import Foul, IllegalMove, Setup
from companion.wording import Phrase, say

MOST_PLAYERS_IN_A_RACE = 3


class Standings(msgspec.Struct, frozen=True):
    points: tuple[int, ...]
    """Without the Bubble Bomb."""
    bag: int
    holder: int | None = None
    """Who has the Bubble Bomb."""
    face_up: tuple[str, ...] = ()
    """The bombs as they lay at the latest verdict, if they were seen."""
    stopped: bool = False


class BubbleBombRules:
    state_shape = Standings
    move_shape: Any = Move

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.house = msgspec.convert(setup.data, HouseNumbers)
        self.is_race = len(setup.people) <= MOST_PLAYERS_IN_A_RACE
        self.false_boom_costs = setup.options["false-boom"] == "point"
        self.allows_banzai = bool(setup.options.get("banzai")) and not self.is_alone

    @property
    def is_alone(self) -> bool:
        """One person has chips, though there may be a rival."""
        return len(self.setup.people) == 1

    @property
    def is_timed(self) -> bool:
        return self.is_alone or bool(self.setup.computers)

    @property
    def goal(self) -> Phrase:
        """How the game is won."""
        if not self.is_race:
            return say("bubble-bomb.aid.bag")
        points = self.house.points_to_win
        return say(
            "bubble-bomb.aid.alone" if self.setup.players == 1 else "bubble-bomb.aid.race", points=points
        )

    def start(self) -> Standings:
        bag = len(chips_of(self.setup)) - HAND * len(self.setup.people) - CENTRE
        return Standings(points=(0,) * self.setup.players, bag=bag)

    def play(self, state: Standings, move: Move, *, let_stand: bool = False) -> Standings:
        if isinstance(move, Stop):
            return replace(state, stopped=True)
        if move.seat not in (
            self.setup.computer_seats if isinstance(move, RivalPoint) else self.setup.people
        ):
            raise IllegalMove(Foul("no-such-seat", say("common.no-such-seat", number=move.seat)))
        if isinstance(move, RivalPoint):
            if self.winners(state):
                raise IllegalMove(Foul("game-over", say("bubble-bomb.over")))
            return self.adjust(state, move.seat, 1)
        if not let_stand:
            self._check(state, move)
        state = replace(state, face_up=move.face_up)
        match move:
            case Boom():
                return replace(
                    self.adjust(state, move.seat, move.points), bag=max(state.bag - move.points, 0)
                )
            case BubbleBomb():
                return state if move.contested else replace(state, holder=move.seat)
            case FalseBoom():
                if not self.pays_for_false_boom(state, move.seat):
                    return state
                return replace(self.adjust(state, move.seat, -1), bag=state.bag + 1)

    def pays_for_false_boom(self, state: Standings, seat: int) -> bool:
        return self.false_boom_costs and state.points[seat - 1] > 0

    def _check(self, state: Standings, move: Claim) -> None:
        if self.winners(state) and not move.tied:
            raise IllegalMove(Foul("game-over", say("bubble-bomb.over"), move.seat))
        if isinstance(move, FalseBoom) or not move.chips:
            return
        if isinstance(move, BubbleBomb):
            matches = fit_bubble_bomb(move.chips)
        else:
            matches = fitting(move.chips, move.bombs) == move.bombs and len(move.bombs) in (0, move.points)
        if not matches:
            raise IllegalMove(
                Foul("false-boom", say("bubble-bomb.false.no-match", seat=move.seat), move.seat)
            )

    def adjust(self, state: Standings, seat: int, points: int) -> Standings:
        """Only chips can be lost this way, not the Bubble Bomb."""
        changed = (
            max(score + points, 0) if at == seat else score for at, score in enumerate(state.points, 1)
        )
        return replace(state, points=tuple(changed))

    def scores(self, state: Standings) -> tuple[int, ...]:
        bonus = self.house.bubble_bomb_points
        return tuple(
            score + (bonus if seat == state.holder else 0) for seat, score in enumerate(state.points, 1)
        )

    def winners(self, state: Standings) -> tuple[int, ...]:
        scores = self.scores(state)
        raced = scores if self.setup.options["bomb-counts-to-nine"] else state.points
        race_is_won = self.is_race and max(raced) >= self.house.points_to_win
        if state.bag > 0 and not race_is_won and not state.stopped:
            return ()
        return tuple(seat for seat, score in enumerate(scores, 1) if score == max(scores))

    def mover(self, move: Move) -> int | None:
        return None if isinstance(move, Stop) else move.seat

    def describe(self, state: Standings, move: Move) -> Phrase:
        match move:
            case Stop():
                return say("bubble-bomb.stopped")
            case RivalPoint():
                return say("bubble-bomb.rival-point", seat=move.seat)
            case Boom(bombs=()):
                return say("bubble-bomb.boom.unnamed", seat=move.seat, count=move.points)
            case Boom():
                bombs = [name_of(bomb) for bomb in move.bombs]
                return say("bubble-bomb.boom", seat=move.seat, bombs=bombs, count=move.points)
            case BubbleBomb(contested=True):
                return say("bubble-bomb.bubble.contested", seat=move.seat)
            case BubbleBomb():
                if state.holder is None:
                    return say("bubble-bomb.bubble", seat=move.seat, points=self.house.bubble_bomb_points)
                if state.holder == move.seat:
                    return say("bubble-bomb.bubble.again", seat=move.seat)
                return say("bubble-bomb.bubble.taken", seat=move.seat, from_seat=state.holder)
            case FalseBoom():
                text = say("bubble-bomb.false.no-match", seat=move.seat)
                if move.miscounted:
                    text = say("bubble-bomb.false.count", seat=move.seat, count=len(move.chips))
                return (
                    say("bubble-bomb.false.costs", verdict=text)
                    if self.pays_for_false_boom(state, move.seat)
                    else text
                )

    def board(self, state: Standings) -> Board:
        facts = [say("bubble-bomb.bag", count=state.bag)]
        if self.is_race:
            points = self.house.points_to_win
            facts.append(
                say(
                    "bubble-bomb.race-alone" if self.setup.players == 1 else "bubble-bomb.race", points=points
                )
            )
        bombs = ZoneView("bombs", say("bubble-bomb.zone.bombs"), shown(state.face_up))
        zones = [bombs] if state.face_up else []
        if state.holder is not None:
            tile = shown([BUBBLE_BOMB.faces[0].id])
            title = say("bubble-bomb.zone.holder")
            zones.append(ZoneView(f"seat{state.holder}.points", title, tile, seat=state.holder))
        headline = say("bubble-bomb.over") if self.winners(state) else say("bubble-bomb.go")
        return Board(headline, tuple(zones), facts=tuple(facts))

    def forms(self, state: Standings) -> tuple[Form, ...]:
        return () if self.winners(state) else by_hand.forms(self.setup)

    def entered(self, state: Standings, form_id: str, picks: Picks) -> Claim:
        return by_hand.claim(form_id, int(picks["seat"][0]))
