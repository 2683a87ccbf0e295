"""Puts a game's illustrated rules into one language, in the shapes that the pages draw."""

from collections.abc import Mapping, Sequence

from companion.games.game import Setup
from companion.games.rulebook import Rule, mat_name
from companion.games.shelf import find_game
from companion.table.layout import Mat, Placement
from companion.table.side_plan import side_plan
from companion.wording import Words
from web import views

# What fits in every game from 45 cm at 1920 pixels: see "How many players fit" in docs/building.md.
MOST_FROM_THE_SIDE = 3


def chapters(setup: Setup, words: Words) -> list[views.Chapter]:
    return [
        views.Chapter(words(title), tuple(rule_view(rule, setup, words) for rule in rules))
        for title, rules in find_game(setup.game).rulebook_for(setup).chapters()
    ]


def rule_view(rule: Rule, setup: Setup, words: Words) -> views.Rule:
    picture = tuple(
        views.Group(
            tuple(views.Shown(piece.face, words(piece.label), piece.buried) for piece in group.pieces),
            words(group.caption) if group.caption else "",
            group.style,
            group.follows,
        )
        for group in rule.picture
    )
    if not rule.shows_mats:
        return views.Rule(words(rule.text), picture)
    game = find_game(setup.game)
    layout = game.layout_for(setup)
    needed = [mat for mat in layout.mats if game.needs_mat(setup, mat.seat)]
    above, side = _mats(needed, layout.arrangement(setup.players), words), None
    if setup.players <= MOST_FROM_THE_SIDE:
        plan = side_plan(layout, setup.players)
        side = views.SidePlan(_mats(needed, plan.places, words), plan.stand().at)
    return views.Rule(words(rule.text), picture, above, side)


def _mats(mats: Sequence[Mat], places: Mapping[str, Placement], words: Words) -> tuple[views.Mat, ...]:
    return tuple(
        views.Mat(words(mat_name(mat.id)), mat.seat, *places[mat.id], *mat.size_mm)
        for mat in mats
        if mat.id in places
    )
