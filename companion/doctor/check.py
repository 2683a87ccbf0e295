"""One finding."""

from typing import Literal, NamedTuple

from companion.wording import Phrase, say

Level = Literal["ok", "warn", "fail"]
"""With `warn` a game can be refereed; with `fail` it cannot."""


class Check(NamedTuple):
    id: str
    level: Level
    text: Phrase

    @property
    def title(self) -> Phrase:
        return say(f"device.check-{self.id}")
