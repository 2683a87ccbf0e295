"""Plays a script through a real match, and scores the referee against what the bots really did."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from random import Random

from companion.kit.catalogue import every_tag
from companion.log.entries import Entry, Header, Player
from companion.match.doubts import doubts_about_the_score
from companion.match.match import Match
from companion.referee.referee import Press
from companion.simulation.camera.rooms import optics_of
from companion.simulation.camera.sighted import Eye
from companion.simulation.scene import Scene
from companion.simulation.scoring import judging
from companion.simulation.script import Script
from companion.simulation.stage import Stage
from companion.table.evidence import SECOND, Sighting
from companion.table.side_plan import HEIGHT_MM
from vision.live import LiveReader
from vision.reading import Reading

__all__ = ["Tally"]

DROPPED_FRAMES = 0.03
# Presses overtake frames, which take this long to read.
FRAME_DELAY_S = 0.06

Camera = Callable[[Scene, float], Reading]


@dataclass
class Tally:
    """How well the referee did in simulated games.

    Counts with nobody answering, unless a name ends in `answered`. docs/simulation.md defines each.
    """

    games: int = 0
    exact_scores: int = 0
    silently_wrong: int = 0
    """Wrong scores with no warning that concerns the wrong move."""
    moves: int = 0
    false_fouls: int = 0
    fouls_staged: int = 0
    fouls_caught: int = 0
    questions: int = 0
    presses: int = 0
    wrong_verdicts: int = 0
    falsely_accused: int = 0
    """Games with any false foul, answered or not."""
    misnamed_fouls: int = 0
    """Those of the false fouls that blamed a guilty seat for the wrong rule."""
    fouls_visible: int = 0
    visible_caught: int = 0
    wrong_winners: int = 0
    unfinished: int = 0
    wrong_score_seconds: int = 0
    notices: int = 0
    """At a legal table."""
    exact_answered: int = 0
    wrong_winners_answered: int = 0
    questions_answered: int = 0
    sure: int = 0
    """Games that needed no question, and whose scores the referee did not doubt."""
    wrong_though_sure: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


def new_match(script: Script) -> Match:
    return Match(Header("trial", script.setup, tuple(Player() for _ in script.setup.seats)))


def by_geometry(
    stage: Stage,
    seed: int = 0,
    size: tuple[int, int] | None = None,
    height_mm: float = HEIGHT_MM,
    *,
    flawless: bool = False,
) -> Camera:
    script = stage.script
    optics = optics_of(script, seed, size, height_mm) if script.has_height else None
    return Eye(script.setup, stage.mats, seed, flawless=flawless, edition=script.edition, optics=optics).see


def through_pixels(
    stage: Stage, seed: int = 0, size: tuple[int, int] | None = None, height_mm: float = HEIGHT_MM
) -> Camera:
    """Some family's room, filmed and read."""
    from companion.simulation.camera.film import Film  # Brings in the whole PDF stack.

    script, reader = stage.script, LiveReader(every_tag())
    film = Film(script.setup, optics_of(script, seed, size, height_mm), seed, edition=script.edition)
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
    return play_events(stage.script, events(stage, camera, fps, seed))


def play_events(script: Script, arriving: Iterable[Sighting | Press]) -> Match:
    match = new_match(script)
    for event in arriving:
        if isinstance(event, Press):
            match.press(event)
        else:
            match.see(event)
    match.finish()
    return match


def score(script: Script, match: Match, answered: Match | None = None) -> Tally:
    """In `match` nobody answered. `answered` is the same game with truthful answers."""
    answered = answered or match
    entries, fouls = match.ledger.entries, script.fouls
    called, false = judging.accusations(match), judging.false_accusations(script, match)
    caught = [foul for foul in fouls if any(judging.catches(entry, foul) for entry in called)]
    notices = (entry for entry in entries if entry.kind == "notice")
    sure = not doubts_about_the_score(match)
    return Tally(
        games=1,
        exact_scores=int(match.ledger.scores == script.scores),
        silently_wrong=int(judging.is_silently_wrong(script, match, answered)),
        moves=script.moves,
        false_fouls=len(false),
        fouls_staged=len(fouls),
        fouls_caught=len(caught),
        questions=sum(entry.kind == "question" for entry in entries),
        presses=len(script.booms),
        wrong_verdicts=sum(
            verdict_on(boom.seat, boom.at_s, entries) != boom.verdict for boom in script.booms
        ),
        falsely_accused=int(bool(false or judging.false_accusations(script, answered))),
        misnamed_fouls=sum(any(judging.blames_its_seat(entry, foul) for foul in fouls) for entry in false),
        fouls_visible=sum(foul.visible for foul in fouls),
        visible_caught=sum(foul.visible for foul in caught),
        wrong_winners=int(judging.has_wrong_winners(script, match)),
        unfinished=int(not match.ledger.winners),
        wrong_score_seconds=judging.wrong_score_seconds(script, match),
        notices=sum(not any(judging.during(entry, foul) for foul in fouls) for entry in notices),
        exact_answered=int(answered.ledger.scores == script.scores),
        wrong_winners_answered=int(judging.has_wrong_winners(script, answered)),
        questions_answered=sum(entry.kind == "question" for entry in answered.ledger.entries),
        sure=int(sure),
        wrong_though_sure=int(sure and match.ledger.scores != script.scores),
    )


def verdict_on(seat: int, at_s: float, entries: list[Entry]) -> str:
    for entry in entries:
        if entry.kind == "move" and entry.seat == seat and abs(entry.at_ms - at_s * 1000) <= 1:
            return "false" if entry.is_foul else "true"
    return "none"
