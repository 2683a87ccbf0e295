"""A table that cannot be read, and odd pieces on it. Seat 1 takes a 3 and a 5 with an 8, from 6 s on."""

from dataclasses import replace

import pytest

from companion.games.shelf import find_game
from companion.kit.catalogue import tag_texts
from companion.match.doubts import Seen, doubts_about, doubts_about_the_score
from companion.simulation import trial
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Sighting
from companion.wording import Words
from tests.builtin.quanto.scenes import Scene
from vision.reading import Flaw
from vision.shades import CellShades

QUANTO = tag_texts("quanto", 1)


@pytest.fixture(scope="module")
def film():
    scene = Scene("3.1 5.1 9.1 12.1")
    scene.script.wait(4)
    scene.lay(1, "3.1 5.1 8.1", "seat1.catch")
    scene.lay(1, "10.1 11.1", "display", then_s=25)
    stage = Stage(scene.script)
    return scene.script, list(trial.events(stage, trial.by_geometry(stage, flawless=True), 4.0))


def watch(film, spoil, from_s=0, to_s=99, *, until_s=99):
    match = trial.new_match(film[0])
    for at_ns, reading in film[1]:
        if at_ns <= until_s * SECOND:
            match.see(Sighting(at_ns, spoil(reading) if from_s <= at_ns / SECOND < to_s else reading))
    return match


def said(match):
    return [Words()(prompt.text) for prompt in match.outlook().prompts]


def logged(match):
    return [entry.code for entry in match.ledger.entries if entry.kind in ("foul", "question", "notice")]


def without_tags(code):
    return lambda reading: replace(reading, tags=(), motion=(), flaws=(Flaw(code),))


def scaled(tag, factor, about):
    corners = (about + (complex(*corner) - about) * factor for corner in tag.corners)
    return tag._replace(corners=tuple((corner.real, corner.imag) for corner in corners))


def changing(card, change):
    """`change` gives the tags that are read instead of the card's."""

    def spoil(reading):
        tags = (change(tag) if tag.text in QUANTO[card] else [tag] for tag in reading.tags)
        return replace(reading, tags=tuple(tag for own in tags for tag in own))

    return spoil


def shifted(tag, step):
    return tag._replace(corners=tuple((x + step.real, y + step.imag) for x, y in tag.corners))


def below(tag):
    return shifted(tag, 3.5 * (complex(*tag.corners[3]) - complex(*tag.corners[0])))


@pytest.mark.parametrize(
    ("code", "cause"), [("blurred", "is blurred"), ("dark", "too dark"), ("too-small", "too small")]
)
def test_nothing_is_concluded_from_an_unreadable_picture_and_its_cause_is_named(film, code, cause):
    match = watch(film, without_tags(code), 4)
    (notice,) = said(match)
    assert ("the table" in notice, cause in notice) == (True, True)
    match.finish()
    assert (match.ledger.scores, match.ledger.winners, logged(match)) == ((0, 0), (), ["cannot-see"])
    assert len(match.ledger.state.display) == 4
    assert doubts_about_the_score(match)


def test_a_picture_that_was_never_readable_is_named_too(film):
    assert "too small" in said(watch(film, without_tags("too-small"), until_s=5))[0]


def test_tags_that_are_far_too_small_are_not_trusted_though_some_are_read(film):
    match = watch(film, lambda reading: replace(reading, flaws=(Flaw("too-small", {"module_px": 0.5}),)))
    assert (match.ledger.scores, logged(match)) == ((0, 0), ["cannot-see"])


def test_the_referee_catches_up_when_it_can_see_again(film):
    match = watch(film, without_tags("dark"), 4, 20)
    assert (match.ledger.scores, said(match), logged(match)) == ((3, 0), [], ["cannot-see"])


def test_glare_on_one_mat_is_named_with_its_place(film):
    tag = next(tag for tag in film[1][-1].reading.tags if tag.text in QUANTO["8.1"])
    (x, y), reach = tag.centre, 2 * abs(complex(*tag.corners[0]) - complex(*tag.corners[1]))
    glare = Flaw("glare", box=(x - reach, y - reach, x + reach, y + reach))
    unread = changing("8.1", lambda tag: [])
    match = watch(film, lambda reading: replace(unread(reading), flaws=(glare,)), 20)
    assert ["mat of Seat 1, because there is glare" in text for text in said(match)] == [True]
    assert match.ledger.scores == (3, 0)


def test_a_picture_that_changes_its_size_is_followed(film):
    def doubled(reading):
        return replace(
            reading,
            size=tuple(2 * side for side in reading.size),
            tags=tuple(scaled(tag, 2, 0) for tag in reading.tags),
            shades=CellShades(reading.shades.cells, 2 * reading.shades.cell_px),
            motion=tuple(tuple(2 * edge for edge in box) for box in reading.motion),
        )

    match = watch(film, doubled, 4)
    assert (match.ledger.scores, logged(match)) == ((3, 0), [])


def test_a_poor_picture_is_named_as_the_cause_of_other_doubts_and_only_then(film):
    def warnings(until_s):
        match, seen = watch(film, lambda reading: reading, until_s=until_s), Seen()
        for at_ns, reading in film[1]:
            seen.add(Sighting(at_ns, replace(reading, flaws=(Flaw("too-small"),))))
        match.finish()
        return [Words()(doubt) for doubt in doubts_about(match, seen, "film")]

    assert warnings(99) == []
    assert "the tags are too small" in warnings(4)[-1]


def test_a_larger_reprint_is_followed(film):
    match = watch(film, changing("5.1", lambda tag: [scaled(tag, 1.064, complex(*tag.centre))]))
    assert (match.ledger.scores, logged(match)) == ((3, 0), [])


def test_a_card_of_the_other_edition_is_followed(film):
    game = find_game("quanto")
    face = next(piece.faces[0] for piece in game.every_piece if piece.id == "8.1")
    old, new = (layout.shape_of(face) for layout in game.layouts[:2])

    def reprinted(tag):
        mm = (complex(*tag.corners[1]) - complex(*tag.corners[0])) / old.code_mm
        offset = mm * complex(new.code_x_mm - old.code_x_mm, new.code_y_mm - old.code_y_mm)
        tag = shifted(scaled(tag, new.code_mm / old.code_mm, complex(*tag.centre)), offset)
        return [tag._replace(text=tag_texts("quanto", 2)["8.1"][0])]

    match = watch(film, changing("8.1", reprinted))
    assert (match.ledger.scores, logged(match)) == ((3, 0), [])
    assert "8.1" in match.ledger.state.captured[0]


def test_a_card_that_is_there_twice_is_named_until_one_is_taken_away(film):
    twice = changing("9.1", lambda tag: [tag, below(tag)])
    assert ["twice, with the same tags: 9" in text for text in said(watch(film, twice, until_s=5))] == [True]
    match = watch(film, twice, to_s=5)
    assert (match.ledger.scores, said(match)) == ((3, 0), [])


def test_a_card_of_another_game_is_named_and_changes_nothing(film):
    bean = tag_texts("bohnanza", 1)["stink.1"][0]
    match = watch(film, changing("9.1", lambda tag: [tag, below(tag)._replace(text=bean)]))
    assert (match.ledger.scores, logged(match)) == ((3, 0), ["stray-piece"])
    assert "Bohnanza" in said(match)[0]
