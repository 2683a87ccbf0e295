"""Buried beans that were pushed together. They move unseen, so the camera's record of them is stale."""

from collections.abc import Container, Mapping, Sequence

from companion.games.bohnanza.places import Place
from companion.games.bohnanza.state import Cards, top_run
from companion.table.evidence import Placed, Presence


class Buried:
    def __init__(self) -> None:
        self._fields: dict[Place, dict[str, Placed]] = {}
        """Each field's cards as they were last listed."""
        self._pushed: set[str] = set()

    def beneath(
        self,
        field: Place,
        listed: Sequence[Placed],
        planted: Cards,
        elsewhere: Container[str],
        seen_beside: Mapping[str, int],
    ) -> list[Placed]:
        """The cards that lie out of sight under one that was planted after them, the bottom one first."""
        now = {placed.face.piece: placed for placed in listed}
        before = self._fields.get(field, {})
        known = self._fields[field] = {card: before[card] for card in planted if card in before} | now
        showing = {card for card, placed in now.items() if placed.presence is not Presence.COVERED}
        read = {card for card, placed in now.items() if placed.presence is Presence.THERE}
        run = top_run(planted)
        covered_ns = min((now[card].since_ns for card in run if card in read), default=None)
        buried = planted[: len(planted) - len(run)] if covered_ns is not None else ()
        # A card that was in view with the run on top did not leave before that came, nor did those under it.
        stayed = [
            i for i, c in enumerate(buried, 1) if c in read or seen_beside.get(c, -1) >= (covered_ns or 0)
        ]
        self._pushed.update(buried[: max(stayed, default=0)])
        self._pushed -= showing | (before.keys() - set(planted))
        top = max((index for index, card in enumerate(planted) if card in showing), default=0)
        return [
            known[card]._replace(presence=Presence.COVERED, slot=0.0, held=False)
            for card in planted[:top]
            if card in self._pushed and card in known and (card in now or card not in elsewhere)
        ]


def lay_on_top(card: str, listed: Sequence[Placed], planted: Cards) -> bool:
    """Whether all that seems to cover a card was planted before it, and has surfaced because it went."""
    showing = [placed for placed in listed if placed.presence is not Presence.COVERED]
    earlier = planted[: planted.index(card)] if card in planted else ()
    read = any(placed.presence is Presence.THERE for placed in showing)
    return read and all(placed.face.piece in earlier for placed in showing)
