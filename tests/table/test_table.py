from dataclasses import replace

import pytest

from companion.kit.catalogue import tag_names
from companion.simulation.script import Put
from companion.table.pieces import BACK
from tests.table.watching import faces, listing, new_script, watch

FIELD = "seat1.field1"
BOTH_WAYS = pytest.mark.parametrize("pixels", [False, True], ids=["geometry", "pixels"])


def fan(zone=FIELD, count=3, bean="mean"):
    return {f"{bean}.{n + 1}": Put(f"{bean}.{n + 1}", zone, n) for n in range(count)}


def without(names, start_s, end_s=99):
    texts = {text for text, name in tag_names("bohnanza", 1).items() if names(name)}

    def spoil(seconds, reading):
        kept = tuple(tag for tag in reading.tags if tag.text not in texts)
        return replace(reading, tags=kept) if start_s <= seconds < end_s else reading

    return spoil


def test_pieces_are_listed_in_slot_order_across_two_mats():
    last = watch(new_script(**fan("seat2.row", 6)))[-1]
    assert faces(last, "seat2.row") == [f"mean.{n}" for n in range(1, 7)]
    assert [round(placed.slot) for placed in last.zones["seat2.row"].pieces] == [0, 1, 2, 3, 4, 5]
    assert last.zones["seat2.row"].clear
    assert last.zones["seat1.row"].empty


@BOTH_WAYS
def test_a_resting_hand_hides_a_card_and_does_not_remove_it(pixels):
    script = new_script(**fan())
    script.hover(1, FIELD, 0, 4.0)
    frames = watch(script, pixels=pixels, fps=5)
    assert listing(frames[20], FIELD)[0] == ("mean.1", "hidden")
    assert not frames[20].zones[FIELD].clear
    assert frames[20].busy
    assert frames[20].zones["seat2.field1"].empty
    assert not any(frame.gone for frame in frames)
    assert frames[-1].zones[FIELD].clear
    assert not frames[-1].busy


@BOTH_WAYS
@pytest.mark.parametrize("taken", [["mean.3"], ["mean.2", "mean.3"], ["mean.1", "mean.2", "mean.3"]])
def test_cards_taken_off_a_fan_are_seen_to_be_gone(pixels, taken):
    script = new_script(**fan())
    script.carry(1, dict.fromkeys(taken))
    last = watch(script, pixels=pixels, fps=5)[-1]
    assert last.gone == dict.fromkeys(taken, FIELD)
    assert len(faces(last, FIELD)) == 3 - len(taken)
    assert last.zones[FIELD].clear


@BOTH_WAYS
def test_a_card_taken_from_the_cloth_past_a_zone_s_end_is_seen_to_be_gone(pixels):
    script = new_script(**fan("seat1.row", 9))
    extra = {f"sour.{n}": Put(f"sour.{n}", "seat1.row", 8 + n) for n in (1, 2, 3)}
    script.carry(1, extra)
    script.wait(1.0)
    laid = len(watch(script, fps=5, after_s=0)) - 1
    script.carry(1, dict.fromkeys(extra))
    frames = watch(script, pixels=pixels, fps=5)
    assert faces(frames[laid], "seat1.row")[-4:] == ["mean.9", "sour.1", "sour.2", "sour.3"]
    assert frames[-1].gone == dict.fromkeys(extra, "seat1.row")


def test_a_card_under_another_is_covered_until_the_stack_is_taken():
    script = new_script(**fan(count=1))
    script.carry(1, {"sour.1": Put("sour.1", FIELD, 0)})
    script.wait(1.0)
    assert listing(watch(script)[-1], FIELD) == [("mean.1", "covered"), ("sour.1", "there")]
    script.carry(1, {"mean.1": None, "sour.1": None})
    assert watch(script)[-1].zones[FIELD].empty


def test_a_card_seen_elsewhere_has_left():
    script = new_script(**fan())
    script.carry(1, {"mean.3": Put("mean.3", "seat2.field2", 0)})
    last = watch(script)[-1]
    assert (faces(last, FIELD), faces(last, "seat2.field2"), last.gone) == (
        ["mean.1", "mean.2"],
        ["mean.3"],
        {},
    )


def test_a_tag_that_is_only_missed_stays_even_where_another_lay_before():
    script = new_script(**fan(count=2))
    script.carry(1, {"mean.2": None})
    script.now_s = 3.0
    script.carry(1, {"sour.1": Put("sour.1", FIELD, 1)})
    frames = watch(script, after_s=8, spoil=without(lambda name: name == "sour.1", 6.0))
    assert frames[62].zones[FIELD].pieces[1].untouched
    assert listing(frames[-1], FIELD) == [("mean.1", "there"), ("sour.1", "hidden")]


def test_a_mat_keeps_its_place_while_its_own_tags_are_covered():
    script = new_script()
    script.carry(1, fan())
    last = watch(script, spoil=without(lambda name: name.startswith("bohnanza.garden1"), 0.5))[-1]
    assert faces(last, FIELD) == ["mean.1", "mean.2", "mean.3"]


@pytest.mark.parametrize("covered", [False, True])
def test_a_bumped_camera_changes_nothing(covered):
    hide = without(lambda name: covered and name.startswith("bohnanza.garden1"), 0.7)

    def bump(seconds, reading):
        reading = hide(seconds, reading)
        moved = [
            tag._replace(corners=tuple((x + 70, y - 45) for x, y in tag.corners)) for tag in reading.tags
        ]
        return replace(reading, tags=tuple(moved)) if seconds >= 1 else reading

    frames = watch(new_script(**fan()), spoil=bump)
    assert listing(frames[-1], FIELD) == listing(frames[5], FIELD) != []
    assert frames[-1].zones[FIELD].changed_ns == frames[5].zones[FIELD].changed_ns


@pytest.mark.parametrize("moved_px", [3, 15, 60, 160])
@pytest.mark.parametrize("sliding_s", [0.01, 1.0])
def test_a_mat_that_is_pushed_with_its_cards_changes_nothing(moved_px, sliding_s):
    names = tag_names("bohnanza", 1)

    def push(seconds, reading):
        down = moved_px * min(max(seconds - 0.95, 0) / sliding_s, 1)
        tags = [
            tag._replace(corners=tuple((x, y + down) for x, y in tag.corners))
            if names[tag.text].startswith(("bohnanza.garden1", "mean."))
            else tag
            for tag in reading.tags
        ]
        return replace(reading, tags=tuple(tags))

    frames = watch(new_script(**fan()), spoil=push, after_s=2)
    assert all(listing(frame, FIELD) == listing(frames[5], FIELD) != [] for frame in frames[5:])
    assert frames[-1].zones[FIELD].changed_ns == frames[5].zones[FIELD].changed_ns


def test_a_mirrored_picture_gives_the_same_places():
    def mirror(_seconds, reading):
        tags = [tag._replace(corners=tuple((1919 - x, y) for x, y in tag.corners)) for tag in reading.tags]
        return replace(reading, tags=tuple(tags))

    plain, mirrored = (watch(new_script(**fan()), spoil=spoil)[-1] for spoil in (None, mirror))
    assert [placed.slot for placed in mirrored.zones[FIELD].pieces] == pytest.approx(
        [placed.slot for placed in plain.zones[FIELD].pieces], abs=0.01
    )


def test_each_face_down_card_counts_but_a_pile_is_one():
    talers = {f"taler.{n}": Put(BACK, "seat1.talers", n) for n in range(3)}
    script = new_script(**talers, **{f"sour.{n}": Put(BACK, "deck") for n in range(1, 5)})
    script.carry(1, {"sour.4": None})
    last = watch(script)[-1]
    assert (faces(last, "seat1.talers"), faces(last, "deck")) == ([BACK] * 3, [BACK])


def test_a_piece_a_little_outside_belongs_to_the_zone_and_one_far_off_to_none():
    near, far = Put("chip1a", "seat1.chips", 4, (0, 55)), Put("chip2a", "centre", 3, (-200, 0))
    last = watch(new_script("bubble-bomb", 2, chip1=near, chip2=far))[-1]
    assert faces(last, "seat1.chips") == ["chip1a"]
    assert last.glimpses["chip2"].zone is None


@pytest.mark.parametrize("moved_from", [0, 4])
@pytest.mark.parametrize("askew_mm", [-2.0, 2.0])
def test_a_card_out_of_the_middle_of_a_row_is_seen_to_be_gone(moved_from, askew_mm):
    def row(first):
        cards = enumerate(["mean.1", "mean.2", "mean.3"])
        return {card: Put(card, "seat1.row", first + n, (askew_mm * (n == 1), 0.0)) for n, card in cards}

    script = new_script(**row(2 + moved_from))
    script.carry(1, row(2) if moved_from else {})
    script.wait(1.0)
    script.carry(1, {"mean.2": None})
    assert faces(watch(script)[-1], "seat1.row") == ["mean.1", "mean.3"]


def test_a_card_in_passing_never_lies_on_the_table():
    script = new_script()
    for _ in range(6):
        script.carry(1, {"mean.1": Put("mean.1", "seat2.field2", 0)})
        script.carry(1, {"mean.1": Put("mean.1", FIELD, 0)})
    zones = {name for frame in watch(script, fps=30) for name, zone in frame.zones.items() if zone.pieces}
    assert zones <= {FIELD, "seat2.field2"}
    assert FIELD in zones


def test_a_series_of_photos_is_taken_at_its_word():
    script = new_script(**fan())
    script.now_s = 3.0
    script.carry(1, {"mean.3": None, "sour.1": Put("sour.1", "offer", 0)})
    last = watch(script, arms=False, fps=0.5, after_s=0.5)[-1]
    assert (last.gone, faces(last, "offer"), last.zones["offer"].clear) == (
        {"mean.3": FIELD},
        ["sour.1"],
        True,
    )


def test_a_still_table_makes_no_new_revision():
    frames = watch(new_script(**fan()), after_s=3)
    assert frames[10].revision == frames[-1].revision
    assert frames[10].zones is frames[-1].zones


def test_a_card_is_seen_to_be_gone_though_the_light_dimmed_while_it_was_hidden():
    def dim(seconds, reading):
        tags = tuple(tag._replace(white=0.6 * tag.white) for tag in reading.tags)
        shades = replace(reading.shades, cells=(0.6 * reading.shades.cells).astype("uint8"))
        return replace(reading, tags=tags, shades=shades) if seconds > 1.35 else reading

    script = new_script(**fan("seat1.row", 2))
    script.carry(1, {"mean.2": None})
    assert watch(script, spoil=dim)[-1].gone == {"mean.2": "seat1.row"}
