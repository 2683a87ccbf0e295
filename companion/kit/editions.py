"""Joins a game's layouts to their tags in the catalogue."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from companion.games.game import Setup
from companion.games.shelf import GAME_IDS, find_game
from companion.kit.catalogue import refuse_repeats, tag_names, tags_by_name
from companion.table.editions import TaggedLayout, best_seen
from companion.table.layout import EDITIONS, Layout, Mat, Spot
from companion.table.photo import PieceInPhoto, find_in_photo
from companion.table.pieces import BACK
from companion.table.poses import Pose
from companion.table.twins import centre_px
from vision.reading import Reading


class Seen(NamedTuple):
    """What a picture shows of one edition of one game."""

    game: str
    layout: Layout
    poses: Mapping[str, Pose]
    """By the ids of the mats in view."""
    pieces: tuple[PieceInPhoto, ...]

    @property
    def mats(self) -> list[tuple[Mat, Pose]]:
        return [(mat, self.poses[mat.id]) for mat in self.layout.mats if mat.id in self.poses]

    def first_tag(self, piece: PieceInPhoto) -> tuple[str, Spot]:
        """The text of the piece's first tag, and where that lies in the picture, even if it is covered."""
        text, (x, y) = tags_by_name(self.game, self.layout.edition)[piece.face.id], piece.tag.centre
        if text == piece.tag.text:
            return text, (x, y)
        middle_x, middle_y = centre_px(piece.tag, self.layout.shape_of(piece.face))
        return text, (2 * middle_x - x, 2 * middle_y - y)


@cache
def check_tags(game_id: str) -> None:
    """Refuses a game of which two faces, or two tags on the mats of one table, have the same id."""
    game = find_game(game_id)
    faces = [face.id for piece in game.every_piece for face in piece.faces]
    for layout in game.layouts:
        refuse_repeats(game.id, (BACK, *faces, *(tag.id for mat in layout.mats for tag in mat.tags)))


def tagged_layouts(game_id: str, setup: Setup | None = None) -> list[TaggedLayout]:
    """The first edition's, then the second's, of which the one that suits the set-up comes first."""
    check_tags(game_id)
    game = find_game(game_id)
    suited = game.layout_for(replace(setup, stickers=False)) if setup and setup.game == game.id else None
    layouts = sorted(game.layouts, key=lambda layout: (layout.edition, layout is not suited))
    return [TaggedLayout(layout, tag_names(game.id, layout.edition)) for layout in layouts]


def layouts_in(reading: Reading) -> Iterator[tuple[str, Layout, bool]]:
    """For each game with a tag in the picture: its id, its likeliest layout, and whether its mats show."""
    texts = {tag.text for tag in reading.tags}
    for game_id in (each for each in GAME_IDS if not texts.isdisjoint(tag_names(each))):
        best = best_seen(tagged_layouts(game_id), texts)
        yield game_id, best.layout, not texts.isdisjoint(best.mat_texts())


def surveys(reading: Reading, setup: Setup | None = None) -> Iterator[Seen]:
    """What a picture shows of each game and edition that has a tag in it."""
    texts = {tag.text for tag in reading.tags}
    for game_id in GAME_IDS:
        for edition in (each for each in EDITIONS if not texts.isdisjoint(tag_names(game_id, each))):
            layouts = [each for each in tagged_layouts(game_id, setup) if each.layout.edition == edition]
            layout, names = best_seen(layouts, texts)
            yield Seen(
                game_id, layout, *find_in_photo(layout, find_game(game_id).every_piece, names, reading)
            )
