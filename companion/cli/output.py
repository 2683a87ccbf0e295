"""Writes a command's files so that a failure leaves neither an empty file nor a spoiled older one."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.wording import say


def write_files(contents: Mapping[Path, bytes], *, make_folders: bool = False) -> None:
    """All of them or none. Raises CompanionError."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if make_folders:
                path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists() and not (path.is_file() and os.access(path.resolve().parent, os.W_OK)):
                # A pipe or a device, or a file in a folder where no draft may be made.
                path.write_bytes(content)
                continue
            drafts[path] = path.resolve().with_name(f".companion-{os.getpid()}-{len(drafts)}.draft")
            drafts[path].write_bytes(content)
            if path.exists():
                # It fails if the file is write-protected, which replacing it would ignore.
                path.open("ab").close()
                shutil.copymode(path, drafts[path])
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        raise CompanionError(say("service.cannot-write", path=str(path), reason=reason_for(error))) from error
