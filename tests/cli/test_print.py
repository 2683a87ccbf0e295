import json
import sys
from importlib.resources import files

import pytest

from companion.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", ["companion", "print", *arguments.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("arguments", "decks", "mats"),
    [
        ("", {"single", "double"}, 6),
        ("--edition 1", {"single", "double"}, 11),
        ("--set level=2 --players 3 --paper Letter", {"double"}, 4),
        ("--set deck=classic --players 4", {"classic"}, 5),
        ("--only mean.3,snow.1 --only seat2", {"single", "double"}, 1),
    ],
)
def test_bohnanza_prints_the_decks_and_mats_asked_for(run, tmp_path, arguments, decks, mats):
    status, said, _ = run(f"bohnanza --out kit.pdf --manifest kit.json {arguments}")
    manifest = json.loads((tmp_path / "kit.json").read_text())
    cards = [piece for piece in manifest["pieces"] if piece["kind"] == "card"]
    assert (status, manifest["format"], manifest["game"], len(manifest["mats"])) == (0, 1, "bohnanza", mats)
    assert {card["faces"][0]["shows"]["deck"] for card in cards} == decks
    assert f"{manifest['pages']} pages" in said
    assert (tmp_path / "kit.pdf").read_bytes().startswith(b"%PDF")


def test_the_manifest_counts_sheets_and_cuts_and_names_the_options(run, tmp_path):
    run("bohnanza --out kit.pdf --manifest kit.json --set level=2 --only snow.1,snow.2,snow.3,seat1")
    manifest = json.loads((tmp_path / "kit.json").read_text())
    assert [manifest[key] for key in ("edition", "pages", "sheets", "cuts", "minutes")] == [2, 3, 2, 6, 5]
    assert manifest["options"]["level"] == 2


def test_an_owners_deck_list_is_printed(run, tmp_path):
    own = (files("companion.builtin.quanto") / "data.toml").read_text().replace("jokers = 2", "jokers = 5")
    (tmp_path / "deck.toml").write_text(own)
    status, said, _ = run("quanto --out kit.pdf --manifest kit.json --deck deck.toml --language de")
    pieces = json.loads((tmp_path / "kit.json").read_text())["pieces"]
    assert sum(piece["faces"][0]["shows"] == {"joker": True} for piece in pieces) == 5
    assert status == 0
    assert "Seiten" in said


def test_the_camera_test_needs_no_game(run):
    assert run("camera-test --out test.pdf")[:2] == (
        0,
        "Saved test.pdf: one page. Print it at actual size (100%).\n",
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("chess --out k.pdf", "chess"),
        ("quanto", "--out"),
        ("quanto --out k.pdf --players 9", "not 9"),
        ("quanto --out k.pdf --paper a3", "a3"),
        ("quanto --out k.pdf --set speed=2", "speed"),
        ("quanto --out k.pdf --deck gone.toml", "gone.toml"),
        ("quanto --out k.pdf --only 13.1", "13.1"),
        ("quanto --out k.pdf --manifest ./k.pdf", "different files"),
        ("quanto --out k.pdf --only 7.1 --manifest nowhere/k.json", "no folder nowhere"),
        ("quanto --only 7.1 --out " + "k" * 300, "too long"),
        ("quanto --out .", "directory"),
        ("answer-cards --out k.pdf --starter", "only --out"),
        ("camera-test --out k.pdf --players 3", "only --out"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, tmp_path, arguments, cause):
    status, said, complaint = run(arguments)
    assert (status, said, complaint.count("\n")) == (2, "", 1)
    assert cause in complaint
    assert not list(tmp_path.iterdir())
