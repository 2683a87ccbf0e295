"""Why the result of a recording may be wrong: what the referee doubts, and what does not fit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from companion.games.shelf import GAME_IDS, find_game
from companion.kit.catalogue import SECOND_TAG, entries
from companion.match.hindrances import MISLEADING
from companion.match.match import Match
from companion.referee.referee import Press
from companion.table.evidence import MS, SECOND, Sighting
from companion.table.sight import flaw_of_the_whole_picture
from companion.wording import Phrase, say

# A verdict is logged at the time of the first of the presses that it is about.
_VERDICT_WITHIN_MS = 1000
# People bring a new piece into view every few seconds. Far more often, and the film is too fast.
_MOST_ARRIVALS_A_SECOND = 2
_ENOUGH_ARRIVALS = 10
_SHORTEST_FILM_NS = SECOND
_ENOUGH_PRESSES = 3
_NAMED = 5


@dataclass
class Seen:
    """What a recording showed, whatever the referee made of it."""

    frames: int = 0
    last_ns: int = 0
    period_ns: int = 0
    """Between the last two frames."""
    tags: set[str] = field(default_factory=set)
    arrivals: int = 0
    """Frames, after the first, with a tag that was never read before."""
    flaws: Counter[str | None] = field(default_factory=Counter)
    """In how many frames each flaw spoiled the whole picture. None stands for a good one."""
    presses: list[Press] = field(default_factory=list)
    late_presses: list[Press] = field(default_factory=list)
    """After the recording's end. They were not judged."""
    mismatch: bool = False
    """The table did not match the game, before the last questions got their best guesses."""

    def add(self, sighting: Sighting) -> None:
        texts = {tag.text for tag in sighting.reading.tags}
        self.arrivals += bool(self.frames and texts - self.tags)
        self.tags.update(texts)
        self.flaws[flaw_of_the_whole_picture(sighting.reading)] += 1
        self.frames, self.period_ns, self.last_ns = (
            self.frames + 1,
            sighting.at_ns - self.last_ns,
            sighting.at_ns,
        )

    def is_too_fast(self, *, rate_is_guessed: bool) -> bool:
        """Pieces appear faster than anybody plays. A guessed rate is doubted on less evidence."""
        fast = self.arrivals * SECOND > _MOST_ARRIVALS_A_SECOND * self.last_ns
        if rate_is_guessed:
            return fast or self.last_ns < _SHORTEST_FILM_NS
        return fast and self.arrivals >= _ENOUGH_ARRIVALS


def doubts_about(match: Match, seen: Seen, source: str, first_seq: int = 1) -> list[Phrase]:
    """`first_seq` is the first entry that the recording brought about."""
    names = _names_seen(seen)
    if not any(zone.located for zone in match.evidence.zones.values()):
        others = [game_id for game_id in GAME_IDS if game_id != match.game.id and names.get(game_id)]
        doubts = [say("common.no-mats", game=match.game.title, path=source)]
        doubts += [say("common.doubt.other-game", game=find_game(other).title) for other in others]
    else:
        doubts = [
            *_about_the_setup(match, names.get(match.game.id, set())),
            *_about_the_presses(match, seen),
            *doubts_about_the_score(match, first_seq, mismatched=seen.mismatch),
            *_about_the_first_move(match, first_seq),
        ]
    # A poor picture may well be read, so it is named only as the likely cause of other doubts.
    flaw = max(seen.flaws, key=seen.flaws.__getitem__, default=None)
    if doubts and flaw:
        doubts.append(say("referee.poor-picture", cause=say(f"referee.blind.{flaw}")))
    return doubts


def _names_seen(seen: Seen) -> dict[str, set[str]]:
    """The ids of faces and of mats' tags, by game."""
    names: dict[str, set[str]] = {}
    for entry in entries():
        if entry.tag in seen.tags:
            names.setdefault(entry.game.partition("/")[0], set()).add(entry.name.removesuffix(SECOND_TAG))
    return names


def _about_the_setup(match: Match, names: set[str]) -> Iterator[Phrase]:
    game, setup = match.game, match.header.setup
    mats = [mat for layout in game.layouts for mat in layout.mats]
    seats = {mat.seat for mat in mats if mat.seat and any(tag.id in names for tag in mat.tags)}
    if seats - set(setup.seats):
        yield say("common.doubt.more-seats", number=max(seats), players=setup.players)
    if unseen := {mat.seat for mat in mats if mat.seat in setup.seats} - seats:
        yield say("common.doubt.fewer-seats", number=min(seat or 0 for seat in unseen), players=setup.players)
    in_play = {piece.id for piece in game.pieces(setup)}
    strays = [
        face
        for piece in game.every_piece
        if piece.id not in in_play
        for face in piece.faces
        if face.id in names
    ]
    if strays:
        yield say("common.doubt.other-pieces", count=len(strays), piece=game.name_of(strays[0]))


def _about_the_presses(match: Match, seen: Seen) -> Iterator[Phrase]:
    if not match.outlook().takes_presses:
        return
    if not seen.presses and not seen.late_presses:
        yield say("common.doubt.no-presses")
    if seen.late_presses:
        yield say("common.doubt.late-presses", count=len(seen.late_presses))
    judged = [
        (entry.at_ms, seat)
        for entry in match.ledger.entries
        for seat in (entry.seat, *(runner.seat for runner in entry.photo_finish))
    ]
    unjudged = [
        press
        for press in seen.presses
        if not any(
            seat == press.seat and abs(at_ms - match.elapsed_ms(press.at_ns)) <= _VERDICT_WITHIN_MS
            for at_ms, seat in judged
        )
    ]
    if unjudged:
        yield say(
            "common.doubt.unjudged-presses",
            count=len(unjudged),
            times=_times([press.at_ns // MS for press in unjudged]),
        )
    verdicts = [standing.entry for standing in match.ledger.standing]
    if len(verdicts) >= _ENOUGH_PRESSES and all(entry.is_foul for entry in verdicts):
        yield say("common.doubt.all-presses-false")


def doubts_about_the_score(match: Match, first_seq: int = 1, *, mismatched: bool = False) -> list[Phrase]:
    """What the referee itself doubts, once a recording has ended. With none, it is sure."""
    outlook, new = match.outlook(), match.ledger.entries[first_seq - 1 :]
    moves = [standing.entry for standing in match.ledger.standing if standing.entry.seq >= first_seq]
    doubts = [prompt.text for prompt in outlook.prompts if prompt.code in MISLEADING]
    if outlook.doubted_seats:
        named = {prompt.code for prompt in outlook.prompts}
        doubts += [e.text for e in new if e.kind == "notice" and e.code in MISLEADING - named and e.text]
        doubts.append(say("referee.unconfirmed", seats=list(outlook.doubted_seats)))
    unchecked = [entry.at_ms for entry in moves if entry.unchecked]
    if unchecked and outlook.doubted_seats != ():
        doubts.append(say("common.doubt.unchecked", count=len(unchecked), times=_times(unchecked)))
    if asked := [
        entry.at_ms for entry in new if entry.kind == "question" and entry.seq not in match.cards.answered
    ]:
        doubts.append(say("common.doubt.guessed", count=len(asked), times=_times(asked)))
    if mismatched or outlook.mismatch:
        doubts.append(say("common.doubt.mismatch"))
    return doubts


def _about_the_first_move(match: Match, first_seq: int) -> Iterator[Phrase]:
    first_seat, new = match.header.setup.first_seat, match.ledger.entries
    moves = [standing.entry for standing in match.ledger.standing]
    if match.outlook().takes_presses or first_seq > 1:
        return
    acted = sorted([*moves, *(entry for entry in new if entry.kind == "foul")], key=lambda entry: entry.seq)
    starter = next((entry.seat for entry in acted if entry.seat), None)
    if starter is None:
        yield say("common.doubt.no-moves")
    elif starter != first_seat:
        yield say("common.doubt.first-seat", number=starter, expected=first_seat)


def _times(times_ms: Sequence[int]) -> str:
    named = ", ".join(f"{at_ms / 1000:.1f} s" for at_ms in times_ms[:_NAMED])
    return f"{named}, …" if len(times_ms) > _NAMED else named
