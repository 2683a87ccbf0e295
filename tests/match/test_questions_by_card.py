"""Every question that the games ask can be answered with the Yes and No cards alone."""

import pytest

from companion.games.display import Choice, Field, Form, Prompt
from companion.games.shelf import set_up
from companion.match.yes_or_no import questions_for
from companion.simulation.bots import write_script
from companion.simulation.script import Gesture, Put
from companion.wording import say
from tests.builtin.bohnanza.looks import Viewing, changing
from tests.builtin.bohnanza.test_watching import DEALT, TURN
from tests.builtin.quanto.scenes import Scene
from tests.match.by_card import ByCard, is_yes
from tests.referee import test_turns
from tests.referee.claims import scenes as race
from tests.referee.claims.test_hindsight import after_a_boom


def which_story(_):
    return Viewing(changing(DEALT, *test_turns.UNSEEN)).rest().wait(8)


def table_differs(_):
    muddle = {"seat1.field2": "", "seat2.field2": "mean.1 mean.6"}
    return Viewing(changing(DEALT, *TURN, muddle)).rest().wait(10)


def check_scores(_):
    viewing = table_differs(_)
    viewing.match.act("as-it-lies", {})
    return viewing.wait(1)


def deck_out(_):
    viewing = Viewing(test_turns.up_to_the_last_card()).rest().wait(12)
    viewing.match.act("still-playing", {})
    return viewing.wait(33)


def game_over(_):
    return test_turns.after_the_last_card().wait(12)


def hand_sizes(_):
    viewing = Viewing([DEALT], options={"deck": "classic"}).rest(3)
    viewing.match.end_early()
    return viewing.wait(1)


def finished(folder):
    deck = folder / "deck.toml"
    deck.write_text("hand = 1\ndisplay = 2\njokers = 0\ncards = [{ number = 7, plain = 4 }]")
    scene = Scene("7.1 7.2", deck_file=deck)
    scene.lay(1, "7.1 7.2 7.3", "seat1.catch")
    scene.watch(32)
    return scene


def count_piles(folder):
    scene = finished(folder)
    scene.match.act("finish", {})
    scene.watch(1)
    return scene


def early_boom(_):
    scene = after_a_boom(race.GREEN)
    scene.match.adjust(2, 8)
    scene.press(2, 1.0)
    return scene.run(8, fps=10)


def unseen_boom(_):
    scene = race.Scene(race.PINK, race.GREEN)
    scene.script.laid_out.pop(scene.hands[1][6][:-1])
    scene.run(0).match.act("play-on", {})
    scene.press(1, 3.0)
    return scene.run(11.5)


def answered(table, answer):
    is_viewing = isinstance(table, Viewing)
    people = ByCard(table.script, flawless=True)
    people.match, people.now_s = table.match, table.now_s if is_viewing else table.script.now_s
    people.give(answer, people.stage.at(people.stage.seconds))
    return people


@pytest.mark.parametrize(
    ("asking", "answer", "cards", "scores", "winners"),
    [
        (which_story, ("story-1", {}), 3, (0, 1, 0), ()),
        (table_differs, ("as-it-lies", {}), 1, (0, 0, 0), ()),
        (check_scores, ("set-score", {"seat": ["2"], "score": ["1"]}), 5, (0, 1, 0), ()),
        pytest.param(deck_out, ("end", {}), 1, (4, 3, 3), (1,), marks=pytest.mark.long),
        pytest.param(game_over, ("game-over", {}), 2, (4, 3, 3), (1,), marks=pytest.mark.long),
        (hand_sizes, ("count-hands", {"hand1": ["5"], "hand2": ["6"], "hand3": ["4"]}), 8, (0, 0, 0), (2,)),
        (finished, ("finish", {}), 1, (3, 0), (1,)),
        (count_piles, ("count", {"seat1": ["3"], "seat2": ["1"]}), 5, (3, 1), (1,)),
        (early_boom, ("boom-counts", {}), 1, (1, 9), (2,)),
        (unseen_boom, ("two-bombs", {}), 3, (2, 0), ()),
    ],
)
def test_each_kind_of_question(tmp_path, asking, answer, cards, scores, winners):
    table = asking(tmp_path)
    outlook = table.match.outlook()
    assert (outlook.card_question, outlook.card_understood) == (None, None), "no card has been seen"
    people = answered(table, answer)
    ledger = table.match.ledger
    assert people.answered == [asking.__name__.replace("_", "-")]
    assert (people.cards, ledger.scores, ledger.winners) == (cards, scores, winners)
    assert sum("Show me the tick" in said for said in people.dialogue) <= 1


@pytest.mark.parametrize("near", [(), (0,), (14,), (40,)])
def test_every_number_is_found_and_one_near_the_expected_is_found_soon(near):
    numbers = tuple(Choice(str(n), say("referee.number", number=n)) for n in range(41))
    actions = (
        Form("count", say("referee.set-score"), (Field("n", say("referee.score"), numbers, near=near),)),
    )
    prompt = Prompt("question", "q", say("referee.game-over"), actions=actions)
    for number in range(41):
        wanted, questions, answer = ("count", {"n": [str(number)]}), questions_for(prompt), None
        with pytest.raises(StopIteration) as end:
            for _ in range(6 if near and abs(number - near[0]) <= 2 else 13):
                answer = is_yes(prompt, questions.send(answer), *wanted)
        assert end.value.value == wanted


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "options", "unseen_s", "asked"),
    [
        ("quanto", {"starter": True}, 25, ["check-scores"] * 2),
        ("bohnanza", {"starter": True}, 25, ["check-scores"] * 2),
        ("bubble-bomb", {}, 0, ["unseen-boom"]),
    ],
)
def test_a_whole_game_needs_no_phone(game, options, unseen_s, asked):
    """The card games lose their camera for a while, so that the last count has to correct a score.

    In the race, arms lie on the winner's chips.
    """
    script = write_script(set_up(game, 2, options), 1, people="family")
    for boom in [boom for boom in script.booms if boom.verdict == "true"][-1:]:
        for slot in range(7):
            over = Put("", f"seat{boom.seat}.chips", slot)
            script.gestures.append(Gesture(boom.seat, boom.at_s - 5, boom.at_s + 9, pause_s=13.4, over=over))
    people = ByCard(script, 1).play(unseen_s=(script.ended_s / 2, script.ended_s / 2 + unseen_s))
    assert (people.match.ledger.scores, people.match.ledger.winners) == (script.scores, script.winners)
    assert people.answered[-len(asked) :] == asked
    assert not [prompt for prompt in people.match.outlook().prompts if prompt.kind == "question"]
