import json
import os
import sys
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from companion.cli import main
from companion.games.shelf import GAME_IDS, set_up
from companion.kit.cutouts import cut_out
from companion.kit.printing import make_kit

PX_PER_MM = 2.5


@pytest.fixture
def scan(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def scan(*arguments):
        monkeypatch.setattr(sys, "argv", ["companion", "scan", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return scan


@cache
def kit_of(game_id):
    return make_kit(set_up(game_id), edition=1)


def page(game_id, number):
    return pypdfium2.PdfDocument(kit_of(game_id).pdf)[number - 1].render(PX_PER_MM * 25.4 / 72).to_pil()


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_a_printed_page_scans_as_its_manifest_says(scan, game_id):
    faces = [face for piece in kit_of(game_id).manifest["pieces"] for face in piece["faces"]]
    printed = {face["tag"]: face for face in faces if face["page"] == faces[0]["page"]}
    page(game_id, faces[0]["page"]).save("a.png")
    status, out, err = scan("a.png", "--json")
    report = json.loads(out)
    assert (status, err, report["image"], report["mats"]) == (0, "", "a.png", [])
    assert sorted(piece["tag"] for piece in report["pieces"]) == sorted(printed)
    for piece in report["pieces"]:
        face = printed[piece["tag"]]
        x, y, side, _ = face["qr_box_mm"]
        assert (piece["game"], piece["shows"], piece["zone"]) == (game_id, face["shows"], None)
        assert (piece["x"], piece["y"]) == pytest.approx(
            ((x + side / 2) * PX_PER_MM, (y + side / 2) * PX_PER_MM), abs=1.2
        )


def test_a_piece_on_a_mat_is_in_its_zone_and_the_mats_own_tags_are_left_out(scan):
    mat = next(mat for mat in kit_of("quanto").manifest["mats"] if "seat2.score" in mat["zones"])
    sheet, back = (
        page("quanto", mat["page"]),
        Image.fromarray(cut_out(set_up("quanto"), PX_PER_MM, edition=1)["back"]),
    )
    x, y = mat["zones"]["seat2.score"]["slots_mm"][0]
    sheet.paste(back, (round(x * PX_PER_MM - back.width / 2), round(y * PX_PER_MM - back.height / 2)))
    sheet.rotate(130, Image.Resampling.BICUBIC, expand=True).save("a.jpg")
    report = json.loads(scan("a.jpg", "--json")[1])
    assert report["mats"] == [mat["id"]]
    assert [(piece["shows"], piece["zone"]) for piece in report["pieces"]] == [
        ({"back": True}, "seat2.score")
    ]


def test_the_camera_test_is_counted(scan):
    page("bubble-bomb", 1).save("a.png")
    assert "Camera test: 5 of 5" in scan("a.png")[1]


def test_a_bad_file_is_named_and_the_others_are_still_scanned(scan):
    page("bubble-bomb", 2).save("b.png")
    status, out, err = scan("missing.jpg", "b.png", "--json")
    assert (status, json.loads(out)["image"]) == (2, "b.png")
    assert err == "Cannot open missing.jpg: No such file or directory.\n"


def test_an_odd_file_name_stays_text(scan):
    name = os.fsdecode(b"caf\xe9 \x1b[2J\n.png")
    page("bubble-bomb", 2).save(name)
    assert json.loads(scan(name, "--json")[1])["image"] == name
    assert scan(name)[1].startswith(r"caf\udce9 \x1b[2J\n.png: ")


def test_the_annotated_picture_marks_each_piece(scan):
    page("bubble-bomb", 2).convert("L").save("a.png")
    pieces = json.loads(scan("a.png", "--json", "--annotate", "marked.png")[1])["pieces"]
    marked = np.asarray(Image.open("marked.png"), int)
    green = (marked[..., 1] - marked[..., 0] > 60).astype(np.uint8)
    zoom = len(marked) / Image.open("a.png").height
    near_green = cv2.distanceTransform(1 - green, cv2.DIST_L2, 3) / zoom / PX_PER_MM
    assert pieces
    assert all(8 < near_green[int(piece["y"] * zoom), int(piece["x"] * zoom)] < 10 for piece in pieces)


def test_annotating_never_overwrites_a_photo(scan):
    for folder in "ab":
        Path(folder).mkdir()
        page("bubble-bomb", 2).save(f"{folder}/x.png")
    assert "would overwrite" in scan("a/x.png", "--annotate", "b/../a/x.png")[2]
    assert "need a folder" in scan("a/x.png", "b/x.png", "--annotate", "one.png")[2]
    assert scan("a/x.png", "b/x.png", "--annotate", "out")[0] == 0
    assert len(list(Path("out").iterdir())) == 2
