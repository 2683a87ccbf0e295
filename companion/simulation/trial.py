"""Plays a script through a real match, and scores the referee against what the bots really did."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from random import Random

from companion.kit.catalogue import every_tag
from companion.log.entries import Entry, Header, Player
from companion.match.match import Match
from companion.referee.referee import Press
from companion.simulation.optics import Optics
from companion.simulation.scene import Scene
from companion.simulation.script import Script
from companion.simulation.sighted import Eye
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Sighting
from vision.live import LiveReader
from vision.reading import Reading

DROPPED_FRAMES = 0.03
# Presses overtake frames, which take this long to read.
FRAME_DELAY_S = 0.06

Camera = Callable[[Scene, float], Reading]


@dataclass
class Tally:
    games: int = 0
    exact_scores: int = 0
    silently_wrong: int = 0
    """Wrong scores with no question asked, no foul left standing, and no unchecked move at a wrong seat."""
    moves: int = 0
    false_fouls: int = 0
    fouls_staged: int = 0
    fouls_caught: int = 0
    questions: int = 0
    presses: int = 0
    wrong_verdicts: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


def new_match(script: Script) -> Match:
    return Match(Header("trial", script.setup, tuple(Player() for _ in script.setup.seats)))


def by_geometry(stage: Stage, seed: int = 0, *, flawless: bool = False) -> Camera:
    return Eye(stage.script.setup, stage.mats, seed, flawless=flawless).see


def through_pixels(stage: Stage, seed: int = 0) -> Camera:
    """Some family's room, filmed and read."""
    from companion.simulation.film import Film  # Brings in the whole PDF stack.

    film, reader = Film(stage.script.setup, Optics.random(Random(seed)), seed), LiveReader(every_tag())
    return lambda scene, seconds: reader.read(film.frame(scene, seconds))


def events(stage: Stage, camera: Camera, fps: float, seed: int = 0) -> Iterator[Sighting | Press]:
    """Sightings and presses in the order in which they would arrive, timed from 0."""
    random = Random(seed)
    booms = sorted(stage.script.booms, reverse=True)
    for index in range(int(stage.seconds * fps) + 1):
        seconds = index / fps
        while booms and booms[-1].at_s <= seconds + FRAME_DELAY_S:
            boom = booms.pop()
            yield Press(boom.seat, round(boom.at_s * SECOND))
        if index == 0 or random.random() >= DROPPED_FRAMES:
            yield Sighting(round(seconds * SECOND), camera(stage.at(seconds), seconds))


def play(stage: Stage, camera: Camera, fps: float, seed: int = 0) -> Match:
    """Nobody touches a phone, so each question gets its best guess."""
    match = new_match(stage.script)
    for event in events(stage, camera, fps, seed):
        if isinstance(event, Press):
            match.press(event)
        else:
            match.see(event)
    match.finish()
    return match


def score(script: Script, match: Match) -> Tally:
    entries = match.ledger.entries
    called = [entry for entry in entries if entry.is_foul]
    questions = sum(entry.kind == "question" for entry in entries)
    pairs = enumerate(zip(match.ledger.scores, script.scores, strict=True), 1)
    wrong = {seat for seat, (counted, true) in pairs if counted != true}
    unchecked = {done.entry.seat for done in match.ledger.standing if done.entry.unchecked}
    warned = questions or match.outlook().mismatch or unchecked & {*wrong, None}

    def during(entry: Entry, start_s: float, end_s: float) -> bool:
        return start_s * 1000 - 1 <= entry.at_ms <= end_s * 1000 + 1

    return Tally(
        games=1,
        exact_scores=not wrong,
        silently_wrong=bool(wrong) and not warned,
        moves=script.moves,
        false_fouls=sum(not any(during(entry, *foul[1:]) for foul in script.fouls) for entry in called),
        fouls_staged=len(script.fouls),
        fouls_caught=sum(any(during(entry, *foul[1:]) for entry in called) for foul in script.fouls),
        questions=questions,
        presses=len(script.booms),
        wrong_verdicts=sum(
            verdict_on(boom.seat, boom.at_s, entries) != boom.verdict for boom in script.booms
        ),
    )


def verdict_on(seat: int, at_s: float, entries: list[Entry]) -> str:
    for entry in entries:
        if entry.kind == "move" and entry.seat == seat and abs(entry.at_ms - at_s * 1000) <= 1:
            return "false" if entry.is_foul else "true"
    return "none"
