"""The turn referee's ways out, on a table of Bohnanza."""

import pytest

from companion.games.game import IllegalMove
from companion.match.doubts import doubts_about_the_score
from tests.builtin.bohnanza.looks import Viewing, changing
from tests.builtin.bohnanza.strangers import Strangers, Style
from tests.builtin.bohnanza.test_watching import DEALT, FOULS, PLANTED, SECOND, TURN
from tests.builtin.quanto.scenes import Scene

# Two stink beans are turned up and harvested at once, and nothing shows by whom.
UNSEEN = (PLANTED, {"offer": "stink.5 stink.6"}, {"offer": "", "discard": "stink.6"})


def field(viewing, seat=1, number=1):
    return viewing.match.ledger.state.seat(seat).fields[number - 1]


def tap(viewing, kind, index=0, picks=None):
    viewing.match.act(viewing.prompts(kind)[0].actions[index].id, picks or {})


def test_a_move_shows_at_once_and_a_card_that_is_put_back_takes_it_back():
    viewing = Viewing([DEALT, DEALT | PLANTED, DEALT]).next().next()
    assert field(viewing) == ("stink.1",)
    assert viewing.match.ledger.provisional
    assert field(viewing.next()) == ()


def test_a_foul_is_kept_out_of_the_log_until_it_is_let_stand():
    viewing = Viewing(changing(DEALT, FOULS["wrong-card"][1])).rest(5)
    assert field(viewing) == ()
    tap(viewing, "foul")
    assert (field(viewing), viewing.wait(30).prompts("foul")) == (("mean.1",), [])
    assert viewing.match.ledger.standing[-1].entry.let_stand


def test_a_foul_can_be_answered_by_taking_the_table_as_it_lies():
    viewing = Viewing(changing(DEALT, FOULS["wrong-card"][1])).rest(5)
    viewing.match.act("as-it-lies", {})
    assert (field(viewing), viewing.wait(30).prompts("foul")) == (("mean.1",), [])
    assert [question.code for question in viewing.prompts("question")] == ["check-scores"]


def test_equal_stories_with_other_scores_are_a_question():
    viewing = Viewing(changing(DEALT, *UNSEEN)).rest().wait(8)
    (question,) = viewing.prompts("question")
    guessed = viewing.scores
    assert (question.best_guess, sum(guessed)) == (question.actions[0].id, 1)
    tap(viewing, "question", 1)
    assert (sum(viewing.scores), viewing.wait(30).prompts("question")) == (1, [])
    assert viewing.scores != guessed


def test_a_late_taler_answers_the_question():
    viewing = Viewing(changing(DEALT, *UNSEEN, {"seat3.talers": "back"})).rest(8)
    assert (viewing.scores, viewing.prompts("question"), viewing.logged("foul")) == ((0, 0, 1), [], [])


def test_after_an_undo_it_waits_until_the_table_matches():
    looks = changing(DEALT, PLANTED, SECOND)
    viewing = Viewing([*looks, looks[1], looks[2]]).next().next().next()
    viewing.match.undo()
    assert (field(viewing.wait(30), number=2), viewing.match.outlook().mismatch) == ((), True)
    assert not viewing.next().match.outlook().mismatch
    assert field(viewing.next(), number=2) == ("mean.1",)


def test_the_table_can_be_taken_as_it_lies_and_then_the_scores_are_asked_for():
    muddle = {"seat1.field2": "", "seat2.field2": "mean.1 mean.6"}
    onward = {"seat2.row": "- stink.2 mean.3 broad.2 sour.3", "seat2.field1": "sour.2"}
    viewing = Viewing(changing(DEALT, *TURN, muddle, onward))
    for _ in range(len(TURN) + 1):
        viewing.next()
    viewing.match.adjust(3, 1)
    assert viewing.next(10).prompts("question")[0].code == "table-differs"
    tap(viewing, "question")
    tap(viewing, "question", 1, {"seat": ["2"], "score": ["4"]})
    tap(viewing, "question")
    viewing.next(5)
    assert (viewing.scores, viewing.prompts("question"), viewing.logged("foul")) == ((0, 4, 1), [], [])
    assert (field(viewing, 2, 1), field(viewing, 2, 2)) == (("sour.2",), ("mean.1", "mean.6"))


def test_it_resumes_though_the_table_moved_on():
    harvested = {"seat1.field1": "", "discard": "stink.2", "seat2.row": "sour.2 - mean.3 broad.2 sour.3"}
    viewing = Viewing(changing(DEALT, *TURN[:4], harvested, TURN[4])).next().next()
    viewing.restart()
    for _ in range(4):
        viewing.skip()
    viewing.next(8)
    assert (viewing.scores, viewing.logged("foul"), viewing.logged("question")) == ((1, 0, 0), [], [])
    assert field(viewing, 1, 2) == ("mean.1", "mean.6")


def test_a_card_entered_by_hand_is_recognised_when_the_camera_sees_it():
    viewing = Viewing(changing(DEALT, PLANTED, {"offer": "mean.6 broad.4"})).next().next()
    viewing.match.enter("reveal", {"beans": ["mean", "broad"]})
    viewing.next(8)
    assert (viewing.match.ledger.state.offer, viewing.logged("foul")) == (("mean.6", "broad.4"), [])


@pytest.mark.parametrize("code", ["wrong-card", "side-trade", "reordered-row", "unearned-taler"])
def test_a_table_that_just_keeps_score_hears_of_no_foul(code):
    before, wrong, _ = FOULS[code]
    viewing = Viewing(changing(DEALT, *before, wrong), options={"just-keep-score": True}).rest().wait(30)
    assert (viewing.logged("foul"), viewing.logged("question"), viewing.scores) == ([], [], (0, 0, 0))
    assert not viewing.match.outlook().mismatch


def test_just_keeping_score_follows_a_wrong_card_at_once():
    viewing = Viewing(changing(DEALT, FOULS["wrong-card"][1]), options={"just-keep-score": True}).rest()
    assert field(viewing) == ("mean.1",)


def test_just_keeping_score_takes_a_foul_that_is_entered_by_hand():
    def capture_wrongly(**options):
        scene = Scene("3.1 5.1 9.1 12.1", **options)
        scene.watch(1)
        scene.match.enter("capture", {"card": ["7"], "taken": ["3.1", "5.1"]})
        return scene.scores

    with pytest.raises(IllegalMove):
        capture_wrongly()
    assert capture_wrongly(**{"just-keep-score": True}) == (3, 0)


def test_a_reminder_is_said_twice_a_game_at_most():
    looks, talers = [DEALT], {"seat1.talers": ""}
    for pair in ("stink.4 stink.5", "stink.6 stink.7", "stink.8 stink.2"):
        looks += changing(looks[-1], {"seat1.field1": pair}, {"seat1.field1": "", "discard": pair[-7:]})[1:]
        talers = {"seat1.talers": talers["seat1.talers"] + " back"}
        looks.append(looks[-1] | talers)
    viewing = Viewing(looks, options={"hidden-hands": True}).rest(15)
    assert (viewing.scores, viewing.logged("notice").count("taler-owed")) == ((3, 0, 0), 2)


def up_to_the_last_card():
    """The deck is out and the last card is planted. Nobody takes Talers."""
    game = Strangers(0, 3, {}, Style(talers="never"))
    last = next(index for index, look in enumerate(game.looks) if not (look["deck"] or look["offer"]))
    return game.looks[: last + 1]


def test_an_end_that_no_card_shows_waits_for_a_last_move():
    viewing = Viewing(up_to_the_last_card()).rest()
    assert not viewing.wait(6).match.ledger.winners
    assert viewing.wait(6).match.ledger.winners


def test_at_the_last_count_people_can_say_that_they_are_still_playing():
    viewing = Viewing(up_to_the_last_card()).rest().wait(12)
    viewing.match.act("still-playing", {})
    assert (viewing.wait(3).match.ledger.winners, viewing.prompts("question")) == ((), [])
    assert [question.code for question in viewing.wait(30).prompts("question")] == ["deck-out"]
    tap(viewing, "question")
    assert viewing.match.ledger.winners


def after_the_last_card(*changes):
    """It is seat 3's turn, and nothing is left to plant. The score is 4:3:3."""
    looks = up_to_the_last_card()
    viewing = Viewing(looks + changing(looks[-1], *changes)[1:])
    for _ in looks:
        viewing.next()
    return viewing


def test_a_last_trade_counts_after_a_rest_of_five_minutes():
    traded = {"seat3.row": "mean.16 mean.13", "seat2.field1": "broad.6 broad.4 broad.1", "discard": "stink.6"}
    viewing = after_the_last_card(traded).wait(300)
    assert [step.code for step in viewing.prompts("step")] == ["game-over"]
    assert (viewing.scores, viewing.next().wait(10).scores) == ((4, 3, 3), (4, 4, 3))
    assert viewing.logged("foul") == []


def test_the_game_is_over_once_somebody_says_so():
    viewing = after_the_last_card({"seat1.field2": "stink.1 stink.5"}).wait(12)
    viewing.match.act("game-over", {})
    assert (viewing.next().wait(10).scores, viewing.match.ledger.winners) == ((4, 3, 3), (1,))


@pytest.mark.parametrize("rest_s", [0, 60])
def test_tidying_up_is_no_move_and_no_foul(rest_s):
    zones = ("seat1.field2", "seat2.field2", "seat2.field1", "seat1.row", "seat2.row", "seat3.row")
    tops = ("stink.1", "sour.12", "broad.6", "stink.3", "broad.11", "mean.16")
    swept = ({zone: "", "discard": top} for zone, top in zip(zones, tops, strict=True))
    viewing = after_the_last_card(*swept).wait(rest_s).rest(2).wait(60)
    assert (viewing.scores, viewing.match.ledger.winners, viewing.logged("foul")) == ((4, 3, 3), (1,), [])
    assert "game-over" not in [prompt.code for prompt in viewing.match.outlook().prompts]


@pytest.mark.parametrize(("missing", "asked"), [((), []), (("mean.8",), ["game-over"])])
def test_scores_that_no_taler_confirms_are_sure_only_if_every_card_is_accounted_for(missing, asked):
    looks = [
        {zone: [card for card in cards if card not in missing] for zone, cards in look.items()}
        for look in up_to_the_last_card()
    ]
    viewing = Viewing(looks).rest().wait(12)
    viewing.match.finish()
    assert (viewing.scores, viewing.logged("question")) == ((4, 3, 3), asked)
    assert bool(doubts_about_the_score(viewing.match)) == bool(asked)
    assert viewing.match.outlook().doubted_seats == ((1, 2, 3) if missing else ())
