"""The files to double-click, with stand-ins for uv and its download."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.live_table import Phone, companion, free_port
from benchmarks.waiting import PATIENCE_S
from companion.service.joining.keys import KeyFile

ROOT = Path(__file__).parents[2]
UV = """#!/bin/sh
echo "uv $1" >>"$CALLS"
[ "$1" != pip ] || exit "${PIP_STATUS:-0}"
mkdir -p .venv-start/venv/bin
printf '#!/bin/sh\\n[ "$1" = -c ] || echo "python $*" >>"$CALLS"' >.venv-start/venv/bin/python
chmod +x .venv-start/venv/bin/python
"""
CURL = """#!/bin/sh
echo curl >>"$CALLS"
echo 'cp "$UV" "$UV_UNMANAGED_INSTALL/uv"' >"$4"
"""
SERVE = "python -m companion serve --browser --port 0"


@pytest.fixture(params=["Start-Linux.sh", "Start-Mac.command"])
def start(request, tmp_path):
    """Runs the file from elsewhere, on a computer with neither Python nor uv, and returns what it called."""
    folder, tools, calls = tmp_path / "Jürgen's games (1)", tmp_path / "bin", tmp_path / "calls"
    for made in (folder / "scripts", tools):
        made.mkdir(parents=True)
    for name in (request.param, "scripts/start", "pyproject.toml"):
        shutil.copy(ROOT / name, folder / name)
    for name in ("sh", "dirname", "mkdir", "uname", "cmp", "cp", "chmod"):
        (tools / name).symlink_to(shutil.which(name))
    for path, text in ((tools / "curl", CURL), (tmp_path / "uv", UV)):
        path.write_text(text)
        path.chmod(0o755)

    def run(**more):
        calls.write_text("")
        env = {"PATH": str(tools), "CALLS": str(calls), "UV": str(tmp_path / "uv"), **more}
        command = [folder / request.param, "--port", "0"]
        run.ended = subprocess.run(command, env=env, cwd=tools, input="", capture_output=True, text=True)
        return calls.read_text().splitlines()

    run.folder = folder
    return run


def test_it_installs_only_what_is_missing(start):
    assert start() == ["curl", "uv venv", "uv pip", SERVE]
    assert start() == [SERVE]
    (start.folder / "pyproject.toml").write_text("# A newer release")
    assert start() == ["uv pip", SERVE]
    (start.folder / ".venv-start/venv/bin/python").unlink()
    assert start() == ["uv venv", "uv pip", SERVE]


def test_an_install_that_broke_off_is_told_and_taken_up_again(start):
    assert SERVE not in start(PIP_STATUS="1")
    assert (start.ended.returncode, "Could not install" in start.ended.stderr) == (1, True)
    assert start() == ["uv pip", SERVE]


def test_the_windows_file_has_the_line_ends_and_letters_that_cmd_reads():
    text = (ROOT / "Start-Windows.bat").read_bytes()
    assert text.isascii() and text.count(b"\n") == text.count(b"\r\n")


@pytest.fixture
def in_a_window():
    """Under nohup, the table would inherit deafness to a closed window."""
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, before)


def test_each_start_opens_the_joined_page_and_closing_the_window_stops_the_table(tmp_path, in_a_window):
    opened, browser, folder, port = tmp_path / "opened", tmp_path / "browser", tmp_path / "data", free_port()
    os.mkfifo(opened)
    browser.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])")
    browser.chmod(0o755)
    flags, env = ("--browser", "--camera", "none"), {**os.environ, "BROWSER": str(browser)}

    def page():
        return subprocess.check_output(["cat", opened], text=True, timeout=PATIENCE_S)

    with companion("serve", folder, port, *flags, env=env) as table:
        joined = page()
        assert joined == f"{Phone(port).url}/join/{KeyFile(folder).read().code}"
        with companion("serve", folder, port, *flags, env=env) as second:
            assert (page(), second.wait(PATIENCE_S)) == (joined, 0)
        table.send_signal(signal.SIGHUP)
        assert table.wait(PATIENCE_S) == 0
