"""What every game on the shelf must do, whatever its options and players."""

from dataclasses import fields, is_dataclass
from functools import cache
from itertools import product
from random import Random

import msgspec
import pytest

from companion.errors import CompanionError
from companion.games.display import Choice, Shown
from companion.games.game import IllegalMove
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.log.entries import Entry
from companion.log.ledger import Ledger, Step
from companion.table.pieces import BACK
from companion.wording import LANGUAGES, Phrase, Words
from companion.wording.words import PLACEHOLDER

SETUPS_A_GAME = 6
MOST_TRIES = 30_000
# Looking at every board would take minutes.
LOOKS_EVERY = 23


@cache
def every_setup(game_id):
    game, setups = find_game(game_id), []
    names = [option.name for option in game.options]
    for players, *values in product(game.players, *(option.values for option in game.options)):
        try:
            setups.append(set_up(game_id, players, dict(zip(names, values, strict=True))))
        except CompanionError as refusal:
            assert_worded(refusal.phrase)
    return setups


def features(setup):
    return {("players", setup.players), *setup.options.items()}


def sample(game_id):
    """A seeded choice that holds every player count and every value of every option."""
    setups = Random(game_id).sample(every_setup(game_id), len(every_setup(game_id)))
    wanted, chosen = set().union(*map(features, setups)), []
    while setups and (wanted or len(chosen) < SETUPS_A_GAME):
        chosen.append(max(setups, key=lambda setup: len(features(setup) & wanted)))
        setups.remove(chosen[-1])
        wanted -= features(chosen[-1])
    return chosen


def parts(value):
    """The value and everything inside it."""
    yield value
    if isinstance(value, Phrase):
        inner = value.values.values()
    elif is_dataclass(value):
        inner = (getattr(value, field.name) for field in fields(value))
    else:
        inner = value if isinstance(value, tuple | list) else ()
    for part in inner:
        yield from parts(part)


WORDED = set()


def assert_worded(phrase):
    shape = phrase.key, *phrase.values, phrase.values.get("count") == 1
    if shape not in WORDED:
        for language in LANGUAGES:
            text = Words(language)(phrase)
            assert text.strip() and phrase.key not in text and not PLACEHOLDER.search(text), (language, text)
        WORDED.add(shape)


def assert_showable(value, faces):
    for part in parts(value):
        if isinstance(part, Phrase):
            assert_worded(part)
        elif isinstance(part, Shown | Choice) and part.face is not None:
            assert part.face in faces, part


def random_picks(form, random):
    picks = {}
    for field in form.fields:
        values = [choice.value for choice in field.choices]
        most = min(field.most, field.least + 2, field.most if field.repeats else len(values))
        count = random.randint(field.least, max(field.least, most))
        picks[field.name] = random.choices(values, k=count) if field.repeats else random.sample(values, count)
    return form.check(picks)


def random_step(rules, state, random, faces):
    """A legal move entered by hand; now and then an illegal one that is let stand; or nothing."""
    forms = rules.forms(state)
    assert forms and len({form.id for form in forms}) == len(forms), state
    form = random.choice(forms)
    try:
        move = rules.entered(state, form.id, random_picks(form, random))
        try:
            rules.play(state, move)
        except IllegalMove as refusal:
            assert_showable(refusal.foul, faces)
            rules.play(state, move, let_stand=True)
            return Step(move, let_stand=True, by_hand=True) if random.random() < 0.03 else None
    except CompanionError as refusal:
        assert_worded(refusal.phrase)
        return None
    return Step(move, by_hand=True)


def meddle(ledger, random, faces):
    """Undo, correct or adjust, as people do on the phone."""
    entry = random.choice(ledger.standing[-5:]).entry
    match random.choice(("undo", "strike out", "replace", "adjust")):
        case "undo":
            ledger.undo()
        case "adjust":
            ledger.adjust(random.randint(1, len(ledger.scores)), 1)
        case "strike out":
            ledger.correct(entry.seq, None)
        case _:
            ledger.correct(
                entry.seq, random_step(ledger.rules, ledger.state_before(entry.seq), random, faces)
            )


def name_of(setup):
    changed = (f"{name}={value}" for name, value in setup.options.items() if value is not False)
    return " ".join((setup.game, str(setup.players), *changed))


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_every_combination_of_options_starts_with_something_to_show_and_to_enter(game_id):
    game = find_game(game_id)
    assert {setup.players for setup in every_setup(game_id)} == set(game.players)
    for setup in every_setup(game_id):
        rules = game.rules(setup)
        state = rules.start()
        assert rules.forms(state) and not rules.winners(state)
        assert rules.scores(state) == (0,) * setup.players
        assert_showable((rules.board(state).headline, game.aid(setup)), ())


@pytest.mark.parametrize("setup", [setup for game_id in GAME_IDS for setup in sample(game_id)], ids=name_of)
def test_random_play_by_hand_ends_is_worded_and_loads_again(setup):
    game, random = find_game(setup.game), Random(name_of(setup))
    rules, faces = (
        game.rules(setup),
        {BACK} | {face.id for piece in game.pieces(setup) for face in piece.faces},
    )
    ledger = Ledger(rules)
    for _ in range(MOST_TRIES):
        if ledger.winners:
            break
        if step := random_step(rules, ledger.state, random, faces):
            ledger.record(step)
            if len(ledger.entries) % LOOKS_EVERY == 1:
                assert_showable((rules.board(ledger.state), rules.forms(ledger.state)), faces)
            if not ledger.winners and random.random() < 0.04:
                meddle(ledger, random, faces)
    assert ledger.winners and set(ledger.winners) <= set(setup.seats)
    assert_showable((rules.board(ledger.state), [entry.text for entry in ledger.entries]), faces)

    loaded = Ledger(rules, msgspec.json.decode(msgspec.json.encode(ledger.entries), type=list[Entry]))
    assert [done.state for done in loaded.standing] == [done.state for done in ledger.standing]
    assert (loaded.scores, loaded.winners) == (rules.scores(ledger.state), rules.winners(ledger.state))
