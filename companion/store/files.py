"""Files beside the database: replaced whole, and kept within a disk budget."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_SAFE_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)


def put_in_place(draft: Path, path: Path) -> None:
    """Replace `path` with a draft, so that after a power cut it is the old file or all of the new one."""
    _sync(draft, os.O_RDWR)
    draft.replace(path)
    if os.name == "posix":  # Windows cannot open a folder.
        _sync(path.parent, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class BudgetedFolder:
    """A folder of limited size, in which the oldest files make room for new ones.

    Files, unlike rows, give their space back at once.
    """

    def __init__(self, path: Path, budget_bytes: int) -> None:
        self.path = path
        self._budget_bytes = budget_bytes

    def keep(self, name: str, content: bytes) -> None:
        """Raises OSError when there is no room, and leaves no half-written file."""
        self.path.mkdir(exist_ok=True)
        self._shrink_to(self._budget_bytes - len(content))
        draft = self.path / f".{name}.draft"
        try:
            draft.write_bytes(content)
            draft.replace(self.path / name)
        finally:
            draft.unlink(missing_ok=True)

    def read(self, name: str) -> bytes | None:
        try:
            return (self.path / name).read_bytes() if _SAFE_NAME.fullmatch(name) else None
        except OSError:
            return None

    def names(self) -> list[str]:
        """The oldest first."""
        return [path.name for path, _ in self._files() if _SAFE_NAME.fullmatch(path.name)]

    def remove(self, which: Callable[[str], bool]) -> None:
        for path, _ in self._files():
            if which(path.name):
                path.unlink(missing_ok=True)

    def _shrink_to(self, size_bytes: int) -> None:
        files = self._files()
        total = sum(size for _, size in files)
        for path, size in files:
            if total <= size_bytes:
                break
            path.unlink(missing_ok=True)
            total -= size

    def _files(self) -> list[tuple[Path, int]]:
        found = []
        for path in self.path.glob("*"):
            with suppress(OSError):
                status = path.stat()
                found.append((status.st_mtime_ns, path, status.st_size))
        return [(path, size) for _, path, size in sorted(found)]
