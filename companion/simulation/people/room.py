"""What goes on at a family's table apart from the game: sleeves, resting arms, mugs and pushed mats."""

import cmath
import math
from bisect import bisect_left

from companion.simulation.camera.cover import distance_mm
from companion.simulation.people.handling import FamilyScript, Route
from companion.simulation.plan import from_mat, reaching, spot
from companion.simulation.scene import Arm, Capsule, Sleeve
from companion.simulation.script import Mug, Push, Put
from companion.table.layout import Mat

# Behind the table's edge: the body, and a hand that is out of play, which the camera cannot see.
BODY_BACK_MM, HAND_BACK_MM = 330.0, 90.0
# Half a palm's width, from a small child's to an adult's; and skin, as a share of paper's brightness.
PALM_MM, SKIN = (28.0, 44.0), (0.28, 0.82)
REAL_SKIN = (0.15, 1.0)
WHITE, DARK, STRIPE_MM = (0.84, 1.0), (0.08, 0.35), (6.0, 30.0)
BARE_FOREARM_MM = (0.0, 0.0, 40.0, 180.0)
LEFT_HANDED = 0.12
# A resting arm lies across a place with the hand up to this far beyond it, and shifts now and then.
BEYOND_MM, SHIFT_MM, STILL_S = 260.0, 5.0, (3.0, 15.0)
# It is drawn back this long before another hand needs a place within this distance of it.
MAKES_WAY_S, MAKES_WAY_MM = 1.0, 25.0
SHORTEST_REST_S = 2.0
MUG_MM, MUG_CLEAR_MM, MUG_S, MUG_TRIES = 42.0, 82.0, (40.0, 400.0), 40
MUG_HIGH_MM = 95.0
PUSH_MM, PUSH_DEG = (5.0, 15.0), 4.0
DRIFT_PERIOD_S = (40.0, 240.0)


def take_seats(script: FamilyScript) -> None:
    random, plan = script.random, script.plan
    for seat in script.setup.seats:
        mats = [plan.places[mat.id] for mat in plan.mats if mat.seat == seat]
        white, dark, bare_mm = random.uniform(*WHITE), random.uniform(*DARK), random.choice(BARE_FOREARM_MM)
        sleeves = {
            "white": Sleeve(white, bare_mm),
            "dark": Sleeve(dark, bare_mm),
            "striped": Sleeve(white, bare_mm, dark, random.uniform(*STRIPE_MM)),
            "grey": Sleeve(random.uniform(DARK[1], WHITE[0]), bare_mm),
        }
        script.bodies[seat] = Arm(
            plan.behind(mats, BODY_BACK_MM),
            plan.behind(mats, HAND_BACK_MM),
            random.uniform(*PALM_MM),
            random.uniform(*(REAL_SKIN if script.room == "real" else SKIN)),
            sleeves.get(script.manner.sleeves) or random.choice(list(sleeves.values())),
            script.chance(LEFT_HANDED),
        )
    script.drift = script.manner.drift, random.uniform(*DRIFT_PERIOD_S)


def disturb(script: FamilyScript) -> None:
    """Add to a game that has been played all that fits in around it."""
    now_s = script.now_s
    for _ in range(script.manner.mugs):
        _stand_a_mug(script)
    for _ in range(script.manner.pushes):
        _push_a_mat(script)
    stops = (stop for gesture in script.gestures for stop in gesture.route[1:-1])
    needed = sorted((stop.from_s, stop.at) for stop in stops)
    for seat in script.setup.seats if script.manner.resting else ():
        script.now_s = 0.0
        while _rest(script, seat, needed):
            pass
    script.now_s = now_s


def _rest(script: FamilyScript, seat: int, needed: list[tuple[float, tuple[float, float]]]) -> bool:
    """One rest of the idle arm, after a while off the table. Says whether there is time for more."""
    random, habits, body = script.random, script.manner, script.bodies[seat]
    script.wait(random.expovariate(habits.resting / (habits.rest_s / 2 * max(1 - habits.resting, 0.05))))
    own = [zone for mat in script.plan.mats if mat.seat == seat for zone in mat.zones]
    zone, route = random.choice(own), Route(script, seat, idle_arm=True)
    place = script.plan.on_table(Put("", zone.name, random.uniform(0, len(zone.slots) - 1)))[1]
    along = place - complex(*reaching(body, spot(place), left=route.left).shoulder)
    hand = place + along / abs(along) * random.uniform(0, BEYOND_MM)
    parts = reaching(body, spot(hand), left=route.left).capsules()[-3:]
    parts[0] = parts[0]._replace(start=spot(hand))
    until_s = min(script.now_s + random.uniform(SHORTEST_REST_S, habits.rest_s), script.ended_s)
    for at_s, at in needed[
        bisect_left(needed, (script.now_s,)) : bisect_left(needed, (until_s + MAKES_WAY_S,))
    ]:
        if any(distance_mm(part, complex(*at)) < MAKES_WAY_MM for part in parts):
            until_s = min(until_s, at_s - MAKES_WAY_S)
            break
    if until_s - script.now_s >= SHORTEST_REST_S:
        while (left_s := until_s - route.stops[-1].to_s - 0.5) > 0:
            shift = cmath.rect(random.uniform(0, SHIFT_MM), random.uniform(0, math.tau))
            route.stay(hand + shift, min(random.uniform(*STILL_S), left_s))
        route.finish({})
    return script.now_s < script.ended_s


def _visit(script: FamilyScript, mat: Mat, place: complex, at_s: float) -> float:
    """The nearest player's idle hand goes to a place. Gives the time at which it is there."""
    seat = mat.seat or min(script.bodies, key=lambda seat: abs(complex(*script.bodies[seat].hand) - place))
    script.now_s = at_s
    route = Route(script, seat, idle_arm=True)
    route.stay(place, 0.6, mat.id)
    route.finish({})
    return route.stops[1].from_s + 0.3


def _stand_a_mug(script: FamilyScript) -> None:
    """On a mat, where it hides no piece for as long as it stands there."""
    random, plan = script.random, script.plan
    stays = {piece: [plan.on_table(put)[1], 0.0, math.inf] for piece, put in script.laid_out.items()}
    taken = list(stays.values())
    for stop in (stop for gesture in script.gestures for stop in gesture.route):
        for piece in {*stop.picks, *stop.lays} & stays.keys():
            stays.pop(piece)[2] = stop.to_s
        for piece in stop.lays:
            stays[piece] = [complex(*stop.at), stop.from_s, math.inf]
            taken.append(stays[piece])
    taken += [[complex(*mug.at), mug.from_s, mug.to_s] for mug in script.mugs]
    for _ in range(MUG_TRIES):
        mat, from_s = random.choice(plan.mats), random.uniform(0, script.ended_s * 0.8)
        to_s = min(from_s + random.uniform(*MUG_S), script.ended_s - 2)
        place = from_mat(
            plan.places[mat.id], complex(*(random.uniform(-0.45, 0.45) * side for side in mat.size_mm))
        )
        hidden = Capsule(spot(place), spot(_top_of_a_mug(script, place)), MUG_CLEAR_MM, 0)
        if all(
            distance_mm(hidden, at) > 0 or came.real > to_s + 2 or went.real < from_s
            for at, came, went in taken
        ):
            times = (_visit(script, mat, place, at_s) for at_s in (from_s, to_s))
            script.mugs.append(
                Mug(spot(place), next(times), next(times), _mug(script, place, random.uniform(0.15, 1.0)))
            )
            return


def _top_of_a_mug(script: FamilyScript, place: complex) -> complex:
    """The place on the table that it hides from a phone at the side."""
    if script.plan.side is None:
        return place
    stand = script.plan.side.stand()
    return place + (place - complex(*stand.at)) * MUG_HIGH_MM / (stand.height_mm - MUG_HIGH_MM)


def _mug(script: FamilyScript, place: complex, tone: float) -> tuple[Capsule, ...]:
    """The handle, the mug itself, and the drink."""
    at, middle = spot(place), (MUG_HIGH_MM - MUG_MM) * script.has_height
    return (
        Capsule(at, spot(place + 1.5 * MUG_MM), 6.0, tone, heights_mm=(middle, middle)),
        Capsule(at, at, MUG_MM, tone, heights_mm=(0.0, middle)),
        Capsule(at, at, MUG_MM - 6, 0.15, heights_mm=(middle, middle)),
    )


def _push_a_mat(script: FamilyScript) -> None:
    """Never towards the table's edge, where the camera's view ends."""
    random = script.random
    mat = random.choice(script.plan.mats)
    centre = from_mat(script.plan.places[mat.id], 0j)
    inwards = complex(*script.plan.size_mm) / 2 - centre
    shift = cmath.rect(random.uniform(*PUSH_MM), random.uniform(0, math.tau))
    shift = complex(math.copysign(shift.real, inwards.real), math.copysign(shift.imag, inwards.imag))
    at_s = _visit(script, mat, centre, random.uniform(0, script.ended_s - 2))
    script.pushes.append(Push(at_s, mat.id, spot(shift), random.uniform(-PUSH_DEG, PUSH_DEG)))
