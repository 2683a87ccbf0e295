"""Games as other people play them: pieces jump, and nobody shows the camera more than they must."""

import re

import pytest

from companion.games.shelf import set_up
from companion.simulation.series import trial
from tests.builtin.bohnanza.looks import Viewing, changing
from tests.builtin.bohnanza.strangers import Strangers, Style

DEALT = {
    "deck": "back",
    "seat1.row": "stink.1 mean.1 sour.1 broad.1 mean.2",
    "seat2.row": "sour.2 stink.2 mean.3 broad.2 sour.3",
    "seat3.row": "broad.3 mean.4 sour.4 mean.5 stink.3",
}
PLANTED = {"seat1.row": "- mean.1 sour.1 broad.1 mean.2", "seat1.field1": "stink.1"}
SECOND = {"seat1.row": "- - sour.1 broad.1 mean.2", "seat1.field2": "mean.1"}
REVEALED = {"offer": "mean.6 broad.4"}
KEPT = {"offer": "", "seat1.field2": "mean.1 mean.6", "seat3.field1": "broad.4"}
DRAWN = {"seat1.row": "sour.1 broad.1 mean.2 mean.7 sour.5 broad.5"}
TURN = (PLANTED, SECOND, REVEALED, KEPT, DRAWN)
PARKED = (*TURN[:3], {"offer": "mean.6", "seat2.traded": "broad.4"})
PROTECTING = {"forced-harvest": True, "protect-single": True}

FOULS = {
    "wrong-card": ((), {"seat1.row": "stink.1 - sour.1 broad.1 mean.2", "seat1.field1": "mean.1"}, {}),
    "third-card": (TURN[:2], {"seat1.row": "- - - broad.1 mean.2", "seat1.field1": "stink.1 sour.1"}, {}),
    "reordered-row": (TURN, {"seat1.row": "sour.1 broad.1 mean.2 sour.5 mean.7 broad.5"}, {}),
    "side-trade": (TURN[:3], {"seat2.row": "sour.2 stink.2 - broad.2 sour.3", "seat3.field1": "mean.3"}, {}),
    "kept": (PARKED, {"seat2.traded": "", "seat2.row": DEALT["seat2.row"] + " broad.4"}, {}),
    "traded-on": (PARKED, {"seat2.traded": "", "seat3.field1": "broad.4"}, {}),
    "early-harvest": (TURN, {"seat1.field2": "", "discard": "mean.6"}, {}),
    "protected-bean": (TURN[:4], {"seat1.field1": "", "discard": "stink.1"}, PROTECTING),
    "too-many-drawn": (TURN, {"seat1.row": DRAWN["seat1.row"] + " stink.4"}, {}),
    "unearned-taler": (TURN, {"seat2.talers": "back"}, {}),
}


@pytest.mark.parametrize("code", FOULS)
def test_a_foul_is_named_after_three_seconds_and_clears_itself(code):
    before, wrong, options = FOULS[code]
    looks = changing(DEALT, *before, wrong)
    viewing = Viewing([*looks, looks[-2]], options=options)
    for _ in looks:
        viewing.next()
    assert not viewing.prompts("foul")
    (foul,) = viewing.wait(4).prompts("foul")
    assert (foul.code, bool(foul.fixes), viewing.match.outlook().mismatch) == (code, True, True)
    assert not viewing.next().wait(5).prompts("foul")
    assert (viewing.logged("foul"), viewing.logged("question"), viewing.scores) == ([code], [], (0, 0, 0))


def test_play_is_followed_over_a_foul_that_stays():
    viewing = Viewing(
        changing(
            DEALT,
            FOULS["wrong-card"][1],
            {"offer": "stink.5 stink.6"},
            {"offer": "", "seat2.field1": "stink.5 stink.6"},
        )
    ).rest(5)
    assert (viewing.logged("foul"), viewing.scores) == (["wrong-card"], (0, 1, 0))


@pytest.mark.parametrize(
    "scooped",
    [
        {"seat2.row": "sour.2 - mean.3 broad.2 sour.3", "discard": "stink.1", "offer": "mean.6 broad.4"},
        {"discard": "stink.7", "offer": "mean.6"},
        {"discard": "stink.1", "offer": "mean.6"},
    ],
    ids=["traded", "revealed, on top", "revealed, never seen"],
)
def test_a_harvest_whose_last_card_never_lay_on_the_field_pays(scooped):
    viewing = Viewing(changing(DEALT, PLANTED, scooped | {"seat1.field1": ""})).rest(5)
    assert {"deal", "plant", "harvest"} <= set(viewing.logged("move"))
    assert (viewing.scores, viewing.logged("foul"), viewing.logged("question")) == ((1, 0, 0), [], [])


@pytest.mark.parametrize("left", ["", "stink.1", "stink.6"])
def test_the_extra_card_of_an_overshot_run_may_be_taken_or_left(left):
    viewing = Viewing(
        changing(
            DEALT,
            PLANTED,
            {"offer": "stink.5 stink.6"},
            {"offer": "", "seat1.field1": "stink.1 stink.5 stink.6"},
            {"seat1.field1": left, "discard": "stink.5"},
        )
    ).rest(5)
    assert (viewing.scores, viewing.logged("foul")) == ((1, 0, 0), [])
    assert viewing.match.ledger.state.seat(1).fields[0] == tuple(left.split())


def test_a_taler_that_settles_before_its_harvest_is_paid_once():
    looks = changing(
        {"deck": "back", "seat3.field1": "classic-green.1", "seat3.field2": "classic-red.1"},
        {"seat3.field1": "", "discard": "classic-green.1"},
        {"seat3.field2": "classic-red.1 classic-red.2"},
        {"seat3.talers": "back"},
        {"seat3.field2": "", "discard": "classic-red.2"},
    )
    assert Viewing(looks, options={"deck": "classic"}).rest(2).scores == (0, 0, 1)


CLASSIC = {"deck": "classic"}


def classic(*changes):
    """Looks at the classic game, whose cards are written without their prefix."""
    looks = changing({"deck": "back"}, *changes)
    prefixed = re.compile(r"[a-z-]+\.\d+")
    return [{zone: prefixed.sub(r"classic-\g<0>", cards) for zone, cards in look.items()} for look in looks]


def test_a_later_harvest_does_not_claim_the_taler_of_an_unseen_card():
    looks = classic(
        {"seat1.field1": "soy.1"},
        {"seat1.field1": "", "discard": "soy.1"},
        {"seat1.talers": "back"},
        {"seat1.field2": "red.1"},
        {"seat1.field2": "red.1 red.2"},
        {"seat2.field1": "blue.1"},
        {"seat1.field2": "", "discard": "red.1"},
        {"offer": "blue.2"},
        {"seat1.talers": "back back"},
    )
    viewing = Viewing(looks, options=CLASSIC).rest(2).wait(5)
    assert (viewing.scores, viewing.logged("foul")) == ((2, 0, 0), [])


def test_a_taler_that_is_taken_two_harvests_later_still_shows_an_unseen_card():
    looks = classic(
        {"seat1.field1": "soy.1", "seat1.field2": "blue.1"},
        {"seat1.field1": "", "discard": "soy.1"},
        {"seat1.field2": "", "discard": "blue.1"},
        {"seat1.talers": "back"},
    )
    viewing = Viewing(looks, options=CLASSIC).rest(2).wait(5)
    assert (viewing.scores, viewing.match.ledger.state.seat(1).kept) == ((1, 0, 0), ("classic-soy",))


def test_a_harvest_whose_talers_were_taken_explains_no_further_taler():
    looks = classic(
        {"seat1.field1": "red.1 red.2"},
        {"seat1.field1": "", "discard": "red.1"},
        {"seat1.talers": "back"},
        {"seat2.field1": "blue.1"},
        {"seat1.talers": "back back"},
    )
    viewing = Viewing(looks, options=CLASSIC).rest(4).wait(2)
    assert (viewing.scores, viewing.logged("foul")) == ((1, 0, 0), ["unearned-taler"])


def test_a_full_track_is_put_aside_and_counted_on():
    changes, earned = [], 0
    for bean, cards, talers in (("red", 5, 4), ("black-eyed", 6, 4), ("soy", 6, 3)):
        earned += talers
        changes += [
            {"seat1.field1": " ".join(f"{bean}.{n + 1}" for n in range(cards))},
            {"seat1.field1": "", "discard": f"{bean}.1"},
            {"seat1.talers": "back " * min(earned, 10)},
        ]
    looks = classic(*changes, {"seat1.talers": ""}, {"seat1.talers": "back"}, {"seat1.talers": "back back"})
    viewing = Viewing(looks, options=CLASSIC)
    for _ in range(len(changes) + 1):
        viewing.next(6)
    assert [prompt.code for prompt in viewing.prompts("notice")] == ["track-full"]
    viewing.next(6).next(6)
    assert (viewing.scores, viewing.prompts("notice"), viewing.logged("foul")) == ((11, 0, 0), [], [])
    # The twelfth Taler comes with no harvest.
    assert viewing.next(6).logged("foul") == ["unearned-taler"]


def test_a_card_that_is_piled_on_a_field_beneath_another_is_planted():
    piled = {"offer": "", "seat1.field2": "mean.1/mean.6/mean.8"}
    looks = changing(DEALT, PLANTED, SECOND, {"offer": "mean.6 mean.8"}, piled, DRAWN)
    viewing = Viewing(looks).rest(2).wait(4)
    assert sorted(viewing.match.ledger.state.seat(1).fields[1]) == ["mean.1", "mean.6", "mean.8"]
    assert (viewing.scores, viewing.logged("foul")) == ((0, 0, 0), [])


def test_two_cards_from_the_row_are_planted_though_only_the_upper_one_shows():
    dealt = DEALT | {"seat1.row": "mean.1 mean.2 sour.1 broad.1 stink.1"}
    planted = {"seat1.row": "- - sour.1 broad.1 stink.1", "seat1.field1": "mean.1/mean.2"}
    viewing = Viewing(changing(dealt, planted, REVEALED)).rest(2).wait(4)
    assert viewing.match.ledger.state.seat(1).fields[0] == ("mean.1", "mean.2")


def test_a_card_that_is_tried_on_one_field_counts_on_the_other():
    moved = {"seat1.field1": "", "seat1.field2": "stink.1"}
    viewing = Viewing(changing(DEALT, PLANTED, moved, REVEALED)).rest(2).wait(4)
    assert (viewing.match.ledger.state.seat(1).fields, viewing.logged("foul")) == (((), ("stink.1",)), [])


@pytest.mark.parametrize(("talers", "score"), [("back", 1), ("back back", 2)])
def test_talers_that_are_laid_out_after_the_end_settle_a_doubt(talers, score):
    """The second stink bean went from the hand into the harvest, and its Taler was kept in the hand."""
    harvested = {"seat1.field1": "", "discard": "stink.1"}
    looks = changing({"deck": "back"}, {"seat1.field1": "stink.1"}, harvested, {"seat1.talers": talers})
    viewing = Viewing(looks, options={"hidden-hands": True}).next(2).next(2).next(4)
    viewing.match.end_early()
    assert [prompt.seat for prompt in viewing.wait(9).prompts("step") if prompt.code == "spread-out"] == [1]
    assert (viewing.next().wait(7).prompts("question"), viewing.scores) == ([], (score, 0, 0))


def test_cards_that_are_swapped_past_the_end_of_the_mat_are_a_foul():
    row = "- - - - - sour.1 broad.1 mean.2"
    looks = changing(
        DEALT,
        *TURN[:4],
        {"seat1.row": row},
        {"seat1.row": f"{row} mean.7 sour.5 broad.5"},
        {"seat1.row": f"{row} mean.7 broad.5 sour.5"},
    )
    assert Viewing(looks).rest(7).logged("foul") == ["reordered-row"]


def test_a_row_that_is_laid_down_for_a_moment_is_not_shown_with_hidden_hands():
    viewing = Viewing(changing(DEALT, PLANTED), options={"hidden-hands": True}).rest(5)
    everything = repr((viewing.match.outlook(), viewing.match.ledger.entries))
    assert "stink.1" in everything
    assert "sour" not in everything


def test_a_short_row_is_pointed_out_before_the_game_starts():
    viewing = Viewing([DEALT | {"seat2.row": "sour.2 stink.2 mean.3 broad.2"}]).rest()
    assert [(prompt.code, prompt.seat) for prompt in viewing.prompts("step")] == [("row-size", 2)]
    assert not viewing.match.ledger.state.dealt


@pytest.mark.parametrize(
    ("options", "style"),
    [
        ({}, Style()),
        ({}, Style("step", harvests_seen=False, gaps=True, talers="late", tidy=True)),
        pytest.param({"passes": 2}, Style("turn"), marks=pytest.mark.long),
        ({}, Style("turn", gaps=True, talers="late", deck_runs_out=False, tidy=True)),
        ({"level": 2}, Style(harvests_seen=False, talers="never", deck_runs_out=False)),
        ({"level": 2, "forced-harvest": True}, Style("turn")),
        ({"level": 3}, Style("step", tidy=True)),
        ({"hidden-hands": True}, Style(harvests_seen=False, tidy=True)),
        ({"deck": "classic", "passes": 1}, Style(talers="late")),
    ],
)
def test_a_whole_game_ends_with_exact_scores_and_no_foul(options, style):
    game = Strangers(0, 3, options, style)
    viewing = Viewing(game.looks, 3, options).rest()
    viewing.match.finish()
    assert (viewing.scores, viewing.logged("foul")) == (game.scores, [])
    assert viewing.match.ledger.winners


def test_a_recording_that_stops_in_mid_game_has_no_last_harvest():
    game = Strangers(1, 4, {"level": 2}, Style("step"))
    viewing = Viewing(game.looks[:30], 4, {"level": 2}).rest()
    viewing.match.finish()
    assert (viewing.scores, viewing.match.ledger.winners) == (game.scores_by_look[29], ())


def test_sloppy_bots_with_arms_are_followed_and_caught():
    tally = trial(set_up("bohnanza", 3), 6, pixels=False, edition=1)
    assert (tally.exact_scores, tally.false_fouls) == (1, 0)
    assert tally.fouls_caught == tally.fouls_staged > 0


def test_a_drawn_card_that_pauses_over_the_traded_ones_is_no_foul():
    one_revealed = {"offer": "mean.6"}, {"offer": "", "seat1.field2": "mean.1 mean.6"}
    paused = {"seat1.traded": "mean.7"}, {"seat1.traded": "", "seat1.row": "sour.1 broad.1 mean.2 mean.7"}
    looks = changing(DEALT, PLANTED, SECOND, *one_revealed, *paused)
    viewing = Viewing(looks)
    for _ in looks:
        viewing.next()
    assert viewing.wait(6).logged("foul") == []


@pytest.mark.parametrize(
    ("field", "scores", "fouls"),
    [("broad.6/broad.7", (1, 0, 0), []), ("broad.6 broad.7", (0, 0, 0), ["early-harvest"])],
)
def test_a_harvest_that_is_one_card_short_is_a_foul_only_where_no_card_can_be_buried(field, scores, fouls):
    first = {"offer": "broad.7", "seat1.field2": "mean.1 broad.6"}
    both = {"offer": "", "seat1.field2": f"mean.1 {field}"}
    harvested = {"seat1.field2": "mean.1", "discard": "broad.7"}
    looks = changing(DEALT, PLANTED, SECOND, {"offer": "broad.6 broad.7"}, first, both, DRAWN, harvested)
    viewing = Viewing(looks).rest(12)
    assert (viewing.scores, viewing.logged("foul")) == (scores, fouls)
