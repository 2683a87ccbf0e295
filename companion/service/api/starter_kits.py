"""What each starter kit takes to make, so that a fresh table can offer the quickest first."""

from functools import cache

from companion.games.game import MOST_STARTER_PLAYERS, STARTER
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.service.api.printing import effort_of_order
from web.records import KitOrder, StarterKit


@cache
def starter_kits() -> tuple[StarterKit, ...]:
    """For each game and number of players, the quickest first."""
    games = (game_id for game_id in GAME_IDS if STARTER in find_game(game_id).options)
    kits = (_kit(game_id, players) for game_id in games for players in range(2, MOST_STARTER_PLAYERS + 1))
    return tuple(sorted(kits, key=lambda kit: (kit.minutes, kit.cuts)))


def _kit(game_id: str, players: int) -> StarterKit:
    effort = effort_of_order(KitOrder(game_id), set_up(game_id, players, {STARTER.name: True}), "en")
    return StarterKit(game_id, players, effort.sheets, effort.cuts, effort.minutes)
