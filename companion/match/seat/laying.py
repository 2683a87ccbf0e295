"""Checks how far people have got with laying the computer's move."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from companion.games.coach import Coach
from companion.games.game import IllegalMove
from companion.games.legal_moves import Hand, Transfer, hand_of
from companion.referee.turns.watcher import seat_and_name
from companion.table.evidence import Evidence, Placed, Presence
from companion.table.layout import Layout
from companion.table.pieces import BACK

_Lying = Mapping[str, tuple[str, Placed | None]]
"""By piece: its zone and how it lies there. A card of the computer's hand may not show."""


class Progress(NamedTuple):
    move: Any
    """With the copies that people took, where they look the same and the rules allow it."""
    to_do: tuple[Transfer, ...] = ()
    """From where each piece lies now. Those that were moved by mistake go back."""
    begun: bool = False
    out_of_sight: bool = False
    """All that is to do is about pieces that the camera cannot read."""


class Laying:
    """One announced move, against the table as it lay at first sight."""

    def __init__(
        self, coach: Coach[Any, Any], state: Any, move: Any, hand: Hand, *, is_trade: bool = False
    ) -> None:
        self._coach, self._state, self._hand = coach, state, hand
        self.move, self.is_trade = move, is_trade
        self.transfers = coach.transfers(state, move)
        self._before: _Lying | None = None

    def progress(self, evidence: Evidence, layout: Layout, hand_zones: Mapping[int, str]) -> Progress:
        now: dict[str, tuple[str, Placed | None]] = {
            placed.face.piece: (name, placed)
            for name, zone in evidence.zones.items()
            for placed in zone.pieces
            if placed.face.id != BACK
        }
        if self._before is None:
            home = hand_zones.get(self._coach.rules.mover(self.move) or 0)
            self._before = {card: (home, None) for card in self._hand if home} | now
        hands = {hand_of(seat): zone for seat, zone in hand_zones.items()}
        ways: dict[str, Transfer] = {}
        for piece, source, target in (one for one in self.transfers if one.piece != BACK):
            # A card that is planted and harvested at once need only arrive.
            ways[piece] = Transfer(
                piece, ways[piece].source if piece in ways else hands.get(source, source), target
            )
        piles = {zone.name for mat in layout.mats for zone in mat.zones if len(zone.slots) == 1}
        table = _Table(self._before, now, piles & {way.target for way in ways.values()}, self.is_trade)
        move, ways = self._with_copies_taken(ways, table)
        waiting = [way for way in ways.values() if not table.has_arrived(way)]
        strays = table.strays(ways, set(self._coach.setup.computer_seats), piles) if ways else []
        to_do = [way._replace(source=now[way.piece][0]) if way.piece in now else way for way in waiting]
        undrawn = self._undrawn(hands, table)
        moved = (
            table.has_left(way.piece) for way in ways.values() if not table.is_with_a_person(way, self._coach)
        )
        begun = any(moved) or any(seat_and_name(stray.target)[0] for stray in strays)
        unseen = not any(table.shows(way.piece) for way in waiting) and not (strays or undrawn)
        return Progress(move, (*to_do, *undrawn, *strays), begun, unseen)

    def _with_copies_taken(
        self, ways: dict[str, Transfer], table: "_Table"
    ) -> tuple[Any, dict[str, Transfer]]:
        look, copies = self._coach.look, dict[str, str]()
        for way in (way for way in ways.values() if not table.has_arrived(way)):
            others = (piece for piece in table.could_replace(way) if piece not in (*ways, *copies.values()))
            if copy := next((piece for piece in others if look(piece) == look(way.piece)), None):
                copies[way.piece] = copy
        if not copies:
            return self.move, ways
        rules = self._coach.rules
        move = msgspec.convert(_renamed(msgspec.to_builtins(self.move), copies), rules.move_shape)
        try:
            rules.play(self._state, move)
        except IllegalMove:
            return self.move, ways
        taken = (way._replace(piece=copies.get(piece, piece)) for piece, way in ways.items())
        return move, {way.piece: way for way in taken}

    def _undrawn(self, hands: Mapping[str, str], table: "_Table") -> list[Transfer]:
        """The cards of a hidden draw that have yet to show in the computer's hand."""
        undrawn = []
        for hand, zone in hands.items():
            due = [one for one in self.transfers if one.target == hand and one.piece == BACK]
            lying = [piece for piece, (name, _) in table.now.items() if name == zone]
            # The deal may lie there already.
            new = [
                piece
                for piece in lying
                if piece not in table.before or self._state == self._coach.rules.start()
            ]
            undrawn += due[len(new) :]
        return undrawn


class _Table(NamedTuple):
    before: _Lying
    now: _Lying
    piles: set[str]
    """Those that the move adds to. Cards may go there face down."""
    is_trade: bool

    def has_arrived(self, way: Transfer) -> bool:
        zone, placed = self.now.get(way.piece, ("", None))
        if way.target in self.piles:
            return placed is None or zone in self.piles or placed.presence is Presence.COVERED
        if self.is_trade and zone != way.source:
            # People put a traded card straight where it will stay.
            return seat_and_name(zone)[0] == seat_and_name(way.target)[0]
        return zone == way.target

    def shows(self, piece: str) -> bool:
        placed = self.now.get(piece, ("", None))[1]
        return placed is not None and placed.presence is Presence.THERE

    def has_left(self, piece: str) -> bool:
        home, was = self.before.get(piece, ("", None))
        return bool(home) and self.now.get(piece, ("" if was else home,))[0] != home

    def is_with_a_person(self, way: Transfer, coach: Coach[Any, Any]) -> bool:
        """A card of the middle that is in the air or on a person's mat may be that person's move."""
        zone = self.now.get(way.piece, ("",))[0]
        is_shared = not seat_and_name(way.source)[0]
        return is_shared and zone != way.target and (not zone or seat_and_name(zone)[0] in coach.setup.people)

    def could_replace(self, way: Transfer) -> list[str]:
        """What went the same way: from the same place, or from a hand if the piece was in one."""
        if way.piece in self.before:
            others = [
                piece
                for piece, (zone, _) in self.before.items()
                if zone == way.source and self.has_left(piece)
            ]
        else:
            others = [piece for piece in self.now if piece not in self.before]
        return [piece for piece in others if self.has_arrived(way._replace(piece=piece))]

    def strays(
        self, ways: Mapping[str, Transfer], computers: set[int], every_pile: set[str]
    ) -> list[Transfer]:
        """The way back for each piece that went along by mistake. What a pile holds, nobody can see."""
        sources, targets = {way.source for way in ways.values()}, {way.target for way in ways.values()}
        strays = []
        for piece, (home, was) in self.before.items():
            zone, owner = self.now.get(piece, ("",))[0], seat_and_name(home)[0]
            was_in_view = was is not None and was.presence is not Presence.COVERED
            if piece in ways or (was and was.held) or not (self.has_left(piece) and (zone or was_in_view)):
                continue
            went_along = zone in targets or seat_and_name(zone)[0] in computers or (not zone and self.piles)
            is_own = owner in computers and (zone or home in sources)
            if home not in every_pile and (is_own or (home in sources and not owner and went_along)):
                strays.append(Transfer(piece, zone or min(self.piles or targets), home))
        return strays


def _renamed(plain: Any, names: Mapping[str, str]) -> Any:
    if isinstance(plain, dict):
        return {key: _renamed(value, names) for key, value in plain.items()}
    if isinstance(plain, str):
        return names.get(plain, plain)
    return [_renamed(value, names) for value in plain] if isinstance(plain, Sequence) else plain
