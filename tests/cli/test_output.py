"""A command whose output cannot be written ends with one message, and spoils no file."""

import resource
import subprocess
import sys
from pathlib import Path

import pytest

PHOTO = Path(__file__).parents[2] / "fixtures" / "reader" / "tags-1.jpg"


def companion(*arguments, **more):
    command = [sys.executable, "-B", "-m", "companion", *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **more)


def test_a_full_standard_output_gets_one_message():
    with Path("/dev/full").open("w") as full:
        done = companion("scan", "--json", PHOTO, stdout=full)
    assert (done.returncode, done.stderr) == (2, "Cannot write the output: No space left on device.\n")


@pytest.mark.parametrize(
    ("arguments", "name", "older"),
    [
        (["scan", PHOTO, "--annotate"], "a.jpg", None),
        (["print", "quanto", "--only", "joker.1", "--out"], "a.pdf", b"old"),
    ],
)
def test_a_file_that_does_not_fit_leaves_nothing_behind(tmp_path, arguments, name, older):
    if older:
        (tmp_path / name).write_bytes(older)
    done = companion(
        *arguments,
        tmp_path / name,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ([older] if older else [])
