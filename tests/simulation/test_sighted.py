"""The sightings model agrees with the real reader about how much of a tag may be covered."""

import cmath
import math
from random import Random

import pytest

from companion.games.shelf import set_up
from companion.kit.catalogue import every_tag, tag_texts
from companion.simulation.camera.cover import Papers, covered_share
from companion.simulation.camera.film import Film
from companion.simulation.camera.optics import FRAME_SIZES, Optics
from companion.simulation.camera.sighted import Eye
from companion.simulation.scene import Lying, Scene
from companion.table.layout import Placement
from vision.live import LiveReader

SETUP = set_up("quanto", 2)
CARDS = [f"{number}.{copy}" for number in range(1, 13) for copy in range(1, 9)]


def pairs(edition, seed):
    """48 cards, and on each another that comes from any side as far as its first tag's middle, or less."""
    random, papers, lower, upper = Random(seed), Papers(SETUP, edition), [], []
    for index, (below, above) in enumerate(zip(CARDS[::2], CARDS[1::2], strict=True)):
        at = Placement(160 + index % 8 * 125, 110 + index // 8 * 92, random.choice((0, 180)))
        lower.append(Lying(below, at))
        code = papers.lay(lower[-1]).codes[0].centre
        turned = 90 * random.randrange(4) + random.uniform(-20, 20)
        centre = code + cmath.rect(22 + random.uniform(0, 0.55) * papers.framed_mm, math.radians(turned))
        upper.append(Lying(above, Placement(centre.real, centre.imag, turned)))
    return tuple(lower), tuple(upper)


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize("known", [False, True], ids=["laid together", "seen before"])
def test_as_many_partly_covered_tags_are_read_as_through_pixels(edition, known):
    lower, upper = pairs(edition, 0)
    film = Film(SETUP, Optics(FRAME_SIZES[edition]), 0, edition=edition)
    reader, eye = LiveReader(every_tag()), Eye(SETUP, (), 0, edition=edition)
    scenes = [Scene((), lower)] * 2 * known + [Scene((), lower + upper)] * 3
    for index, scene in enumerate(scenes):
        readings = reader.read(film.frame(scene, index / 4)), eye.see(scene, index / 4)
    papers, texts = Papers(SETUP, edition), tag_texts(SETUP.game, edition)
    covers = [papers.lay(lying) for lying in upper]
    shares = {texts[card.name][0]: covered_share(papers.lay(card).codes[0], covers) for card in lower}
    filmed, sighted = ({tag.text for tag in reading.tags} & shares.keys() for reading in readings)
    assert 10 < len(filmed) < 40
    assert len(sighted) == pytest.approx(len(filmed), abs=7)
    # In between, it is a matter of luck for both.
    for text, share in shares.items():
        if not 0.05 < share < 0.6:
            assert (text in filmed) == (text in sighted) == (share <= 0.05)
