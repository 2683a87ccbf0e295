"""Rows and fields in which cards hide each other's tags."""

import pytest

from tests.builtin.bohnanza.looks import Viewing, changing
from tests.builtin.bohnanza.test_watching import CLASSIC, DEALT, DRAWN, PLANTED, TURN, classic

SWAPPED = {"seat2.row": "stink.2 sour.2 mean.3 broad.2 sour.3"}
IN_ORDER = {"seat2.row": DEALT["seat2.row"]}


def test_a_row_that_is_put_right_after_a_long_while_is_no_second_foul():
    viewing = Viewing(changing(DEALT, PLANTED, SWAPPED, IN_ORDER)).next(2).next(2).next(70).next(6)
    assert viewing.logged("foul") == ["reordered-row"]


def test_a_second_swap_within_a_minute_is_called_too():
    other = {"seat2.row": "sour.2 stink.2 broad.2 mean.3 sour.3"}
    viewing = Viewing(changing(DEALT, PLANTED, SWAPPED, IN_ORDER, other))
    viewing.next(2).next(2).next(6).next(20).next(5)
    assert viewing.logged("foul") == ["reordered-row"] * 2


def test_drawn_cards_count_for_their_turn_while_an_older_one_hides_in_the_row():
    dealt = DEALT | {"seat1.row": "stink.1 mean.1 sour.1 broad.1/mean.2"}
    planted = (
        {"seat1.row": "- mean.1 sour.1 broad.1/mean.2", "seat1.field1": "stink.1"},
        {"seat1.row": "- - sour.1 broad.1/mean.2", "seat1.field2": "mean.1"},
    )
    row = "sour.1 broad.1/mean.2 mean.7 sour.5 broad.5"
    viewing = Viewing(changing(dealt, *planted, *TURN[2:4], {"seat1.row": row})).rest(2)
    state = viewing.match.ledger.state
    assert (state.turn.drawn, state.seat(1).owed) == (3, 1)


def test_a_foul_is_called_though_the_next_card_covers_it():
    side_trade = {"seat2.row": "sour.2 stink.2 - broad.2 sour.3", "seat3.field1": "mean.3"}
    covered = {"offer": "- broad.4", "seat3.field1": "mean.3/mean.6"}
    viewing = Viewing(changing(DEALT, *TURN[:3], side_trade, covered)).rest().wait(6)
    assert viewing.logged("foul") == ["side-trade"]


def test_a_card_that_is_tried_on_one_field_and_goes_under_another_counts_there():
    tried = {"offer": "- mean.8", "seat1.field1": "stink.1 mean.6"}
    moved = {"offer": "", "seat1.field1": "stink.1", "seat1.field2": "mean.1 mean.6/mean.8"}
    looks = changing(DEALT, *TURN[:2], {"offer": "mean.6 mean.8"}, tried, moved, DRAWN)
    fields = Viewing(looks).rest(2).wait(4).match.ledger.state.seat(1).fields
    assert fields == (("stink.1",), ("mean.1", "mean.6", "mean.8"))


@pytest.mark.parametrize(("field", "cards"), [("soy.1 soy.2", 2), ("soy.1 - soy.2", 3)])
def test_a_gap_in_an_even_fan_is_a_card_from_a_hidden_hand(field, cards):
    fanned = ({"seat2.field1": " ".join(f"blue.{n + 1}" for n in range(count))} for count in range(1, 6))
    looks = classic(*fanned, {"seat1.field1": "soy.1"}, {"seat1.field1": field})
    state = Viewing(looks, options=CLASSIC).rest(2).match.ledger.state
    assert len(state.seat(1).fields[0]) == cards


def test_a_card_planted_after_a_harvest_of_its_kind_is_no_part_of_it():
    looks = changing(
        DEALT,
        PLANTED,
        {"offer": "stink.5 stink.6"},
        {"offer": "- stink.6", "seat1.field1": "", "discard": "stink.5"},
        {},
        {},
        {"offer": "", "seat1.field1": "stink.6"},
        {"seat1.field1": "", "discard": "stink.5/stink.6"},
    )
    first_harvest = Viewing(looks).rest(7).wait(4).match.ledger.state.seat(1).crops[-1]
    assert first_harvest.cards == ("stink.1", "stink.5")


def test_a_whole_run_from_a_hidden_hand_is_no_stray_card_of_an_old_harvest():
    looks = changing(
        {"deck": "back"},
        {"seat1.field1": "stink.1"},
        {"seat1.field1": "stink.1 stink.2"},
        {"seat1.field1": "", "discard": "stink.2"},
        {"offer": "mean.1 sour.1"},
        {"offer": "", "seat1.field1": "mean.1", "seat1.field2": "sour.1"},
        {"discard": "stink.2/stink.3"},
    )
    assert sum(Viewing(looks, options={"hidden-hands": True}).rest(2).wait(9).scores) == 2


def test_a_card_that_first_shows_during_an_unseen_swap_does_not_make_putting_it_right_a_foul():
    rows = (
        "sour.2 - - - broad.2/sour.3",
        "- - mean.3 - sour.2",
        "sour.2 - mean.3 - sour.3",
    )
    looks = changing(DEALT | {"seat2.row": rows[0]}, PLANTED, *({"seat2.row": row} for row in rows[1:]))
    assert Viewing(looks).rest(6).logged("foul") == []


def test_a_hidden_card_that_shows_as_another_is_taken_up_was_not_drawn():
    rows = (
        "sour.2 - mean.3/broad.2 sour.3",
        "sour.2 - sour.3/broad.2 - mean.3",
        "sour.2 mean.3 broad.2 - sour.3",
    )
    looks = changing(DEALT | {"seat2.row": rows[0]}, PLANTED, *({"seat2.row": row} for row in rows[1:]))
    assert Viewing(looks).rest(2).wait(6).logged("foul") == []
