"""Players' best times alone against the clock. It runs on the threads of those who ask."""

from collections.abc import Iterator
from typing import Any

import msgspec

from companion.errors import CompanionError
from companion.games.game import Setup
from companion.games.shelf import find_game, set_up
from companion.log.clock import clock_s, is_whole_run
from companion.log.ledger import Ledger
from companion.store.database import StoreFault
from companion.store.store import Store
from companion.wording import Words, say
from web.records import BestTime


def best_times(store: Store, player_id: str, game_id: str, words: Words) -> tuple[BestTime, ...]:
    """One for each set of rules, beginning with those that were played last."""
    best: dict[bytes, BestTime] = {}
    for setup, seconds in _runs(store, player_id, game_id):
        rules = msgspec.json.encode(setup, order="sorted")
        if rules not in best or seconds < best[rules].seconds:
            best[rules] = BestTime(_differences(setup, words), seconds)
    return tuple(best.values())


def best_run_s(store: Store, player_id: str, like: Setup) -> int | None:
    """The player's best time under the rules of that set-up."""
    runs = _runs(store, player_id, like.game)
    return min(
        (s for setup, s in runs if (setup.options, setup.data) == (like.options, like.data)), default=None
    )


def _runs(store: Store, player_id: str, game_id: str) -> Iterator[tuple[Setup, int]]:
    for match_id in store.matches.played_alone(player_id, game_id):
        try:
            header, entries = store.matches.load(match_id)
            setup = _with_defaults(header.setup)
            seconds = _record_s(setup, Ledger(find_game(game_id).rules(header.setup), entries))
        except StoreFault:
            raise
        except CompanionError:
            continue
        if seconds is not None:
            yield setup, seconds


def _record_s(setup: Setup, ledger: Ledger[Any, Any]) -> int | None:
    moves = (ledger.step_of(done.entry).move for done in ledger.standing if done.entry.kind == "move")
    return clock_s(ledger) if is_whole_run(ledger) and find_game(setup.game).early_end not in moves else None


def _with_defaults(setup: Setup) -> Setup:
    """An older match lacks the options and numbers that came later."""
    usual = set_up(setup.game, setup.players, setup.options)
    return msgspec.structs.replace(usual, data=usual.data | setup.data)


def _differences(setup: Setup, words: Words) -> str:
    names = []
    for option in find_game(setup.game).options:
        key, value = f"{setup.game}.option.{option.name}", setup.options[option.name]
        if value != option.values[0]:
            label = words(say(key))
            if isinstance(value, bool):
                names.append(label if value else words(say("common.option-off", option=label)))
            else:
                names.append(f"{label}: {words(say(f'{key}.{value}'))}")
    if setup.data != set_up(setup.game, setup.players, setup.options).data:
        names.append(words(say("common.own-numbers")))
    return ", ".join(names)
