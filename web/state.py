"""The JSON that /api/state gives and /api/events streams, and how much of it each caller gets."""

from typing import Any

import msgspec
from msgspec.structs import replace

from web.access import Access
from web.service import Service
from web.views import Board, Play, Player, View

# Listed rather than left out, so that a new field is private until someone decides otherwise.
_FIELDS: dict[Access, tuple[str, ...]] = {
    "joined": View.__struct_fields__,
    "watching": ("play", "camera", "buzzers", "announcements"),
    "stranger": ("play", "camera", "buzzers", "announcements"),
}
_PLAY_FOR_STRANGERS = (
    "id", "game", "title", "options", "aid", "seq", "head", "scores", "score_texts", "winners",
    "first_seat",
)  # fmt: skip


def view_for(service: Service, language: str, access: Access) -> View:
    if access == "stranger":
        view = service.view(language, named=False)
        return View(view.play and _seats_and_scores(view.play), view.camera, view.buzzers)
    view = service.view(language)
    if access == "joined" or view.play is None:
        return view
    players = tuple(Player(player.name, player.animal, player.colour) for player in view.play.players)
    return replace(view, play=replace(view.play, players=players))


def headlines(view: View) -> dict[str, Any]:
    """The fields that scripts rely on."""
    play = view.play
    if play is None:
        return {"game": None, "match": None, "seq": 0, "scores": [], "finished": False}
    finished = bool(play.winners)
    return {"game": play.game, "match": play.id, "seq": play.seq, "scores": play.scores, "finished": finished}


def state_json(view: View, access: Access) -> bytes:
    shown = {name: getattr(view, name) for name in _FIELDS[access]}
    return msgspec.json.encode(headlines(view) | {"joined": access == "joined", "access": access} | shown)


def _seats_and_scores(play: Play) -> Play:
    return Play(
        players=tuple(Player(player.name) for player in play.players),
        board=Board("", teams=play.board.teams),
        **{name: getattr(play, name) for name in _PLAY_FOR_STRANGERS},
    )
