"""Where each card has been, and when. Catches are swept away, and order tells a discard from a refill."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from companion.games.quanto.state import State
from companion.table.evidence import MS, SECOND, Evidence, Presence, ZoneEvidence
from companion.table.pieces import BACK

NEVER = 2**62
LONG_AGO = -1
# One hand lays several cards within this time, and which of them shows first is chance.
GLANCE_NS = 250 * MS
# A zone that has not been in full view for this long has glare or clutter on it, not an arm.
NEVER_CLEAR_NS = 10 * SECOND
# Nobody holds a card out while others play on for this long.
OUTLASTED_NS = 2500 * MS

# A card that rests for less than this is on its way somewhere else.
PASSING_NS = 500 * MS

# A card is seen to be gone within this time of its leaving. If it was hidden for longer, that was an arm.
NOTICING_NS = 1000 * MS

# Cards are in the air for no longer than this, with a pause on the way.
CARRYING_NS = 5 * SECOND

MIDDLE = ("display", "reveal")


class Visit(NamedTuple):
    """One stay of a card or tile in one zone. Visits sort by glance, and by slot within a glance."""

    at_ns: int
    slot: float
    card: str
    place: str
    """The zone's name without its seat."""
    seat: int
    left_ns: int = NEVER
    covered: bool = False
    """Another card has lain on it since `left_ns`, so it may still be there."""
    sure: bool = True
    """False while it may be a card that somebody holds over the zone."""

    @property
    def lying(self) -> bool:
        return self.left_ns == NEVER


class _PutBack(NamedTuple):
    """The latest card to come back to where it was taken from."""

    taken_ns: int
    back_ns: int
    away: Visit | None
    """Where it was seen meanwhile."""

    def came_with(self, visit: Visit) -> bool:
        times = (self.taken_ns, self.away.at_ns) if self.away else (self.taken_ns,)
        return any(abs(visit.at_ns - at_ns) <= OUTLASTED_NS for at_ns in times)

    def left_with(self, visit: Visit) -> bool:
        lifted_ns = min(self.back_ns, self.away.left_ns if self.away else NEVER)
        return lifted_ns - OUTLASTED_NS <= visit.left_ns <= self.back_ns + OUTLASTED_NS


class Trails:
    def __init__(self, pieces: Iterable[str]) -> None:
        self.of: dict[str, list[Visit]] = {}
        self.payment: tuple[int, int] | None = None
        """When a card last went from one seat to another's pile, and to whose."""
        self.version = 0
        self._pieces = frozenset(pieces)
        self._zones: dict[str, ZoneEvidence] = {}
        self._clear_ns: dict[str, int] = {}
        self._lying: dict[str, set[str]] = {}
        self._unsure: set[str] = set()
        self._passing: dict[str, Visit] = {}
        self._held_out: set[str] = set()
        """Passing cards that were kept still in a hand, and not seen to be let go."""
        self._unread_ns: dict[str, int] = {}
        self._left_ns: dict[str, int] = {}
        self._put_back: _PutBack | None = None
        self._unsettled_ns = NEVER
        self._glance_ns = self._newest_ns = LONG_AGO * SECOND

    def expect(self, state: State) -> None:
        """After a restart, take the state's word for where its face-up cards were."""
        zones = {"display": state.display, "reveal": state.revealed + state.waiting}
        zones |= {f"seat{seat}.quanto": held.cards for seat, held in enumerate(state.quantos, 1) if held}
        for name, cards in zones.items():
            for card in cards:
                if card not in self.of and card in self._pieces:
                    self.of[card] = [Visit(LONG_AGO, 0, card, *_place_and_seat(name))]
                    self._lying.setdefault(name, set()).add(card)
                    self._zones.pop(name, None)
                    self.version += 1

    def exchange(self, one: str, other: str) -> None:
        """From now on each of these cards goes by the other's id."""
        ids = {one: other, other: one}
        trails = {ids[card]: self.of.pop(card) for card in ids if card in self.of}
        self.of |= {card: [visit._replace(card=card) for visit in trail] for card, trail in trails.items()}
        self._lying = {zone: {ids.get(card, card) for card in cards} for zone, cards in self._lying.items()}
        self._unsure = {ids.get(card, card) for card in self._unsure}
        self.version += 1

    def glance(self, evidence: Evidence) -> None:
        """In quick play a card can come and go before its zone settles."""
        first_ns = NEVER
        for zone in evidence.zones.values():
            lying = self._lying.get(zone.name, set())
            if not zone.name.endswith("score"):
                self._time_departures(zone, lying, evidence.at_ns)
            for placed in zone.pieces:
                card = placed.face.piece
                if card in lying or card not in self._pieces or placed.presence is Presence.COVERED:
                    continue
                first_ns = first_ns if zone.settled else min(first_ns, placed.since_ns)
                if zone.name in MIDDLE and card not in self._passing and self._is_new(card):
                    self._passing[card] = Visit(placed.since_ns, placed.slot, card, zone.name, 0, sure=False)
                if card in self._passing and placed.presence is Presence.THERE:
                    self._note_grip(card, held=placed.held, settled=zone.settled)
        for card, visit in list(self._passing.items()):
            if not self._is_new(card) or card in self._left_ns:
                del self._passing[card]
                left_ns = self._left_ns.pop(card, visit.at_ns)
                if self._is_new(card) and card not in self._held_out and left_ns - visit.at_ns >= PASSING_NS:
                    self.of[card] = [visit._replace(left_ns=left_ns)]
                    self.version += 1
                self._held_out.discard(card)
        self.version += first_ns != self._unsettled_ns
        self._unsettled_ns = first_ns

    def _note_grip(self, card: str, *, held: bool, settled: bool) -> None:
        if not held:
            self._held_out.discard(card)
        elif settled:
            self._held_out.add(card)

    def _is_new(self, card: str) -> bool:
        """At most it has been seen in a hand."""
        return not any(visit.sure or visit.lying for visit in self.of.get(card, ()))

    def _time_departures(self, zone: ZoneEvidence, lying: set[str], now_ns: int) -> None:
        presences = {placed.face.piece: placed.presence for placed in zone.pieces}
        for card in (*lying, *(card for card, visit in self._passing.items() if visit.place == zone.name)):
            presence = presences.get(card)
            if presence is Presence.THERE:
                self._unread_ns.pop(card, None)
                self._left_ns.pop(card, None)
                continue
            unread_ns = self._unread_ns.setdefault(card, now_ns)
            if presence is not Presence.HIDDEN:
                self._left_ns.setdefault(card, max(unread_ns, now_ns - NOTICING_NS))

    def follow(self, evidence: Evidence, now_ns: int, known: frozenset[str]) -> None:
        changed = [zone for name, zone in evidence.zones.items() if zone is not self._zones.get(name)]
        came = sorted(self._newcomers(changed, known))
        for since_ns, name, slot, card in came:
            if since_ns - self._glance_ns > GLANCE_NS:
                self._glance_ns = since_ns
            at_ns = self._glance_ns if since_ns >= self._glance_ns else since_ns
            self._arrive(Visit(at_ns, slot, card, *_place_and_seat(name)), known)
        for zone in changed:
            before = self._zones.get(zone.name)
            if zone.clear or before is None or before.clear:
                self._clear_ns[zone.name] = now_ns
            self._zones[zone.name] = zone
            if zone.settled:
                replaced_ns = [min(at_ns, self._glance_ns) for at_ns, name, _, _ in came if name == zone.name]
                self._note_departures(zone, replaced_ns)
                if before is not None and before.located and zone.name.endswith("score"):
                    self._note_payment(zone, before)
        if self._put_back and now_ns - self._put_back.back_ns <= NEVER_CLEAR_NS:
            self._note_withdrawal(self._put_back)
        for card in list(self._unsure):
            if self._is_laid_down(self.of[card][-1], now_ns):
                self._confirm(card)

    def confirm_all(self) -> None:
        self._unsettled_ns = NEVER
        self.version += 1
        for card in list(self._unsure):
            self._confirm(card)

    @property
    def horizon_ns(self) -> int:
        """Whatever happened from then on must wait until a card is known to be laid down, or is withdrawn."""
        visits = (self.of[card][-1] for card in self._unsure)
        return min([self._unsettled_ns, *(visit.at_ns for visit in visits if not visit.seat)])

    def _note_payment(self, pile: ZoneEvidence, before: ZoneEvidence) -> None:
        """A face-down card came onto a pile, and no card left the seat or the display to be that one."""
        seat = _place_and_seat(pile.name)[1]
        tops = [zone.pieces[-1].face.id if zone.pieces else None for zone in (before, pile)]
        if tops[0] != tops[1] == BACK and self._took_nothing(seat, pile.changed_ns):
            self.payment = pile.changed_ns, seat
            self.version += 1

    def _took_nothing(self, seat: int, at_ns: int) -> bool:
        visits = (visit for trail in self.of.values() for visit in trail if visit.place != "score")
        return not any(
            (visit.lying and visit.place == "catch")
            or abs(min(visit.left_ns, self._unread_ns.get(visit.card, NEVER)) - at_ns) <= CARRYING_NS
            for visit in visits
            if visit.seat in (0, seat)
        )

    def _newcomers(
        self, zones: Iterable[ZoneEvidence], known: frozenset[str]
    ) -> Iterator[tuple[int, str, float, str]]:
        for zone in zones:
            lying = self._lying.setdefault(zone.name, set())
            for placed in zone.pieces if zone.settled else ():
                piece = placed.face.piece
                # A new card at a seat is safe to note: by itself it makes no move.
                # So is a known one that others were laid with or after, whatever seems to lie beside it.
                joined = any(not other.held and other.since_ns >= placed.since_ns for other in zone.pieces)
                in_hand = placed.held and (
                    (piece in known and not joined) or not zone.name.startswith("seat")
                )
                unread = zone.name in MIDDLE and placed.presence is not Presence.THERE
                # No card goes from the display to the reveal zone, except in passing.
                passing = zone.name == "reveal" and piece in known and self._was_displayed(piece)
                if piece in self._pieces and piece not in lying and not (in_hand or unread or passing):
                    yield placed.since_ns, zone.name, placed.slot, piece

    def _was_displayed(self, card: str) -> bool:
        trail = self.of.get(card, ())
        return bool(trail) and all(visit.place != "reveal" for visit in trail)

    def _arrive(self, visit: Visit, known: frozenset[str]) -> None:
        card = visit.card
        trail = self.of.setdefault(card, [])
        self.version += 1
        self._lying[_zone_of(visit)].add(card)
        if (
            trail
            and card in self._lying.get(_zone_of(trail[-1]), ())
            and _zone_of(trail[-1]) != _zone_of(visit)
        ):
            self._leave(card, visit.at_ns)
        if card.startswith("tile"):
            trail[:] = [*(old for old in trail if old.seat not in (0, visit.seat)), visit]
            return
        if (
            trail
            and card not in known
            and trail[-1].left_ns < min(self._newest_ns, visit.at_ns - OUTLASTED_NS)
        ):
            trail.clear()  # It went back to a hand or the deck, and play has gone on since.
        scored_by = trail[-1].seat if trail and trail[-1].place != "quanto" else 0
        if visit.place == "score" and scored_by not in (0, visit.seat):
            self.payment = visit.at_ns, visit.seat
        earlier = next((i for i, old in enumerate(trail) if _zone_of(old) == _zone_of(visit)), None)
        if earlier is not None and self._is_put_back(trail, earlier, card in known):
            if visit.place in (*MIDDLE, "quanto"):
                away = next((old for old in trail[earlier + 1 :] if old.seat), None)
                if away is None and self._put_back and visit.at_ns - self._put_back.back_ns <= OUTLASTED_NS:
                    away = self._put_back.away
                self._put_back = _PutBack(trail[earlier].left_ns, visit.at_ns, away)
            trail[earlier:] = [trail[earlier]._replace(left_ns=NEVER, covered=False)]
            return
        # A card goes back from a seat to the middle, or from a catch to a Quanto, only as a correction.
        if visit.place in (*MIDDLE, "quanto"):
            kept = {"reveal": (), "display": ("reveal",), "quanto": MIDDLE}[visit.place]
            trail[:] = [old for old in trail if old.place in kept and (old.sure or visit.seat)]
        elif earlier is not None:
            del trail[earlier:]
        sure = card in known or any(old.sure and visit.at_ns - old.left_ns < OUTLASTED_NS for old in trail)
        trail.append(visit._replace(sure=sure))
        if not sure:
            self._unsure.add(card)

    def _is_put_back(self, trail: list[Visit], index: int, known: bool) -> bool:
        """Otherwise it was only shown the first time, and is really played now."""
        return trail[index].sure and (known or trail[-1].left_ns >= self._newest_ns)

    def _note_departures(self, zone: ZoneEvidence, replaced_ns: list[int]) -> None:
        may_cover = zone.name in MIDDLE and not any(
            p.held and p.presence is Presence.THERE for p in zone.pieces
        )
        presences = {placed.face.piece: placed.presence for placed in zone.pieces}
        for card in list(self._lying[zone.name]):
            visit = self.of[card][-1]
            # What came while it could still be read did not take its place.
            read_ns = self._unread_ns.get(card, 0) - GLANCE_NS
            since = (at_ns for at_ns in replaced_ns if at_ns >= read_ns)
            left_ns = max(0, min(zone.changed_ns, self._left_ns.get(card, NEVER), *since))
            if card not in presences:
                if zone.clear or visit.at_ns != LONG_AGO:
                    self._leave(card, left_ns)
            elif may_cover and (presences[card] is Presence.COVERED) != visit.covered:
                covered = not visit.covered
                self.of[card][-1] = visit._replace(left_ns=left_ns if covered else NEVER, covered=covered)
                self.version += 1

    def _note_withdrawal(self, put_back: _PutBack) -> None:
        """The taken cards are back, and the card that was played with them is gone: it is in a hand again."""
        for trail in self.of.values():
            # The cards of a stacked Quanto go back unseen, under those that are seen to.
            gone = trail[1:] and trail[-1].left_ns <= put_back.back_ns + OUTLASTED_NS
            if gone and self._has_back(trail[-2], trail[-1], put_back):
                del trail[-1]
                self.version += 1
        lasts = (trail[-1] for card, trail in self.of.items() if not card.startswith("tile"))
        haul = [visit for visit in lasts if visit.seat and put_back.came_with(visit)]
        for visit in haul:
            alone = sum(other.seat == visit.seat and other.place == visit.place for other in haul) == 1
            if alone and visit.sure and put_back.left_with(visit):
                self.of[visit.card] = [visit._replace(sure=False)]
                self.version += 1

    def _has_back(self, stay: Visit, away: Visit, put_back: _PutBack) -> bool:
        if stay.place != "quanto" or all(card.startswith("tile") for card in self._lying[_zone_of(stay)]):
            return False
        together = put_back.away is not None and put_back.away.seat == away.seat and put_back.came_with(away)
        return together or abs(stay.left_ns - put_back.taken_ns) <= OUTLASTED_NS

    def _leave(self, card: str, left_ns: int) -> None:
        visit = self.of[card][-1]
        self._lying[_zone_of(visit)].discard(card)
        self._unread_ns.pop(card, None)
        left_ns = min(left_ns, self._left_ns.pop(card, NEVER))
        self._unsure.discard(card)
        self.of[card][-1] = visit._replace(
            left_ns=max(visit.at_ns, min(visit.left_ns, left_ns)), covered=False
        )
        self.version += 1

    def _is_laid_down(self, visit: Visit, now_ns: int) -> bool:
        zone = self._zones[_zone_of(visit)]
        never_clear = now_ns - self._clear_ns[zone.name] >= NEVER_CLEAR_NS
        outlasted = self._newest_ns - visit.at_ns >= OUTLASTED_NS
        if visit.seat:
            return zone.settled and not any(p.held and p.face.piece == visit.card for p in zone.pieces)
        return zone.settled and (zone.clear or never_clear or outlasted)

    def _confirm(self, card: str) -> None:
        self._unsure.discard(card)
        self.of[card][-1] = visit = self.of[card][-1]._replace(sure=True)
        self._newest_ns = max(self._newest_ns, visit.at_ns)
        self.version += 1


def _place_and_seat(zone: str) -> tuple[str, int]:
    seat, _, place = zone.rpartition(".")
    return place, int(seat.removeprefix("seat") or 0)


def _zone_of(visit: Visit) -> str:
    return f"seat{visit.seat}.{visit.place}" if visit.seat else visit.place
