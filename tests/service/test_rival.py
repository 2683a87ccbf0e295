"""The computer as a rival in Bubble Bomb, and how records and exports keep its matches."""

import pytest
from msgspec.structs import replace

from companion.games.game import Computer
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.match.replay import referee_recording
from companion.store.report import open_report
from tests.referee.claims.scenes import PINK, Scene
from tests.service.rig import Rig
from tests.service.test_records import finish, start_alone
from web.commands import Answer, Buzz, SavePlayer, StartRecording, Undo
from web.service import Refused


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "data", camera=False) as running:
        yield running


def race(rig, *players):
    rig.start("bubble-bomb", players)
    rig.do(Answer(rig.view.play.prompts[0].id, "play-on"))
    scores_after(rig, 2.1)


def scores_after(rig, seconds):
    rig.now_ns += round(seconds * 10**9)
    rig.settle()
    return rig.view.play.scores


def test_it_waits_for_the_start_and_then_keeps_its_pace_until_it_has_won(rig):
    rig.start("bubble-bomb", ["", "", "computer:10"])
    assert scores_after(rig, 60) == (0, 0, 0)
    race(rig, "", "computer:10")
    assert [scores_after(rig, seconds) for seconds in (9.9, 0.1)] == [(0, 0), (0, 1)]
    assert [scores_after(rig, 10)[1] for _ in range(9)] == [2, 3, 4, 5, 6, 7, 8, 9, 9]
    assert rig.view.play.winners == (2,)
    assert rig.speaker.said[0] == "A point for Robo."


def test_it_has_no_buzzer_and_waits_while_a_press_is_undecided(rig):
    race(rig, "computer:easy", "")
    rig.do(Buzz(1))
    scores_after(rig, 1)
    assert (rig.view.play.prompts, rig.view.play.live_seats) == ((), (2,))
    rig.do(Buzz(2))
    assert scores_after(rig, 200) == (0, 0)
    rig.do(Answer(rig.view.play.prompts[0].id, rig.view.play.prompts[0].actions[0].id))
    assert rig.view.play.scores == (1, 1)


def test_a_point_that_is_taken_back_takes_its_time_again_also_over_a_restart(tmp_path):
    with Rig(tmp_path, camera=False) as rig:
        race(rig, "", "computer:strong")
        assert scores_after(rig, 25) == (0, 1)
        scores_after(rig, 20)
        rig.change(Undo)
        assert scores_after(rig, 20) == (0, 0)
    with Rig(tmp_path, camera=False) as rig:
        assert [scores_after(rig, seconds) for seconds in (4, 1)] == [(0, 0), (0, 1)]


def test_it_runs_your_best_run_again_and_has_a_record_of_its_own(rig, tmp_path):
    rig.do(SavePlayer("mia", "Mia"))
    with pytest.raises(Refused, match="best time"):
        rig.start("bubble-bomb", ["mia", "computer:best"])
    start_alone(rig)
    finish(rig, 90)
    race(rig, "mia", "computer:best")
    assert [scores_after(rig, 10)[1] for _ in range(9)] == list(range(1, 10))
    records = rig.service.records("en")
    assert [(one.with_computer, one.played, one.best_s) for one in records] == [
        (False, 1, 90),
        (True, 1, None),
    ]
    with Rig(tmp_path / "other", camera=False) as other:
        assert other.import_matches(rig.export()) == 2
        assert (other.export(), other.service.records("en")) == (rig.export(), records)
        assert [player.id for player in other.service.history(0, 1, "en")[0].players] == [
            "mia",
            "computer:best",
        ]


@pytest.mark.parametrize(
    ("players", "complaint"),
    [(["computer:easy"], "one person"), (["", "computer:x"], "no level"), (["", "computer:1"], "5 to 600")],
)
def test_a_start_that_makes_no_sense_is_refused(rig, players, complaint):
    with pytest.raises(Refused, match=complaint):
        rig.start("bubble-bomb", players)


def test_a_recording_goes_on_from_the_time_at_which_it_began(tmp_path):
    with Rig(tmp_path) as rig:
        race(rig, "", "computer:10")
        scores_after(rig, 9.9)
        rig.do(StartRecording())
        revision = -1
        while rig.view.recording != "ready":
            revision = rig.service.wait(revision, 1.0)
        (tmp_path / "report.zip").write_bytes(rig.service.recording("en").data)
    report = open_report(tmp_path / "report.zip")
    match = Match(report.header, report.entries)
    referee_recording(match, report.frames())
    assert match.ledger.scores == (0, 1)


def test_the_camera_asks_for_no_chips_of_its_own():
    scene = Scene(PINK)
    setup = replace(scene.script.setup, players=2, computers=(Computer(2, "pace", 8),))
    scene.match = Match(Header("test", setup, (Player(), Player())))
    scene.press(1)
    scene.run(10.0)
    assert scene.verdicts == [(1, "boom"), (2, "rival-point")]
