"""What phones print: its name and effort, reprints that match the table, and the check of stickers."""

from dataclasses import replace
from random import Random

import pypdfium2
import pytest

from companion.games.shelf import set_up
from companion.kit.catalogue import tag_texts
from companion.simulation.script import Put, Script
from companion.simulation.stage import Stage
from companion.simulation.trial import by_geometry
from tests.kit.raster import page_pixels, page_text, texts
from tests.service.rig import Rig
from web.commands import CheckDeck
from web.records import KitOrder, SeenKit
from web.service import Refused


def picture(game, laid_out, *, edition=2, stickers=False):
    setup = set_up(game, 2).with_stickers() if stickers else set_up(game, 2)
    stage = Stage(Script(setup, Random(1), laid_out=laid_out, edition=edition), arms=False)
    return by_geometry(stage, flawless=True)(stage.at(0), 0)


def cards(*names):
    return {name: Put(name, "display", slot) for slot, name in enumerate(names)}


def ticked_off(rig, faces):
    return set(faces) - {piece.face for piece in rig.view.deck_check.missing}


@pytest.mark.parametrize(
    ("order", "name"),
    [
        (KitOrder("quanto", options={"starter": True}), "quanto-starter-kit-for-2-a4.pdf"),
        (KitOrder("quanto", "letter", 3, stickers=True), "quanto-stickers-for-3-letter.pdf"),
        (
            KitOrder("bohnanza", players=2, options={"level": 2}, low_ink=True),
            "bohnanza-full-kit-for-2-level-2-low-ink-a4.pdf",
        ),
    ],
)
def test_a_file_is_named_for_what_it_holds_and_its_effort_is_told_beforehand(rig, order, name):
    effort, file = rig.service.kit_effort(order, "en"), rig.service.kit(order, "en")
    assert file.name == name
    assert f"about {effort.minutes} minutes" in " ".join(page_text(file.data, 1).split())
    assert len(pypdfium2.PdfDocument(file.data)) / 2 <= effort.sheets <= len(pypdfium2.PdfDocument(file.data))


@pytest.mark.parametrize(("edition", "stickers"), [(1, False), (2, False), (2, True)])
def test_a_reprint_follows_the_kit_that_the_table_has_seen(rig, edition, stickers):
    assert rig.service.seen_kit("quanto", "en") == SeenKit()
    rig.see(picture("quanto", cards("3.1"), edition=edition, stickers=stickers))
    assert rig.service.seen_kit("quanto", "en") == SeenKit(edition, stickers)
    file = rig.service.kit(KitOrder("quanto", faces=("7.1",)), "en")
    assert sorted(texts(page_pixels(file.data, 1, 8))) == sorted(tag_texts("quanto", edition)["7.1"])
    assert ("labels" in page_text(file.data, 1)) == stickers


def test_the_kit_that_was_seen_outlasts_a_restart(tmp_path):
    with Rig(tmp_path) as rig:
        rig.see(picture("quanto", cards("3.1"), edition=1))
    with Rig(tmp_path) as rig:
        assert rig.service.seen_kit("Quanto", "en") == SeenKit(1)
        assert rig.service.seen_kit("bohnanza", "en") == SeenKit()
        with pytest.raises(Refused, match="no game called"):
            rig.service.seen_kit("chess", "en")


def test_choices_that_do_not_go_together_are_refused(rig):
    for order in (
        KitOrder("quanto", stickers=True, low_ink=True),
        KitOrder("quanto", stickers=True, edition=1),
    ):
        with pytest.raises(Refused):
            rig.service.kit_effort(order, "en")


def test_a_stickered_card_counts_only_with_both_its_own_labels(rig):
    names = ["3.1", "4.1", "5.1", "6.1"]
    reading, second = (
        picture("quanto", cards(*names), stickers=True),
        {n: tag_texts("quanto")[n][1] for n in names},
    )
    swapped = {second["4.1"]: second["5.1"], second["5.1"]: second["4.1"]}
    tags = (
        tag._replace(text=swapped.get(tag.text, tag.text))
        for tag in reading.tags
        if tag.text != second["6.1"]
    )
    rig.do(CheckDeck("quanto", stickers=True))
    rig.see(replace(reading, tags=tuple(tags)))
    assert ticked_off(rig, names) == {"3.1"}
    rig.see(reading)
    assert ticked_off(rig, names) == set(names)


def test_a_stickered_chip_counts_once_both_sides_have_shown(rig):
    rig.do(CheckDeck("bubble-bomb", stickers=True))
    for side, expected in (("a", set()), ("b", {"chip1a"})):
        rig.see(picture("bubble-bomb", {"chip1": Put(f"chip1{side}", "centre", 0)}, stickers=True))
        assert ticked_off(rig, ["chip1a"]) == expected
