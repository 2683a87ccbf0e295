"""A new language is just its .po files."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import companion

POLISH = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\n"

msgid "page.history.wins"
msgid_plural "page.history.wins"
msgstr[0] "{count} wygrana"
msgstr[1] "{count} wygrane"
msgstr[2] "{count} wygranych"
"""
ASK = """
import json
from companion.wording import Words, say
from companion.wording.words import language_names, templates
page, words = templates("pl", "page"), Words("pl")
said = words(say("page.history.wins", count=5)), words(say("quanto.score", count=2))
print(json.dumps([language_names(), page["history.wins"][2], page["back"], *said]))
"""


def test_a_folder_of_po_files_adds_a_language_and_what_it_lacks_is_said_in_english(tmp_path):
    copy = shutil.copytree(Path(companion.__file__).parent, tmp_path / "companion")
    (copy / "wording" / "pl").mkdir()
    (copy / "wording" / "pl" / "page.po").write_text(POLISH, encoding="utf-8")
    answer = subprocess.run([sys.executable, "-c", ASK], cwd=tmp_path, capture_output=True, check=True)
    names = {"en": "English", "de": "Deutsch", "pl": "polski"}
    assert json.loads(answer.stdout) == [names, "{count} wygranych", ["Back"], "5 wygranych", "2 cards"]
