"""Makes PDFs for phones in a process of its own, so that a press is judged no later while a kit is drawn."""

import io
import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import lru_cache
from typing import Any
from zipfile import ZipFile

import msgspec

from companion.errors import CompanionError
from companion.games.game import STARTER, Setup
from companion.games.shelf import find_game
from companion.service.play.inbox import Unavailable
from companion.wording import Words, say
from hardware.priority import lower_priority
from web.records import File, KitEffort, KitOrder, SeenKit


def following(order: KitOrder, seen: SeenKit) -> KitOrder:
    """A reprint is like the pieces that the table has seen, as far as the order leaves that open."""
    if not order.faces or order.options.get(STARTER.name):
        return order
    stickers = seen.stickers and order.edition != 1 if order.stickers is None else order.stickers
    edition = order.edition or (None if stickers else seen.edition)
    return msgspec.structs.replace(order, edition=edition, stickers=stickers)


def print_order(order: KitOrder, setup: Setup, language: str) -> File:
    setup = setup.with_stickers() if order.stickers else setup
    is_zip = order.images and not (order.camera_test or order.stand or order.answer_cards)
    if is_zip and (setup.has_stickers or setup.is_starter):
        raise CompanionError(say("kit.stickers.no-images"))
    spawning = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(1, spawning, lower_priority) as process:
            content = process.submit(_draw, order, setup, language).result()
    except (BrokenProcessPool, OSError) as error:
        raise Unavailable(say("service.print-failed")) from error
    name = "-".join(_name_parts(order, setup))
    if is_zip:
        return File(f"{name}-pictures.zip", "application/zip", content)
    return File(f"{name}-{order.paper}.pdf", "application/pdf", content)


def effort_of_order(order: KitOrder, setup: Setup, language: str) -> KitEffort:
    """Of the whole kit, as its first page will say."""
    setup = setup.with_stickers() if order.stickers else setup
    return _effort(msgspec.json.encode((order, setup)), language)


@lru_cache(maxsize=64)
def _effort(order_and_setup: bytes, language: str) -> KitEffort:
    # Only here: a table that prints nothing need not hold ReportLab in memory.
    from companion.kit.effort import effort_of
    from companion.kit.printing import plan_kit

    (order, setup), words = msgspec.json.decode(order_and_setup, type=tuple[KitOrder, Setup]), Words(language)
    effort = effort_of(plan_kit(setup, order.paper, words, **_levels(order), **_finish(order)).sheets)
    text = words(effort.phrase(order.paper))
    return KitEffort(text, sum(effort.paper.values()), effort.cuts, effort.minutes)


def _levels(order: KitOrder) -> dict[str, bool]:
    """With no options a kit is for every level, and stickers for those that the box has."""
    return {"whole": not order.options, "every_step": not (order.options or order.stickers)}


def _finish(order: KitOrder) -> dict[str, Any]:
    return {"edition": order.edition, "round_labels": order.round_labels, "low_ink": order.low_ink}


def _name_parts(order: KitOrder, setup: Setup) -> Iterator[str]:
    if order.camera_test or order.stand or order.answer_cards:
        yield "camera-test" if order.camera_test else "phone-stand" if order.stand else "answer-cards"
        return
    game = find_game(setup.game)
    yield game.id
    yield "starter-kit" if setup.is_starter else "stickers" if setup.has_stickers else "full-kit"
    yield "reprint" if order.faces else f"for-{setup.players}"
    if game.steps_up and not (order.faces or setup.is_starter):
        taken = [step for step in game.steps_up if order.options and step.items() <= setup.options.items()]
        for name, value in taken[-1].items() if taken else [("all", "levels")]:
            yield name if value is True else f"{name}-{value}"
    large_tags = order.edition == 1 and game.layout.edition > 1
    finishes = {"large-tags": large_tags, "round": order.round_labels, "low-ink": order.low_ink}
    yield from (name for name, chosen in finishes.items() if chosen)


def _draw(order: KitOrder, setup: Setup, language: str) -> bytes:
    from companion.kit import printing
    from companion.kit.images import piece_images

    if order.camera_test:
        return printing.camera_test(order.paper, language, edition=order.edition)
    if order.stand:
        return printing.phone_stand(order.paper, language)
    if order.answer_cards:
        return printing.answer_cards(order.paper, language).pdf
    if order.faces:
        whole = not order.options
        kit = printing.reprint(setup, order.faces, order.paper, language, whole=whole, **_finish(order))
    else:
        kit = printing.make_kit(setup, order.paper, language, **_levels(order), **_finish(order))
    if not order.images:
        return kit.pdf
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, png in piece_images(setup, kit, Words(language)):
            archive.writestr(name, png)
    return packed.getvalue()
