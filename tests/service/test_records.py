"""The clock of a match alone, best times, and what History knows of a match's end and teams."""

import shutil

import pytest

from companion.log.entries import Player
from companion.service.play import current_match
from tests.service.rig import Rig
from web.commands import Adjust, Answer, Buzz, Enter, PutAway, Resume, SavePlayer, Undo
from web.records import BestTime
from web.service import Refused


def start_alone(rig, options=None):
    rig.do(SavePlayer("mia", "Mia"))
    match = rig.start("bubble-bomb", ["mia"], options)
    rig.do(Answer(rig.view.play.prompts[0].id, "play-on"))
    rig.wait(2.1)
    return match


def finish(rig, after_s):
    rig.now_ns += after_s * 10**9
    rig.settle()
    while not rig.view.play.winners:
        rig.change(Enter, form="two-bombs", picks={"seat": ["1"]})
    return rig.view.play.clock_s, rig.view.play.whole_run


def best_times(rig):
    return rig.service.records("en")[0].best_times


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "data", camera=False) as running:
        yield running


def test_the_clock_goes_on_where_it_was_put_away_and_sets_no_record(rig):
    match = start_alone(rig)
    rig.now_ns += 23 * 10**9
    rig.do(PutAway(match))
    rig.now_ns += 500 * 10**9
    rig.do(Resume(match))
    assert rig.view.play.clock_s == 23
    assert (finish(rig, 4), best_times(rig)) == ((27, False), ())


def test_the_clock_outlasts_a_restart_and_is_gone_after_a_power_cut(tmp_path):
    with Rig(tmp_path / "stopped", camera=False) as rig:
        start_alone(rig)
        rig.now_ns += 29 * 10**9
        rig.settle()
        shutil.copytree(rig.data_dir, tmp_path / "cut")
    for folder, seconds in (("stopped", 29), ("cut", None)):
        with Rig(tmp_path / folder, camera=False) as rig:
            assert (rig.view.play.clock_s, rig.view.play.resumed) == (seconds, True)
            assert (finish(rig, 0), best_times(rig)) == ((seconds, False), ())


def asked(rig):
    return [prompt.seat for prompt in rig.view.play.prompts if prompt.kind == "question"]


def buzz(rig, seat=1):
    rig.do(Buzz(seat))
    rig.wait(0.3)


def two_bombs(rig):
    rig.do(Answer(rig.view.play.prompts[0].id, "two-bombs"))


def test_a_press_before_the_clock_is_a_test_and_a_quick_second_boom_counts(rig):
    rig.start("bubble-bomb", 1)
    buzz(rig)
    assert [prompt.code for prompt in rig.view.play.prompts] == ["start-clock", "buzzer-works"]
    rig.do(Answer(rig.view.play.prompts[0].id, "play-on"))
    rig.wait(2.1)
    for _ in range(2):
        buzz(rig)
        two_bombs(rig)
        rig.wait(1)
    assert (rig.view.play.scores, rig.view.play.clock_s, rig.view.play.live_seats) == ((4,), 2, (1,))


def test_a_first_move_by_hand_does_not_take_the_clock_away(rig):
    rig.start("bubble-bomb", 1)
    rig.change(Enter, form="two-bombs", picks={"seat": ["1"]})
    rig.change(Undo)
    assert rig.view.play.prompts[0].code == "start-clock"
    rig.change(Enter, form="two-bombs", picks={"seat": ["1"]})
    rig.wait(9.1)
    assert finish(rig, 0) == (1, False)


def test_presses_that_await_their_answer_outlast_a_stop_and_a_power_cut(tmp_path):
    with Rig(tmp_path / "stopped", camera=False) as rig:
        rig.start("bubble-bomb", 3)
        buzz(rig, 3)
        two_bombs(rig)
        rig.wait(9)
        rig.press(2)
        rig.press(1)
        rig.wait(0.3)
        shutil.copytree(rig.data_dir, tmp_path / "cut")
    for folder in ("stopped", "cut"):
        with Rig(tmp_path / folder, camera=False) as rig:
            match = rig.view.play.id
            rig.do(PutAway(match))
            rig.do(Resume(match))
            for seat in (2, 1):
                assert asked(rig) == [seat]
                two_bombs(rig)
        with Rig(tmp_path / folder, camera=False) as rig:
            assert (rig.view.play.scores, asked(rig)) == ((2, 2, 2), [])


def test_a_changed_score_sets_no_record(rig):
    start_alone(rig)
    rig.change(Adjust, seat=1, points=9)
    assert (rig.view.play.whole_run, best_times(rig)) == (False, ())


def test_times_are_compared_only_under_the_same_rules(rig):
    for seconds, options in ((40, {}), (30, {}), (10, {"false-boom": "point"}), (50, {})):
        start_alone(rig, options)
        assert finish(rig, seconds) == (seconds, True)
    (rig.data_dir / "decks").mkdir()
    numbers = "points-to-win = 2\nbubble-bomb-points = 3\nlock-seconds = 5.0"
    (rig.data_dir / "decks" / "bubble-bomb.toml").write_text(numbers)
    start_alone(rig)
    finish(rig, 3)
    own, usual, with_an_option = best_times(rig)
    assert (own, usual) == (BestTime("own numbers", 3), BestTime("", 30))
    assert (with_an_option.seconds, ": " in with_an_option.rules) == (10, True)
    assert rig.service.records("en")[0].best_s == 3


def test_a_match_that_was_taken_up_again_ends_on_the_day_of_its_last_move(rig, monkeypatch):
    match = rig.start("bubble-bomb", 2)
    rig.do(PutAway(match))
    monkeypatch.setattr(current_match, "wall_clock", lambda: "2031-05-06T07:08:09+02:00")
    rig.do(Resume(match))
    rig.change(Adjust, seat=1, points=9)
    assert rig.service.history(0, 1, "en")[0].ended == "2031-05-06T07:08:09+02:00"
    rig.change(Undo)
    assert rig.service.history(0, 1, "en")[0].ended == ""


def test_history_knows_the_teams(rig):
    rig.start("quanto", 4, {"partners": True})
    assert rig.service.history(0, 1, "en")[0].teams == ((1, 3), (2, 4))


@pytest.mark.parametrize("name", ["zoë", " ZOË ", "Zoe\u0308"])
def test_a_name_is_one_player_however_it_is_typed(rig, name):
    rig.do(SavePlayer("a", "Zoë"))
    with pytest.raises(Refused, match="Zoë is saved already"):
        rig.do(SavePlayer("b", name))
    rig.do(SavePlayer("a", name))
    assert [player.name for player in rig.service.players()] == [name.strip()]


def test_a_new_player_never_gets_a_taken_animal_and_stored_twins_stay_as_they_are(rig):
    for player_id, name in (("a", "Mia"), ("b", "mia")):
        rig.store.players.save(Player(name, "fox", id=player_id))
    rig.do(SavePlayer("b", "mia", "fox", head_start_ms=100))
    rig.do(SavePlayer("c", "Ben", "fox"))
    assert [(one.name, one.animal) for one in rig.service.players()] == [
        ("Mia", "fox"),
        ("mia", "fox"),
        ("Ben", "frog"),
    ]
