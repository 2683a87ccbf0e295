"""What people have printed must go on meaning what it meant."""

import json
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path

import pytest

from companion.games.shelf import GAME_IDS, find_game, set_up
from companion.kit.catalogue import CAMERA_TEST, CATALOGUE_FILE, entries, every_tag, parse, tag_names
from companion.kit.extend_catalogue import extend, names_to_tag
from companion.log.entries import Header, Player
from companion.match.match import Match
from companion.table.evidence import SECOND, Sighting
from vision.photo import load_photo
from vision.reader import TagReader
from vision.tag import tag_modules

RELEASED = json.loads((Path(__file__).parents[2] / "fixtures/kit/printed-1.json").read_text())


def digest(some_entries):
    lines = (" ".join(entry).encode() + tag_modules(entry.tag).tobytes() for entry in some_entries)
    return sha256(b"".join(lines)).hexdigest()


def geometry(game_id):
    layout = find_game(game_id).layouts[0]
    things = {**{mat.id: mat for mat in layout.mats}, **layout.shapes, "back": layout.back}
    return json.loads(json.dumps({name: asdict(thing) for name, thing in things.items() if thing}))


def test_released_tags_keep_their_meaning_and_their_modules():
    assert digest(entries()[: RELEASED["tags"]]) == RELEASED["tags_sha256"]


@pytest.mark.parametrize("game", GAME_IDS)
def test_released_mats_and_pieces_keep_their_geometry(game):
    now = geometry(game)
    for name, released in RELEASED["geometry"][game].items():
        assert {key: now[name][key] for key in released} == released, name


def second_edition():
    """A checksum of the size and tags of each of its mats."""
    sums = {}
    for layout in (each for game in GAME_IDS for each in find_game(game).layouts if each.edition == 2):
        for mat in layout.mats:
            places = mat.size_mm, [(tag.id, tag.centre) for tag in mat.tags]
            sums[mat.id] = sha256(json.dumps(places).encode()).hexdigest()[:12]
    return sums


def test_the_second_editions_tags_keep_their_meaning_and_their_places():
    printed = json.loads((Path(__file__).parents[2] / "fixtures/kit/printed-2.json").read_text())
    assert digest(entries()[: printed["tags"]]) == printed["tags_sha256"]
    assert printed["mats"].items() <= second_edition().items()


@pytest.mark.parametrize("game", GAME_IDS)
@pytest.mark.parametrize("edition", [1, 2])
def test_a_kit_as_its_release_drew_it_is_seen_as_that_release_saw_it(game, edition):
    """The pictures are simulated."""
    folder = Path(__file__).parents[2] / "fixtures/kit"
    reading = TagReader(every_tag()).read(load_photo(folder / f"{game}-{edition}.webp"))
    match = Match(Header("m", set_up(game, 3), (Player(),) * 3))
    for frame in range(12):
        match.see(Sighting(frame * SECOND // 10, reading))
    zones = match.evidence.zones.values()
    lying = {zone.name: [placed.face.id for placed in zone.pieces] for zone in zones if zone.pieces}
    assert lying == json.loads((folder / f"tables-{edition}.json").read_text())[game]


@pytest.mark.parametrize("game", [*GAME_IDS, CAMERA_TEST])
def test_every_face_and_mat_tag_has_one_tag(game):
    names = list(tag_names(game, 1).values())
    assert len(set(names)) == len(names)
    assert set(names_to_tag(game)) <= set(names)


def test_no_text_is_used_twice():
    assert len(set(every_tag())) == len(every_tag())


def test_extending_appends_only_what_is_missing(tmp_path):
    *kept, lost = CATALOGUE_FILE.read_text().splitlines(keepends=True)
    path = tmp_path / "catalogue.txt"
    path.write_text("".join(kept))
    (new,) = extend(path)
    assert [new.game, new.name] == lost.split()[1:]
    assert parse(path.read_text()) == (*entries()[:-1], new)


def test_another_format_is_refused():
    with pytest.raises(ValueError, match="format 2"):
        parse("format 2\n")
