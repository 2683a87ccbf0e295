"""What a first phone is shown."""

import json
import os
import pty

import numpy as np
import pypdfium2
import zxingcpp
from click.testing import CliRunner

from benchmarks.live_table import companion, free_port
from companion.cli import join
from companion.service.joining.keys import KeyFile

HOTSPOT = {"name": "Table Companion", "password": "k3x;9mq2w7ab", "host": "10.42.0.1"}
WIFI = r"WIFI:T:WPA;S:Table Companion;P:k3x\;9mq2w7ab;;"


def codes_in(grey):
    return sorted(code.text for code in zxingcpp.read_barcodes(grey))


def codes_on_terminal(text):
    halves = {"█": (255, 255), "▀": (255, 0), "▄": (0, 255)}
    lines = [
        "".join(letter for letter in line if letter in " █▀▄") if "█" in line or "▀" in line else ""
        for line in text.splitlines()
    ]
    rows = [
        [halves.get(letter, (0, 0))[half] for letter in line.ljust(80)] for line in lines for half in (0, 1)
    ]
    return codes_in(np.array(rows, np.uint8).repeat(6, 0).repeat(6, 1))


def test_join_shows_and_prints_the_hotspots_wifi_and_its_own_join_code(tmp_path):
    (tmp_path / "hotspot.json").write_text(json.dumps(HOTSPOT))
    flags = ["--data-dir", str(tmp_path), "--host", "127.0.0.1", "--port", "80", "--settings", os.devnull]
    shown = CliRunner().invoke(join.command, flags).output
    home, away = (
        f"http://{host}/join/{KeyFile(tmp_path).read().code}" for host in ("127.0.0.1", "10.42.0.1")
    )
    assert codes_on_terminal(shown) == [WIFI, away, home]
    CliRunner().invoke(join.command, [*flags, "--out", str(tmp_path / "card.pdf")])
    pages = (page.render(2).to_pil() for page in pypdfium2.PdfDocument(tmp_path / "card.pdf"))
    assert [codes_in(page) for page in pages] == [[home], [WIFI, away]]


def test_serve_shows_the_join_qr_and_the_code_in_a_terminal(tmp_path):
    (screen, terminal), port, shown = pty.openpty(), free_port(), b""
    with companion("serve", tmp_path, port, "--camera", "none", stdout=terminal):
        os.close(terminal)
        while not (b"type the code" in shown and shown.endswith(b"\n")):
            shown += os.read(screen, 65536)
    os.close(screen)
    code = KeyFile(tmp_path).read().code
    assert codes_on_terminal(shown.decode()) == [f"http://127.0.0.1:{port}/join/{code}"]
    assert f"type the code {code}" in shown.decode()
