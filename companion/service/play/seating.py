"""Who sits where in a new match: saved players, guests and the computer."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.games.game import BEST_RUN, OWN_PACE, Computer, Setup
from companion.games.shelf import check_setup, computer_levels, find_game
from companion.log.entries import Player
from companion.service.api.best_times import best_run_s
from companion.store.store import Store
from companion.wording import say
from web.views import ROBOT

# In place of a player's id: `computer:fair`, or for a rival `computer:best` and `computer:40`.
_COMPUTER = "computer:"
# They are the same in every language, and tell several computers apart.
_NAMES = ("Robo", "Bolt", "Pixel", "Nano", "Turbo")


def computer_id(computer: Computer) -> str:
    return f"{_COMPUTER}{computer.seconds if computer.level == OWN_PACE else computer.level}"


def seat_everybody(setup: Setup, ids: Sequence[str], store: Store) -> tuple[Setup, tuple[Player, ...]]:
    chosen = [each for each in ids if each and not each.startswith(_COMPUTER)]
    saved = {player.id: player for player in store.players.all()} if chosen else {}
    if not saved.keys() >= set(chosen):
        raise CompanionError(say("service.no-such-player"))
    if len(set(chosen)) < len(chosen):
        raise CompanionError(say("service.player-twice"))
    players = [saved.get(each, Player()) for each in ids]
    computers: list[Computer] = []
    for seat, each in enumerate(ids, 1):
        if each.startswith(_COMPUTER):
            players[seat - 1] = Player(_NAMES[len(computers) % len(_NAMES)], ROBOT)
            computers.append(_computer(seat, each.removeprefix(_COMPUTER), setup, chosen, store))
    if computers:
        setup = replace(setup, computers=tuple(computers))
        check_setup(setup)
    return setup, tuple(players)


def _computer(seat: int, level: str, setup: Setup, people: Sequence[str], store: Store) -> Computer:
    if level.isdecimal():
        return Computer(seat, OWN_PACE, int(level))
    if level != BEST_RUN or level not in computer_levels(find_game(setup.game)):
        return Computer(seat, level)
    runs = [seconds for person in people if (seconds := best_run_s(store, person, setup)) is not None]
    if not runs:
        raise CompanionError(say("computer.no-best-run"))
    return Computer(seat, level, max(1, min(runs)))
