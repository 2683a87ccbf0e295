"""Reads a CSV file of presses, with the columns `seconds` and `seat`, as people and spreadsheets save it."""

import csv
import re
from pathlib import Path

from companion.errors import CompanionError
from companion.referee.referee import Press
from companion.table.evidence import SECOND
from companion.user_files.textfile import read_text
from companion.wording import say

COLUMNS = ("seconds", "seat")
DELIMITERS = ",;\t|"
LONGEST_S = 7 * 24 * 3600
# A whole evening is under 100.
LIMIT_KB = 1024

# Not "#N/A" or "#REF!", which is what a spreadsheet writes for a lost value.
_COMMENT = re.compile(r"#(?![A-Z]{3}|N/?[AV])")
_NUMBER = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.ASCII | re.IGNORECASE)


def read_presses(path: Path, players: int) -> list[Press]:
    return parse_presses(read_text(path, LIMIT_KB), players, str(path))


def parse_presses(text: str, players: int, source: str) -> list[Press]:
    """The presses in a CSV text, in order of time.

    Lines above the header, blank rows, `#` comments and other columns are ignored.
    """
    lines = text.split("\n")
    start, delimiter, names = _header(lines, source)
    presses = []
    rows = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    try:
        for row in rows:
            line, cells = start + 1 + rows.line_num, [cell.strip() for cell in row]
            if not any(cells) or _COMMENT.match(cells[0]) or [cell.lower() for cell in cells] == names:
                continue
            if any(cells[len(names) :]):
                raise CompanionError(say("common.presses-cells", path=source, line=line))
            values = dict(zip(names, cells, strict=False))
            presses.append(_press(values.get("seconds", ""), values.get("seat", ""), players, source, line))
    except csv.Error as error:
        raise CompanionError(
            say("common.presses-cells", path=source, line=start + 1 + rows.line_num)
        ) from error
    return sorted(presses, key=lambda press: press.at_ns)


def _header(lines: list[str], source: str) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines):
        for delimiter in DELIMITERS:
            names = [name.strip().strip("\"'").strip().lower() for name in line.split(delimiter)]
            if all(names.count(column) == 1 for column in COLUMNS):
                return index, delimiter, names
    raise CompanionError(say("common.presses-header", path=source))


def _press(seconds: str, seat: str, players: int, source: str, line: int) -> Press:
    at_s, number = _number(seconds), _number(seat)
    if at_s is None or at_s > LONGEST_S:
        raise CompanionError(say("common.presses-seconds", path=source, line=line, value=seconds[:40]))
    if number is None or number not in range(1, players + 1):
        raise CompanionError(
            say("common.presses-seat", path=source, line=line, value=seat[:40], players=players)
        )
    return Press(round(number), round(at_s * SECOND))


def _number(cell: str) -> float | None:
    """A comma is a decimal comma: no recording is long enough for anyone to group its seconds."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
