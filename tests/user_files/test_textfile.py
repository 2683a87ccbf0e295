import codecs
import errno
import re

import pytest

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.games.shelf import set_up
from companion.user_files.textfile import decode_text
from companion.wording import Words


@pytest.mark.parametrize("text", ["", "ü", "×", "„Spaß“ für alle", "Zoë „x“ 5 €\nb\n", "# coding: koi8-r\nß"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(text, encoding, caplog):
    assert decode_text(text.replace("\n", "\r\n").encode(encoding), "f") == text
    assert not caplog.records


@pytest.mark.parametrize(
    "raw", [b"\x89PNG\r\n\x1a\n\0\0", "a = 1".encode("utf-16-le"), codecs.BOM_UTF16_LE + bytes(4)]
)
def test_what_is_not_text_is_refused(raw):
    with pytest.raises(CompanionError, match="not a text file"):
        decode_text(raw, "f")


@pytest.mark.parametrize(
    ("text", "german"),
    [
        ("points-to-win = 9,5", "kein gültiges TOML.*line 1, column 18"),
        ("points-to-win = 'nine'", "points-to-win: .*„Expected `int`, got `str`“"),
        ("pointz = 1", "unknown field `pointz`"),
        ("a." * 40_000 + "a = 1", "größer als 16 KB"),
    ],
    ids=["syntax", "type", "key", "endless key"],
)
def test_a_german_sentence_carries_the_parser_s_own_message_and_place(tmp_path, text, german):
    (tmp_path / "deck.toml").write_text(text)
    with pytest.raises(CompanionError) as refused:
        set_up("bubble-bomb", deck_file=tmp_path / "deck.toml")
    assert re.search(german, Words("de")(refused.value.phrase))


@pytest.mark.parametrize(
    ("code", "german"), [(errno.EACCES, "keine Berechtigung"), (errno.ELOOP, "Systemfehler ELOOP")]
)
def test_the_system_s_errors_are_worded_in_german(code, german):
    assert Words("de")(reason_for(OSError(code, "English"))) == german
