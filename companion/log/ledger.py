"""The log of one match, and the state that follows from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, Literal

import msgspec

from companion.errors import CompanionError
from companion.errors.reasons import BadValue, reason_for
from companion.games.game import IllegalMove, Move, Rules, State
from companion.log.corrections import Correction, LaterMoves, LaterMovesMisfit, PieceAwareRules
from companion.log.effects import effects_between, with_effects
from companion.log.entries import Entry, Kind, Runner
from companion.wording import Phrase, say

__all__ = ["Ledger", "Standing", "Step"]

MOST_ENTRIES = 20_000
"""What an import takes. A match has a few hundred, but each correction logs the later moves again."""
_ROOM_TO_PLAY_ON = 2_000
_KEPT_IN_A_REPLAY = (
    "at_ms", "seat", "code", "move", "points", "let_stand", "unchecked", "by_hand", "photo_finish",
)  # fmt: skip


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
    """A match's log, and the game's state that follows from it.

    Entries are only ever appended. Whoever stores them takes all new ones in one transaction.

    Provisional moves are logged as soon as they are shown, so that a power cut loses none; a better story
    retracts them.
    """

    def __init__(self, rules: Rules[State, Move], entries: Iterable[Entry] = ()) -> None:
        self.rules = rules
        self.entries: list[Entry] = []
        self.standing: list[Standing[State]] = []
        self.now_ms = 0
        """The time that new entries get."""
        self.blameless: frozenset[int] = frozenset()
        """The computer's seats. What people get wrong for them is noted, but as no foul."""
        self._start = rules.start()
        self._plain_start = _plain(self._start)
        self._committed = 0
        self._corrections: list[Correction] = []
        """Those that can still be undone, the latest last."""
        for entry in entries:
            self.load(entry)

    @property
    def state(self) -> State:
        """The game's state now, provisional moves included."""
        return self._state_after(len(self.standing))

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
        move = _decoder(self.rules.move_shape).decode(msgspec.json.encode(entry.move))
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
        kind = "notice" if kind == "foul" and seat in self.blameless else kind
        return self._append(kind, at_ms=at_ms, code=code, text=text, seat=seat, photo_finish=photo_finish)

    def remember(
        self, code: str, seat: int | None, move: Move | None = None, pieces: tuple[str, ...] = ()
    ) -> None:
        """Log a notice with no words, for a referee to find after a restart."""
        self._append("notice", code=code, seat=seat, move=_plain(move), pieces=pieces)

    def adjust(self, seat: int, points: int, text: Phrase | None = None, **fields: Any) -> Entry:
        if not 1 <= seat <= len(self.scores):
            raise CompanionError(say("common.no-such-seat", number=seat))
        after = self._adjusted(self.state, seat, points)
        if after is None:
            raise CompanionError(say("common.below-zero", seat=seat))
        self.commit()
        text = text or say("common.adjusted", seat=seat, points=f"{points:+d}")
        return self._append_change("adjustment", after, seat=seat, points=points, text=text, **fields)

    @property
    def next_undo(self) -> Entry | None:
        """What `undo` would take back: the latest move, adjustment or correction."""
        if self._corrections and self._corrections[-1].end == len(self.standing):
            return self._corrections[-1].retraction
        return self.standing[-1].entry if self.standing else None

    def undo(self) -> None:
        entry = self.next_undo
        if entry is None:
            raise CompanionError(say("common.nothing-to-undo"))
        text = say("common.undone", move=entry.text or "")
        if entry.kind != "retraction":
            self._retract_from(len(self.standing) - 1, "undone", text)
            return
        correction = self._corrections[-1]
        self._require_room(len(correction.originals))
        self._retract_from(correction.index, "correction-undone", text)
        for original in correction.originals:
            self._append_again(original.entry, original.state, original.entry.text)

    def correct(self, seq: int, replacement: Step[Move] | None, later: LaterMoves = "take-back") -> None:
        """Replace or strike out an earlier entry, and play the later ones again on top of that.

        Those that no longer fit are taken back, and a notice says so. With `later="ask"` LaterMovesMisfit
        is raised instead, and with "let-stand" they stay if they only break a rule.
        """
        index = self._index_of(seq)
        self._require_room(len(self.standing) - index)
        wrong = self.standing[index].entry
        before = after = self._state_after(index)
        text = say("common.corrected", move=wrong.text or "")
        if replacement is not None:
            replacement = self._with_free_copies(replacement, index)
            after = self.rules.play(before, replacement.move, let_stand=replacement.let_stand)
            now = self.rules.describe(before, replacement.move)
            text = say("common.corrected-to", move=wrong.text or "", replacement=now)
        replayed, misfits = self._replay(after, index + 1, lenient=later == "let-stand")
        if misfits and later != "take-back":
            raise LaterMovesMisfit(
                self._replay(after, index + 1, lenient=False)[1],
                may_stand=not self._replay(after, index + 1, lenient=True)[1],
            )
        self._retract_from(index, "corrected", text)
        self.commit()
        if replacement is not None:
            self._append_move(replacement, after, at_ms=wrong.at_ms, photo_finish=wrong.photo_finish)
        for entry, state in replayed:
            move = self.step_of(entry).move if entry.kind == "move" else None
            self._append_again(
                entry, state, entry.text if move is None else self.rules.describe(self.state, move)
            )
        if misfits:
            self.note("notice", "misfits", say("common.misfits-taken-back", count=len(misfits)))

    def _with_free_copies(self, step: Step[Move], index: int) -> Step[Move]:
        if not isinstance(self.rules, PieceAwareRules):
            return step
        entries = (standing.entry for standing in self.standing[index:])
        wrong, *later = (self.step_of(entry).move if entry.kind == "move" else None for entry in entries)
        return replace(
            step, move=self.rules.with_free_copies(self._state_after(index), step.move, wrong, later)
        )

    def _replay(
        self, state: State, first: int, *, lenient: bool
    ) -> tuple[list[tuple[Entry, State]], list[Entry]]:
        """The standing entries from `first` on that fit, each with its new state, and those that do not."""
        replayed, misfits = [], []
        for index, standing in enumerate(self.standing[first:], first):
            entry, after = standing.entry, self._played_again(index, state, let_stand=False)
            if after is None and lenient:
                entry = msgspec.structs.replace(entry, let_stand=True)
                after = self._played_again(index, state, let_stand=True)
            if after is None:
                misfits.append(standing.entry)
            else:
                replayed.append((entry, state := after))
        return replayed, misfits

    def _played_again(self, index: int, state: State, *, let_stand: bool) -> State | None:
        """None if the entry does not fit this state."""
        entry = self.standing[index].entry
        if entry.kind == "adjustment":
            return self._adjusted(state, entry.seat or 0, entry.points)
        move, was = self.step_of(entry).move, (self._state_after(index), self._state_after(index + 1))
        try:
            after = self.rules.play(state, move, let_stand=let_stand or entry.let_stand)
        except IllegalMove:
            return None
        if isinstance(self.rules, PieceAwareRules) and not self.rules.still_fits(move, was, (state, after)):
            return None
        return after

    def _adjusted(self, state: State, seat: int, points: int) -> State | None:
        """None if the seat does not have that much to lose."""
        after = self.rules.adjust(state, seat, points)
        was, now = (self.rules.scores(each)[seat - 1] for each in (state, after))
        return None if points < 0 and (now < 0 or now != was + points) else after

    def _append_again(self, entry: Entry, after: State, text: Phrase | None) -> None:
        kept = {name: getattr(entry, name) for name in _KEPT_IN_A_REPLAY}
        self._append_change(entry.kind, after, text=text, refers_to=(entry.seq,), **kept)

    def _require_room(self, count: int) -> None:
        if len(self.entries) + count > MOST_ENTRIES - _ROOM_TO_PLAY_ON:
            raise CompanionError(say("common.too-many-corrections"))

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
        if self._corrections:
            self._corrections[-1].extend(standing.entry, len(self.standing))

    def _retract_from(self, index: int, code: str, text: Phrase | None = None) -> None:
        retracted = tuple(standing.entry.seq for standing in self.standing[index:])
        if retracted or code == "correction-undone":
            dropped = self._drop_from(index)
            self._track(self._append("retraction", code=code, text=text, refers_to=retracted), dropped)

    def _drop_from(self, index: int) -> list[Standing[State]]:
        dropped = self.standing[index:]
        del self.standing[index:]
        self._committed = min(self._committed, index)
        return dropped

    def _track(self, retraction: Entry, dropped: list[Standing[State]]) -> None:
        """Keep the list of corrections that can be undone in step with a retraction."""
        count = len(self.standing)
        if retraction.code == "corrected":
            self._corrections.append(Correction(retraction, count, dropped, count))
        elif retraction.code == "correction-undone":
            self._corrections.pop()
        elif self._corrections and self._corrections[-1].end > count:
            # Older logs undid a correction's moves one by one.
            self._corrections.clear()

    def load(self, entry: Entry) -> None:
        """Take the next stored entry."""
        try:
            self._apply(entry)
        except (ValueError, LookupError, TypeError, AttributeError, msgspec.ValidationError) as error:
            number = len(self.entries) + 1
            raise CompanionError(
                say("common.log-damaged", number=number, reason=reason_for(error))
            ) from error
        self.entries.append(entry)
        self.now_ms = max(self.now_ms, entry.at_ms)

    def _apply(self, entry: Entry) -> None:
        if entry.seq != len(self.entries) + 1:
            raise BadValue(say("common.reason.misnumbered", number=entry.seq))
        if len(entry.scores) != len(self.scores):
            raise BadValue(say("common.reason.score-count", number=len(entry.scores)))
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
                raise BadValue(say("common.reason.bad-retraction"))
            self._track(entry, self._drop_from(index))
        elif entry.kind == "commit":
            self._committed = min(self._committed + len(entry.refers_to), len(self.standing))


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    """`msgspec.convert` works a union of moves out anew at each call, which takes ten times as long."""
    return msgspec.json.Decoder(shape)


def _plain(value: object) -> Any:
    """Exactly what JSON gives back, so that a live state and a loaded one have the same effects."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _code_of(move: object) -> str:
    """A move's tag, in a game that has several kinds."""
    tag = move.__struct_config__.tag if isinstance(move, msgspec.Struct) else None
    return "" if tag is None else str(tag)
