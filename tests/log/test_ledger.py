import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.builtin.bubble_bomb.rules.engine import BubbleBombRules
from companion.builtin.bubble_bomb.rules.moves import Boom, BubbleBomb
from companion.errors import CompanionError
from companion.games.game import IllegalMove
from companion.games.shelf import set_up
from companion.log.effects import effects_between, with_effects
from companion.log.entries import Entry
from companion.log.ledger import Ledger, Step


def new_ledger(entries=(), **house):
    setup = set_up("bubble-bomb", 2)
    return Ledger(BubbleBombRules(msgspec.structs.replace(setup, data=setup.data | house)), entries)


def boom(seat, points=1):
    return Step(Boom(seat=seat, points=points))


def stored(ledger):
    return msgspec.json.decode(msgspec.json.encode(ledger.entries), type=list[Entry])


def test_undo_appends_a_retraction_and_keeps_the_move():
    ledger = new_ledger()
    ledger.record(boom(1))
    ledger.record(boom(2, 2))
    ledger.undo()
    assert ledger.scores == (1, 0)
    assert [(entry.kind, entry.refers_to) for entry in ledger.entries] == [
        ("move", ()),
        ("move", ()),
        ("retraction", (2,)),
    ]


def test_there_is_nothing_to_undo_at_first():
    with pytest.raises(CompanionError, match="nothing to undo"):
        new_ledger().undo()


def test_a_better_story_replaces_only_what_differs():
    ledger = new_ledger()
    ledger.propose([boom(1), boom(2)])
    ledger.propose([boom(1), boom(2, 2), boom(1)])
    ledger.commit(2)
    for each in (ledger, new_ledger(stored(ledger))):
        assert [done.entry.seq for done in each.standing] == [1, 4, 5]
        assert (each.scores, each.provisional) == ((2, 2), [boom(1)])


def test_an_illegal_story_changes_nothing():
    ledger = new_ledger()
    ledger.propose([boom(1)])
    with pytest.raises(IllegalMove):
        ledger.propose([boom(2), boom(7)])
    assert (len(ledger.entries), ledger.provisional) == (1, [boom(1)])


def test_a_correction_plays_the_later_entries_again():
    ledger = new_ledger()
    ledger.record(Step(BubbleBomb(seat=1)))
    ledger.record(Step(BubbleBomb(seat=2)))
    ledger.adjust(1, 2)
    ledger.record(boom(2))
    ledger.correct(2, boom(2))
    assert ledger.scores == new_ledger(stored(ledger)).scores == (5, 2)
    assert ledger.entries[1].code == "bubble-bomb"


def test_later_moves_that_cannot_be_played_again_are_taken_back_with_a_notice():
    class Stubborn(BubbleBombRules):
        def play(self, state, move, *, let_stand=False):
            return super().play(state, move)

    ledger = Ledger(Stubborn(new_ledger(**{"points-to-win": 2}).rules.setup))
    ledger.record(boom(1))
    ledger.record(boom(2))
    ledger.correct(1, boom(1, 2))
    assert ledger.scores == (2, 0)
    assert (len(ledger.standing), ledger.entries[-1].code) == (1, "misfits")


def test_loading_applies_effects_without_judging_again():
    ledger = new_ledger()
    ledger.record(Step(BubbleBomb(seat=1)))
    ledger.record(boom(1))
    loaded = new_ledger(stored(ledger), **{"bubble-bomb-points": 50, "points-to-win": 1})
    assert (loaded.scores, loaded.winners, loaded.state) == ((4, 0), (), ledger.state)


@pytest.mark.parametrize(
    "damage",
    [
        {"seq": 9},
        {"scores": (1,)},
        {"effects": ((("points", 5), 1),)},
        {"effects": ((("bag",), "x"),)},
        {"move": {"type": "x"}},
    ],
)
def test_a_damaged_entry_is_named(damage):
    ledger = new_ledger()
    ledger.record(boom(1))
    ledger.record(boom(2))
    with pytest.raises(CompanionError, match="damaged at entry 2"):
        new_ledger([ledger.entries[0], msgspec.structs.replace(ledger.entries[1], **damage)])


PLAIN = st.recursive(
    st.none() | st.integers(0, 3) | st.sampled_from("ab"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner),
)


@settings(derandomize=True, deadline=None, database=None)
@given(PLAIN, PLAIN)
def test_effects_carry_any_state_to_any_other_and_leave_the_first_alone(before, after):
    copy = msgspec.json.decode(msgspec.json.encode(before))
    assert with_effects(before, effects_between(before, after)) == after
    assert before == copy
