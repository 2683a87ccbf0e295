"""The first release's name for this game's watcher."""

from companion.games.bohnanza.rules.engine import BohnanzaRules
from companion.games.bohnanza.watching.watcher import BohnanzaWatcher
from companion.games.game import Setup
from companion.referee._released.inference import WatcherInference


class BohnanzaInference(WatcherInference):
    def __init__(self, setup: Setup) -> None:
        super().__init__(BohnanzaRules(setup), lambda: BohnanzaWatcher(setup))
