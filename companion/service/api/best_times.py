"""Players' best times alone against the clock. It runs on the threads of those who ask."""

from companion.errors import CompanionError
from companion.games.shelf import find_game
from companion.log.clock import clock_s
from companion.log.ledger import Ledger
from companion.store.database import StoreFault
from companion.store.store import Store


def best_time_s(store: Store, player_id: str, game_id: str) -> int | None:
    times = (_time_s(store, match_id) for match_id in store.matches.played_alone(player_id, game_id))
    return min((seconds for seconds in times if seconds is not None), default=None)


def _time_s(store: Store, match_id: str) -> int | None:
    """A match has none if it was ended early, or cannot be read."""
    try:
        header, entries = store.matches.load(match_id)
        game = find_game(header.setup.game)
        ledger = Ledger(game.rules(header.setup), entries)
    except StoreFault:
        raise
    except CompanionError:
        return None
    moves = (ledger.step_of(done.entry).move for done in ledger.standing if done.entry.kind == "move")
    return None if game.early_end in moves else clock_s(ledger)
