"""People think for minutes, or leave the room, at any moment between two reaches."""

from collections.abc import Callable
from dataclasses import replace

from companion.simulation.script import Gesture, Script

MOST_PAUSES = 3
SHORTEST_S, LONGEST_S = 10.0, 300.0
# A press that does not count comes too soon after something, and would count after a pause.
TOO_SOON_S = 10.0


def take_pauses(script: Script) -> None:
    """Short pauses are commoner than long ones."""
    random = script.random
    for _ in range(random.randint(1, MOST_PAUSES)):
        if moments := _between_reaches(script):
            pause(script, random.choice(moments), SHORTEST_S * (LONGEST_S / SHORTEST_S) ** random.random())


def _between_reaches(script: Script) -> list[float]:
    moments, busy_s = [], 0.0
    for gesture in sorted(script.gestures, key=lambda gesture: gesture.start_s):
        if 0 < busy_s <= gesture.start_s < script.ended_s:
            moments.append(gesture.start_s)
        busy_s = max(busy_s, gesture.end_s)
    void = [boom.at_s for boom in script.booms if boom.verdict == "none"]
    return [at_s for at_s in moments if not any(0 <= press_s - at_s < TOO_SOON_S for press_s in void)]


def pause(script: Script, at_s: float, seconds: float) -> None:
    """All that begins from then on comes later. No gesture may be under way; mugs and pushes stay."""

    def starts(time_s: float) -> float:
        return time_s + seconds * (time_s >= at_s)

    def ends(time_s: float) -> float:
        return time_s + seconds * (time_s > at_s)

    script.gestures = [_later(each, starts) if each.start_s >= at_s else each for each in script.gestures]
    script.booms = [boom._replace(at_s=ends(boom.at_s)) for boom in script.booms]
    script.fouls = [
        foul._replace(start_s=starts(foul.start_s), end_s=ends(foul.end_s)) for foul in script.fouls
    ]
    script.played = [
        move._replace(start_s=starts(move.start_s), end_s=max(starts(move.start_s), ends(move.end_s)))
        for move in script.played
    ]
    script.now_s, script.ended_s, script.tidied_s = map(ends, (script.now_s, script.ended_s, script.tidied_s))


def _later(gesture: Gesture, later: Callable[[float], float]) -> Gesture:
    route = tuple(stop._replace(from_s=later(stop.from_s), to_s=later(stop.to_s)) for stop in gesture.route)
    return replace(gesture, start_s=later(gesture.start_s), end_s=later(gesture.end_s), route=route)
