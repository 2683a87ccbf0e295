"""The guided first game."""

import pytest

from companion.games.shelf import find_game
from companion.table.evidence import SECOND
from companion.wording import Words
from tests.service.rig import Rig
from web.commands import Enter, RecallLesson, SkipLesson, Start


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


def test_a_restart_goes_on_with_the_same_lesson_unless_the_guide_was_stopped(tmp_path):
    with Rig(tmp_path) as rig:
        start_guided(rig, "bubble-bomb", 2)
    for number in (1, 4, 7):
        with Rig(tmp_path) as rig:
            assert (rig.view.play.lesson.number, rig.view.play.live_seats) == (number, ())
            for _ in range(3):
                skip(rig)
    with Rig(tmp_path) as rig:
        rig.do(SkipLesson(rig.view.play.id))
        assert rig.view.play.lesson is None
    with Rig(tmp_path) as rig:
        assert rig.view.play.lesson is None
        rig.do(Start("bubble-bomb", ("", ""), rig.view.play.id, guided=True))
        assert rig.view.play.lesson.number == 1


@pytest.mark.parametrize("players", [1, 2])
def test_the_race_begins_only_when_its_rules_have_been_said(rig, players):
    book = start_guided(rig, "bubble-bomb", players)
    all_set_up = rig.reading(rig.script(fouls=False))
    while not rig.view.play.countdown:
        assert (rig.view.play.live_seats, rig.view.play.clock_s) == ((), None)
        rig.now_ns += SECOND
        rig.see(all_set_up)
    start = rig.state.current.match.ledger.state
    needed = [Words()(rule.text) for rule in book.turn if rule.matters and rule.matters(start)]
    assert len(needed) >= 5
    assert [text for text in rig.speaker.said if text in needed] == needed


def test_a_lesson_that_somebody_went_back_to_stays_and_leads_forward_again(rig):
    def go_back(number):
        rig.do(RecallLesson(rig.view.play.id, number))

    start_guided(rig, "quanto", 2)
    script = rig.script(fouls=False)
    rig.play(script, until=lambda view: view.play.lesson and view.play.lesson.number > 6, fps=4)
    latest = rig.view.play.lesson.number
    # A double tap goes back once.
    go_back(latest)
    go_back(latest)
    before = rig.view.play.lesson.number
    go_back(before)
    assert (before, rig.view.play.lesson.number) == (6, 4)
    rig.play(script, until_s=rig.play(script, until_s=0) + 20, fps=2)
    for number in (4, before, latest):
        assert rig.view.play.lesson.number == number
        skip(rig)
