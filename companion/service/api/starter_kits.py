"""What each starter kit takes to make, so that a fresh table can offer the quickest first."""

from functools import cache

from companion.games.game import MOST_STARTER_PLAYERS, STARTER
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.effort import minutes_to_make
from web.records import StarterKit


@cache
def starter_kits() -> tuple[StarterKit, ...]:
    """For each game and number of players, the quickest first."""
    games = (game_id for game_id in GAME_IDS if STARTER in find_game(game_id).options)
    kits = (_kit(game_id, players) for game_id in games for players in range(2, MOST_STARTER_PLAYERS + 1))
    return tuple(sorted(kits, key=lambda kit: (kit.minutes, kit.cuts)))


def _kit(game_id: str, players: int) -> StarterKit:
    # Only here: a table that is past its first game need not hold ReportLab in memory.
    from companion.kit.sheets import paper_size
    from companion.kit.starter import starter_sheets

    game, setup = find_game(game_id), set_up(game_id, players, {STARTER.name: True})
    layout = game.layout_for(setup)
    mats = [mat for mat in layout.mats if mat.id in layout.arrangement(players)]
    sheets = starter_sheets(setup, game.pieces(setup), mats, paper_size("a4"))
    cuts, stuck = sum(sheet.cuts for sheet in sheets), sum(sheet.stuck for sheet in sheets)
    return StarterKit(game_id, players, len(sheets), cuts, minutes_to_make(len(sheets), cuts, stuck))
