"""Makes PDFs for phones in a process of its own, so that a press is judged no later while a kit is drawn."""

import io
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from zipfile import ZipFile

from companion.games.game import Setup
from companion.service.play.inbox import Unavailable
from companion.wording import Words, say
from hardware.priority import lower_priority
from web.records import File, KitOrder


def print_order(order: KitOrder, setup: Setup, language: str) -> File:
    spawning = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(1, spawning, lower_priority) as process:
            content = process.submit(_draw, order, setup, language).result()
    except (BrokenProcessPool, OSError) as error:
        raise Unavailable(say("service.print-failed")) from error
    name = "camera-test" if order.camera_test else f"{setup.game}-{'pieces' if order.faces else 'kit'}"
    if order.images and not order.camera_test:
        return File(f"{name}-pictures.zip", "application/zip", content)
    return File(f"{name}-{order.paper}.pdf", "application/pdf", content)


def _draw(order: KitOrder, setup: Setup, language: str) -> bytes:
    # Only here: the table itself need not hold ReportLab in memory.
    from companion.kit import printing
    from companion.kit.images import piece_images

    paper, edition, every_level = order.paper, order.edition, not order.options
    if order.camera_test:
        return printing.camera_test(paper, language, edition=edition)
    if order.faces:
        kit = printing.reprint(setup, order.faces, paper, language, edition=edition, whole=every_level)
    else:
        kit = printing.make_kit(setup, paper, language, edition=edition, every_step=every_level)
    if not order.images:
        return kit.pdf
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, png in piece_images(setup, kit, Words(language)):
            archive.writestr(name, png)
    return packed.getvalue()
