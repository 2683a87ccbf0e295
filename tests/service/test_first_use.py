"""Aiming, pairing, the deck check, printing, the doctor and recordings."""

import math
import re
from dataclasses import replace
from pathlib import Path

import pypdfium2
import pytest

from companion.games.shelf import GAME_IDS, set_up
from companion.kit.catalogue import CAMERA_TEST, tag_names
from companion.kit.printing import make_kit
from companion.service.devices.buzzer_seats import PAIRING_TIMEOUT_NS
from companion.store.report import open_report
from companion.table.side_plan import HEIGHT_MM
from tests.hardware.waiting import wait_for
from tests.service.rig import Rig
from vision.reading import Flaw
from web.commands import Adjust, CheckDeck, Pair, PutAway, RenewCode, SavePlayer, StartRecording
from web.records import KitOrder
from web.service import Refused
from web.views import Pairing


def test_buzzers_are_paired_by_pressing_them_and_stay_so(tmp_path):
    with Rig(tmp_path) as rig:
        rig.do(Pair(2))
        rig.press(3)
        rig.press(3)
        assert (rig.view.pairing, rig.buzzers.lit) == (Pairing(2, 2), {22})
        rig.press(1)
        assert rig.view.pairing == Pairing(2, None)
    with Rig(tmp_path) as rig:
        match = rig.start("bubble-bomb", 2)
        still = rig.reading(rig.script())
        while not rig.view.play.live_seats:
            rig.see(still)
        assert rig.buzzers.lit == {22, 17}
        rig.press(3)
        for _ in range(5):
            rig.see(still)
        assert rig.service.match_log(match, "en").lines[0].seat == 1


def test_a_pairing_that_is_left_unfinished_ends_and_changes_nothing(rig):
    rig.do(Pair(2))
    rig.press(4)
    rig.now_ns += PAIRING_TIMEOUT_NS + 1
    rig.settle()
    assert (rig.view.pairing, rig.state.buzzer_seats.pins) == (None, (17, 27, 22, 23))
    with pytest.raises(Refused, match="only 4 buzzers"):
        rig.do(Pair(5))


def test_the_aiming_picture_outlines_mats_and_pieces_and_says_what_to_change(rig):
    rig.start("bubble-bomb", 2)
    reading = rig.reading(rig.script())
    rig.see(reading)
    aim = rig.service.aim("en")
    kinds = [outline.kind for outline in aim.outlines]
    assert (kinds.count("piece"), aim.advice, aim.jpeg) == (2 * 7 + 9 + 9, (), rig.camera.jpeg)
    assert all(0 < x < 1 and 0 < y < 1 for outline in aim.outlines for x, y in outline.points)
    names = tag_names("bubble-bomb")
    tags = tuple(tag for tag in reading.tags if "seat2" not in names[tag.text])
    rig.see(replace(reading, tags=tags, flaws=(Flaw("glare", box=(0, 0, *reading.size)),)))
    [glare] = rig.service.aim("en").advice
    rig.see(replace(reading, tags=tags))
    [missing] = rig.service.aim("en").advice
    assert ("glare" in glare.lower(), missing) == (True, "The camera does not see a mat of seat 2.")


def test_the_camera_test_sheet_is_outlined(rig):
    rig.start("bubble-bomb", 2)
    reading = rig.reading(rig.script())
    nearest = sorted(reading.tags, key=lambda tag: -math.dist(tag.corners[0], tag.corners[2]))
    tags = tuple(
        tag._replace(text=text) for tag, text in zip(nearest, tag_names(CAMERA_TEST, 1), strict=False)
    )
    rig.see(replace(reading, tags=tags))
    aim = rig.service.aim("en")
    assert ([outline.kind for outline in aim.outlines], aim.advice) == (["piece"] * 5, ())


def test_only_a_lasting_flaw_troubles_the_players(rig):
    rig.start("bubble-bomb", 2)
    good = rig.reading(rig.script())
    for frames, reading, expected in (
        (10, replace(good, flaws=(Flaw("dark"),)), []),
        (40, replace(good, flaws=(Flaw("dark"),)), ["picture-dark"]),
        (30, good, []),
    ):
        for _ in range(frames):
            rig.see(reading)
        assert [trouble.code for trouble in rig.view.troubles] == expected


@pytest.mark.parametrize(
    ("game", "options"),
    [("quanto", {}), ("bohnanza", {"hidden-hands": True}), ("bohnanza", {"deck": "classic"})],
)
def test_nothing_of_the_camera_reaches_a_phone_while_hands_are_hidden(rig, game, options):
    rig.do(CheckDeck(game))
    match = rig.start(game, 3, options)
    assert rig.view.deck_check is None
    rig.see(rig.reading(rig.script()))
    rig.do(StartRecording())
    wait_for(lambda: rig.view.recording == "ready")
    for peek in (rig.service.aim, rig.service.recording, lambda _: rig.do(CheckDeck(game))):
        with pytest.raises(Refused, match="people's hands"):
            peek("en")
    rig.do(PutAway(match))
    assert rig.service.aim("en").jpeg
    assert rig.service.recording("en").data


def test_the_deck_check_ticks_off_what_the_camera_has_seen(rig):
    match = rig.start("bubble-bomb", 2)
    script = rig.script()
    rig.do(PutAway(match))
    rig.do(CheckDeck("bubble-bomb"))
    assert (rig.view.deck_check.total, len(rig.view.deck_check.missing), rig.camera.idle) == (65, 65, False)
    rig.see(rig.reading(script))
    rig.see(replace(rig.reading(script), tags=()))
    missing = {piece.face[:-1] for piece in rig.view.deck_check.missing}
    assert missing == {f"chip{number}" for number in range(1, 57)} - script.laid_out.keys()


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_game_option_and_piece_has_words_and_a_picture(rig, language):
    games = rig.service.games(language)
    assert [(game.id, game.takes_presses) for game in games] == [(id, id == "bubble-bomb") for id in GAME_IDS]
    for game in games:
        pieces = rig.service.pieces(game.id, language)
        assert f"'{game.id}." not in repr((game, pieces))
        assert not [piece for piece in pieces if piece.label == piece.face]
        assert [rig.service.face_svg(game.id, face)[:4] for face in game.cover] == ["<svg"] * 3
    assert rig.service.face_svg("quanto", "chip1a") is rig.service.face_svg("no match", "7.1") is None


def test_a_lost_piece_is_printed_again_and_an_unknown_one_is_refused(rig):
    file = rig.service.kit(KitOrder("bubble-bomb", "letter", faces=("chip7a",)), "de")
    assert pypdfium2.PdfDocument(file.data)[0].get_size() in ((612, 792), (792, 612))
    with pytest.raises(Refused, match="chip99"):
        rig.service.kit(KitOrder("bubble-bomb", faces=("chip99",)), "en")


def test_the_doctor_reports_on_the_running_devices(rig):
    checks = {check.id: check for check in rig.service.doctor("de")}
    assert (checks["camera"].state, checks["buzzers"].state) == ("ok", "ok")
    assert "stand-in" in checks["camera"].text


def test_a_recording_holds_frames_and_the_log_but_no_name(rig, tmp_path):
    with pytest.raises(Refused, match="no recording"):
        rig.service.recording("en")
    rig.do(SavePlayer("a", "Private", head_start_ms=100))
    rig.start("bubble-bomb", ["a", ""])
    rig.change(Adjust, seat=1, points=2)
    rig.do(StartRecording())
    wait_for(lambda: rig.view.recording == "ready")
    (tmp_path / "report.zip").write_bytes(rig.service.recording("en").data)
    report = open_report(tmp_path / "report.zip")
    assert [(player.name, player.head_start_ms) for player in report.header.players] == [("", 100), ("", 0)]
    assert report.entries[-1].scores == (2, 0)
    assert [(frame.at_ns, frame.grey.shape) for frame in report.frames()][-1] == (200_000_000, (180, 320))


def test_a_new_code_replaces_both_keys_for_good(tmp_path):
    with Rig(tmp_path) as rig:
        old = rig.service.keys()
        rig.do(RenewCode())
        new = rig.service.keys()
    assert old.code != new.code and old.secret != new.secret
    assert (tmp_path / "keys.json").stat().st_mode & 0o077 == 0
    with Rig(tmp_path) as rig:
        assert rig.service.keys() == new


def test_the_quickest_starter_kit_is_offered_first_with_what_its_pages_say(rig):
    kits = rig.service.starter_kits()
    assert (len(kits), kits[0].minutes) == (6, min(kit.minutes for kit in kits))
    manifest = make_kit(set_up(kits[-1].game, kits[-1].players, {"starter": True})).manifest
    assert [getattr(kits[-1], name) - manifest[name] for name in ("sheets", "cuts", "minutes")] == [0, 0, 0]


def test_the_rules_plan_the_mats_in_front_of_a_phone_for_as_many_players_as_it_reads(rig):
    three, five = (rig.service.rulebook("quanto", players, {}, "en")[0].rules[0] for players in (3, 5))
    assert [mat.label for mat in three.side_plan.mats] == [mat.label for mat in three.mats]
    assert all(mat.y < three.side_plan.camera[1] - 200 for mat in three.side_plan.mats)
    assert five.side_plan is None


@pytest.mark.parametrize("game", GAME_IDS)
def test_the_phone_on_a_box_is_planned_for_as_many_as_the_manual_found_to_fit(rig, game):
    manual = (Path(__file__).parents[2] / "docs" / "building.md").read_text(encoding="utf-8")
    [row] = [line for line in manual.splitlines() if line.startswith(f"| {HEIGHT_MM / 10:.0f} cm | 1920")]
    fitting = min(map(int, re.findall(r"(\d) \(", row)))
    for players in (fitting, fitting + 1):
        rules = [rule for chapter in rig.service.rulebook(game, players, {}, "en") for rule in chapter.rules]
        assert any(rule.side_plan for rule in rules) == (players == fitting)
