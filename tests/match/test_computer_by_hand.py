"""The computer's seat with no camera: its cards are told, and trades are offered on the phone."""

from random import Random

import pytest
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.games.shelf import find_game
from companion.match.seat.review import review
from companion.match.seat.thinking import think_now
from companion.store.exchange import Import, json_chunks
from companion.wording import LANGUAGES, Words
from tests.match.opposite import new_match, with_computers

WORDS = Words(names=["Mia", "Robo"])


def prompt_of(match, code):
    match.tick(0)
    return next((prompt for prompt in match.outlook().prompts if prompt.code == code), None)


def tell(match, *names):
    form = prompt_of(match, "computer-hand").actions[0]
    values = {WORDS(choice.label): choice.value for choice in form.fields[0].choices}
    match.act(form.id, {"cards": [values[name] for name in names]})


def hand_of(match):
    zones = match.outlook().board.zones
    return [WORDS(card.label) for zone in zones if zone.name == "seat2.hand" for card in zone.pieces]


def test_only_its_new_card_is_asked_for_and_an_undo_gives_the_old_one_back():
    match = new_match(with_computers("quanto", first_seat=2))
    tell(match, "9", "10", "11", "12")
    match.enter("deal", {"cards": ["12", "12", "12", "12"]})
    said = prompt_of(match, "computer-move").text
    match.act("laid", {})
    if match.ledger.state.due == "refill":
        match.enter("deal", {"cards": ["5"] * (4 - len(match.ledger.state.display))})
    tell(match, "6")
    match = new_match(match.header.setup, match.ledger.entries)
    assert (len(hand_of(match)), hand_of(match)[-1]) == (4, "6")
    while len(match.ledger.standing) > 1:
        match.undo()
    assert (prompt_of(match, "computer-move").text, hand_of(match)) == (said, ["9", "10", "11", "12"])


def test_an_import_refuses_a_hand_that_could_not_be_shown():
    match = new_match(with_computers("quanto", first_seat=2))
    tell(match, "9", "10", "11", "12")
    edited = [replace(entry, pieces=("tile.x",)) for entry in match.ledger.entries]
    with pytest.raises(CompanionError, match=r"(?i)match 1"):
        Import(b"".join(json_chunks([(match.header, edited)])))


def trading(*revealed):
    """Mia has planted a red bean and holds only those. Robo has a blue one first."""
    match = new_match(with_computers("bohnanza", level="strong"))
    one, two, *_ = (choice.value for choice in match.forms()[0].fields[0].choices)
    match.enter("deal", {"row1": [one] * 5, "row2": [two] * 5})
    match.enter("plant:1", {"card": [match.ledger.state.seat(1).row[0]], "field": ["1"]})
    match.enter("reveal", {"beans": [two, two]})
    while prompt_of(match, "computer-offer"):
        match.act("decline-trade", {})
    return match, prompt_of(match, "trade-with-computer").actions[0]


def test_it_takes_a_good_offer_and_refuses_a_bad_one():
    match, form = trading()
    give, get = ({WORDS(choice.label): choice.value for choice in field.choices} for field in form.fields)
    (bean,) = get
    match.act(form.id, {"get": [get[bean]]})
    assert WORDS(prompt_of(match, "computer-reply").text) == "Robo says: No, thank you."
    with pytest.raises(CompanionError, match="not possible"):
        match.act(form.id, {})
    match.act(form.id, {"give": [give[bean]]})
    assert WORDS(prompt_of(match, "computer-move").text) == f"Robo gets a {bean}."
    match.act("laid", {})
    assert WORDS(prompt_of(match, "computer-move").text).startswith(f"Robo plants a {bean}")


def filled_in(form, random):
    return {
        one.name: [choice.value for choice in random.choices(one.choices, k=one.least or 1)]
        for one in form.fields
    }


def play_by_hand(setup, random):
    """People tap at random, and try again if that is refused. Now and then the power fails."""
    match, said = new_match(setup), []
    for _ in range(3000):
        match.tick(0)
        if match.ledger.winners:
            return match, said
        prompts = match.outlook().prompts
        said += prompts
        waiting = next(
            (prompt for prompt in prompts if prompt.actions and prompt.code != "trade-with-computer"), None
        )
        forms = [
            form
            for form in match.forms()
            if not form.id.startswith(("go-on", "finish", "trade", "swap", "gift"))
        ]
        if prompt_of(match, "for-computer"):
            forms = [
                form for form in forms if form.id.startswith(("deal", "reveal", "draw", "end", "reshuffle"))
            ]
        try:
            if waiting:
                form = random.choice(waiting.actions) if waiting.kind == "question" else waiting.actions[0]
                match.act(form.id, filled_in(form, random))
            elif random.random() < 0.03:
                match = new_match(setup, match.ledger.entries)
            else:
                form = random.choice(forms)
                match.enter(form.id, filled_in(form, random))
        except CompanionError:
            continue
    raise AssertionError([WORDS(prompt.text) for prompt in prompts])


@pytest.mark.parametrize(
    ("game", "options"),
    [("quanto", {"starter": True}), ("bohnanza", {"starter": True, "hidden-hands": True, "passes": 1})],
)
def test_a_whole_game_is_worded_reviewed_and_exported(game, options):
    setup = with_computers(game, options=options)
    match, said = play_by_hand(setup, Random(1))
    assert {"computer-hand", "computer-move", "for-computer"} <= {prompt.code for prompt in said}
    (mine,) = review(find_game(game).coach(find_game(game), setup), match.ledger, think_now)
    moves = {done.entry.seq: done.entry for done in match.ledger.standing}
    assert (moves[mine.best.seq].seat, moves[mine.best.seq].text) == (1, mine.best.text)
    texts = [
        text for prompt in said for fix in prompt.fixes for text in (prompt.text, fix.source, fix.target)
    ]
    for words in map(Words, LANGUAGES):
        assert [text for text in map(words, texts) if "{" in text or f"{game}." in text] == []
    log = match.header, match.ledger.entries
    assert list(Import(b"".join(json_chunks([log])))) == [log]
