"""A camera's password is never repeated, however its address was mistyped and wherever it was put."""

import os
import shlex
import sys

import pytest

from companion.cli import main

ADDRESSES = [
    "rtsp://admin:Zebra77@127.0.0.1:9/s",
    " rtsp://admin:Zebra77@127.0.0.1:9/s",
    "admin:Zebra77@127.0.0.1:9/s",
    "rtsp:/admin:Zebra77@127.0.0.1:9/s",
    "rstp://admin:Zebra77@127.0.0.1:9/s",
    "rstp://admin:Zebra77 127.0.0.1:9/s",
    "rtsp//a:Zebra77@127.0.0.1:9/s",
    "rstp://admin;Zebra77@127.0.0.1:9/s",
    "rtsp//admin.Zebra77@127.0.0.1:9/s",
    "127.0.0.1:9/video?user=admin&pwd=Zebra77",
    f"admin:Zebra77{'7' * 300}@127.0.0.1:9/s",
]


@pytest.fixture
def refusal(monkeypatch, capfd, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMPANION_SETTINGS", os.devnull)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["companion", *arguments])
        with pytest.raises(SystemExit, match="2"):
            main()
        return "".join(capfd.readouterr()).lower()

    return run


@pytest.mark.parametrize("address", ADDRESSES, ids=lambda address: address[:45])
@pytest.mark.parametrize(
    "line",
    [
        "camera.source = {}",
        "camera.url = '{}'",
        "camera.'{}' = true",
        "camera.mains-hz = '{}'",
        "language = '{}'",
        "server.host = '{}'",
        "server.names = ['{}']",
        "['{0}']\n['{0}']",
    ],
)
def test_a_mistake_in_the_settings_is_told_without_the_password(refusal, tmp_path, address, line):
    (tmp_path / "mine.toml").write_text(line.format(address))
    said = refusal("join", "--settings", "mine.toml")
    assert "mine.toml" in said and "zebra" not in said


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize(
    "line",
    [
        "{1}",  # Click 8.1 answers a command that begins with a space with its help.
        "serve {}",
        "serve --port {}",
        "serve --camera{}",
        "doctor --settings {}",
        "scan {}",
        "watch {} film.mp4",
        "watch quanto {} --players 2",
        "print quanto --set {} --out kit.pdf",
    ],
)
def test_a_mistake_in_a_command_is_told_without_the_password(refusal, address, line):
    said = refusal(*(word.format(address, address.strip()) for word in line.split()))
    assert said and "zebra" not in said


def test_nor_is_the_half_of_a_password_that_a_shell_split_off(refusal):
    said = refusal(*shlex.split("serve --camera rtsp://admin:my Zebra77@127.0.0.1:9/s"))
    assert "quotes" in said and "zebra" not in said


@pytest.mark.parametrize("name", [r"C:\Users\me@home\table.toml", "icon@2x.toml", "Game 19:30.toml"])
def test_an_ordinary_name_is_repeated(refusal, name):
    assert name.lower() in refusal("join", "--settings", name)
