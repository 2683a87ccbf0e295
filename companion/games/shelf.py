"""The games that there are, and how a choice of game, players and options becomes a checked set-up."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from companion.errors import CompanionError
from companion.games.game import (
    BEST_RUN,
    LEVELS,
    MOST_STARTER_PLAYERS,
    OWN_PACE,
    STARTER,
    Game,
    Option,
    Setup,
    Value,
)
from companion.user_files.textfile import checked, parse_toml, read_text
from companion.wording import say
from companion.wording.installed import GAME_PACKAGES

__all__ = ["GAME_IDS", "check_setup", "find_game", "package_of", "set_up"]

GAME_IDS = tuple(GAME_PACKAGES)

# Nobody could follow a quicker rival, and a slower one would never score.
_PACES_S = range(5, 601)
_SWITCH_WORDS = {"yes": "true", "on": "true", "1": "true", "no": "false", "off": "false", "0": "false"}


def package_of(game_id: str) -> str:
    return GAME_PACKAGES.get(game_id, f"companion.builtin.{game_id.replace('-', '_')}")


def part_of(game_id: str, part: str) -> ModuleType:
    """A module of the game's package, such as `bots`. It is loaded only when it is needed."""
    return import_module(f"{package_of(game_id)}.{part}")


@cache
def has_part(game_id: str, part: str) -> bool:
    """A game can do without `watching` and without `bots`."""
    return find_spec(f"{package_of(game_id)}.{part}") is not None


def find_game(name: str) -> Game[Any, Any]:
    game_id = _plain(name)
    if game_id not in GAME_IDS:
        raise CompanionError(say("common.unknown-game", name=name, games=GAME_IDS))
    game: Game[Any, Any] = part_of(game_id, "game").GAME
    return game


def set_up(
    game_id: str,
    players: int | None = None,
    options: Mapping[str, Value] | None = None,
    *,
    first_seat: int = 1,
    deck_file: Path | None = None,
) -> Setup:
    """Check a choice and fill in its defaults: the most players, and the game's own deck list.

    A starter game is for two by default, and always has its kit's cards.
    """
    game = find_game(game_id)
    if deck_file is None:
        data = _own_data(game.id)
    else:
        data = parse_toml(read_text(deck_file), game.data_shape, str(deck_file))
    options = _options(game, options or {})
    starter = options.get(STARTER.name)
    setup = Setup(
        game=game.id,
        players=(2 if starter else game.players[-1]) if players is None else players,
        options=options,
        data=msgspec.json.decode(msgspec.json.encode(data)) | (_starter_data(game.id) if starter else {}),
        first_seat=first_seat,
    )
    check_setup(setup)
    return setup


def check_setup(setup: Setup) -> None:
    game = find_game(setup.game)
    if setup.players not in game.players:
        least, most = game.players[0], game.players[-1]
        raise CompanionError(
            say("common.player-count", game=game.title, least=least, most=most, players=setup.players)
            if least < most
            else say("common.player-count.fixed", game=game.title, count=most, players=setup.players)
        )
    if setup.is_starter and setup.players > MOST_STARTER_PLAYERS:
        raise CompanionError(say("kit.starter.players", most=MOST_STARTER_PLAYERS, players=setup.players))
    if setup.first_seat not in setup.seats:
        raise CompanionError(say("common.first-seat", players=setup.players, number=setup.first_seat))
    checked(setup.data, game.data_shape, game.id)
    game.rules(msgspec.structs.replace(setup, options=_options(game, setup.options)))
    if setup.computers:
        _check_computers(game, setup)


def computer_levels(game: Game[Any, Any]) -> tuple[str, ...]:
    """None if the computer cannot play this game."""
    return (*LEVELS, BEST_RUN, OWN_PACE) if game.rival_paces_s else LEVELS if game.legal_moves else ()


def _check_computers(game: Game[Any, Any], setup: Setup) -> None:
    levels = computer_levels(game)
    if not levels:
        raise CompanionError(say("common.no-legal-moves", game=game.title))
    if not setup.people:
        raise CompanionError(say("computer.needs-a-person"))
    for seat, computer in setup.computer_seats.items():
        if seat not in setup.seats:
            raise CompanionError(say("common.no-such-seat", number=seat))
        if computer.level not in levels:
            raise CompanionError(say("computer.no-such-level", name=computer.level, levels=LEVELS))
        is_timeless = computer.level == BEST_RUN and computer.seconds < 1
        if is_timeless or (computer.level == OWN_PACE and computer.seconds not in _PACES_S):
            raise CompanionError(say("computer.bad-pace", least=_PACES_S[0], most=_PACES_S[-1]))


@cache
def _own_data(game_id: str) -> msgspec.Struct:
    text = (files(package_of(game_id)) / "data.toml").read_text(encoding="utf-8")
    return parse_toml(text, find_game(game_id).data_shape, f"{game_id} data.toml")


def _starter_data(game_id: str) -> dict[str, Any]:
    return tomllib.loads((files(package_of(game_id)) / "starter.toml").read_text(encoding="utf-8"))


def _options(game: Game[Any, Any], chosen: Mapping[str, Value]) -> dict[str, Value]:
    known = {option.name: option for option in game.options}
    options = {option.name: option.values[0] for option in game.options}
    for name, value in chosen.items():
        option = known.get(_plain(name))
        if option is None:
            raise CompanionError(
                say("common.unknown-option", game=game.title, name=name, options=list(known))
            )
        options[option.name] = _value(option, value)
    return options


def _value(option: Option, given: Value) -> Value:
    values = {_plain(value): value for value in option.values}
    word = _plain(given)
    if isinstance(option.values[0], bool):
        word = _SWITCH_WORDS.get(word, word)
    if word not in values:
        raise CompanionError(
            say("common.bad-option", name=option.name, value=str(given), values=list(values))
        )
    return values[word]


def _plain(word: Value) -> str:
    return str(word).strip().lower().replace("_", "-")
