"""Turns evidence into a view, with a memory of where cards have been and of how these people play."""

from collections.abc import Container, Sequence
from dataclasses import replace

from companion.games.bohnanza.pieces import bean_of
from companion.games.bohnanza.places import DISCARD, OFFER, Place, holdings, planted_on
from companion.games.bohnanza.state import (
    DRAWN_CARDS,
    REVEALED_CARDS,
    Cards,
    State,
    is_overdrawn,
    is_stand_in,
)
from companion.games.bohnanza.variant import Variant
from companion.games.bohnanza.watching.buried import Buried, lay_on_top
from companion.games.bohnanza.watching.ending import is_near_the_end, looks_tidied
from companion.games.bohnanza.watching.fans import Fans
from companion.games.bohnanza.watching.gist import SAME_SLOT, SLOTS, Gist, Stay, gist_of, is_veiled
from companion.games.bohnanza.watching.market import Market
from companion.games.bohnanza.watching.rows import RowOrder
from companion.games.bohnanza.watching.talers import Talers
from companion.games.bohnanza.watching.trails import Trails, lately_harvested
from companion.games.bohnanza.watching.view import WAITED_S, View
from companion.table.evidence import SECOND, Evidence, Placed, Presence, ZoneEvidence

# A card that somebody laid down is seldom further than this from a printed slot.
ASKEW_SLOTS = 0.2
# A harvest reaches the discard pile between these times of the next card's arrival on its field.
HARVEST_BEFORE_NS, HARVEST_AFTER_NS = 6 * SECOND, 2 * SECOND
# So many cards at once mean that the camera has missed a step.
JUMP_CARDS = 2


class Watcher:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant
        self._talers = Talers(variant)
        self._market = Market(variant, self._talers)
        seats = range(1, variant.players + 1)
        self._rows = [] if variant.hidden_hands else [Place("row", seat) for seat in seats]
        self._fields = [Place("field", seat, field) for seat in seats for field in (1, 2, 3)]
        self._parking = [OFFER, *(Place("traded", seat) for seat in seats)]
        self._names = {place: place.zone for place in (*self._rows, *self._fields, *self._parking, DISCARD)}
        self._last: dict[str, tuple[Place, int, int]] = {}
        """For each card: where it was last seen, since when, and the game's count of plantings then."""
        self._left: dict[str, tuple[int, int]] = {}
        """For each card that is gone: when it left, and in which turn."""
        self._trails = Trails()
        self._seen_beside: dict[str, int] = {}
        """When the newest card came that this one has been seen next to."""
        self._ghosts: set[Stay] = set()
        self._departures: dict[str, tuple[int, int]] = {}
        self._moment = self._now_ns = 0
        self._newcomers: set[str] = set()
        self._in_hand: set[Stay] = set()
        self._returned: dict[Stay, int] = {}
        self._ever_harvested: set[str] = set()
        self._taken_up: set[Stay] = set()
        self._passed: dict[str, tuple[Place, Place | None]] = {}
        self._came_from: dict[str, Place] = {}
        self._order = RowOrder()
        self._fans = Fans()
        self._buried = Buried(self._seen_beside)
        self._tidying = self._calm = self._seen_whole = False
        self._watched = self._names | {Place("talers", seat): Place("talers", seat).zone for seat in seats}
        self._gists: dict[str, Gist] = {}
        self._last_gist: list[object] = []
        self._view: View | None = None

    def look(self, evidence: Evidence, state: State, still_s: float) -> View:
        """Most looks differ from the last only in what an arm hides, and those cost little."""
        zones = {place: evidence.zones[name] for place, name in self._names.items()}
        self._now_ns = evidence.at_ns
        calm = still_s > 0 or all(evidence.zones[name].settled for name in self._watched.values())
        still_s = still_s if still_s >= WAITED_S else 0.0
        gist = [still_s, state, *(self._gist(zone) for zone in evidence.zones.values())]
        if self._view is None or gist != self._last_gist:
            if gist[2:] != self._last_gist[2:]:
                if self._seen_whole:
                    self._moment, self._newcomers = self._moment + 1, set()
                self._calm = self._seen_whole = False
            self._view = None
        if self._view is None or (calm and not self._calm):
            self._calm = self._calm or calm
            self._last_gist, self._view = gist, self._digest(evidence, zones, state, still_s)
        unsure = frozenset(place for place, name in self._watched.items() if self._gists[name].unsure)
        self._seen_whole = self._seen_whole or not unsure
        return replace(self._view, unsure=unsure)

    def _gist(self, zone: ZoneEvidence) -> object:
        known = self._gists.get(zone.name)
        if known is None or known.zone is not zone:
            known = self._gists[zone.name] = gist_of(zone, known, self._ghosts, self._in_hand)
        return known.substance

    def _digest(
        self, evidence: Evidence, zones: dict[Place, ZoneEvidence], state: State, still_s: float
    ) -> View:
        listed = {placed.face.piece: place for place, zone in zones.items() for placed in zone.pieces}
        piles = self._market.follow(evidence, state, listed)
        lying = {place: self._lying(place, zone, state, listed) for place, zone in zones.items()}
        places = {placed.face.piece: place for place, cards in lying.items() for placed in cards}
        held = holdings(state)
        self._remember(lying, zones, state)
        self._note_departures(held, places, zones, state)
        gone = frozenset(self._left)
        if self._calm:
            # A track often settles before the field whose harvest it pays for.
            self._talers.follow(
                evidence, state, jumped=len(self._newcomers) >= JUMP_CARDS and self._is_sudden(lying)
            )
        drawn = (card for card, place in places.items() if place != DISCARD and card not in held)
        back = {card for card, _ in self._returned}
        playing = any(card not in state.pile.harvested or card in back for card in drawn)
        near_the_end = is_near_the_end(self._variant, state, piles) and not playing
        tidied = near_the_end and self._calm and (self._talers.put_away or looks_tidied(state, places, gone))
        self._tidying = tidied or (near_the_end and self._tidying)
        markers = self._markers(evidence)
        unordered, excused = self._order.doubts(lying, held)
        unlanded = self._unlanded(held)
        landed = [card for card, place in held.items() if place.kind == "field" and card not in unlanded]
        in_play = (placed for place, cards in lying.items() if place != DISCARD for placed in cards)
        newest = max(in_play, key=lambda placed: placed.since_ns, default=None)
        return View(
            places=places,
            zones=self._orders(lying, state, landed),
            lay_on=self._trails.lay_on,
            arrivals=self._order.arrivals,
            departures=self._departures,
            planted_ns=self._trails.planted_ns,
            discarded_ns={placed.face.piece: placed.since_ns for placed in lying[DISCARD]},
            moment=self._moment,
            gone=gone,
            veiled=self._veiled(lying),
            unlanded=unlanded,
            returned={card: plantings for (card, _), plantings in self._returned.items()},
            overdue=frozenset(
                card for card in held if self._left.get(card, (0, 10**9))[1] < state.turn.number
            ),
            passed=self._passages(held, places),
            unordered=unordered,
            excused=excused,
            talers=self._talers.shown,
            full_tracks=self._talers.full_tracks,
            paid_up=self._talers.paid_up,
            vouched=self._talers.vouched(state, evidence.at_ns),
            refunds=self._talers.refunds,
            trusted=self._talers.trusted,
            newcomers=frozenset(self._newcomers),
            plain_trade=newest is not None and self._is_plain_trade(newest.face.piece, places),
            markers=markers,
            unpaid=frozenset(range(1, self._variant.players + 1)).difference(self._talers.bought_ns),
            field_price=self._variant.third_field_price,
            pays_at_once=self._talers.pays_at_once,
            piles=piles,
            pass_number=state.pile.pass_number,
            still_s=still_s,
            tidying=self._tidying,
            calm=self._calm,
            known=self._known(held, places, unlanded, state),
            newest=newest.face.piece if newest and still_s <= WAITED_S else "",
            askew=newest is not None and abs(newest.slot - round(newest.slot)) > ASKEW_SLOTS,
            latest=state,
            unsure=frozenset(),
            unlocated=tuple(sorted({place.seat for place, zone in zones.items() if not zone.located})),
            strangers=tuple(
                card for card, place in listed.items() if place != DISCARD and self._is_odd(card)
            ),
            stackers=self._fans.stackers,
            piled=self._fans.piled(lying),
        )

    def _is_sudden(self, lying: dict[Place, Sequence[Placed]]) -> bool:
        """Whether the newcomers came to several zones in one frame, as no hand could lay them."""
        arrivals = {
            (c.since_ns, place) for place in lying for c in lying[place] if c.face.piece in self._newcomers
        }
        return len({since_ns for since_ns, _ in arrivals}) < len(arrivals)

    def _is_plain_trade(self, card: str, places: dict[str, Place]) -> bool:
        source = self._came_from.get(card, DISCARD)
        return self._newcomers == {card} and source.kind == "row" and source.seat != places[card].seat

    def _is_odd(self, card: str) -> bool:
        return "." in card and bean_of(card) not in self._variant.beans

    def _lying(
        self, place: Place, zone: ZoneEvidence, state: State, listed: Container[str]
    ) -> Sequence[Placed]:
        """The zone's cards, less those that are listed as covered but must have left."""
        cards = [placed for placed in zone.pieces if bean_of(placed.face.piece) in self._variant.beans]
        if place == DISCARD:
            return cards
        cards = [placed for placed in cards if self._is_let_go(place, placed) or not state.dealt]
        kept: list[Placed] = []
        if place.kind == "field":
            self._fans.note(place.seat, cards)
            back = [c.face.piece for c in cards if self._source(c.face.piece, place) == DISCARD]
            kept = self._buried.beneath(
                place, cards, planted_on(state, place), on_the_table=listed, put_back=back
            )
            beneath = {placed.face for placed in kept}
            cards = [placed for placed in cards if placed.face not in beneath]
        newest_ns = max((placed.since_ns for placed in cards), default=0)
        for placed in cards:
            stay = placed.face.piece, placed.since_ns
            if placed.presence is Presence.THERE:
                self._ghosts.discard(stay)
                self._seen_beside[stay[0]] = newest_ns
            elif stay not in self._ghosts and self._is_ghost(place, placed, cards, state):
                self._ghosts.add(stay)
            if stay not in self._ghosts:
                kept.append(placed)
        return kept

    def _source(self, card: str, place: Place) -> Place | None:
        """Where a card was last seen before it came to this place."""
        last = self._last[card][0] if card in self._last else place
        return self._came_from.get(card) if last == place else last

    def _is_let_go(self, place: Place, placed: Placed) -> bool:
        """A newcomer with an arm beside it counts once it has been seen without."""
        card, stay = placed.face.piece, (placed.face.piece, placed.since_ns)
        if card in self._last and self._last[card][0] == place and card not in self._left:
            return True
        if placed.held:
            self._in_hand.add(stay)
        elif placed.presence is Presence.THERE:
            self._in_hand.discard(stay)
        return stay not in self._in_hand

    def _is_ghost(self, place: Place, placed: Placed, cards: Sequence[Placed], state: State) -> bool:
        card, slots = placed.face.piece, SLOTS[self._names[place]]
        if card in state.pile.harvested and (card, placed.since_ns) not in self._returned:
            return is_veiled(self._names[place], placed)
        if placed.presence is Presence.HIDDEN:
            return False
        if place.kind == "row":
            return (
                len(state.seat(place.seat).row) <= slots
                and placed.slot < slots - 1.5
                and len(cards) <= slots + 2
            )
        if place.kind == "field" and lay_on_top(card, cards, planted_on(state, place)):
            return True
        if place.kind != "field" or placed.slot > slots - 1.5:
            return False
        # In a fan, a card lies on an earlier step than an older one only if that one was harvested.
        beside_ns = self._seen_beside.get(card, placed.since_ns)
        over = [c.since_ns for c in cards if c.since_ns > beside_ns and c.slot < placed.slot + SAME_SLOT]
        if not over:
            return False
        lately = [
            (change_ns, top)
            for change_ns, top in self._market.changes
            if -HARVEST_BEFORE_NS <= change_ns - min(over) <= HARVEST_AFTER_NS
        ]
        # Until somebody has been seen to fan, another bean's harvest says nothing about this one.
        its_own = any(top in (None, bean_of(card)) or change_ns >= min(over) for change_ns, top in lately)
        harvested = its_own or (bool(lately) and self._fans.ever_seen)
        return self._fans.was_replaced(place.seat, card, harvested=harvested)

    def _remember(
        self, lying: dict[Place, Sequence[Placed]], zones: dict[Place, ZoneEvidence], state: State
    ) -> None:
        stays, held = set(), holdings(state)
        self._ever_harvested = self._ever_harvested.union(state.pile.harvested) - held.keys()
        self._trails.follow_passes(state)
        for place, cards in lying.items():
            for index, placed in enumerate(cards):
                card, before = placed.face.piece, self._last.get(placed.face.piece)
                stays.add((card, placed.since_ns))
                if before is None or before[:2] != (place, placed.since_ns):
                    if before is None or before[0] != place:
                        self._newcomers.add(card)
                    if before is not None and before[0] != place:
                        self._came_from[card] = before[0]
                    if place == DISCARD and (card not in self._left or card not in held):
                        self._departures[card] = self._moment, placed.since_ns
                    if place != DISCARD and self._has_returned(card, place, before, state):
                        self._returned[card, placed.since_ns] = state.plantings
                    if place.kind == "row":
                        self._order.note(zones[place], placed, drawn=card not in state.seat(place.seat).row)
                self._last[card] = place, placed.since_ns, state.plantings
                self._left.pop(card, None)
                if place.kind == "field":
                    # Unless it is in view now, a card may have left with the one that it lay on.
                    in_view = placed.presence is Presence.THERE and zones[place].settled
                    sure = in_view or before is None or before[0] != place
                    beneath = cards[index - 1].face.piece if index else ""
                    self._trails.note(place, placed, state.plantings, beneath if sure else None)
                elif place != DISCARD:
                    self._trails.forget(card)
        self._taken_up |= {stay for stay in self._returned if stay[0] in held}
        self._taken_up &= stays
        harvested_again = {stay for stay in self._taken_up if stay[0] in state.pile.harvested}
        self._returned = {s: count for s, count in self._returned.items() if s in stays - harvested_again}

    def _has_returned(
        self, card: str, place: Place, before: tuple[Place, int, int] | None, state: State
    ) -> bool:
        """Otherwise a harvested card on a field has just not been cleared away yet."""
        if card not in self._ever_harvested:
            return False
        if before is None:
            crop = state.seat(place.seat).crop if place.kind == "field" else None
            return crop is None or card not in crop.cards or crop.field != place.field
        return before[0] != place or state.plantings - before[2] > DRAWN_CARDS

    def _note_departures(
        self, held: dict[str, Place], places: dict[str, Place], zones: dict[Place, ZoneEvidence], state: State
    ) -> None:
        for card, (place, _, _) in self._last.items():
            if card not in places and card not in self._left:
                # A card may show elsewhere before the zone that it left has settled.
                left_ns = zones[place].changed_ns if zones[place].settled else self._now_ns
                self._left[card] = left_ns, state.turn.number
                self._departures[card] = self._moment, left_ns
        for card, place in held.items():
            # After a restart, and for cards entered by hand, only a clear zone says that a card is not there.
            unheard_of = card not in self._last and card not in self._left
            if unheard_of and place in zones and self._is_seen_whole(place):
                shown = [placed.face.piece for placed in zones[place].pieces]
                under = place.kind == "field" and len(shown) == 1 and not self._fans.ever_seen
                unnamed = is_stand_in(card) and any(bean_of(other) == bean_of(card) for other in shown)
                if not under and not unnamed:
                    self._left[card] = 0, state.turn.number

    def _is_seen_whole(self, place: Place) -> bool:
        return self._gists[self._names[place]].was_clear

    def _orders(
        self, lying: dict[Place, Sequence[Placed]], state: State, planted: list[str]
    ) -> dict[Place, Cards]:
        seen = (card for card in (*lately_harvested(state), *planted) if card in self._last)
        gone = (card for card in seen if card in self._left or self._last[card][0] == DISCARD)
        return self._trails.orders(lying, gone, state.plantings)

    def _veiled(self, lying: dict[Place, Sequence[Placed]]) -> frozenset[str]:
        return frozenset(
            placed.face.piece
            for place, cards in lying.items()
            for placed in cards
            if place != DISCARD and is_veiled(self._names[place], placed)
        )

    def _unlanded(self, held: dict[str, Place]) -> frozenset[str]:
        landed_ns = self._market.changes[-1][0] + HARVEST_AFTER_NS if self._market.changes else 0
        return frozenset(
            card
            for card, (left_ns, _) in self._left.items()
            if left_ns > landed_ns and card in held and held[card].kind == "field"
        )

    def _known(
        self, held: dict[str, Place], places: dict[str, Place], unlanded: frozenset[str], state: State
    ) -> frozenset[str]:
        # What was drawn or turned up wrongly goes back to the deck, and a card can go back to a hidden hand.
        turn = state.turn
        may_go_back = {
            "row": is_overdrawn(state) or not state.plantings,
            "offer": turn.revealed > REVEALED_CARDS or not turn.planted,
        }
        # A whole run that vanishes has been turned into Talers.
        fields = [held[card] for card in unlanded]
        to_hand = {card for card in unlanded if self._variant.hidden_hands and fields.count(held[card]) == 1}
        cards = (*held, *lately_harvested(state))
        return frozenset(
            card
            for card in cards
            if places.get(card, DISCARD) == DISCARD
            and not is_stand_in(card)
            and not (card in self._left and may_go_back.get(held.get(card, DISCARD).kind))
            and card not in to_hand
        )

    def _passages(self, held: dict[str, Place], places: dict[str, Place]) -> dict[str, Place]:
        for card, place in held.items():
            parked = place.kind in ("offer", "traded") and places.get(card) == place
            if parked and (card not in self._passed or self._passed[card][0] != place):
                self._passed[card] = place, self._came_from.get(card)
        self._passed = {
            card: (place, origin)
            for card, (place, origin) in self._passed.items()
            if card in held
            and (origin is None or places.get(card) != origin)
            and not (held[card].kind == "field" and place.seat in (0, held[card].seat))
        }
        return {card: place for card, (place, _) in self._passed.items()}

    def _markers(self, evidence: Evidence) -> frozenset[int]:
        return frozenset(
            seat
            for seat in range(1, self._variant.players + 1)
            if self._variant.third_field
            and any(placed.face.shows.get("bought") for placed in evidence.zones[f"seat{seat}.marker"].pieces)
        )
