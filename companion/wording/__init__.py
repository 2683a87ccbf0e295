"""Every sentence, through gettext, for pages, speech, terminal and print."""

from companion.wording.phrase import Phrase, say
from companion.wording.words import LANGUAGES, Words

__all__ = ["LANGUAGES", "Phrase", "Words", "say"]
