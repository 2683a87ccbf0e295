"""The first release's name for this game's watcher."""

from companion.games.game import Setup
from companion.games.quanto.rules.engine import QuantoRules
from companion.games.quanto.watching.watcher import QuantoWatcher
from companion.referee._released.inference import WatcherInference


class QuantoInference(WatcherInference):
    def __init__(self, setup: Setup) -> None:
        super().__init__(QuantoRules(setup), lambda: QuantoWatcher(setup))
