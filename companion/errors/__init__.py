"""The errors that a person can do something about."""

from companion.errors.secrets import without_secrets
from companion.wording import Phrase, Words

__all__ = ["CompanionError"]


class CompanionError(Exception):
    """A mistake with a plain message: the terminal prints it and exits with 2, and phones show it."""

    def __init__(self, phrase: Phrase) -> None:
        self.phrase = without_secrets(phrase)
        super().__init__(self.phrase)

    def __str__(self) -> str:
        return Words()(self.phrase)
