from dataclasses import replace

from companion.games.display import Board, Prompt
from companion.log.entries import Entry
from companion.referee.referee import Outlook
from companion.service.devices.announcer import Announcer
from companion.service.play.snapshot import MatchSnapshot
from companion.table.evidence import SECOND
from companion.wording import say
from tests.match.test_answer_cards import after_a_capture
from tests.service.rig import Rig, StandInSpeaker
from tests.store.logs import played
from web.commands import Adjust, SavePlayer, SetSound, Undo


class Following:
    """An announcer that follows a made-up match. A phrase with an unknown key is spoken as that key."""

    def __init__(self):
        self.speaker, self.now_ns = StandInSpeaker(), 0
        self.announcer = Announcer(self.speaker, "en")
        outlook = Outlook(Board(say("first turn"), active_seat=1))
        self.match = MatchSnapshot(played()[0], 0, 0, (0, 0, 0), (), outlook, (), frozenset(), False, ())
        self.after(0)

    def after(self, seconds, *entries, **changes):
        log = (*self.match.entries, *entries)
        scores = log[-1].scores if log else self.match.scores
        self.match = replace(self.match, entries=log, seq=len(log), scores=scores, **changes)
        self.now_ns += round(seconds * SECOND)
        self.announcer.follow(self.match, self.now_ns)


def test_half_a_capture_is_never_spoken():
    table = Following()
    table.after(0, Entry(1, "move", 0, (2, 0, 0), text=say("takes two"), provisional=True))
    revised = Entry(2, "retraction", 0, (0, 0, 0), code="revised", refers_to=(1,))
    table.after(0.5, revised, Entry(3, "move", 0, (4, 0, 0), text=say("takes four"), provisional=True))
    table.after(2)
    assert (table.speaker.said, table.speaker.played) == (["takes four"], ["taler"])


def test_a_new_turn_is_spoken_once():
    table = Following()
    table.after(0, outlook=Outlook(Board(say("second turn"), active_seat=2)))
    table.after(2)
    table.after(2, outlook=Outlook(Board(say("next step"), active_seat=2)))
    table.after(2)
    assert table.speaker.said == ["second turn"]


def test_a_foul_that_is_put_right_falls_silent():
    table = Following()
    calm = table.match.outlook
    table.after(
        0, outlook=replace(calm, prompts=(Prompt("foul", "x", say("wrong card")),)), prompt_ids=("a",)
    )
    assert (table.speaker.queued, table.speaker.played) == (["wrong card"], ["foul"])
    table.after(0.1, outlook=calm, prompt_ids=())
    assert (table.speaker.queued, table.announcer.announcements) == ([], ())


def test_booms_and_the_winner_are_spoken_by_name(rig):
    for name in "AB":
        rig.do(SavePlayer(name, f"Player {name}"))
    rig.start("bubble-bomb", "AB")
    rig.play(rig.script(fouls=False), fps=5)
    assert rig.speaker.said[-1] == f"Player {'AB'[rig.view.play.winners[0] - 1]} wins!"
    assert {"tick", "go", "boom", "win"} <= set(rig.speaker.played)
    assert rig.view.announcements[-1].text == rig.speaker.said[-1]


def test_nothing_stale_is_spoken_after_an_undo(rig):
    rig.start("bubble-bomb", 2)
    rig.change(Adjust, seat=1, points=9)
    assert len(rig.speaker.queued) == len(rig.view.announcements) == 1
    rig.change(Undo)
    rig.wait(3)
    assert (rig.speaker.queued, rig.view.announcements) == ([], ())
    assert "win" not in rig.speaker.played


def test_volume_and_language_are_remembered(tmp_path):
    with Rig(tmp_path) as rig:
        rig.do(SetSound(35, "de"))
        assert rig.speaker.said == ["So klinge ich."]
    with Rig(tmp_path) as rig:
        rig.start("bubble-bomb", 2)
        rig.change(Adjust, seat=2, points=9)
        rig.wait(2)
        assert (rig.speaker.volume, rig.speaker.said[-1]) == (35, "Platz 2 gewinnt!")


def test_the_table_says_what_a_card_did_and_what_to_show_next(tmp_path):
    script = after_a_capture().script
    script.show(2, "answer.undo", "seat2.catch")
    script.show(2, "answer.no", "seat2.catch")
    with Rig(tmp_path) as rig:
        rig.start("quanto", 2)
        rig.play(script, until_s=script.now_s)
        undone, asked, *rest = rig.speaker.said[-3:]
        assert undone.startswith("Taken back: ")
        assert asked.endswith("Carry on: yes or no? Show me the tick for yes, or the cross for no.")
        assert rest == rig.speaker.queued == ["Take the table as it lies: yes or no?"]
        assert rig.view.play.card_question == rest[-1]
