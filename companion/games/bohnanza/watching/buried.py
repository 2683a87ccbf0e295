"""Beans that move unseen under others: when a fan is pushed together, or a stack is put back."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from companion.games.bohnanza.places import Place
from companion.games.bohnanza.state import Cards, top_run
from companion.games.bohnanza.watching.gist import SAME_SLOT
from companion.table.evidence import Placed, Presence


class Buried:
    def __init__(self, seen_beside: Mapping[str, int]) -> None:
        self._seen_beside = seen_beside
        """When the newest card came that each one has been seen next to."""
        self._listed: dict[Place, dict[str, Placed]] = defaultdict(dict)
        """Each field's cards as they were last listed."""
        self._moved: dict[Place, set[str]] = defaultdict(set)

    def beneath(
        self,
        field: Place,
        listed: Sequence[Placed],
        planted: Cards,
        *,
        on_the_table: Container[str],
        put_back: Container[str],
    ) -> list[Placed]:
        """The cards that lie out of sight under one that was planted after them, the bottom one first."""
        now = {placed.face.piece: placed for placed in listed}
        known, moved = self._listed[field], self._moved[field]
        known.update(now)
        showing = [card for card in planted if card in now and now[card].presence is not Presence.COVERED]
        # A newcomer may cover the top card before it has been counted as planted.
        upper = showing or [card for card in planted if card in now and card not in moved]
        lower = [card for card in planted[: planted.index(upper[-1])] if card in known] if upper else []
        moved.update(self._under_the_run(now, planted))
        if any(card in put_back for card in showing):
            moved.update(card for card in lower if known[card].presence is Presence.COVERED)
        moved &= set(planted).difference(showing)
        return [
            known[card]._replace(presence=Presence.COVERED, slot=0.0, held=False)
            for card in lower
            if card in moved and (card in now or card not in on_the_table)
        ]

    def _under_the_run(self, now: Mapping[str, Placed], planted: Cards) -> Cards:
        """A card that was in view with the run on top did not leave before that came, nor did those below."""
        read = {card for card, placed in now.items() if placed.presence is Presence.THERE}
        run = top_run(planted)
        covered_ns = min((now[card].since_ns for card in run if card in read), default=None)
        if covered_ns is None:
            return ()
        buried = planted[: -len(run)]
        stayed = (card in read or self._seen_beside.get(card, -1) >= covered_ns for card in buried)
        return buried[: max((count for count, seen in enumerate(stayed, 1) if seen), default=0)]


def lay_on_top(card: str, listed: Sequence[Placed], planted: Cards) -> bool:
    """Whether a card that was planted earlier has surfaced in its place, or in that of one beneath it."""
    heights = {other: height for height, other in enumerate(planted)}
    showing = [placed for placed in listed if placed.presence is not Presence.COVERED]
    if card not in heights or any(heights.get(p.face.piece, len(planted)) >= heights[card] for p in showing):
        return False
    return any(
        heights[read.face.piece] < heights.get(covered.face.piece, -1) <= heights[card]
        and covered.slot < read.slot + SAME_SLOT
        for read in showing
        if read.presence is Presence.THERE
        for covered in listed
        if covered.presence is Presence.COVERED
    )
