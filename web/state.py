"""The JSON that /api/state gives and /api/events streams."""

from typing import Any

import msgspec

from web.views import View

# Listed rather than left out, so that a new field is private until someone decides otherwise.
FOR_STRANGERS = ("play", "camera", "buzzers", "announcements")


def headlines(view: View) -> dict[str, Any]:
    """The fields that scripts rely on."""
    play = view.play
    if play is None:
        return {"game": None, "match": None, "seq": 0, "scores": [], "finished": False}
    finished = bool(play.winners)
    return {"game": play.game, "match": play.id, "seq": play.seq, "scores": play.scores, "finished": finished}


def state_json(view: View, *, joined: bool) -> bytes:
    shown = {name: getattr(view, name) for name in (view.__struct_fields__ if joined else FOR_STRANGERS)}
    return msgspec.json.encode(headlines(view) | {"joined": joined} | shown)
