"""When the turn referee speaks: each remark waits for its time, is logged once, and goes by itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from companion.games.display import Prompt
from companion.games.stories import Remark
from companion.log.ledger import Ledger
from companion.table.evidence import SECOND

NEVER_NS = 2**62
# A foul or a question that is gone for less than this, while a card is in the air, is still the same one.
FLICKER_NS = 2 * SECOND
_URGENCY = {"foul": 0, "question": 1, "notice": 2, "step": 3}


@dataclass
class _Held:
    remark: Remark
    since_ns: int
    shown: bool = False
    answered: bool = False

    @property
    def due_ns(self) -> int:
        after_ns = self.remark.after_s * SECOND
        return NEVER_NS if after_ns >= NEVER_NS else self.since_ns + round(after_ns)


class Prompter:
    def __init__(self, ledger: Ledger[Any, Any]) -> None:
        self._ledger = ledger
        self._held: dict[tuple[str, int | None], _Held] = {}
        self._lapsed: dict[tuple[str, int | None], tuple[_Held, int]] = {}
        self.next_ns = NEVER_NS
        """When the next remark will be due."""

    def hold(self, remarks: Iterable[Remark], now_ns: int) -> None:
        """These are all the remarks that are made now."""
        self._lapsed = {key: lapse for key, lapse in self._lapsed.items() if now_ns - lapse[1] < FLICKER_NS}
        before, self._held = {key: held for key, (held, _) in self._lapsed.items()} | self._held, {}
        for remark in remarks:
            key = remark.prompt.code, remark.prompt.seat
            if key not in self._held:
                self._held[key] = before.get(key) or _Held(remark, now_ns)
                self._held[key].remark = remark
        self._lapsed = {
            key: self._lapsed.get(key, (held, now_ns))
            for key, held in before.items()
            if key not in self._held and held.shown and held.remark.prompt.kind in ("foul", "question")
        }
        for held in self._held.values():
            if not held.shown and now_ns >= held.due_ns:
                self._show(held)
        waiting = (held.due_ns for held in self._held.values() if not held.shown)
        self.next_ns = min(waiting, default=NEVER_NS)

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        open_ones = (held.remark.prompt for held in self._held.values() if held.shown and not held.answered)
        return tuple(sorted(open_ones, key=lambda prompt: _URGENCY[prompt.kind]))

    def age_s(self, code: str, seat: int | None, now_ns: int) -> float:
        held = self._held.get((code, seat))
        return (now_ns - held.since_ns) / SECOND if held else 0.0

    def was_shown(self, code: str, seat: int | None) -> bool:
        return (code, seat) in self._held and self._held[code, seat].shown

    def forget(self, code: str, seat: int | None) -> None:
        """It is over, so the same again is a new remark, even with no break."""
        self._held.pop((code, seat), None)

    def dismiss(self, prompt: Prompt) -> None:
        """It stays quiet for as long as it is made without a break."""
        if held := self._held.get((prompt.code, prompt.seat)):
            held.answered = True

    def ask_at_once(self, but: str) -> None:
        """Put every question that is still waiting for its time, except the one with that code."""
        for held in self._held.values():
            if not held.shown and held.remark.prompt.kind == "question" and held.remark.prompt.code != but:
                self._show(held)

    def _show(self, held: _Held) -> None:
        held.shown = True
        prompt = held.remark.prompt
        if prompt.kind != "step":
            self._ledger.note(prompt.kind, prompt.code, prompt.text, prompt.seat)
