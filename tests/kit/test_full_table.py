"""Kit and reader together: the most players' mats, photographed with a piece in every slot of some."""

import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import companion
from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.cutouts import Cutouts
from companion.kit.printing import make_kit
from companion.table.layout import TABLE_MM
from tests.kit.test_layouts import shape_in

PX_PER_MM = 4
PHOTO_PX = (2304, 1296)


def lay(table, picture, x, y):
    height, width = picture.shape
    top, left = round(y * PX_PER_MM - height / 2), round(x * PX_PER_MM - width / 2)
    table[top : top + height, left : left + width] = picture


def tables(game_id):
    """Photos, each with the zone of every face in it. There are too few pieces to fill all mats at once."""
    layout, setup = find_game(game_id).layouts[0], set_up(game_id)
    kit = make_kit(setup, whole=True, edition=1)
    pictures = Cutouts(kit, PX_PER_MM)
    places = layout.arrangement(setup.players)
    for wanted in ((None, 1), (2, setup.players)):
        table = np.full([round(side * PX_PER_MM) for side in TABLE_MM[::-1]], 90, np.uint8)
        stock = {
            shape: [piece["faces"][-1] for piece in kit.manifest["pieces"] if piece["kind"] == kind]
            for kind, shape in layout.shapes.items()
        } | {layout.back: [kit.manifest["back"]] * 50}
        expected = []
        for mat in layout.mats:
            sheet = pictures[mat.id].copy()
            for zone in mat.zones if mat.seat in wanted else ():
                for slot, centre in enumerate(zone.slots):
                    if faces := stock[shape_in(layout, zone, slot)]:
                        face = faces.pop()
                        lay(sheet, pictures[face["id"]], *centre)
                        expected.append((face["tag"], zone.name))
            x, y, turned_deg = places[mat.id]
            lay(table, np.rot90(sheet, -turned_deg // 90), x, y)
        yield cv2.resize(table, PHOTO_PX, interpolation=cv2.INTER_AREA), expected


@pytest.mark.parametrize("game", GAME_IDS)
def test_a_scan_finds_every_piece_in_its_zone(game, tmp_path):
    for photo, expected in tables(game):
        cv2.imwrite(str(tmp_path / "table.jpg"), photo)
        result = json.loads(
            CliRunner().invoke(companion, ["scan", str(tmp_path / "table.jpg"), "--json"]).stdout
        )
        assert sorted(result["mats"]) == sorted(mat.id for mat in find_game(game).layouts[0].mats)
        assert sorted((piece["tag"], piece["zone"]) for piece in result["pieces"]) == sorted(expected)
