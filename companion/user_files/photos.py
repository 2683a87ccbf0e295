"""Opens a photo, or says in plain words why not."""

from pathlib import Path

from companion.errors import CompanionError
from companion.errors.reasons import reason_for
from companion.wording import Phrase, say
from vision.geometry import Grey
from vision.photo import PhotoError, load_photo


def open_photo(path: Path) -> Grey:
    try:
        return load_photo(path)
    except PhotoError as error:
        values: dict[str, int | str | Phrase] = dict(error.values)
        if "reason" in values and error.__cause__:
            values["reason"] = reason_for(error.__cause__)
        raise CompanionError(say(f"picture.{error.code}", path=str(path), **values)) from error
