"""What earlier releases stored must still open. Never change a sample: add one for each new version."""

import shutil
import zipfile
from pathlib import Path

import pytest

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS
from companion.store import exchange, report, schema
from companion.store.database import NAME
from tests.service.rig import Rig

SAMPLES = Path(__file__).parents[2] / "fixtures" / "store"
SCORES = {"bubble-bomb": (2, 9, 5), "bohnanza": (3, 1, 0), "quanto": (5, 11, 5)}


def stories(rig):
    """Every step is put into words and replayed. Returns each match's last scores, by game."""
    scores = {}
    for summary in rig.service.history(0, 10, "de"):
        story = rig.service.story(summary.id, "de")
        for line in story.lines:
            assert not line.text.startswith((*GAME_IDS, "common.", "referee.")), "a stored key lost its words"
            assert rig.service.board_after(summary.id, line.seq, "de").headline
        scores[summary.game] = story.summary.scores
    return scores


def test_the_current_versions_have_their_samples():
    current = (
        f"table-{len(schema.MIGRATIONS)}.sqlite3",
        f"matches-{exchange.FORMAT}.json",
        f"report-{report.FORMAT}.zip",
    )
    assert {*current} <= {path.name for path in SAMPLES.iterdir()}


def test_a_data_folder_of_version_1_opens(tmp_path):
    shutil.copy(SAMPLES / "table-1.sqlite3", tmp_path / NAME)
    shutil.copy(SAMPLES / "keys-1.json", tmp_path / "keys.json")
    with Rig(tmp_path) as rig:
        assert (rig.view.troubles, rig.code) == ((), "SAMPHE23")
        assert (rig.view.play.game, rig.view.play.resumed) == ("quanto", True)
        assert (rig.view.volume, rig.view.spoken_language, rig.host.seating.pins[:2]) == (40, "de", (27, 17))
        assert [(player.name, player.head_start_ms) for player in rig.service.players()][:2] == [
            ("Fox", 0),
            ("Frog", 150),
        ]
        assert stories(rig) == SCORES


def test_an_export_of_format_1_imports(tmp_path):
    with Rig(tmp_path) as rig:
        assert rig.service.import_matches((SAMPLES / "matches-1.json").read_bytes(), "en") == 3
        assert stories(rig) == SCORES


def test_a_report_of_format_1_opens():
    opened = report.open_report(SAMPLES / "report-1.zip")
    assert (opened.header.setup.game, [press.seat for press in opened.presses]) == ("bubble-bomb", [2])
    assert [(frame.at_ns, frame.grey.shape) for frame in opened.frames()] == [
        (0, (180, 320)),
        (10**8, (180, 320)),
    ]


@pytest.mark.parametrize(
    ("member", "content", "reason"),
    [
        ("report.json", None, "it has no report.json"),
        ("report.json", b'{"kind": "table-companion-report", "format": 2}', "newer"),
        ("report.json", b'{"kind": "table-companion-report", "format": 1}', "missing required field"),
        ("frames/00001.jpg", b"not a picture", "damaged"),
        ("frames/00001.jpg", bytes(33 * 1024 * 1024), "too large"),
    ],
    ids=["no index", "newer", "half an index", "bad frame", "huge frame"],
)
def test_a_damaged_report_is_refused_with_the_reason(tmp_path, member, content, reason):
    with zipfile.ZipFile(SAMPLES / "report-1.zip") as sample:
        members = {name: sample.read(name) for name in sample.namelist()} | {member: content}
    with zipfile.ZipFile(tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bad:
        for name, data in members.items():
            if data is not None:
                bad.writestr(name, data)
    with pytest.raises(CompanionError, match=reason):
        list(report.open_report(tmp_path / "bad.zip").frames())
