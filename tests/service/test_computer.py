"""The computer's seat and hints through the service, where it thinks in a process of its own."""

import pytest

from tests.service.rig import Rig
from web.commands import Answer, Enter, Hint
from web.service import Refused


def waiting_for(rig, code):
    revision = -1
    for _ in range(30):
        if found := [prompt for prompt in rig.view.play.prompts if prompt.code == code]:
            return found[0]
        revision = rig.service.wait(revision, 2.0)
    raise AssertionError(rig.view.play.prompts)


def test_its_move_a_hint_for_all_and_a_secret_one(tmp_path):
    with Rig(tmp_path, camera=False) as rig:
        match = rig.start("quanto", ["", "computer:fair"])
        assert [player.id for player in rig.view.play.players] == ["", "computer:fair"]
        asking = waiting_for(rig, "computer-hand")
        form = asking.actions[0]
        cards = {choice.label: choice.value for choice in form.fields[0].choices}
        rig.do(Answer(asking.id, form.id, {"cards": (cards["9"],) * 4}))
        rig.change(Enter, form="deal", picks={"cards": ["4", "5", "12", "12"]})

        secret = rig.service.hint(match, 1, [cards["12"]], "en")
        assert secret.text == "A hint for Seat 1: Play your 12 and take 12 and 12. That wins you 3 cards."
        assert [piece.meant for piece in secret.board.zones[0].pieces] == [False, False, True, True]
        assert (rig.view.play.prompts, rig.view.announcements) == ((), ())
        for seat, shown in ((2, []), (1, [cards["rainbow 9"]] * 2), (1, ["no such card"])):
            with pytest.raises(Refused):
                rig.service.hint(match, seat, shown, "en")
        with pytest.raises(Refused, match="once the game is over"):
            rig.service.review(match, "en")

        rig.do(Hint(match, 1))
        assert waiting_for(rig, "hint").text in rig.speaker.said
        rig.change(Enter, form="discard", picks={"card": ["11"]})
        move = waiting_for(rig, "computer-move")
        rig.do(Answer(move.id, "laid"))
        assert (rig.view.play.latest[-1].text, rig.speaker.said.count(move.text)) == (move.text, 1)
