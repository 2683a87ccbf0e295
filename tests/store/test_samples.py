"""What earlier releases stored must still open. Never change a sample: add one for each new version."""

import json
import shutil
import zipfile
from pathlib import Path

import msgspec
import pytest

from companion.errors import CompanionError
from companion.games.shelf import GAME_IDS
from companion.store import exchange, report, schema
from companion.store.backups import WriteCounter
from companion.store.database import NAME
from companion.store.store import Store
from tests.service.rig import Rig
from web.access import access_by_pass
from web.commands import Resume, Undo

SAMPLES = Path(__file__).parents[2] / "fixtures" / "store"
SCORES = {"bubble-bomb": (2, 9, 5), "bohnanza": (3, 1, 0), "quanto": (5, 11, 5)}


def stories(rig):
    """Every step is put into words and replayed. Returns each match's last scores, by game."""
    scores = {}
    for summary in rig.service.history(0, 10, "de"):
        story = rig.service.match_log(summary.id, "de")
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


@pytest.mark.parametrize("version", [1, 2])
def test_a_data_folder_of_each_version_opens(tmp_path, version):
    shutil.copy(SAMPLES / f"table-{version}.sqlite3", tmp_path / NAME)
    shutil.copy(SAMPLES / f"keys-{version}.json", tmp_path / "keys.json")
    with Rig(tmp_path) as rig:
        assert (rig.view.troubles, rig.code) == ((), "SAMPHE23")
        assert (rig.view.play.game, rig.view.play.resumed) == ("quanto", True)
        assert (rig.view.volume, rig.view.spoken_language, rig.state.buzzer_seats.pins[:2]) == (
            40,
            "de",
            (27, 17),
        )
        assert [(player.name, player.head_start_ms) for player in rig.service.players()][:2] == [
            ("Fox", 0),
            ("Frog", 150),
        ]
        assert stories(rig) == SCORES


def holds(now, then):
    """Later releases may add fields."""
    now = msgspec.json.decode(msgspec.json.encode(now))
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def unpacked(version, folder):
    """A data folder as a power cut left it in that release. Returns what its phones had been shown."""
    shutil.unpack_archive(SAMPLES / f"folder-{version}.zip", folder)
    return json.loads((folder / "shown.json").read_bytes())


@pytest.mark.parametrize("version", [1, 2])
def test_a_whole_folder_of_each_release_shows_what_it_showed_then(tmp_path, version):
    shown = unpacked(version, tmp_path)
    with Rig(tmp_path) as rig:
        service = rig.service
        assert (rig.view.troubles, rig.view.play.id) == ((), shown["history"][0]["id"])
        assert access_by_pass(service.keys(), shown["cookie"]) == "joined"
        assert holds(service.players(), shown["players"])
        assert holds(service.history(0, 9, "en"), shown["history"])
        assert holds(service.records("en"), shown["records"])
        assert stories(rig).keys() == SCORES.keys()
        pictures = []
        for match, lines in shown["lines"].items():
            assert holds(service.match_log(match, "en").lines, lines)
            pictures += [rig.store.picture(match, line["picture"]) for line in lines if line["picture"]]
        assert {jpeg[:2] for jpeg in pictures} == {b"\xff\xd8"}
        (recording,) = rig.store.recordings.path.iterdir()
        assert len(list(report.open_report(recording).frames())) == 3
        for game, deck in shown["decks"].items():
            assert holds(rig.store.matches.header(rig.start(game, 3)).setup.data, deck)


@pytest.mark.parametrize("version", [1, 2])
def test_the_backup_of_each_release_stands_in_for_its_database(tmp_path, version):
    shown = unpacked(version, tmp_path)
    for path in tmp_path.glob(f"{NAME}*"):
        path.unlink()
    with Store(tmp_path) as store:
        assert store.matches.ids()[::-1] == [match["id"] for match in shown["history"]]
        assert holds(store.players.all(), [{"name": "Zoë"}, {"name": "Frog"}])


@pytest.mark.parametrize("version", [1, 2])
def test_an_export_of_each_format_imports(tmp_path, version):
    with Rig(tmp_path) as rig:
        with (SAMPLES / f"matches-{version}.json").open("rb") as file:
            result = rig.service.import_file(file, "en")
        assert (result.imported, result.summary) == (3, ("New players: Fox, Frog, and Owl.",))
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


@pytest.mark.parametrize(
    ("version", "scores", "standing"),
    [(1, (-1, 1), [1, 2, 6, 7, 8]), (2, (2, 1), [1, 11, 12, 13])],
)
def test_corrections_of_each_version_load_and_can_be_undone(tmp_path, version, scores, standing):
    """A refill was corrected and a capture struck out: by an adjustment in 1, and undone again in 2."""
    with Rig(tmp_path) as rig:
        rig.import_matches((SAMPLES / f"corrections-{version}.json").read_bytes(), "en")
        assert stories(rig) == {"quanto": scores}
        assert (
            sorted(line.seq for line in rig.service.match_log("corrected", "en").lines if line.stands)
            == standing
        )
        rig.do(Resume("corrected"))
        rig.change(Undo)
        assert rig.view.play.scores == (2, 1)


def test_the_count_of_writes_reads(tmp_path):
    shutil.copy(SAMPLES / "write-count-1", tmp_path / "write-count")
    assert WriteCounter(tmp_path).read() == 1234
