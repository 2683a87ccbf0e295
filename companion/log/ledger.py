"""The log of one match, and the state that follows from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal

import msgspec

from companion.errors import CompanionError
from companion.games.game import IllegalMove, Move, Rules, State
from companion.log.effects import effects_between, with_effects
from companion.log.entries import Entry, Kind, Runner
from companion.wording import Phrase, say


@dataclass(frozen=True)
class Step(Generic[Move]):
    """A move and how it came to be in the log."""

    move: Move
    let_stand: bool = False
    unchecked: bool = False
    by_hand: bool = False


@dataclass(frozen=True)
class Standing(Generic[State]):
    """A move or adjustment that has not been taken back, and the state after it."""

    entry: Entry
    state: State
    plain: Any


class Ledger(Generic[State, Move]):
    """Entries are only ever appended. Whoever stores them takes all new ones in one transaction.

    Provisional moves are logged as soon as they are shown, so that a power cut loses none; a better story
    retracts them.
    """

    def __init__(self, rules: Rules[State, Move], entries: Iterable[Entry] = ()) -> None:
        self.rules = rules
        self.entries: list[Entry] = []
        self.standing: list[Standing[State]] = []
        self.now_ms = 0
        """The time that new entries get."""
        self._start = rules.start()
        self._plain_start = _plain(self._start)
        self._committed = 0
        for entry in entries:
            self._load(entry)

    @property
    def state(self) -> State:
        """With the provisional moves."""
        return self._state_after(len(self.standing))

    @property
    def committed_state(self) -> State:
        return self._state_after(self._committed)

    @property
    def provisional(self) -> list[Step[Move]]:
        return [self.step_of(standing.entry) for standing in self.standing[self._committed :]]

    @property
    def scores(self) -> tuple[int, ...]:
        return self.standing[-1].entry.scores if self.standing else self.rules.scores(self._start)

    @property
    def winners(self) -> tuple[int, ...]:
        return self.standing[-1].entry.winners if self.standing else ()

    def step_of(self, entry: Entry) -> Step[Move]:
        move = msgspec.convert(entry.move, self.rules.move_shape)
        return Step(move, entry.let_stand, entry.unchecked, entry.by_hand)

    def state_before(self, seq: int) -> State:
        return self._state_after(self._index_of(seq))

    def record(
        self, step: Step[Move], *, at_ms: int | None = None, photo_finish: tuple[Runner, ...] = ()
    ) -> Entry:
        """Log a final move, which commits those before it. An illegal one raises and changes nothing."""
        after = self.rules.play(self.state, step.move, let_stand=step.let_stand)
        self.commit()
        return self._append_move(step, after, at_ms=at_ms, photo_finish=photo_finish)

    def propose(self, story: Sequence[Step[Move]]) -> None:
        """Make this the provisional story since the committed state. What the old one shares stays."""
        shared = 0
        for old, new in zip(self.provisional, story, strict=False):
            if old != new:
                break
            shared += 1
        states = [self._state_after(self._committed + shared)]
        for step in story[shared:]:
            states.append(self.rules.play(states[-1], step.move, let_stand=step.let_stand))
        self._retract_from(self._committed + shared, "revised")
        for step, after in zip(story[shared:], states[1:], strict=True):
            self._append_move(step, after, provisional=True)

    def commit(self, count: int | None = None) -> None:
        """Make the first `count` provisional moves final; by default all."""
        final = self.standing[self._committed :][:count]
        if final:
            self._committed += len(final)
            self._append("commit", refers_to=tuple(standing.entry.seq for standing in final))

    def note(
        self,
        kind: Literal["foul", "notice", "question"],
        code: str,
        text: Phrase,
        seat: int | None = None,
        *,
        at_ms: int | None = None,
        photo_finish: tuple[Runner, ...] = (),
    ) -> Entry:
        """Log that something was said to the table. It changes no state."""
        return self._append(kind, at_ms=at_ms, code=code, text=text, seat=seat, photo_finish=photo_finish)

    def adjust(self, seat: int, points: int, text: Phrase | None = None, **fields: Any) -> Entry:
        if not 1 <= seat <= len(self.scores):
            raise CompanionError(say("common.no-such-seat", number=seat))
        after = self.rules.adjust(self.state, seat, points)
        self.commit()
        text = text or say("common.adjusted", seat=seat, points=f"{points:+d}")
        return self._append_change("adjustment", after, seat=seat, points=points, text=text, **fields)

    def undo(self) -> None:
        if not self.standing:
            raise CompanionError(say("common.nothing-to-undo"))
        text = say("common.undone", move=self.standing[-1].entry.text or "")
        self._retract_from(len(self.standing) - 1, "undone", text)

    def correct(self, seq: int, replacement: Step[Move] | None) -> None:
        """Replace or strike out an earlier entry, and play the later ones again on top of that.

        Where they cannot be played again, they stay, and the scores get the difference as adjustments.
        """
        index = self._index_of(seq)
        wrong, *later = (standing.entry for standing in self.standing[index:])
        before = after = self._state_after(index)
        text = say("common.corrected", move=wrong.text or "")
        if replacement is not None:
            after = self.rules.play(before, replacement.move, let_stand=replacement.let_stand)
            now = self.rules.describe(before, replacement.move)
            text = say("common.corrected-to", move=wrong.text or "", replacement=now)
        try:
            states = self._replayed(after, later)
        except IllegalMove:
            for seat, (old, new) in enumerate(zip(wrong.scores, self.rules.scores(after), strict=True), 1):
                if new != old:
                    self.adjust(seat, new - old, text, code="corrected", refers_to=(seq,))
            if wrong.scores == self.rules.scores(after):
                self.note("notice", "corrected", text)
            return
        self._retract_from(index, "corrected", text)
        self.commit()
        if replacement is not None:
            self._append_move(replacement, after, at_ms=wrong.at_ms, photo_finish=wrong.photo_finish)
        for entry, state in zip(later, states, strict=True):
            again: dict[str, Any] = {"at_ms": entry.at_ms, "refers_to": (entry.seq,)}
            if entry.kind == "move":
                self._append_move(self.step_of(entry), state, photo_finish=entry.photo_finish, **again)
            else:
                self.adjust(entry.seat or 0, entry.points, entry.text, code=entry.code, **again)

    def _replayed(self, state: State, entries: Sequence[Entry]) -> list[State]:
        states = []
        for entry in entries:
            if entry.kind == "move":
                state = self.rules.play(state, self.step_of(entry).move, let_stand=True)
            else:
                state = self.rules.adjust(state, entry.seat or 0, entry.points)
            states.append(state)
        return states

    def _state_after(self, count: int) -> State:
        return self.standing[count - 1].state if count else self._start

    def _plain_state(self) -> Any:
        return self.standing[-1].plain if self.standing else self._plain_start

    def _index_of(self, seq: int) -> int:
        for index, standing in enumerate(self.standing):
            if standing.entry.seq == seq:
                return index
        raise CompanionError(say("common.moved-on"))

    def _append(self, kind: Kind, *, at_ms: int | None = None, **fields: Any) -> Entry:
        fields = {"scores": self.scores, "winners": self.winners} | fields
        entry = Entry(len(self.entries) + 1, kind, self.now_ms if at_ms is None else at_ms, **fields)
        self.entries.append(entry)
        return entry

    def _append_move(self, step: Step[Move], after: State, **fields: Any) -> Entry:
        return self._append_change(
            "move",
            after,
            move=_plain(step.move),
            code=_code_of(step.move),
            seat=self.rules.mover(step.move),
            text=self.rules.describe(self.state, step.move),
            let_stand=step.let_stand,
            unchecked=step.unchecked,
            by_hand=step.by_hand,
            **fields,
        )

    def _append_change(self, kind: Kind, after: State, **fields: Any) -> Entry:
        plain = _plain(after)
        effects = tuple(effects_between(self._plain_state(), plain))
        scores, winners = self.rules.scores(after), self.rules.winners(after)
        entry = self._append(kind, effects=effects, scores=scores, winners=winners, **fields)
        self._stand(Standing(entry, after, plain))
        return entry

    def _stand(self, standing: Standing[State]) -> None:
        self.standing.append(standing)
        if not standing.entry.provisional:
            self._committed = len(self.standing)

    def _retract_from(self, index: int, code: str, text: Phrase | None = None) -> None:
        retracted = tuple(standing.entry.seq for standing in self.standing[index:])
        if retracted:
            self._drop_from(index)
            self._append("retraction", code=code, text=text, refers_to=retracted)

    def _drop_from(self, index: int) -> None:
        del self.standing[index:]
        self._committed = min(self._committed, index)

    def _load(self, entry: Entry) -> None:
        try:
            self._apply(entry)
        except (ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
            number = len(self.entries) + 1
            raise CompanionError(say("common.log-damaged", number=number, reason=str(error))) from error
        self.entries.append(entry)
        self.now_ms = max(self.now_ms, entry.at_ms)

    def _apply(self, entry: Entry) -> None:
        if entry.seq != len(self.entries) + 1:
            raise ValueError(f"it is numbered {entry.seq}")
        if len(entry.scores) != len(self.scores):
            raise ValueError(f"it has {len(entry.scores)} scores")
        if entry.kind in ("move", "adjustment"):
            plain = with_effects(self._plain_state(), entry.effects)
            self._stand(Standing(entry, msgspec.convert(plain, self.rules.state_shape), plain))
            if entry.kind == "move":
                self.step_of(entry)
        elif entry.kind == "retraction":
            index = len(self.standing) - len(entry.refers_to)
            if (
                index < 0
                or tuple(standing.entry.seq for standing in self.standing[index:]) != entry.refers_to
            ):
                raise ValueError("it retracts entries that are not the latest")
            self._drop_from(index)
        elif entry.kind == "commit":
            self._committed = min(self._committed + len(entry.refers_to), len(self.standing))


def _plain(value: object) -> Any:
    """Exactly what JSON gives back, so that a live state and a loaded one have the same effects."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _code_of(move: object) -> str:
    """A move's tag, in a game that has several kinds."""
    tag = move.__struct_config__.tag if isinstance(move, msgspec.Struct) else None
    return "" if tag is None else str(tag)
