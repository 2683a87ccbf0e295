"""The clips behind "Show me"."""

import cv2
import msgspec
import numpy as np
import pytest

from companion.capture import Picture, stills
from companion.service.clips import cutting
from companion.table.answer_cards import HELP
from companion.table.evidence import MS, SECOND
from hardware.cameras import Frame
from tests.builtin.quanto.scenes import Scene
from tests.referee.claims import scenes as race
from tests.service.rig import Rig
from web.app import create_app

# Fine stripes, of which a blur leaves nothing.
STRIPES = np.tile(np.repeat(np.array([0, 255], np.uint8), 16), (1080, 60))


def film(rig, seconds):
    still = stills.still_of(Frame(0, STRIPES))
    times_ns = range(rig.now_ns, rig.now_ns + seconds * SECOND, 200 * MS)
    rig.camera.stills = tuple(still._replace(at_ns=at_ns) for at_ns in times_ns)


def play_a_boom(rig, seat=1):
    match, script = rig.start("bubble-bomb", 2), race.Scene(race.PINK, race.JUMBLE).script
    script.wait(10)
    film(rig, 12)
    rig.play(script, until_s=6)
    rig.press(seat)
    rig.play(script, until_s=9)
    return match, rig.view.play.latest[-1].seq


def test_a_boom_s_clip_marks_the_press_and_shows_only_the_table_to_joined_phones(rig):
    match, seq = play_a_boom(rig)
    assert rig.camera.keeps_stills
    assert rig.view.play.clips == (seq,)
    clip = rig.service.clip(match, seq)
    assert [(press.seat, press.at_ms) for press in clip.presses] == [(1, 4000)] == [(1, clip.moment_ms)]
    assert clip.frames[0].at_ms == 0 < 5200 < clip.frames[-1].at_ms <= clip.ms == 5500
    assert sum(piece.meant for piece in clip.frames[-1].pieces) == len(race.PINK)
    assert clip.table[2] * clip.table[3] < 1920 * 1080
    picture = cv2.imdecode(np.frombuffer(clip.frames[0].jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    height, width = picture.shape
    assert np.ptp(picture[height // 2, width // 2 :][:32]) > 200
    assert min(np.ptp(picture[row, part]) for row in (0, -1) for part in (np.s_[:32], np.s_[-32:])) < 100

    address, app = f"/api/matches/{match}/clips/{seq}", create_app(rig.service)
    phone, television = app.test_client(), app.test_client()
    phone.post("/api/join", json={"code": rig.code})
    television.get(f"/watch/{rig.watch_code}")
    assert [client.get(address).status_code for client in (phone, television)] == [200, 403]
    rig.start("bubble-bomb", 2)
    assert phone.get(address).status_code == 404


def test_the_oldest_clips_make_room(rig, monkeypatch):
    match, seq = play_a_boom(rig, seat=2)
    size_bytes = sum(len(still.jpeg) for still in rig.state.current.clips.by_entry[seq].stills)
    monkeypatch.setattr(cutting, "BUDGET_BYTES", 1.2 * size_bytes)
    script = rig._playing.script
    rig.play(script, until_s=12)
    rig.now_ns -= 4 * SECOND
    film(rig, 8)
    rig.now_ns += 4 * SECOND
    rig.press(1)
    rig.play(script, until_s=19)
    assert rig.service.clip(match, seq) is None
    assert len(rig.view.play.clips) == 1


def test_the_last_stills_are_kept_within_their_budget():
    kept = ()
    for number in range(300):
        kept = stills.with_still(
            kept, Picture(number, b"x" * (200_000 if number > 200 else 9), (1, 1), (1, 1))
        )
        assert len(kept) <= stills.MOST_STILLS
    assert [still.at_ns for still in kept] == list(range(300 - stills.BUDGET_BYTES // 200_000, 300))


def held_still(scene, card):
    scene.script.hover(2, "seat2.catch", 0, 3.0, showing=card)
    scene.script.now_s -= 2


def laid_out_for_a_hint(scene, card):
    scene.script.show(2, HELP, "seat2.quanto", 3)
    scene.lay(2, f"{card} 4.2", "seat2.catch")


def clip_of_a_foul_with(folder, glimpsed, shows):
    """Seat 2 shows a card of its hand to the camera, while seat 1 takes a 3 and a 5 with a 7."""
    scene = Scene("3.1 5.1 9.1 12.1")
    shows(scene, glimpsed)
    scene.lay(1, "3.1 5.1 7.1", "seat1.catch")
    scene.lay(1, "10.1 11.1", "display", then_s=10)
    with Rig(folder / glimpsed) as rig:
        match = rig.start("quanto", 2)
        film(rig, 20)
        rig.play(scene.script, until_s=1)
        rig.press(1)  # A buzzer that is left on the table means nothing in this game.
        rig.play(scene.script, until=lambda view: view.play.clips)
        assert not rig.camera.keeps_stills
        return rig.service.clip(match, rig.view.play.prompts[0].clip)


@pytest.mark.parametrize(("shows", "blanks"), [(held_still, 0), (laid_out_for_a_hint, 2)])
def test_a_clip_is_the_same_whatever_card_of_a_hand_the_camera_saw(tmp_path, shows, blanks):
    one, other = (clip_of_a_foul_with(tmp_path, card, shows) for card in ("2.1", "6.2"))
    assert ({frame.jpeg for frame in one.frames}, one.presses) == ({None}, ())
    assert {piece.face for piece in one.frames[-1].pieces if piece.meant} == {"3.1", "5.1", "7.1"}
    assert [frame.pieces for frame in one.frames] == [frame.pieces for frame in other.frames]
    assert sum(piece.face is None for piece in one.frames[-1].pieces) == blanks
    assert b'"2.1"' not in msgspec.json.encode(one)
