"""The errors that a person can do something about."""

from companion.wording import Phrase, Words

__all__ = ["CompanionError"]


class CompanionError(Exception):
    """A mistake with a plain message: the terminal prints it and exits with 2, and phones show it."""

    def __init__(self, phrase: Phrase) -> None:
        super().__init__(phrase)
        self.phrase = phrase

    def __str__(self) -> str:
        return Words()(self.phrase)
