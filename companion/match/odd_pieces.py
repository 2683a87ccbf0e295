"""Pieces on the mats that cannot be followed: one that is there twice, is too large, or is another game's."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from companion.games.game import Game
from companion.games.shelf import GAME_IDS, find_game
from companion.kit.catalogue import entries
from companion.table.evidence import SECOND, Sighting
from companion.table.pieces import BACK
from companion.table.table import Table
from companion.wording import Phrase, say
from vision.reading import Tag

# A piece that is only carried past is gone by then. One that an arm hides for less is still there.
LIES_NS = 2 * SECOND
# A card that looks too large for this long is hardly in a hand.
TOO_LARGE_NS = 8 * SECOND


class OddPiece(NamedTuple):
    code: str
    text: Phrase
    zones: frozenset[str] = frozenset()
    """Those in which the referee cannot trust what it sees, because of it."""


class OddPieces:
    def __init__(self, game: Game[Any, Any]) -> None:
        self._game = game
        self._tags: tuple[Tag, ...] = ()
        self._in_view: list[OddPiece] = []
        self._times_ns: dict[str, tuple[int, int, OddPiece]] = {}
        """By code: when one was first and last seen, and the latest."""
        self.lying: list[OddPiece] = []

    def follow(self, sighting: Sighting, table: Table) -> None:
        now_ns, reading = sighting
        if reading.tags != self._tags:
            self._tags = reading.tags
            self._in_view = [*self._twice(table), *self._of_other_games(table)]
        times = {code: seen for code, seen in self._times_ns.items() if now_ns - seen[1] < LIES_NS}
        for odd in (*self._in_view, *_too_large(table, now_ns)):
            # A series of photos has nothing in between.
            times[odd.code] = self._times_ns.get(odd.code, (now_ns,))[0], now_ns, odd
        self._times_ns = times
        self.lying = [odd for first_ns, last_ns, odd in times.values() if last_ns - first_ns >= LIES_NS]

    def _twice(self, table: Table) -> Iterator[OddPiece]:
        places = table.places
        for text in (text for text, count in Counter(tag.text for tag in self._tags).items() if count > 1):
            if text in places.mat_tags:
                zones = frozenset(zone.name for zone in places.mats[places.mat_tags[text][0]].zones)
                yield OddPiece("mat-twice", say("referee.mat-twice"), zones)
            elif (face := places.faces.get(text)) and face.id != BACK:
                found = [place.zone for tag in self._tags if tag.text == text and (place := places.find(tag))]
                if len(found) > 1:
                    name = self._game.name_of(face)
                    yield OddPiece("piece-twice", say("referee.piece-twice", piece=name), frozenset(found))

    def _of_other_games(self, table: Table) -> Iterator[OddPiece]:
        for tag in self._tags:
            game_id = _game_of_each_tag().get(tag.text, self._game.id)
            if game_id != self._game.id and table.places.mat_at(tag.centre):
                yield OddPiece("stray-piece", say("referee.stray-piece", game=find_game(game_id).title))


def _too_large(table: Table, now_ns: int) -> Iterator[OddPiece]:
    """It is not named, in case it is in a hand after all."""
    for track in table.too_large:
        if now_ns - track.laid_ns >= TOO_LARGE_NS - LIES_NS:
            yield OddPiece("piece-too-large", say("referee.piece-too-large"), frozenset([track.place.zone]))


@cache
def _game_of_each_tag() -> dict[str, str]:
    games = {entry.tag: entry.game.partition("/")[0] for entry in entries()}
    return {tag: game_id for tag, game_id in games.items() if game_id in GAME_IDS}
