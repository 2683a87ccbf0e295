import itertools
import tomllib
from collections import Counter
from pathlib import Path
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from companion.builtin.bohnanza.rules import moves
from companion.builtin.bohnanza.rules.engine import BohnanzaRules
from companion.builtin.bohnanza.rules.pieces import bean_of
from companion.builtin.bohnanza.rules.state import copies_unseen, deck_size
from companion.errors import CompanionError
from companion.games.game import IllegalMove
from companion.games.shelf import set_up
from companion.log.ledger import Ledger, Step
from companion.wording import Words

FIXTURES = Path(__file__).parents[3] / "fixtures" / "bohnanza"
EXAMPLES = tomllib.loads((FIXTURES / "examples.toml").read_text())["example"]


def move_of(line):
    match line.split():
        case ["deal", *cards]:
            return moves.Deal(tuple(tuple(row.split()) for row in " ".join(cards).split("/") if row))
        case ["plant", seat, card, field]:
            return moves.Plant(int(seat), card, int(field))
        case ["harvest", seat, field]:
            return moves.Harvest(int(seat), int(field))
        case ["reveal", card]:
            return moves.Reveal((card,))
        case ["draw", seat, *cards]:
            return moves.Draw(int(seat), tuple(cards))
    return {"reshuffle": moves.Reshuffle(), "end": moves.End()}[line]


def position(example):
    rules = BohnanzaRules(set_up("bohnanza", 3, example.get("options")))
    state = replace(rules.start(), dealt=True).with_field(1, 1, tuple(example.get("field", "").split()))
    for seat, row in enumerate(example["rows"], 1):
        state = state.with_seat(seat, row=tuple(row.split()))
    return rules, state.with_turn(planted=1, revealed=2) if example.get("revealed") else state


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_example(example):
    rules, state = position(example)
    if "foul" in example:
        with pytest.raises(IllegalMove) as refusal:
            rules.play(state, move_of(example["move"]))
        assert refusal.value.foul.code == example["foul"]
        assert refusal.value.foul.fixes
        return
    after = rules.play(state, move_of(example["move"]))
    assert rules.scores(after) == (example["talers"], 0, 0)
    assert after.seat(1).fields[0] == tuple(example["field-after"].split())
    assert len(after.pile.beans) == example["discarded"]


@pytest.mark.parametrize("path", sorted((FIXTURES / "games").iterdir()), ids=lambda path: path.stem)
def test_a_whole_game_is_legal_and_ends_with_its_scores(path):
    game = tomllib.loads(path.read_text())
    rules = BohnanzaRules(set_up("bohnanza", game["players"], game["options"]))
    state = rules.start()
    for line in game["moves"].splitlines():
        state = rules.play(state, move_of(line))
    assert list(rules.scores(state)) == game["scores"]


def test_the_last_harvest_takes_what_it_uncovers_and_stops_at_a_run_that_does_not_pay():
    field = "magic.1 magic.2 jelly.1 snow.1 snow.2 runner.1 runner.2 runner.3 runner.4"
    rules, state = position({"options": {"level": 2}, "rows": [], "field": field})
    assert rules.scores(rules.play(state, moves.End())) == (3, 0, 0)


def test_a_tie_is_shared_unless_the_classic_game_counts_the_hands():
    rules, state = position({"options": {"deck": "classic"}, "rows": []})
    over = rules.play(state.with_seat(1, talers=4).with_seat(3, talers=4), moves.End())
    assert rules.winners(over) == (1, 3)
    counted = rules.entered(over, rules.forms(over)[0].id, {"hand1": ["2"], "hand3": ["5"]})
    assert rules.winners(rules.play(over, counted)) == (3,)


def test_talers_that_pay_for_a_field_return_to_the_discard_pile():
    rules, state = position({"options": {"level": 3, "third-field": True}, "rows": []})
    after = rules.play(state.with_seat(2, talers=4, kept=("mean",) * 4), moves.Buy(2))
    assert (rules.scores(after), after.pile.beans, len(after.seat(2).fields)) == ((0, 1, 0), ("mean",) * 3, 3)


def test_a_field_says_what_is_buried_and_how_far_the_next_taler_is():
    rules, state = position({"options": {"level": 2}, "rows": [], "field": "magic.1 snow.1 snow.2"})
    (field,) = (zone for zone in rules.board(state).zones if zone.name == "seat1.field1")
    assert [piece.buried for piece in field.pieces] == [True, False, False]
    assert Words()(field.note) == "Worth 1 Taler; 2 more for 2 Talers"


def test_protect_single_needs_forced_harvest():
    with pytest.raises(CompanionError, match="needs “No covering”"):
        set_up("bohnanza", 3, {"protect-single": True})


def every_combination():
    names = ("level", "forced-harvest", "third-field", "hidden-hands", "protect-single", "strict-cover")
    for values in itertools.product((1, 2, 3), *[(False, True)] * 5):
        options = dict(zip(names, values, strict=True))
        if options["forced-harvest"] or not options["protect-single"]:
            yield options
    yield {"deck": "classic"}


def random_move(rules, state, random):
    forms = rules.forms(state)
    onward = [form for form in forms if not form.id.startswith("trade")]
    form = random.choice(onward if onward and random.random() < 0.8 else forms)
    picks = {
        field.name: [random.choice(field.choices).value for _ in range(field.least)] for field in form.fields
    }
    return rules.entered(state, form.id, form.check(picks))


@pytest.mark.parametrize(("seed", "options"), list(enumerate(every_combination())))
def test_play_by_hand_conserves_cards_hides_hands_ends_and_loads_again(seed, options):
    passes = 2 if seed % 7 == 0 else 1
    rules = BohnanzaRules(set_up("bohnanza", 3 + seed % 3, options | {"passes": passes}))
    variant, ledger, random = rules.variant, Ledger(rules), Random(seed)
    for _ in range(20_000):
        if ledger.winners:
            break
        try:
            ledger.record(Step(random_move(rules, ledger.state, random), by_hand=True))
        except IllegalMove:
            continue
        state = ledger.state
        cards = list(state.in_play())
        assert len(set(cards)) == len(cards)
        kept = [bean for seat in state.seats for bean in seat.kept]
        assert all(
            count <= variant.beans[bean].copies
            for bean, count in Counter([*map(bean_of, cards), *state.pile.beans, *kept]).items()
        )
        assert deck_size(variant, state)[0] >= 0
        assert len(kept) == (sum(ledger.scores) if variant.cards_become_talers else 0) or state.over
    state = ledger.state
    assert state.over
    assert sum(copies_unseen(variant, state, bean) for bean in variant.beans) == state.in_hands
    if variant.hidden_hands:
        assert not any(seat.row for seat in state.seats)
        assert not any(zone.name.endswith("row") for zone in rules.board(state).zones)
    stored = msgspec.json.decode(msgspec.json.encode(ledger.entries), type=list[type(ledger.entries[0])])
    assert Ledger(rules, stored).state == state
