"""A Pi's frames can reach the referee long after the press that they show."""

from companion.games.shelf import set_up
from companion.referee.referee import Press
from companion.simulation.bots import write_script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry, events, new_match, score
from companion.table.evidence import MS

LATE_NS = 200 * MS


def test_verdicts_follow_sensor_time_when_frames_arrive_200_ms_late():
    script = write_script(set_up("bubble-bomb", 3, {}), seed=1, edition=1)
    stage, match = Stage(script), new_match(script)

    def arrival_ns(event):
        return event.at_ns + (0 if isinstance(event, Press) else LATE_NS)

    for event in sorted(events(stage, by_geometry(stage, flawless=True), fps=10), key=arrival_ns):
        (match.press if isinstance(event, Press) else match.see)(event)
        match.tick(arrival_ns(event))
    match.finish()
    tally = score(script, match)
    assert tally.presses > 5
    assert (tally.wrong_verdicts, tally.exact_scores) == (0, 1)
