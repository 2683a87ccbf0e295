"""Starting, playing, correcting and resuming, through the Protocol that the pages use."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.resources import files

import pytest

from companion.games.shelf import GAME_IDS
from companion.match.match import Match
from companion.service.play.inbox import MOST_SIGHTINGS, Inbox, WiredPress
from companion.service.play.table_state import DOZE_AFTER_NS
from companion.table.evidence import Sighting
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig
from web.commands import Adjust, Answer, Buzz, Enter, PutAway, Resume, SavePlayer, Start, StrikeOut, Undo
from web.service import Refused


def scored(view):
    return any(view.play.scores)


def refusal(rig, command):
    with pytest.raises(Refused) as refused:
        rig.do(command)
    return refused.value


def ready_for_a_press(rig, players=2):
    rig.start("bubble-bomb", players)
    script = rig.script(fouls=False)
    rig.play(script, until_s=script.booms[0].at_s - 0.2)
    return script


@pytest.mark.parametrize("game", GAME_IDS)
def test_moves_are_refereed_stored_and_worded(rig, game):
    match = rig.start(game, 3)
    rig.play(rig.script(fouls=False), until=scored)
    assert (scored(rig.view), rig.view.troubles) == (True, ())
    entries = rig.store.matches.load(match)[1]
    assert (len(entries), entries[-1].scores) == (rig.view.play.seq, rig.view.play.scores)
    texts = [line.text for line in rig.service.match_log(match, "de").lines]
    assert not [text for text in texts if f"{game}." in text or "{" in text]


def test_phones_see_an_entry_only_once_it_is_stored(rig, monkeypatch):
    rig.start("bubble-bomb", 2)
    writing, written, save = threading.Event(), threading.Event(), rig.store.save

    def slow_save(*log):
        writing.set()
        written.wait(30)
        save(*log)

    monkeypatch.setattr(rig.store, "save", slow_save)
    with ThreadPoolExecutor() as phone:
        tap = phone.submit(rig.change, Adjust, seat=1, points=2)
        assert writing.wait(30)
        shown = (
            rig.view.play.scores,
            rig.service.match_log(rig.view.play.id, "en").lines,
            list(rig.speaker.said),
        )
        written.set()
        tap.result()
    assert shown == ((0, 0), (), [])
    assert rig.view.play.scores == (2, 0)


def test_a_still_table_tells_phones_nothing_new(rig):
    script = ready_for_a_press(rig)
    still = rig.reading(script)
    for _ in range(30):
        rig.see(still)
    revision = rig.service.wait(-1, 0)
    for _ in range(20):
        rig.see(still)
    assert rig.service.wait(-1, 0) == revision


def test_a_boom_keeps_the_picture_of_its_press(rig):
    match = rig.start("bubble-bomb", 2)
    began_ns, script = rig.now_ns, rig.script(fouls=False)
    rig.play(script, until=scored)
    wait_for(lambda: rig.view.play.latest[-1].picture is not None)
    verdict = rig.view.play.latest[-1]
    assert rig.service.boom_picture(match, verdict.picture) == rig.camera.jpeg
    assert verdict.at_ms in [round((at_ns - began_ns) / 1e6) for at_ns in rig.camera.asked_ns]


def test_a_press_that_gets_no_verdict_stores_no_picture(rig):
    match = rig.start("quanto", 2)
    rig.press(1)
    rig.wait(1)
    assert (rig.camera.asked_ns, rig.store.pictured(match)) == ([], set())


def test_lamps_show_whose_buzzer_counts(rig):
    ready_for_a_press(rig, 3)
    assert rig.buzzers.lit == {17, 27, 22}
    rig.do(PutAway(rig.view.play.id))
    assert rig.buzzers.lit == set()


def test_phones_as_buzzers_have_a_wide_tie_window_and_show_as_less_exact(rig, monkeypatch):
    script, presses, press = ready_for_a_press(rig), [], Match.press
    monkeypatch.setattr(Match, "press", lambda match, one: (presses.append(one), press(match, one)))
    rig.do(Buzz(1))
    rig.press(2)
    rig.play(script, until=lambda view: view.play.latest)
    assert [one.tie_ns for one in presses[:2]] == [50_000_000, 200_000]
    finish = rig.view.play.latest[0].photo_finish
    assert {(runner.seat, runner.exact) for runner in finish} == {(1, False), (2, True)}


def test_a_head_start_reaches_the_referee(rig):
    rig.do(SavePlayer("child", "Small", head_start_ms=300))
    rig.start("bubble-bomb", ["", "child"])
    still = rig.reading(rig.script())
    while not rig.view.play.live_seats:
        rig.see(still)
    rig.press(1)
    rig.see(still)
    rig.press(2)
    for _ in range(20):
        rig.see(still)
    first = rig.service.match_log(rig.view.play.id, "en").lines[0]
    assert [(runner.seat, runner.behind_ms) for runner in first.photo_finish] == [(2, 0), (1, 200)]


def test_two_phones_at_once_act_once(rig):
    rig.start("bubble-bomb", 2)
    play = rig.view.play
    with ThreadPoolExecutor() as phones:
        taps = [phones.submit(rig.do, Adjust(play.id, play.head, 1, 1)) for _ in range(4)]
    assert [tap.exception().reason for tap in taps if tap.exception()] == ["stale"] * 3
    assert rig.view.play.scores == (1, 0)


def test_a_double_tap_on_start_or_on_an_answer_acts_once(rig):
    rig.do(Start("bubble-bomb", ("", "")))
    assert refusal(rig, Start("bubble-bomb", ("", ""))).reason == "stale"
    rig.play(rig.script(), until=lambda view: any(prompt.actions for prompt in view.play.prompts))
    prompt = next(prompt for prompt in rig.view.play.prompts if prompt.actions)
    answer = Answer(prompt.id, prompt.actions[0].id)
    rig.do(answer)
    assert refusal(rig, answer).reason == "stale"
    assert len(rig.service.history(0, 10, "en")) == 1


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        (Start("chess", ("", "")), "no game called"),
        (Start("bohnanza", ("",)), "2 to 5 players"),
        (Start("quanto", ("", ""), options={"level": 2}), "no option"),
        (Start("quanto", ("", "nobody")), "not saved"),
        (Start("quanto", ("a", "a")), "two seats"),
    ],
)
def test_a_start_that_cannot_be_is_refused_with_the_reason(rig, start, reason):
    rig.do(SavePlayer("a", "A"))
    assert reason in refusal(rig, start).text
    assert rig.view.play is None


def test_an_owner_s_deck_file_is_used_and_its_mistakes_are_named(rig):
    deck = rig.data_dir / "decks" / "bubble-bomb.toml"
    deck.parent.mkdir()
    deck.write_text("lock-seconds = = 7")
    assert "bubble-bomb.toml is not valid TOML" in refusal(rig, Start("bubble-bomb", ("", ""))).text
    own = (files("companion.builtin.bubble_bomb") / "data.toml").read_text()
    deck.write_text(own.replace("points-to-win = 9", "points-to-win = 2"))
    rig.start("bubble-bomb", 2)
    rig.change(Adjust, seat=2, points=2)
    assert rig.view.play.winners == (2,)


def enter_first_form(rig, **fields):
    form = rig.service.forms(fields.get("instead_of"), "en")[0]
    picks = {
        field.name: tuple(choice.value for choice in field.choices[: field.least]) for field in form.fields
    }
    rig.change(Enter, form=form.id, picks=picks, **fields)


def test_with_no_camera_moves_are_entered_and_corrected_with_the_original_kept(tmp_path):
    with Rig(tmp_path, camera=False) as rig:
        match = rig.start("bubble-bomb", 2)
        enter_first_form(rig)
        first = rig.view.play.latest[-1]
        rig.change(Adjust, seat=2, points=3)
        assert (rig.view.camera, rig.view.play.scores) == ("none", (1, 3))
        rig.change(StrikeOut, seq=first.seq)
        assert rig.view.play.scores == (0, 3)
        original = rig.service.match_log(match, "en").lines[0]
        assert (original.text, original.stands, original.by_hand) == (first.text, False, True)


def test_a_restart_resumes_the_match_and_asks(tmp_path):
    with Rig(tmp_path) as rig:
        rig.start("bubble-bomb", 2)
        rig.play(rig.script(), until=scored)
        before, code = rig.view.play, rig.code
    with Rig(tmp_path) as rig:
        play = rig.view.play
        assert (play.id, play.seq, play.scores, play.resumed) == (before.id, before.seq, before.scores, True)
        assert (rig.code, rig.view.announcements) == (code, ())
        rig.do(Resume(play.id))
        assert not rig.view.play.resumed
        rig.do(PutAway(play.id))
    with Rig(tmp_path) as rig:
        assert rig.view.play is None
        rig.do(Resume(before.id))
        assert rig.view.play.scores == before.scores


def test_an_undo_of_the_winning_move_takes_the_win_from_the_records(rig):
    rig.do(SavePlayer("a", "A"))
    rig.start("bubble-bomb", ["a", ""])
    rig.change(Adjust, seat=1, points=9)
    assert [(record.player, record.wins, record.best) for record in rig.service.records("en")] == [
        ("a", 1, 9)
    ]
    rig.change(Undo)
    assert (rig.service.records("en"), rig.view.play.winners) == ([], ())


def test_the_camera_rests_between_games_and_over_a_match_left_lying(rig):
    assert rig.camera.idle
    rig.start("bubble-bomb", 2)
    assert not rig.camera.idle
    script = rig.script()
    rig.now_ns += DOZE_AFTER_NS
    rig.see(rig.reading(script))
    assert rig.camera.idle
    rig.see(replace(rig.reading(script), motion=((0, 0, 50, 50),)))
    assert not rig.camera.idle


def test_a_hand_over_the_table_is_shown(rig):
    rig.start("bubble-bomb", 2)
    script = rig.script()
    assert rig.play(script, until=lambda view: view.camera == "hand") < script.gestures[0].end_s + 5
    rig.wait(1)
    assert rig.view.camera == "watching"


def test_old_sightings_give_way_but_presses_never_do():
    inbox = Inbox()
    inbox.press(17, 0)
    for at_ns in range(100):
        inbox.see(Sighting(at_ns, None))
    press, *sightings = inbox.take(0)
    assert press == WiredPress(17, 0)
    assert [sighting.at_ns for sighting in sightings] == list(range(100 - MOST_SIGHTINGS, 100))
