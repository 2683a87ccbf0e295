"""Opens a photo, or says in plain words why not."""

from pathlib import Path

from companion.errors import CompanionError
from companion.wording import say
from vision.geometry import Grey
from vision.photo import PhotoError, load_photo


def open_photo(path: Path) -> Grey:
    try:
        return load_photo(path)
    except PhotoError as error:
        raise CompanionError(say(f"picture.{error.code}", path=str(path), **error.values)) from error
