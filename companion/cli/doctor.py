"""`companion doctor`: checks the table, and says how to mend what is wrong."""

import http.client
import json
import shutil
import textwrap
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click

from companion.cli.options import json_option, settings_option
from companion.doctor.trial import try_devices
from companion.errors import CompanionError
from companion.service.joining.address import listening, own_host
from companion.service.joining.keys import KeyFile
from companion.user_files.settings import load_settings
from companion.wording import Words, say

_STATES = {"ok": "ok", "warn": "warning", "fail": "failed"}
_MARKS = {"ok": ("ok", "green"), "warning": ("!", "yellow"), "failed": ("XX", "red")}
ANSWER_TIMEOUT_S = 10


class _Finding(NamedTuple):
    id: str
    title: str
    state: str
    text: str


@click.command()
@click.option(
    "--camera", metavar="SOURCE", help="auto, pi, usb:N, an address, a video, a folder, a photo or none."
)
@click.option("--port", type=click.IntRange(1, 65535), help="The port of a table that is running.")
@click.option("--data-dir", type=click.Path(path_type=Path), help="Where the matches are kept.")
@settings_option
@json_option
def command(
    camera: str | None, port: int | None, data_dir: Path | None, settings_file: Path | None, as_json: bool
) -> None:
    """Check camera, focus, light, tag size, buzzers, disk and network.

    Lay a mat or the camera test under the camera first. A running table is asked, since it holds the devices.
    """
    settings = load_settings(settings_file)
    words, data_dir = Words(settings.language), data_dir or settings.data_folder
    where = listening(data_dir) or settings.server
    host = own_host(where.host)
    findings = None if camera else _ask_table(host, port or where.port, data_dir, words.language)
    if findings is None:
        checks = try_devices(settings, camera or settings.camera.source, data_dir)
        findings = [
            _Finding(each.id, words(each.title), _STATES[each.level], words(each.text)) for each in checks
        ]
    if as_json:
        healthy = all(finding.state != "failed" for finding in findings)
        click.echo(json.dumps({"ok": healthy, "checks": [finding._asdict() for finding in findings]}))
    else:
        _show(findings)


def _ask_table(host: str, port: int, data_dir: Path, language: str) -> list[_Finding] | None:
    """Join as a phone would, with the code in the data folder. None unless that folder's table answers."""
    keys = KeyFile(data_dir).read()
    if keys is None:
        return None
    with closing(http.client.HTTPConnection(host, port, timeout=ANSWER_TIMEOUT_S)) as table:
        try:
            table.request("GET", f"/join/{keys.code}")
            joined = table.getresponse()
            joined.read()
        except (OSError, http.client.HTTPException):
            return None
        cookie = joined.getheader("Set-Cookie", "").partition(";")[0]
        if not cookie:
            return None
        try:
            table.request("GET", f"/api/doctor?lang={language}", headers={"Cookie": cookie})
            return [
                _Finding(*(each[key] for key in _Finding._fields)) for each in json.load(table.getresponse())
            ]
        except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError) as error:
            raise CompanionError(say("device.doctor-no-answer", port=port)) from error


def _show(findings: list[_Finding]) -> None:
    title_width = max(len(finding.title) for finding in findings)
    indent = title_width + 6
    for finding in findings:
        mark, colour = _MARKS[finding.state]
        lines = textwrap.wrap(finding.text, max(30, shutil.get_terminal_size().columns - indent))
        text = ("\n" + " " * indent).join(lines)
        click.echo(
            f"{click.style(mark.ljust(2), fg=colour, bold=True)}  {finding.title:{title_width}}  {text}"
        )
