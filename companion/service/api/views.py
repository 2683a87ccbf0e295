"""Puts snapshots, boards and logs into one language, in the shapes that the pages draw."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import islice

import msgspec

from companion.games import display
from companion.games.shelf import find_game, has_part
from companion.log.entries import Entry, Header, Runner
from companion.service.api.rule_views import rule_view
from companion.service.play.seating import computer_id
from companion.service.play.snapshot import MatchSnapshot, Snapshot
from companion.wording import Words, say
from web import views

_LATEST_LINES = 3
# A refill may come one piece at a time.
_RECENT_LINES = 12


def words_for(header: Header | None, language: str) -> Words:
    return Words(language, [player.name for player in header.players] if header else ())


def view(snapshot: Snapshot, language: str, *, named: bool = True) -> views.View:
    match, check = snapshot.match, snapshot.deck_check
    words = words_for(match.header if match and named else None, language)
    return views.View(
        play=_play(match, words) if match else None,
        camera=snapshot.camera,
        buzzers=snapshot.buzzers,
        troubles=tuple(views.Trouble(code, words(text)) for code, text in snapshot.troubles),
        announcements=tuple(
            views.Announcement(said.id, words(said.text), said.sound) for said in snapshot.announcements
        ),
        speaker=snapshot.speaker,
        volume=snapshot.volume,
        spoken_language=snapshot.spoken_language,
        pairing=snapshot.pairing,
        deck_check=views.DeckCheck(check.game, check.total, shown(check.pieces, words)) if check else None,
        recording=snapshot.recording,
        recording_left_s=snapshot.recording_left_s,
        recording_bytes=snapshot.recording_bytes,
        wired_seats=snapshot.wired_seats,
        can_shut_down=snapshot.can_shut_down,
        stored=snapshot.stored,
        saved=snapshot.saved,
    )


def players(header: Header, words: Words) -> tuple[views.Player, ...]:
    ids = {seat: computer_id(computer) for seat, computer in header.setup.computer_seats.items()}
    return tuple(
        views.Player(words.player(seat), one.animal, one.colour, one.head_start_ms, ids.get(seat, one.id))
        for seat, one in enumerate(header.players, 1)
    )


def shown(pieces: Iterable[display.Shown], words: Words) -> tuple[views.Shown, ...]:
    return tuple(views.Shown(piece.face, words(piece.label), piece.buried) for piece in pieces)


def board(given: display.Board, words: Words, prompts: Sequence[display.Prompt] = ()) -> views.Board:
    meant = {spot for prompt in prompts for spot in (*prompt.spots, (prompt.zone, None))}
    zones = (
        views.Zone(
            zone.name,
            words(zone.title),
            tuple(
                views.Shown(piece.face, words(piece.label), piece.buried, (zone.name, at) in meant)
                for at, piece in enumerate(zone.pieces)
            ),
            zone.seat,
            zone.style,
            zone.count,
            words(zone.note) if zone.note else None,
            (zone.name, None) in meant,
        )
        for zone in given.zones
    )
    hints = (
        views.Hint(words(hint.label), words(hint.text), shown(hint.pieces, words)) for hint in given.hints
    )
    facts = tuple(map(words, given.facts))
    return views.Board(
        words(given.headline), tuple(zones), given.active_seat, facts, given.teams, tuple(hints)
    )


def forms(given: Iterable[display.Form], words: Words) -> tuple[views.Form, ...]:
    def field(one: display.Field) -> views.Field:
        choices = tuple(
            views.Choice(choice.value, words(choice.label), choice.face, choice.spot, dict(choice.implies))
            for choice in one.choices
        )
        return views.Field(one.name, words(one.label), choices, one.least, one.most, one.repeats)

    return tuple(
        views.Form(form.id, words(form.title), tuple(map(field, form.fields)), form.at_hand) for form in given
    )


def lines(
    entries: Sequence[Entry], pictured: Set[int], words: Words, *, fouls: bool = True
) -> Iterator[views.Line]:
    """The newest first. What the referee revised by itself was never more than a guess, and is left out."""
    taken_back: set[int] = set()
    revised: set[int] = set()
    final: set[int] = set()
    finishes: dict[int, tuple[Runner, ...]] = {}
    # Nobody acts after the last move, so nothing makes it final.
    over = bool(entries and entries[-1].winners)
    for entry in reversed(entries):
        # A press that came in after the verdict is logged later, with the fuller photo finish.
        finish = finishes.setdefault(entry.at_ms, entry.photo_finish) if entry.photo_finish else ()
        if _confirms_a_guess(entry):
            # The move is listed once, as it was confirmed, and without the question that followed it.
            seat, since = entries[entry.refers_to[0] - 1].seat, entries[entry.refers_to[0] : entry.seq]
            asked = [other.seq for other in since if (other.kind, other.seat) == ("question", seat)]
            revised.update(entry.refers_to, [entry.seq], asked[:1])
        elif entry.kind == "retraction":
            (revised if entry.code == "revised" else taken_back).update(entry.refers_to)
        elif entry.kind == "commit":
            final.update(entry.refers_to)
        else:
            # What a correction played again is listed once.
            revised.update(entry.refers_to if entry.code != "corrected" else ())
        if entry.text is None or entry.seq in revised:
            continue
        stands = entry.kind in ("move", "adjustment") and entry.seq not in taken_back
        yield views.Line(
            seq=entry.seq,
            kind=entry.kind,
            text=words(entry.text),
            at_ms=entry.at_ms,
            scores=entry.scores,
            seat=entry.seat,
            code=entry.code,
            stands=stands,
            provisional=stands and entry.provisional and entry.seq not in final and not over,
            let_stand=fouls and entry.let_stand and not entry.unchecked,
            unchecked=entry.unchecked,
            by_hand=entry.by_hand,
            photo_finish=tuple(views.Runner(*msgspec.structs.astuple(one)) for one in finish),
            picture=entry.at_ms if entry.photo_finish and entry.at_ms in pictured else None,
        )


def _confirms_a_guess(entry: Entry) -> bool:
    said = entry.text.values if entry.code == "corrected" and entry.refers_to and entry.text else {}
    return "replacement" in said and said["replacement"] == said["move"]


def _play(match: MatchSnapshot, words: Words) -> views.Play:
    setup, outlook = match.header.setup, match.outlook
    game = find_game(setup.game)
    standing = (
        line
        for line in lines(match.entries, match.pictured, words, fouls=not match.header.setup.just_keeps_score)
        if line.stands
    )
    recent = list(islice(standing, _RECENT_LINES))
    action = next((line for line in recent if line.seat is not None), None)
    lesson = match.lesson
    return views.Play(
        id=match.header.id,
        game=game.id,
        title=words(game.title),
        players=players(match.header, words),
        options=setup.options,
        seq=match.seq,
        head=match.head,
        scores=match.scores,
        score_texts=tuple(words(say(f"{game.id}.score", count=score)) for score in match.scores),
        winners=match.winners,
        board=board(outlook.board, words, outlook.prompts),
        prompts=tuple(
            _prompt(*pair, match, words) for pair in zip(match.prompt_ids, outlook.prompts, strict=True)
        ),
        latest=tuple(reversed(recent[:_LATEST_LINES])),
        clips=match.clipped,
        card_question=words(outlook.card_question.text) if outlook.card_question else None,
        aid=tuple(map(words, game.aid(setup))),
        mismatch=outlook.mismatch,
        takes_presses=outlook.takes_presses,
        live_seats=outlook.live_seats,
        countdown=outlook.countdown,
        first_seat=setup.first_seat,
        resumed=match.resumed,
        last_action=action if recent and action is not recent[0] else None,
        lesson=views.Lesson(lesson.number, rule_view(lesson.rule, setup, words), lesson.steps)
        if lesson
        else None,
        earlier_lesson=match.earlier_lesson,
        starter_mats=match.starter_mats,
        clock_s=outlook.clock_s,
        whole_run=match.whole_run,
        press_label=words(say(f"{game.id}.press")) if outlook.takes_presses else "",
        can_end_early=game.early_end is not None and bool(recent) and not match.winners,
        by_hand=not has_part(game.id, "watching"),
        gives_hints=game.legal_moves is not None,
        hides_hands=game.hides_hands(setup),
        longer=dict(game.longer(setup)),
        correction=words(match.correction) if match.correction else None,
    )


def fixes(given: Iterable[display.Fix], words: Words) -> tuple[views.Fix, ...]:
    return tuple(
        views.Fix(shown([fix.piece], words)[0], words(fix.source), words(fix.target)) for fix in given
    )


def _prompt(prompt_id: str, prompt: display.Prompt, match: MatchSnapshot, words: Words) -> views.Prompt:
    said = (e.seq for e in reversed(match.entries) if (e.code, e.seat) == (prompt.code, prompt.seat))
    seq = next(said, None) if match.clipped and prompt.kind != "step" else None
    return views.Prompt(
        prompt_id,
        prompt.kind,
        prompt.code,
        words(prompt.text),
        prompt.seat,
        fixes(prompt.fixes, words),
        forms(prompt.actions, words),
        prompt.best_guess,
        prompt.zone,
        prompt.urgent or prompt.kind in ("foul", "question"),
        clip=seq if seq in match.clipped else None,
    )
