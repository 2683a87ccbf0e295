"""What a saved player must be like beside the others."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict, replace

from companion.errors import CompanionError
from companion.log.entries import Player
from companion.store.household import name_key
from companion.wording import say
from web.views import ANIMALS


def with_changes(edited: Player, was: Mapping[str, object], saved: Sequence[Player]) -> Player:
    """What another phone has changed meanwhile stays."""
    present = next((player for player in saved if player.id == edited.id), None)
    if present is None:
        raise CompanionError(say("service.no-such-player"))
    return replace(present, **{name: value for name, value in asdict(edited).items() if value != was[name]})


def told_apart(player: Player, saved: Sequence[Player]) -> Player:
    """Refuses another player's name, and swaps their animal for a free one. Stored twins may stay."""
    before = next((other for other in saved if other.id == player.id), Player())
    others = [other for other in saved if other.id != player.id]
    namesake = next((other for other in others if name_key(other) == name_key(player)), None)
    if namesake and name_key(player) != name_key(before):
        raise CompanionError(say("common.name-taken", name=namesake.name))
    taken = {other.animal for other in others}
    if player.animal in taken - {"", before.animal}:
        return replace(player, animal=next((free for free in ANIMALS if free not in taken), player.animal))
    return player
