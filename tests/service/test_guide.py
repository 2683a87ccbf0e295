"""The guided first game."""

import pytest

from companion.games.shelf import find_game
from companion.wording import Words
from tests.service.rig import Rig
from web.commands import Enter, SkipLesson, Start


def start_guided(rig, game, players):
    rig.do(Start(game, ("",) * players, guided=True))
    return find_game(game).rulebook_for(rig.state.current.header.setup)


def skip(rig):
    play = rig.view.play
    rig.do(SkipLesson(play.id, play.lesson.number))


@pytest.mark.parametrize(("game", "players"), [("bubble-bomb", 2), ("bohnanza", 3), ("quanto", 3)])
def test_the_camera_ticks_the_set_up_off_and_each_rule_is_said_once(rig, game, players):
    book = start_guided(rig, game, players)
    assert (rig.view.play.lesson.number, rig.view.play.lesson.steps) == (1, len(book.set_up))
    script = rig.script(1, fouls=False)
    rig.play(script, until_s=20, fps=4)
    assert rig.view.play.lesson.steps == 0
    rig.play(script, until=lambda view: view.play.winners, fps=2)
    explained = [Words()(rule.text) for rule in (*book.turn, *book.example, *book.end) if rule.matters]
    assert [rig.speaker.said.count(text) for text in explained] == [1] * len(explained)
    assert rig.view.play.lesson is None


def test_with_no_camera_each_step_is_tapped_and_a_double_tap_skips_one(tmp_path):
    with Rig(tmp_path, camera=False) as rig:
        book = start_guided(rig, "bubble-bomb", 2)
        for _ in range(2):
            rig.do(SkipLesson(rig.view.play.id, 1))
        assert rig.view.play.lesson.number == 2
        assert rig.speaker.queued == [Words()(book.set_up[1].text)]
        while rig.view.play.lesson:
            skip(rig)
        rig.change(Enter, form="two-bombs", picks={"seat": ("1",)})
        assert "count double" in rig.view.play.lesson.rule.text.lower()
        rig.wait(40)
        assert rig.view.play.lesson is None


def test_a_restart_goes_on_guiding_unless_the_guide_was_stopped(tmp_path):
    with Rig(tmp_path) as rig:
        start_guided(rig, "quanto", 2)
    with Rig(tmp_path) as rig:
        assert rig.view.play.lesson.number == 1
        rig.do(SkipLesson(rig.view.play.id))
        assert rig.view.play.lesson is None
    with Rig(tmp_path) as rig:
        assert rig.view.play.lesson is None
