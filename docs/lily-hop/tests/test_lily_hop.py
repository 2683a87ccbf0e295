"""Lily Hop, once it is installed: printed, played by hand, and refereed."""

import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from companion.cli import companion
from companion.games.game import Computer, IllegalMove
from companion.games.shelf import set_up
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.simulation.series import trial
from companion.simulation.trial import Tally


def played(*cards):
    match = Match(Header("test", set_up("lily-hop", 2), (Player(), Player())))
    for card in cards:
        match.enter("lay", {"card": [card]})
    return match


def test_the_kit_has_thirty_cards_and_four_mats(tmp_path):
    pdf, manifest = tmp_path / "kit.pdf", tmp_path / "kit.json"
    result = CliRunner().invoke(companion, ["print", "lily-hop", "--out", pdf, "--manifest", manifest])
    assert result.exit_code == 0, result.output
    kit = json.loads(manifest.read_text())
    assert (len(kit["pieces"]), len(kit["mats"]), pdf.read_bytes()[:4]) == (30, 4, b"%PDF")


def test_a_game_by_hand_scores_as_it_does_on_paper():
    # Seat 1 has 0 + 2 + 0 + 3 + 1, and seat 2 has 3 + 1 + 2 + 0 + 2.
    cards = "pink3 pink4 blue5 blue9 yellow1 pink2 pink1 blue10 blue7 yellow6"
    ledger = played(*cards.split()).ledger
    assert (ledger.scores, ledger.winners) == ((6, 8), (2,))


def test_the_computer_plays_the_cards_that_it_is_told():
    setup = replace(set_up("lily-hop", 2, first_seat=2), computers=(Computer(2, "strong"),))
    match = Match(Header("test", setup, (Player(), Player())))
    form = match.outlook().prompts[0].actions[0]
    hand = [choice.value for choice in form.fields[0].choices[: form.fields[0].most]]
    match.act(form.id, {"cards": hand})
    match.tick(0)
    (arrow,) = match.outlook().prompts[0].fixes
    match.act("laid", {})
    assert arrow.piece.face in hand
    assert match.ledger.state.path(2) == [arrow.piece.face]


def test_the_same_number_is_a_foul():
    with pytest.raises(IllegalMove) as refusal:
        played("pink3", "blue3")
    assert (refusal.value.foul.code, refusal.value.foul.seat) == ("same-number", 2)


@pytest.mark.parametrize("people", ["tidy", "family"])
def test_the_camera_keeps_the_score_and_calls_the_fouls(people):
    # In seeds 2 and 11, a card that was taken back is laid again some turns later.
    games = [trial(set_up("lily-hop"), seed, pixels=False, people=people) for seed in (0, 2, 11)]
    tally = sum(games, Tally())
    assert (tally.exact_scores, tally.false_fouls, tally.unfinished) == (3, 0, 0)
    # A family's arms can hide a foul.
    assert tally.fouls_caught >= (tally.fouls_staged if people == "tidy" else 1) > 0
