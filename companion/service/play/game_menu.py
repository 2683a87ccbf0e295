"""The games as the start page offers them, with the owner's own deck lists."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from companion.errors import CompanionError
from companion.games.deck_files import deck_file
from companion.games.display import Shown
from companion.games.drawing.art import art_of
from companion.games.game import MOST_STARTER_PLAYERS, STARTER, Game, Option, Setup, Value
from companion.games.rulebook import mat_name
from companion.games.shelf import GAME_IDS, computer_levels, find_game, set_up
from companion.kit.pictures import face_svg
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.table.layout import Layout, Mat
from companion.table.pieces import BACK, Piece
from companion.wording import Words, say
from web import records

_COVER_FACES = 3


class GameMenu:
    def __init__(self, data_folder: Path) -> None:
        self._data_folder = data_folder

    def set_up(
        self, game_id: str, players: int | None, options: Mapping[str, Value], first_seat: int = 1
    ) -> Setup:
        """A deck file is read anew each time, so a corrected one needs no restart."""
        own = deck_file(self._data_folder, find_game(game_id).id)
        return set_up(game_id, players, options, first_seat=first_seat, deck_file=own)

    def shown_setup(self, game_id: str) -> Setup:
        """A set-up to draw pieces with: the owner's deck list, or the game's own if that has a mistake."""
        try:
            return self.set_up(game_id, None, {})
        except CompanionError:
            return set_up(game_id)

    def games(self, language: str) -> list[records.GameInfo]:
        return [_info(game_id, Words(language).language) for game_id in GAME_IDS]

    def pieces(self, game_id: str) -> list[Shown]:
        """The pieces that can be printed again: the standard game's, and any option's or level's."""
        game = find_game(game_id)
        choices = [{option.name: value} for option in game.options for value in option.values[1:]]
        pieces = set(game.pieces(self.set_up(game_id, None, {})))
        for options in (*choices, *game.steps_up):
            try:
                pieces.update(game.pieces(self.set_up(game_id, None, options)))
            except CompanionError:
                continue
        return [shown_piece(game.id, piece) for piece in game.every_piece if piece in pieces]


def shown_piece(game_id: str, piece: Piece) -> Shown:
    return Shown(piece.faces[0].id, find_game(game_id).name_of(piece.faces[0]))


def face_picture(setup: Setup, face_id: str) -> str | None:
    return face_svg(setup, face_id) if face_id in _faces(setup.game) else None


@cache
def _faces(game_id: str) -> frozenset[str]:
    game = find_game(game_id)
    faces = {face.id for piece in game.every_piece for face in piece.faces}
    return frozenset(faces | {BACK} if "card" in game.layout.shapes else faces)


@cache
def _info(game_id: str, language: str) -> records.GameInfo:
    game, setup, words = find_game(game_id), set_up(game_id), Words(language)
    steps = enumerate(game.steps_up, 1)
    return records.GameInfo(
        id=game.id,
        title=words(game.title),
        blurb=words(say(f"{game.id}.blurb")),
        least=game.players[0],
        most=game.players[-1],
        most_in_starter=MOST_STARTER_PLAYERS,
        options=tuple(_option(game, option, words) for option in game.options),
        steps_up=tuple(records.StepUp(words(say(f"{game.id}.step.{n}")), dict(step)) for n, step in steps),
        takes_presses=Match(Header("", setup, (Player(),) * setup.players)).outlook().takes_presses,
        cover=_cover(game.pieces(setup)),
        mats=tuple(_mats(game, setup, words)),
        spare_cards=words(say(f"{game.id}.kit.spare-cards")) if art_of(game.id).spare_backs(setup) else "",
        computer_levels=computer_levels(game),
        rival_paces_s=dict(game.rival_paces_s),
    )


def _mats(game: Game[Any, Any], setup: Setup, words: Words) -> Iterator[records.MatInfo]:
    """In the second edition a seat's mats go by its number, and the order's options say which they are."""
    editions = sorted({layout.edition for layout in game.layouts})
    ways: list[tuple[records.Way, Layout]] = [("full", game.layout_for(setup, each)) for each in editions]
    if STARTER in game.options:
        ways.append(("starter", game.layout_for(set_up(game.id, None, {STARTER.name: True}))))
    if game.choose_boxed_layout:
        ways.append(("stickers", game.layout_for(setup.with_stickers())))
    for way, layout in ways:
        yield from dict.fromkeys(_mat_info(mat, layout.edition, way, words) for mat in layout.mats)


def _mat_info(mat: Mat, edition: int, way: records.Way, words: Words) -> records.MatInfo:
    mat_id, label = mat.id.partition(".")[2], mat_name(mat.id)
    if mat.seat and edition > 1:
        mat_id, label = f"seat{mat.seat}", say("kit.seat", number=mat.seat)
    elif mat.seat:
        label = say("kit.seat-mat", number=mat.seat, name=label)
    return records.MatInfo(mat_id, words(label), edition, way)


def _option(game: Game[Any, Any], option: Option, words: Words) -> records.Option:
    key = f"{game.id}.option.{option.name}"
    values = tuple(
        records.OptionValue(value, "" if isinstance(value, bool) else words(say(f"{key}.{value}")))
        for value in option.values
    )
    label, about = words(say(key)), words(say(f"{key}.help"))
    return records.Option(option.name, label, about, values, option.prominent, _suits_starter(game, option))


def _suits_starter(game: Game[Any, Any], option: Option) -> bool:
    try:
        set_up(game.id, None, {STARTER.name: True, option.name: option.values[-1]})
    except CompanionError:
        return False
    return True


def _cover(pieces: tuple[Piece, ...]) -> tuple[str, ...]:
    """A few faces that differ from each other, for the game's picture on the start page."""
    faces = list(
        {tuple(face.shows.items()): face.id for piece in pieces for face in piece.faces[:1]}.values()
    )
    return tuple(faces[:: max(1, len(faces) // _COVER_FACES)][:_COVER_FACES])
