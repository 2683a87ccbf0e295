"""The presses that may yet be decided otherwise, and what the log says of them so far."""

from collections.abc import Callable, Collection, Iterable, Iterator

from companion.builtin.bubble_bomb.rules.engine import Standings
from companion.builtin.bubble_bomb.rules.moves import Move, RivalPoint
from companion.builtin.bubble_bomb.watching.hindsight import Hindsight
from companion.builtin.bubble_bomb.watching.judge import Hearing
from companion.builtin.bubble_bomb.watching.race import PHOTO_FINISH_NS
from companion.log.entries import Entry
from companion.log.ledger import Ledger
from companion.referee.referee import Press
from companion.table.evidence import MS


class Doubts:
    def __init__(self, ledger: Ledger[Standings, Move], elapsed_ms: Callable[[int], int]) -> None:
        self._ledger, self._elapsed_ms = ledger, elapsed_ms
        self.open: list[Hindsight] = []

    def __iter__(self) -> Iterator[Hindsight]:
        """Deciding one may close others, which are then left out."""
        return (doubt for doubt in list(self.open) if doubt in self.open)

    def pass_over(self, hearings: Iterable[Hearing], winner: Press) -> None:
        """Those who came second to a guess have their turn if it proves wrong."""
        if any(doubt.press == winner for doubt in self):
            others = (hearing for hearing in hearings if not self.is_repeated_by(hearing.press))
            self.open += [Hindsight(hearing) for hearing in others]

    def unasked(self) -> list[Press]:
        """The guesses of which the table may yet tell, so that nobody has been asked."""
        return [doubt.press for doubt in self if doubt.guess and not doubt.asked]

    def is_repeated_by(self, press: Press) -> bool:
        return any(doubt.press.seat == press.seat for doubt in self.just_before(press))

    def just_before(self, press: Press) -> list[Hindsight]:
        return [doubt for doubt in self if 0 < press.at_ns - doubt.press.at_ns < PHOTO_FINISH_NS]

    def take_passed_over(self, since: Press) -> list[Hearing]:
        return [
            doubt.hearing
            for doubt in self._take(
                lambda it: it.passed_over and it.press.at_ns >= since.at_ns - since.tie_ns
            )
        ]

    def take_stale(self, now_ns: int) -> list[Hindsight]:
        return self._take(lambda doubt: not doubt.is_open(now_ns))

    def take_before(self, winner: Press, scorers: Collection[int]) -> list[Hindsight]:
        """Play has gone on past them. Only another seat's guess, which counts, may still be checked."""
        return self._take(
            lambda doubt: (
                winner.at_ns - doubt.press.at_ns >= PHOTO_FINISH_NS
                and (doubt.press.seat in scorers or not self.entry_for(doubt.press))
            )
        )

    def entry_for(self, press: Press) -> Entry | None:
        return self.verdict_at(press.seat, self._elapsed_ms(press.at_ns))

    def verdict_at(self, seat: int | None, at_ms: int) -> Entry | None:
        """A correction logs the later entries anew, so their numbers do not last."""
        return next((entry for entry in self._verdicts() if (entry.seat, entry.at_ms) == (seat, at_ms)), None)

    def rivals_of(self, press: Press, *, tied: bool = True) -> list[Entry]:
        """The true Booms of its photo finish. The log rounds their times to a millisecond."""
        at_ms, least_ms = self._elapsed_ms(press.at_ns), 0 if tied else press.tie_ns // MS + 2
        true = (entry for entry in self._verdicts() if not entry.is_foul)
        return [entry for entry in true if least_ms <= abs(entry.at_ms - at_ms) < PHOTO_FINISH_NS / MS]

    def was_beaten(self, doubt: Hindsight) -> bool:
        """By an earlier Boom, unless that is a guess and people gave the point to this one instead."""
        at_ms = self._elapsed_ms(doubt.press.at_ns)
        earlier = (entry for entry in self.rivals_of(doubt.press, tied=False) if entry.at_ms < at_ms)
        return any(not (entry.unchecked and doubt.passed_over) for entry in earlier)

    def _verdicts(self) -> Iterator[Entry]:
        moves = (done.entry for done in reversed(self._ledger.standing) if done.entry.kind == "move")
        return (entry for entry in moves if entry.code != RivalPoint.__struct_config__.tag)

    def _take(self, wanted: Callable[[Hindsight], bool]) -> list[Hindsight]:
        taken = [doubt for doubt in self.open if wanted(doubt)]
        self.open = [doubt for doubt in self.open if doubt not in taken]
        return taken
