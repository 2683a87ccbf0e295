"""What has to change hands on the table after a verdict was corrected or taken back."""

from collections.abc import Collection, Iterator

from companion.builtin.bubble_bomb.rules.engine import Standings
from companion.builtin.bubble_bomb.rules.moves import Move
from companion.games.display import Prompt
from companion.log.entries import Entry
from companion.log.ledger import Ledger
from companion.wording import Phrase, say


def amends(ledger: Ledger[Standings, Move], retraction: Entry, people: Collection[int]) -> Iterator[Prompt]:
    """Each names the count to end up with, whatever was done already."""
    before, after = Ledger(ledger.rules, ledger.entries[: retraction.seq - 1]).state, ledger.state
    for seat, (had, has) in enumerate(zip(before.points, after.points, strict=True), 1):
        if had != has and seat in people:
            key = "bubble-bomb.amend.return" if has < had else "bubble-bomb.amend.take"
            yield _notice(say(key, seat=seat, count=abs(has - had), points=has), seat)
    if before.holder == after.holder:
        return
    if after.holder is None:
        yield _notice(say("bubble-bomb.amend.return-tile", seat=before.holder or 0), before.holder)
    elif before.holder is None:
        yield _notice(say("bubble-bomb.step.tile", seat=after.holder), after.holder)
    else:
        text = say("bubble-bomb.amend.give-tile", from_seat=before.holder, seat=after.holder)
        yield _notice(text, after.holder)


def _notice(text: Phrase, seat: int | None) -> Prompt:
    return Prompt("notice", "amend", text, seat)
