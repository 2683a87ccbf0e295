"""The public API is declared twice, in the manual and in `__all__`, and the two agree."""

import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "python-api.md").read_text(encoding="utf-8")
DOCUMENTED = {
    module: re.findall(r"`(\w+)`", names)
    for module, names in re.findall(r"^\| `([\w.]+)` \|(.*?)\|", PAGE, re.MULTILINE)
}


@pytest.mark.parametrize("path", DOCUMENTED)
def test_a_documented_module_declares_its_names(path):
    module = import_module(path)
    assert set(DOCUMENTED[path]) == set(module.__all__) <= set(vars(module))


def test_no_other_module_declares_any():
    declaring = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for package in ("companion", "vision", "hardware", "web")
        for file in (ROOT / package).rglob("*.py")
        if "\n__all__" in file.read_text(encoding="utf-8") and not {"bots", "watching"} & set(file.parts)
    }
    assert declaring == DOCUMENTED.keys()


def test_the_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert capsys.readouterr().out.strip()
