"""Makes PDFs for phones in a process of its own, so that a Boom is judged no later while a kit is drawn."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from companion.games.game import Setup
from companion.service.inbox import Unavailable
from companion.wording import say
from web.records import File, KitOrder

_NICENESS = 10


def print_order(order: KitOrder, setup: Setup, language: str) -> File:
    spawning = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(1, spawning, os.nice, (_NICENESS,)) as process:
            pdf = process.submit(_draw, order, setup, language).result()
    except (BrokenProcessPool, OSError) as error:
        raise Unavailable(say("service.print-failed")) from error
    name = "camera-test" if order.camera_test else f"{setup.game}-{'pieces' if order.faces else 'kit'}"
    return File(f"{name}-{order.paper}.pdf", "application/pdf", pdf)


def _draw(order: KitOrder, setup: Setup, language: str) -> bytes:
    # Only here: the table itself need not hold ReportLab in memory.
    from companion.kit import printing

    if order.camera_test:
        return printing.camera_test(order.paper, language)
    if order.faces:
        return printing.reprint(setup, order.faces, order.paper, language).pdf
    return printing.make_kit(setup, order.paper, language, whole=not order.options).pdf
