"""What has to be done on the table before play starts or goes on, ticked off as the camera sees it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from companion.builtin.bubble_bomb.rules.bombs import name_of, shown
from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb, Claim
from companion.builtin.bubble_bomb.rules.pieces import BUBBLE_BOMB, CENTRE, FACES, HAND, bombs_of
from companion.games.display import Fix, Prompt
from companion.games.game import Setup
from companion.table.evidence import Evidence
from companion.wording import Phrase, say


@dataclass(frozen=True)
class Chore:
    prompt: Prompt
    is_done: Callable[[Evidence], bool]


def chips_in(evidence: Evidence, zone: str) -> set[str]:
    return {placed.face.piece for placed in evidence.zones[zone].pieces if placed.face.kind == "chip"}


def set_up_faults(setup: Setup, evidence: Evidence) -> dict[str, Prompt]:
    """By zone, for each one that is not yet as the game begins."""
    faults = {}
    for seat in setup.people:
        zone = f"seat{seat}.chips"
        if not evidence.zones[zone].located:
            faults[zone] = _step("mat-missing", say("bubble-bomb.set-up.seat-mat", seat=seat), seat)
        elif (count := len(chips_in(evidence, zone))) != HAND:
            faults[zone] = _step("set-up", say("bubble-bomb.set-up.seat", seat=seat, count=count), seat)
    if not evidence.zones["centre"].located:
        faults["centre"] = _step("mat-missing", say("bubble-bomb.set-up.centre-mat"))
    elif (count := len(chips_in(evidence, "centre"))) != CENTRE:
        faults["centre"] = _step("set-up", say("bubble-bomb.set-up.centre", count=count))
    lying = {placed.face.piece for placed in evidence.zones["bombs"].pieces} | evidence.glimpses.keys()
    if missing := [bomb for bomb in (*bombs_of(setup), BUBBLE_BOMB) if bomb.id not in lying]:
        names = [name_of(bomb.faces[0].id) for bomb in missing]
        text = say("bubble-bomb.set-up.bombs", count=len(missing), bombs=names)
        faults["bombs"] = _step("set-up", text if len(missing) <= 3 else say("bubble-bomb.set-up.all-bombs"))
    return faults


def chores_after(claims: Sequence[Claim], scored: Collection[str]) -> list[Chore]:
    """For the true claims of one tie. `scored` are the chips that were points before."""
    chores: list[Chore] = []
    for claim in claims:
        if isinstance(claim, Boom):
            chores += _set_aside_and_draw(claim, scored)
        elif isinstance(claim, BubbleBomb):
            chores += _take_tile_and_swap(claim, scored)
    bombs = dict.fromkeys(bomb for claim in claims if isinstance(claim, Boom) for bomb in claim.bombs)
    if unnamed := [claim.points for claim in claims if isinstance(claim, Boom) and not claim.bombs]:
        flip = _step("flip", say("bubble-bomb.step.flip-matched", count=max(unnamed)))
        # Which bomb it was is unknown, so only a tap or the time ends this step.
        chores.append(Chore(flip, lambda _evidence: False))
    return chores + [_flip(bomb) for bomb in bombs]


def _step(code: str, text: Phrase, seat: int | None = None, *fixes: Fix) -> Prompt:
    return Prompt("step", code, text, seat, fixes)


def _set_aside_and_draw(claim: Boom, scored: Collection[str]) -> Iterator[Chore]:
    zone, points = f"seat{claim.seat}.chips", f"seat{claim.seat}.points"
    claimed = {FACES[chip].piece for chip in claim.chips}

    def set_aside(evidence: Evidence) -> bool:
        left = claimed - chips_in(evidence, zone)
        return max(len(left), len(chips_in(evidence, points) - set(scored))) >= claim.points

    def drawn(evidence: Evidence) -> bool:
        chips = chips_in(evidence, zone) - set(scored)
        return len(chips) >= HAND and len(chips - claimed) >= claim.points and set_aside(evidence)

    for code, text, is_done in (
        ("set-aside", say("bubble-bomb.step.aside", seat=claim.seat, count=claim.points), set_aside),
        ("draw", say("bubble-bomb.step.draw", seat=claim.seat, count=claim.points), drawn),
    ):
        yield Chore(_step(code, text, claim.seat), is_done)


def _take_tile_and_swap(claim: BubbleBomb, scored: Collection[str]) -> Iterator[Chore]:
    zone, points = f"seat{claim.seat}.chips", f"seat{claim.seat}.points"
    claimed = {FACES[chip].piece for chip in claim.chips}

    def taken(evidence: Evidence) -> bool:
        return any(placed.face.piece == BUBBLE_BOMB.id for placed in evidence.zones[points].pieces)

    def swapped(evidence: Evidence) -> bool:
        chips = chips_in(evidence, zone) - set(scored)
        return len(chips) >= HAND and not chips & claimed

    if not claim.contested:
        yield Chore(_step("take-tile", say("bubble-bomb.step.tile", seat=claim.seat), claim.seat), taken)
    yield Chore(_step("swap", say("bubble-bomb.step.swap", seat=claim.seat), claim.seat), swapped)


def _flip(bomb: str) -> Chore:
    def flipped(evidence: Evidence) -> bool:
        read = evidence.glimpses.get(FACES[bomb].piece)
        return read is not None and read.face.id != bomb and (read.at_rest or read.zone is None)

    fix = Fix(shown([bomb])[0], say("bubble-bomb.zone.bombs"), say("bubble-bomb.other-side"))
    return Chore(_step("flip", say("bubble-bomb.step.flip", bomb=name_of(bomb)), None, fix), flipped)
