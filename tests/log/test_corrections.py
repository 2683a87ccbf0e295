"""A correction holds completely, or names the later moves that no longer fit."""

from collections import Counter
from random import Random

import msgspec
import pytest

from companion.builtin.bohnanza.rules.moves import CountHands
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.state import copies_unseen, deck_size
from companion.builtin.quanto.rules.cards import look_of
from companion.errors import CompanionError
from companion.games.shelf import set_up
from companion.log import ledger as ledger_module
from companion.log.corrections import LaterMovesMisfit
from companion.log.entries import Entry, Header, Player
from companion.log.ledger import Ledger
from companion.match.match import Match
from tests.games.test_every_game import random_picks


def new_match(game, players=2, **options):
    return Match(Header("m", set_up(game, players, options), (Player(),) * players))


def enter(match, form, instead_of=None, later="ask", **picks):
    match.enter(
        form, {name: value.split() for name, value in picks.items()}, instead_of=instead_of, later=later
    )
    return match.ledger.standing[-1].entry.seq


def reloaded(ledger):
    return Ledger(ledger.rules, msgspec.json.decode(msgspec.json.encode(ledger.entries), type=list[Entry]))


def display(match):
    return sorted(map(look_of, match.ledger.state.display))


def quanto_with_a_capture():
    """Seat 1 takes two 4s with a 4, refills a 5 and a 6, and seat 2 discards a 1."""
    match = new_match("quanto")
    enter(match, "deal", cards="4 4 9 10")
    capture = enter(match, "capture", card="4", taken="4.1 4.2")
    refill = enter(match, "deal", cards="5 6")
    enter(match, "discard", card="1")
    return match, capture, refill


def test_striking_out_a_capture_names_the_moves_that_rest_on_it_and_then_acts_once():
    match, capture, refill = quanto_with_a_capture()
    before = list(match.ledger.entries)
    with pytest.raises(LaterMovesMisfit, match="2 later moves") as asked:
        match.strike_out(capture)
    assert ([entry.seq for entry in asked.value.misfits], asked.value.may_stand) == (
        [refill, refill + 1],
        False,
    )
    assert match.ledger.entries == before
    match.strike_out(capture, later="take-back")
    with pytest.raises(CompanionError, match="moved on"):
        match.strike_out(capture, later="take-back")
    assert (match.ledger.scores, display(match)) == ((0, 0), ["10", "4", "4", "9"])


def test_a_corrected_refill_gets_a_copy_that_no_later_move_played():
    match, _, refill = quanto_with_a_capture()
    scores = match.ledger.scores
    enter(match, "deal", instead_of=refill, cards="5 1")
    assert (display(match), match.ledger.scores) == (["1", "1", "10", "5", "9"], scores)


def test_a_later_move_that_now_breaks_a_rule_can_be_let_stand():
    match = new_match("quanto")
    deal = enter(match, "deal", cards="4 7 9 10")
    enter(match, "capture", card="4", taken="4.1")
    with pytest.raises(LaterMovesMisfit) as asked:
        enter(match, "deal", instead_of=deal, cards="4 4 9 10")
    assert asked.value.may_stand
    enter(match, "deal", instead_of=deal, later="let-stand", cards="4 4 9 10")
    assert (match.ledger.scores, display(match)) == ((2, 0), ["10", "4", "9"])
    assert match.ledger.standing[-1].entry.let_stand


def test_undo_after_a_correction_takes_back_the_correction_also_after_a_restart():
    match, capture, refill = quanto_with_a_capture()
    states = [match.ledger.state]
    enter(match, "deal", instead_of=refill, cards="5 7")
    states.append(match.ledger.state)
    match.strike_out(capture, later="take-back")
    for ledger in (reloaded(match.ledger), match.ledger):
        for state in reversed(states):
            assert ledger.next_undo.kind == "retraction"
            ledger.undo()
            assert ledger.state == reloaded(ledger).state == state
        assert ledger.next_undo.code == "discard"


@pytest.mark.parametrize("hidden", [False, True])
def test_a_reveal_corrected_to_another_bean_takes_its_planting_and_the_taler_along(hidden):
    match = new_match("bohnanza", 3, **{"hidden-hands": hidden})
    kinds = match.ledger.rules.variant.beans
    bean, other, *rest = sorted(kinds, key=lambda bean: kinds[bean].first_pay)
    needed = kinds[bean].first_pay
    rows = {f"row{seat}": " ".join([bean, other, *rest, rest[seat % 2]]) for seat in (1, 2, 3)}
    enter(match, "deal", **({} if hidden else rows))
    first = {"beans": bean} if hidden else {"card": match.ledger.state.seat(1).row[0]}
    enter(match, "plant:1", field="1", **first)
    reveal = enter(match, "reveal", beans=f"{bean} {bean}")
    plants = [enter(match, "plant:1:received", card=card, field="1") for card in match.ledger.state.offer]
    assert needed <= 3 and match.ledger.scores == (1, 0, 0)
    with pytest.raises(LaterMovesMisfit) as asked:
        enter(match, "reveal", instead_of=reveal, beans=f"{other} {other}")
    assert [entry.seq for entry in asked.value.misfits] == plants
    enter(match, "reveal", instead_of=reveal, later="take-back", beans=f"{other} {other}")
    state = match.ledger.state
    assert (match.ledger.scores, state.turn.seat, list(map(bean_of, state.offer))) == (
        (0, 0, 0),
        1,
        [other] * 2,
    )


def test_a_seat_that_joins_the_tie_after_the_count_has_its_hand_counted():
    rules = new_match("bohnanza", 3, deck="classic").ledger.rules
    state = msgspec.structs.replace(rules.start(), dealt=True, over=True)
    for seat, talers in enumerate((5, 5, 4), 1):
        state = rules.adjust(state, seat, talers)
    counted = rules.play(state, CountHands((2, 3, 0)))
    assert (rules.winners(rules.adjust(counted, 3, -1)), rules.forms(counted)) == ((2,), ())
    (form,) = rules.forms(rules.adjust(counted, 3, 1))
    assert [field.name for field in form.fields] == ["hand1", "hand2", "hand3"]


def test_corrections_stop_before_the_log_is_too_long_to_import(monkeypatch):
    monkeypatch.setattr(ledger_module, "MOST_ENTRIES", ledger_module._ROOM_TO_PLAY_ON + 30)
    match, _, _ = quanto_with_a_capture()
    with pytest.raises(CompanionError, match="corrected too often"):
        for _ in range(30):
            enter(match, "deal", instead_of=match.ledger.standing[0].entry.seq, cards="4 4 9 10")
    match.adjust(1, 1)
    assert len(match.ledger.entries) <= 32


def assert_conserved(game, rules, state):
    if game == "quanto":
        seen = Counter((*state.face_up, *(card for pile in state.captured for card in pile)))
        assert set(seen.values()) <= {1} and seen.total() + state.unplayed == len(rules.variant.cards)
    elif game == "bohnanza":
        assert set(Counter(state.in_play()).values()) <= {1} and deck_size(rules.variant, state)[1] >= 0
        assert min(copies_unseen(rules.variant, state, bean) for bean in rules.variant.beans) >= 0


def played_afresh(ledger):
    rules, state = ledger.rules, ledger.rules.start()
    for entry in (standing.entry for standing in ledger.standing):
        if entry.kind == "move":
            state = rules.play(state, ledger.step_of(entry).move, let_stand=entry.let_stand)
        else:
            state = rules.adjust(state, entry.seat, entry.points)
    return state


def random_command(match, random):
    """Mostly a move; otherwise a correction, which comes with the number of the entry that it corrects."""
    seq = None
    if match.ledger.standing and random.random() < 0.12:
        seq = random.choice(match.ledger.standing[-8:]).entry.seq
    later = random.choice(("ask", "take-back", "let-stand"))
    forms = [form for form in match.forms(seq) if form.id not in ("go-on", "finish")]
    if seq and (not forms or random.random() < 0.3):
        return seq, lambda: match.strike_out(seq, later=later)
    if not forms:
        return None, lambda: match.adjust(1, 1)
    form = random.choice(forms)
    picks = random_picks(form, random)
    return seq, lambda: match.enter(form.id, picks, instead_of=seq, later=later)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("bubble-bomb", {}),
        ("quanto", {}),
        ("bohnanza", {}),
        ("bohnanza", {"deck": "classic", "hidden-hands": True}),
    ],
)
def test_after_any_corrections_cards_are_conserved_and_the_state_follows_from_the_moves(game, options, seed):
    match, random, corrections = new_match(game, 3, **options), Random(seed), 0
    ledger = match.ledger
    for _ in range(300):
        before, logged = ledger.state, len(ledger.entries)
        try:
            seq, send = random_command(match, random)
            send()
        except CompanionError:
            assert len(ledger.entries) == logged
            continue
        assert_conserved(game, ledger.rules, ledger.state)
        if seq:
            corrections, logged = corrections + 1, len(ledger.entries)
            with pytest.raises(CompanionError, match="moved on"):
                send()
            assert (len(ledger.entries), ledger.state) == (logged, played_afresh(ledger))
            if random.random() < 0.3:
                match.undo()
                assert ledger.state == before
    loaded = reloaded(ledger)
    assert corrections > 3 and (loaded.state, loaded.next_undo) == (ledger.state, ledger.next_undo)
