"""Follows the pieces from frame to frame. It works only on what changed: most of a table lies still."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from companion.table.backs import Nudges, lost_back_at
from companion.table.evidence import (
    MS,
    TIME_LAPSE_NS,
    Evidence,
    Glimpse,
    Presence,
    Seating,
    Sighting,
    ZoneEvidence,
)
from companion.table.grip import Grip, grip_on
from companion.table.layout import Layout
from companion.table.looks import Looks
from companion.table.pieces import BACK, Face, Piece
from companion.table.piles import BarePiles
from companion.table.places import Outline, Place, Places
from companion.table.seating import find_seating
from companion.table.sight import Sight
from companion.table.tracks import RELAID_MM, Fate, Track, fate_of, note_overlaps
from companion.table.twins import Twins
from companion.table.zones import ZoneWatch
from vision.reading import Reading, Tag

# A piece is on the table once it has stayed this near one place for this long, over two frames or more.
STILL_MM = 3.0
REST_NS = 90 * MS
# Blank paper must show for this long, over two frames or more.
BARE_NS = 120 * MS
# The reader finds a tag that it merely missed within this time.
MISSED_NS = 2000 * MS
# What hides or holds a piece for longer than this is no arm.
ARM_NS = 120_000 * MS


class Table:
    def __init__(
        self, layout: Layout, every_piece: Iterable[Piece], tag_names: Mapping[str, str], players: int
    ) -> None:
        mats = (mat for mat in layout.mats if (mat.seat or 0) <= players)
        self.places = Places(layout, mats, every_piece, tag_names)
        self._zones = {
            name: ZoneWatch(name, parts, layout.shapes) for name, parts in self.places.stretches.items()
        }
        self._absent = {
            name: ZoneEvidence(name, located=True, settled=True, clear=True) for name in layout.absent_zones
        }
        self.sight = Sight(self.places)
        self.too_large: set[Track] = set()
        """The cards that are taken to be in a hand for their size alone."""
        self._twins = Twins(layout, self.places.faces)
        self._looks = Looks(self.places, self._pieces_on)
        self._piles = BarePiles(self.places, self._looks)
        self._tags: tuple[Tag, ...] = ()
        self._in_view: dict[Tag, Track | None] = {}
        self._by_piece: dict[str, Track] = {}
        self._nudges = Nudges()
        self._changed_ns: dict[str, int] = {}
        """When a tag last came or went on each mat, or a piece did."""
        self._gone: dict[str, str] = {}
        self._faded: set[str] = set()
        self._seating = Seating()
        self._glimpses: dict[str, Glimpse] = {}
        self._glimpses_changed = False
        self._now_ns: int | None = None
        self.evidence = Evidence(zones=self._zone_evidence())

    def see(self, sighting: Sighting) -> Evidence:
        """A frame that cannot be read is left out, so that the next good one is taken like a photo."""
        now_ns, reading = sighting
        self.sight.follow(sighting, (track for zone in self._zones.values() for track in zone.tracks))
        if self.sight.sees_nothing:
            if self.sight.blind and not self.evidence.sees_nothing:
                self.evidence = replace(self.evidence, motion=(), blind=frozenset(self.evidence.zones))
            return self.evidence
        hurried = self._now_ns is not None and now_ns - self._now_ns >= TIME_LAPSE_NS
        self._now_ns = now_ns
        if reading.tags != self._tags:
            self._follow(reading, now_ns)
        busy = False
        if reading.motion:
            busy = sum(zone.feel(reading.motion, now_ns) for zone in self._zones.values()) > 0
        self._looks.follow(sighting, is_photo=hurried)
        old = self.evidence
        zones, gone, faded, revision = old.zones, old.gone, old.faded, old.revision
        stale = [zone for zone in self._zones.values() if zone.stale]
        changed = bool(stale) and self._update(stale, now_ns, hurried=hurried)
        self._looks.learn(lambda mat: self._is_in_view(mat, now_ns))
        if self._piles.follow(sighting, self._zones) or changed:
            zones = self._zone_evidence()
            gone, faded, revision = dict(self._gone), frozenset(self._faded), revision + 1
        busy = busy or any(track.presence is Presence.HIDDEN for zone in stale for track in zone.tracks)
        glimpses = dict(self._glimpses) if self._glimpses_changed else old.glimpses
        self._glimpses_changed = False
        self.evidence = Evidence(
            now_ns,
            zones,
            gone,
            glimpses,
            revision,
            busy,
            reading.motion,
            self._seating,
            faded,
            self.sight.blind,
        )
        return self.evidence

    def _zone_evidence(self) -> dict[str, ZoneEvidence]:
        zones = {name: zone.evidence for name, zone in self._zones.items()}
        return self._absent | self._piles.added_to(zones)

    def _follow(self, reading: Reading, now_ns: int) -> None:
        self._tags = reading.tags
        present = set(self._twins.one_each(reading.tags))
        # In a fixed order, so that a recording replays to the very same poses.
        went, came = sorted(self._in_view.keys() - present), sorted(present - self._in_view.keys())
        self._relight(went, came)
        mats, moved = self.places.follow_mats(came, went)
        self._changed_ns |= dict.fromkeys(self.places.mats if moved else mats, now_ns)
        for zone in self._zones.values():
            if moved:
                zone.locate(self.places.poses.of)
            elif mats and any(stretch.mat.id in mats for stretch in zone.stretches):
                zone.stale = True
        if moved:
            went, came = sorted(self._in_view), sorted(present)
            self._seating = find_seating(self.places, reading.size)
        for tag in went:
            self._lose(tag, now_ns)
        self._in_view |= dict.fromkeys(came)
        faces = self.places.faces
        lost = {tag.text for tag in went}
        owners = {tag: self._owner(tag) for tag in came if tag.text in faces}
        arrived = bool(owners)
        for tag in [tag for tag, track in self._in_view.items() if track is None and tag.text in faces]:
            # What was taken for a second print of a piece may be the piece itself, and a card that lay off
            # every zone may go on with a row that has grown towards it.
            if tag.text in lost or (arrived and self.places.shape_of(faces[tag.text]).stacks):
                owners[tag] = self._owner(tag)
        if owners:
            lying = (track.place for zone in self._zones.values() for track in zone.tracks)
            for tag, place in self.places.find_all(owners, lying).items():
                self._find(tag, place, now_ns)
        self._note_read_codes(now_ns)

    def _relight(self, went: list[Tag], came: list[Tag]) -> None:
        """Strikes off the pieces' tags on which only the light has changed."""
        followed = {tag[:2]: (tag, track) for tag in went if (track := self._in_view[tag])}
        for tag in [tag for tag in came if tag[:2] in followed]:
            old, track = followed.pop(tag[:2])
            self._in_view[tag], track.tag = self._in_view.pop(old), tag
            went.remove(old)
            came.remove(tag)

    def _note_read_codes(self, now_ns: int) -> None:
        """A card's second tag, coming into view, may show that the card on top of it has gone."""
        second = self._twins.second
        for zone in self._zones.values():
            changed = False
            for track in zone.tracks:
                read = 0 if track.tag is None else 1 + (track.tag in second)
                if (zone.stale or read != len(track.read_codes)) and track.place.outline.shape.two_tags:
                    codes = track.place.outline.codes[:read]
                    if codes != track.read_codes:
                        track.read_codes, self._changed_ns[track.place.mat], changed = codes, now_ns, True
            if changed:
                zone.stale = True
                note_overlaps(zone.tracks)

    def _owner(self, tag: Tag) -> str | None:
        track = self._by_piece.get(self.places.faces[tag.text].piece)
        return track.place.zone if track and track.at_rest else None

    def _lose(self, tag: Tag, now_ns: int) -> None:
        track = self._in_view.pop(tag)
        face = self.places.faces.get(tag.text)
        if track is not None:
            track.tag, track.lost_ns, track.touched = None, now_ns, False
            self._changed_ns[track.place.mat] = now_ns
            self._zones[track.place.zone].stale = True
        if face is not None and (track is not None or face.piece not in self._by_piece):
            self._glimpses.pop(face.piece, None)
            self._glimpses_changed = True

    def _find(self, tag: Tag, place: Place | None, now_ns: int) -> None:
        face = self.places.faces[tag.text]
        track = self._by_piece.get(face.piece)
        if face.id == BACK and place is not None:
            track = lost_back_at(place, self._zones[place.zone].tracks)
        if track is not None and track.tag is not None:
            return  # A second print of a piece that is in view.
        if track is not None and (
            place is None or place.lifted or (track.face, track.place.zone) != (face, place.zone)
        ):
            self._remove(track, now_ns)
            track = None
        if place is None or place.lifted:
            self._glimpse(face, place.zone if place else None, tag, at_rest=False)
            return
        zone = self._zones[place.zone]
        if track is None:
            track = Track(face, place, tag, tag.white, now_ns, now_ns, beneath=zone.last_clear.get(place.mat))
            track.at_px = tag.centre
            zone.tracks.append(track)
            zone.stir(now_ns)
            if face.id != BACK:
                self._by_piece[face.piece] = track
        else:
            self._shift(track, place, tag, now_ns)
        if face.id == BACK and self._twins.first_text[tag.text] == tag.text:
            self._nudges.feel(track, place, now_ns)
        track.tag, track.presence, track.bare_since_ns = tag, Presence.THERE, None
        self._in_view[tag], self._changed_ns[place.mat] = track, now_ns
        self._glimpse(face, place.zone, tag, at_rest=track.at_rest)
        zone.stale = True

    def _shift(self, track: Track, place: Place, tag: Tag, now_ns: int) -> None:
        before, now = track.place.outline, place.outline
        moved_mm = math.dist(before.spot, now.spot) if place.mat == track.place.mat else math.inf
        is_other_tag = math.dist(before.opposite, now.code) < math.dist(before.code, now.code)
        if moved_mm <= STILL_MM + is_other_tag * now.shape.slack_mm:
            if math.dist(before.code, now.code) > RELAID_MM:
                track.place = replace(track.place, outline=now)
            return
        zone = self._zones[place.zone]
        track.place, track.own_picture, track.at_px = place, None, tag.centre
        if moved_mm > RELAID_MM or not track.at_rest:
            track.laid_ns, track.beneath = now_ns, None
            track.lies_on = set()
        if moved_mm > RELAID_MM and track.at_rest:
            track.carried = track.face.kind == "card"
            zone.change(now_ns)
        else:
            zone.stir(now_ns)

    def _glimpse(self, face: Face, zone: str | None, tag: Tag, *, at_rest: bool) -> None:
        if face.id != BACK:
            self._glimpses[face.piece] = Glimpse(face, zone, at_rest, tag.centre)
            self._glimpses_changed = True

    def _remove(self, track: Track, now_ns: int, *, faded: bool = False) -> None:
        zone = self._zones[track.place.zone]
        zone.tracks.remove(track)
        self._changed_ns[track.place.mat] = now_ns
        self.too_large.discard(track)
        zone.stale = True
        self._by_piece.pop(track.face.piece, None)
        if track.at_rest:
            zone.change(now_ns)
            if track.face.id != BACK:
                self._gone[track.face.piece] = zone.name
                if faded:
                    self._faded.add(track.face.piece)

    def _update(self, stale: Sequence[ZoneWatch], now_ns: int, *, hurried: bool) -> bool:
        for zone in stale:
            for track in [track for track in zone.tracks if not track.at_rest]:
                self._let_rest(track, now_ns, hurried=hurried)
        for zone in stale:
            for track in zone.tracks:
                if track.tag and not track.own_picture:
                    track.white, track.own_picture = track.tag.white, self._looks.picture(track.place.mat)
                if track.held or track.carried:
                    self._feel_grip(track, now_ns)
            # The top of a stack first: what it covered may have gone with it.
            lost = [track for track in zone.tracks if track.tag is None]
            for track in sorted(lost, key=lambda track: -track.laid_ns):
                if track in zone.tracks:
                    self._judge(track, now_ns, hurried=hurried)
        read = self.places.mat_tags_in_view
        return sum(zone.update(now_ns, self._looks, read, hurried=hurried) for zone in stale) > 0

    def _let_rest(self, track: Track, now_ns: int, *, hurried: bool) -> None:
        if track.tag is None:
            self._remove(track, now_ns)
        elif hurried or now_ns - track.laid_ns >= REST_NS:
            track.at_rest, track.own_picture = True, None
            track.held = track.face.kind == "card" or track.face.id == BACK
            self._changed_ns[track.place.mat] = now_ns
            self._gone.pop(track.face.piece, None)
            self._faded.discard(track.face.piece)
            self._zones[track.place.zone].change(track.laid_ns)
            self._glimpse(track.face, track.place.zone, track.tag, at_rest=True)

    def _feel_grip(self, track: Track, now_ns: int) -> None:
        tracks = (other for zone in self._zones.values() for other in zone.tracks)
        mat_tags = (tag for tags in self.places.mat_tags_in_view.values() for tag in tags.values())
        grip = grip_on(track, tracks, mat_tags, self._looks, now_ns)
        if grip is Grip.SIZE:
            self.too_large.add(track)
        elif track.tag is not None or grip is Grip.NONE:
            self.too_large.discard(track)
        if grip is Grip.NONE:
            track.held = track.carried = False

    def _judge(self, track: Track, now_ns: int, *, hurried: bool) -> None:
        mat = self.places.mats[track.place.mat]
        moving = not hurried and self._looks.moves_over(mat.id, [track.place.outline.code])
        was_touched, was_moving, track.moving = track.touched, track.moving, moving
        track.touched |= moving or hurried or now_ns - track.lost_ns > MISSED_NS
        is_news = (
            self._changed_ns[mat.id] >= track.judged_ns
            or (was_touched, was_moving) != (track.touched, moving)
            or track.bare_since_ns is not None
        )
        if not is_news and (moving or not self._looks.is_overdue(mat.id, track.judged_ns)):
            return
        track.judged_ns = now_ns
        outline = track.place.outline
        reach_mm = 2 * math.hypot(outline.shape.width_mm, outline.shape.height_mm)
        neighbours = [
            other
            for other in self._tracks_on(mat.id)
            if math.dist(other.place.outline.centre, outline.centre) < reach_mm
            and other is not track
            and other.at_rest
        ]
        own_tags = self.places.mat_tags_in_view[mat.id]
        centres = [tag.centre for tag in mat.tags if tag.id in own_tags]
        x, y = self.places.poses.of[mat.id].to_px(*outline.code)
        is_telling = track.touched and not moving and not self.sight.hides(mat.id, (x, y))
        fate = fate_of(track, neighbours, centres, self._looks.at(mat.id) if is_telling else None)
        if fate is not Fate.FADED:
            track.bare_since_ns = None
        elif track.bare_since_ns is None:
            track.bare_since_ns = now_ns
        stayed_bare = track.bare_since_ns is not None and (hurried or now_ns - track.bare_since_ns >= BARE_NS)
        if fate is Fate.GONE or stayed_bare:
            self._remove(track, now_ns, faded=stayed_bare)
            # Where no tag shows, the whole stack has gone, and need not be waited for layer by layer.
            for other in neighbours if stayed_bare else ():
                if (
                    other.tag is None
                    and math.dist(other.place.outline.spot, track.place.outline.spot) <= RELAID_MM
                ):
                    self._remove(other, now_ns, faded=True)
        else:
            track.presence = Presence.COVERED if fate is Fate.COVERED else Presence.HIDDEN

    def _is_in_view(self, mat: str, now_ns: int) -> bool:
        """It can be read, and no arm is known to be over it."""
        return not self.sight.hides(mat) and not any(
            (track.held or track.presence is Presence.HIDDEN)
            and now_ns - max(track.laid_ns, track.lost_ns) < ARM_NS
            for track in self._tracks_on(mat)
        )

    def _tracks_on(self, mat: str) -> list[Track]:
        zones = (self._zones[zone.name] for zone in self.places.mats[mat].zones)
        return [track for zone in zones for track in zone.tracks if track.place.stretch.mat.id == mat]

    def _pieces_on(self, mat: str) -> list[Outline]:
        return [track.place.outline for track in self._tracks_on(mat)] + self._piles.outlines(mat)
