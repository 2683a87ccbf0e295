import codecs
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.user_files import settings as module
from companion.user_files.settings import Settings, load_settings, parse_settings

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "fixtures/settings/format-1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")


def test_format_1_still_opens():
    assert msgspec.to_builtins(load_settings(SAMPLE)) == {
        "format": 1,
        "language": "de",
        "data-dir": "/srv/Spieleabend für alle",
        "server": {"host": "127.0.0.1", "port": 8123, "names": ("tisch.home",)},
        "camera": {
            "source": "usb:2",
            "size": (2560, 1440),
            "fps": 25,
            "idle-fps": 1,
            "mains-hz": 60,
            "focus-cm": 95,
            "exposure-ms": 8.3,
        },
        "buzzers": {"pins": (4, 24, 25), "lamps": (5, 6, 13), "tie-ms": 0.5, "loose-tie-ms": 80},
        "speaker": {"volume": 35, "device": "plughw:CARD=Speaker"},
    }


def test_what_the_second_release_added_still_opens():
    camera = load_settings(SAMPLE.with_name("release-2.toml")).camera
    assert (camera.source, camera.delay_ms) == ("rtsp://camera.local:8554/table", 250)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("tie-ms", "Tie_MS").replace("8123", '"8123"').replace('"de"', '"DE"').encode(),
    ],
    ids=["Notepad", "UTF-16", "Windows code page", "typed loosely"],
)
def test_a_file_as_people_save_it_reads_the_same(tmp_path, saved):
    (tmp_path / "settings.toml").write_bytes(saved)
    assert load_settings(tmp_path / "settings.toml") == load_settings(SAMPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[buzzers]\npins = [17, 40]", r"buzzers\.pins\[1\].*27"),
        ("[buzzers]\nlamps = [17]", "GPIO 17 is listed twice"),
        ("[buzzers]\npins = [4]\nlamps = [5, 6]", "more lamps than buzzers"),
        ("[buzzers]\ntie-ms = nan", "tie-ms"),
        ("[buzzers]\ntie-ms = 0,2", "line 2"),
        ("[camera]\nmains-hz = 55", "mains-hz"),
        ("[camera]\nsourse = 'pi'", "sourse"),
        ("[server]\nnames = ['http://table']", "not a host name"),
        (r'data-dir = "C:\Users\Mia"', "Windows path single"),
        ("language = 'fr'", "en and de"),
        ('data-dir = "a\\u0000"', "data-dir"),
        ("format = 2\nnew-key = 1", "format 2"),
    ],
)
def test_a_bad_setting_is_named(text, message):
    with pytest.raises(CompanionError, match=f"my.toml.*{message}"):
        parse_settings(text, "my.toml")


def test_the_file_is_looked_for_in_order(tmp_path, monkeypatch):
    monkeypatch.delenv(module.PATH_VARIABLE, raising=False)
    monkeypatch.setattr(module, "SYSTEM_FILE", tmp_path / "1")
    monkeypatch.setattr(module, "USER_FILE", tmp_path / "2")
    assert load_settings() == Settings()
    for port in (1, 2, 3):
        (tmp_path / str(port)).write_text(f"data-dir = 'matches'\nserver.port = {port}")
        if port == 3:
            monkeypatch.setenv(module.PATH_VARIABLE, str(tmp_path / "3"))
        assert (load_settings().server.port, load_settings().data_folder) == (port, tmp_path / "matches")


def test_an_ending_that_the_editor_added_does_not_hide_the_file(tmp_path, monkeypatch):
    monkeypatch.delenv(module.PATH_VARIABLE, raising=False)
    monkeypatch.setattr(module, "USER_FILE", tmp_path / "settings.toml")
    (tmp_path / "settings.toml.txt").write_text("server.port = 81")
    assert load_settings().server.port == 81


def test_the_installed_file_shows_the_true_defaults():
    text = (ROOT / "systemd/settings.toml").read_text()
    uncommented = re.sub(r"^# (?=[\w-]+ = )", "", text, flags=re.MULTILINE)
    assert uncommented != text and parse_settings(uncommented, "") == parse_settings(text, "")


VALUES = st.recursive(
    st.integers().map(str)
    | st.floats().map(str)
    | st.text().map(lambda text: msgspec.json.encode(text).decode())
    | st.sampled_from(
        ["true", "1979-05-27", "07:32:00", "{}", "{a = 1}", "0x10", "9" * 5000, '"1e999"', "'~x'"]
    ),
    lambda inner: st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]"),
    max_leaves=4,
)


@st.composite
def damaged_samples(draw):
    lines = TEXT.splitlines()
    for place in draw(st.lists(st.integers(1, len(lines) - 1), min_size=1, max_size=2)):
        lines[place] = f"{lines[place].partition('=')[0].strip('[]')} = {draw(VALUES)}"
    raw = "\n".join(lines).encode()
    cut = draw(st.integers(0, len(raw)))
    return raw if draw(st.integers(0, 3)) else raw[:cut] + draw(st.binary(max_size=4)) + raw[cut + 2 :]


@settings(
    max_examples=300, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(damaged_samples() | st.binary())
def test_any_file_gives_usable_settings_or_a_message_that_names_it(tmp_path, raw):
    path = tmp_path / "fuzzed.toml"
    path.write_bytes(raw)
    try:
        found = load_settings(path)
    except CompanionError as error:
        assert str(path) in str(error)
    else:
        assert found.data_folder.is_absolute() and 0 <= found.buzzers.tie_ns <= 100_000_000
