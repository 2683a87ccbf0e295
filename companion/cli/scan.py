"""`companion scan`: what is in these photos."""

import io
import json
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from PIL import Image

from companion.cli import USER_MISTAKE
from companion.cli.options import json_option
from companion.cli.output import write_files
from companion.doctor.aiming import Judgement, judge_picture
from companion.errors import CompanionError
from companion.kit.catalogue import CAMERA_TEST, every_tag, tag_names
from companion.kit.editions import Seen
from companion.table.layout import Rect
from companion.user_files.photos import open_photo
from companion.wording import Words, say
from vision.annotation import Mark, annotated
from vision.photo import load_colour_photo
from vision.reader import TagReader
from vision.reading import Reading

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
PIECE_RGB, MAT_RGB, ZONE_RGB, FLAW_RGB = (0, 130, 60), (20, 80, 200), (110, 160, 240), (210, 30, 30)


@click.command("scan")
@click.argument("images", nargs=-1, required=True, metavar="IMAGE...")
@click.option(
    "--annotate",
    type=click.Path(path_type=Path),
    help="Save the photo with what was found drawn on it: a .jpg or .png file, or a folder for several.",
)
@json_option
def command(images: tuple[str, ...], annotate: Path | None, as_json: bool) -> None:
    """List the pieces and mats in photos, of any game.

    It reads JPEG, HEIC, AVIF, PNG, WebP, TIFF, BMP, GIF and PNM, up to 80 megapixels.
    """
    pictures = _picture_paths(images, annotate) if annotate else {}
    reader = TagReader(every_tag())
    failed = False
    for name in images:
        try:
            grey = open_photo(Path(name))
        except CompanionError as error:
            click.echo(_printable(str(error)), err=True)
            failed = True
            continue
        started = time.perf_counter()
        reading = reader.read(grey)
        read_ms = (time.perf_counter() - started) * 1000
        judgement = judge_picture(reading)
        report = _report(name, read_ms, reading, judgement)
        click.echo(json.dumps(report) if as_json else "\n".join(map(_printable, _lines(report))))
        if annotate:
            _save_picture(Path(name), pictures[name], reading, judgement.seen)
    if failed:
        raise click.exceptions.Exit(USER_MISTAKE)


def _report(name: str, read_ms: float, reading: Reading, judgement: Judgement) -> dict[str, Any]:
    pieces = []
    for seen in judgement.seen:
        for piece in sorted(seen.pieces, key=lambda piece: (piece.zone or "~", piece.tag.centre)):
            text, (x, y) = seen.first_tag(piece)
            pieces.append(
                {
                    "tag": text,
                    "game": seen.game,
                    "edition": seen.layout.edition,
                    "shows": dict(piece.face.shows),
                    # The reader counts from the middle of the first pixel, and this from the corner.
                    "x": round(x + 0.5, 1),
                    "y": round(y + 0.5, 1),
                    "zone": piece.zone,
                }
            )
    return {
        "image": name,
        "read_ms": round(read_ms, 1),
        "mats": sorted(mat for seen in judgement.seen for mat in seen.poses),
        "pieces": pieces,
        "camera_test": len(judgement.test_tags),
        "recommended_edition": judgement.edition,
        "foreign": list(reading.foreign),
        "advice": [{"code": advice.code, "text": Words()(advice.text)} for advice in judgement.advice],
    }


def _lines(report: Mapping[str, Any]) -> Iterator[str]:
    words = Words()
    pieces, mats = (
        say("picture.pieces", count=len(report["pieces"])),
        say("picture.mats", count=len(report["mats"])),
    )
    yield words(
        say("picture.summary", path=report["image"], pieces=pieces, mats=mats, ms=round(report["read_ms"]))
    )
    yield from (f"  {mat}" for mat in report["mats"])
    for piece in report["pieces"]:
        shows = ", ".join(
            name if value is True else f"{name} {value}" for name, value in piece["shows"].items() if value
        )
        zone = piece["zone"] or words(say("picture.off-mats"))
        yield f"  {piece['game']:<12} {zone:<16} {shows:<32} ({piece['x']:.0f}, {piece['y']:.0f})"
    if report["camera_test"]:
        yield "  " + words(
            say("picture.camera-test", read=report["camera_test"], printed=len(tag_names(CAMERA_TEST, 1)))
        )
    if edition := report["recommended_edition"]:
        yield "  " + words(say(f"page.aim.edition.{edition}"))
    yield from ("  " + words(say("picture.foreign", text=text)) for text in report["foreign"])
    yield from ("  " + advice["text"] for advice in report["advice"])


def _printable(line: str) -> str:
    """File names and foreign QR codes may hold anything, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)


def _picture_paths(images: tuple[str, ...], target: Path) -> dict[str, Path]:
    if target.suffix.lower() in PICTURE_SUFFIXES and not target.is_dir():
        if len(images) > 1:
            raise CompanionError(say("picture.needs-folder", path=str(target)))
        paths = {images[0]: target}
    else:
        paths = {}
        for number, name in enumerate(images, 1):
            path = target / f"{Path(name).stem[:100]}.scan.jpg"
            paths[name] = path.with_stem(f"{path.stem}-{number}") if path in paths.values() else path
    photos = {Path(name).resolve() for name in images}
    for path in paths.values():
        if path.resolve() in photos:
            raise CompanionError(say("picture.would-overwrite", path=str(path)))
    return paths


def _save_picture(photo: Path, path: Path, reading: Reading, surveys: Sequence[Seen]) -> None:
    picture = annotated(load_colour_photo(photo), _marks(reading, surveys))
    encoded = io.BytesIO()
    picture.save(encoded, Image.registered_extensions()[path.suffix.lower()], quality=88)
    write_files({path: encoded.getvalue()}, make_folders=True)


def _marks(reading: Reading, surveys: Sequence[Seen]) -> Iterator[Mark]:
    for found in surveys:
        for mat, pose in found.mats:
            yield from (Mark(pose.outline(zone.box), ZONE_RGB) for zone in mat.zones)
            yield Mark(pose.outline(Rect(0, 0, *mat.size_mm)), MAT_RGB, mat.id)
        yield from (Mark(piece.tag.corners, PIECE_RGB, piece.face.id) for piece in found.pieces)
    for flaw in reading.flaws:
        if flaw.box:
            left, top, right, bottom = flaw.box
            yield Mark([(left, top), (right, top), (right, bottom), (left, bottom)], FLAW_RGB, flaw.code)
