from dataclasses import replace

from companion.games.shelf import set_up
from companion.simulation.bots import write_script
from companion.simulation.scoring.explaining import INVENTED, MISJUDGED, NOT_IN_THE_CLUES, first_mistake
from companion.simulation.series import SeenGame
from companion.simulation.trial import play_events


def opening(game, scoring_moves):
    """Up to some move that scores."""
    script = write_script(set_up(game, 2), 1, fouls=False)
    scoring = [move for move in script.played if move.scores != script.scores_at(move.start_s - 0.01)]
    last = scoring[scoring_moves - 1]
    return replace(
        script,
        gestures=[gesture for gesture in script.gestures if gesture.start_s < last.end_s],
        played=[move for move in script.played if move.end_s <= last.end_s],
        booms=[boom for boom in script.booms if boom.at_s <= last.end_s],
        scores=last.scores,
        now_s=last.end_s,
    )


def explained(truth, acted):
    events = SeenGame(acted, 1).events
    return first_mistake(truth, events, play_events(truth, events))


def test_a_move_that_nobody_made_with_the_cards_is_not_in_the_clues():
    truth, shorter = opening("quanto", 2), opening("quanto", 1)
    assert explained(truth, truth) is None
    mistake, missed = explained(truth, shorter), truth.played[-1]
    assert (mistake.why, mistake.seat, mistake.pieces) == (NOT_IN_THE_CLUES, missed.seat, missed.pieces)
    assert explained(shorter, truth).why == INVENTED


def test_a_press_without_its_chips_is_misjudged():
    truth = opening("bubble-bomb", 1)
    mistake = explained(truth, replace(truth, gestures=[]))
    assert (mistake.why, mistake.at_s) == (MISJUDGED, truth.booms[-1].at_s)
