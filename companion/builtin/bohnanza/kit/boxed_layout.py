"""Bohnanza's mats for the boxed game's cards: the market, and two sheets side by side for each seat."""

from collections.abc import Callable
from dataclasses import replace

from companion.builtin.bohnanza.rules.pieces import MOST_PLAYERS
from companion.builtin.bohnanza.rules.variant import variant_of
from companion.games.boxed import FAR_Y, NEAR_Y, STICKERED_CARD, boxed_mat, lane
from companion.games.game import Setup
from companion.games.mats import DISC, LANDSCAPE, beside, corners, empty_tag, fan_tag
from companion.table.layout import Layout, Mat, Placement, Rect, Zone

YARDS = ("yard", "farm", "estate")
"""The second sheet: with the row; with a third field as well; and that with no row."""

# From one of a seat's sheets to the other: the length of A4.
_PITCH_MM = 297.0
_RUN_ON_MM = 60.0


def _fan_tags(field: Zone) -> list[tuple[str, int, tuple[float, float]]]:
    return [fan_tag(field, slot, STICKERED_CARD) for slot in (0, len(field.slots) - 1)]


def _running_on(zone: Zone) -> Zone:
    return replace(zone, box=zone.box._replace(width=LANDSCAPE[0] + _RUN_ON_MM - zone.box.x))


def _fields(seat: int) -> Mat:
    fields = [lane(f"seat{seat}.field{number}", 58.0, y, 8) for number, y in ((1, FAR_Y), (2, NEAR_Y))]
    anchors = ((12.0, 12.0), (12.0, 184.0), (254.0, 98.0))
    empties = [tag for field in fields for tag in _fan_tags(field)]
    return boxed_mat(f"bohnanza.fields{seat}", anchors, fields, empties, seat)


def _yard(kind: str, seat: int) -> Mat:
    name = f"seat{seat}"
    zones = [lane(f"{name}.talers", 33.0, FAR_Y)]
    if kind == "farm":
        field = _running_on(lane(f"{name}.field3", 156.0, FAR_Y, 4))
        row = _running_on(lane(f"{name}.row", 107.0, NEAR_Y, 6))
        zones += [field, row, lane(f"{name}.traded", 33.0, NEAR_Y, 2, 8.0)]
    else:
        field = _running_on(lane(f"{name}.{'row' if kind == 'yard' else 'field3'}", 35.0, NEAR_Y, 8))
        zones += [field, lane(f"{name}.traded", 160.0, FAR_Y, 2, 40.0)]
    if kind != "yard":
        zones.append(Zone(f"{name}.marker", Rect(66, 22, 56, 56), ((94.0, 49.0),), ("marker",)))
    anchors = ((94.0, 12.0), (94.0, 87.0), (254.0, 98.0))
    empties = [] if kind == "yard" else _fan_tags(field)
    return boxed_mat(f"bohnanza.{kind}{seat}", anchors, zones, empties, seat)


def _market() -> Mat:
    piles = [lane(name, x, FAR_Y) for name, x in (("deck", 59.0), ("discard", 133.0), ("bank", 207.0))]
    offer = lane("offer", 96.0, NEAR_Y, 2, 74.0)
    return boxed_mat("bohnanza.stall", corners(LANDSCAPE, 12.0), [*piles, offer], map(empty_tag, piles))


def _arrangement(kind: str) -> Callable[[int], dict[str, Placement]]:
    def arrangement(players: int) -> dict[str, Placement]:
        """Clockwise, by each seat's fields. Five players have to trim the sheets."""
        near, far = (570.0, 105.0) if players == MOST_PLAYERS else (567.0, 108.0)
        four = ((754, near, 0), (149, near, 0), (446, far, 180), (1051, far, 180))
        seats = {
            2: ((452, near, 0), (748, far, 180)),
            3: ((452, near, 0), *four[2:]),
            4: four,
            5: (*four, (1095, 337.5, 270)),
        }[players]
        places = {"bohnanza.stall": Placement(600, 337.5)}
        for seat, place in enumerate((Placement(*place) for place in seats), 1):
            places[f"bohnanza.fields{seat}"] = place
            # At the table's end there is no room for two sheets side by side.
            second = beside(place, 0, -202) if place.turned_deg == 270 else beside(place, _PITCH_MM)
            places[f"bohnanza.{kind}{seat}"] = second
        return places

    return arrangement


def _layout(kind: str) -> Layout:
    seats = range(1, MOST_PLAYERS + 1)
    absent = {"yard": ("field3", "marker"), "farm": (), "estate": ("row",)}[kind]
    return Layout(
        mats=(_market(), *(mat for seat in seats for mat in (_fields(seat), _yard(kind, seat)))),
        shapes={"card": STICKERED_CARD, "marker": DISC},
        arrangement=_arrangement(kind),
        edition=2,
        absent_zones=tuple(f"seat{seat}.{zone}" for seat in seats for zone in absent),
    )


LAYOUTS = tuple(_layout(kind) for kind in YARDS)


def layout_for(setup: Setup) -> Layout:
    variant = variant_of(setup)
    kind = "yard" if not variant.third_field else "estate" if variant.hidden_hands else "farm"
    return LAYOUTS[YARDS.index(kind)]
