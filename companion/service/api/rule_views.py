"""Puts a game's illustrated rules into one language, in the shapes that the pages draw."""

from companion.games.game import Setup
from companion.games.rulebook import Rule, mat_name
from companion.games.shelf import find_game
from companion.wording import Words
from web import views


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
    return views.Rule(words(rule.text), picture, _mats(setup, words) if rule.shows_mats else ())


def _mats(setup: Setup, words: Words) -> tuple[views.Mat, ...]:
    """The newest edition's mats, as they may lie on the table."""
    game = find_game(setup.game)
    layout = game.layout_for(setup, game.layouts[-1].edition)
    places = layout.arrangement(setup.players)
    return tuple(
        views.Mat(words(mat_name(mat.id)), mat.seat, *places[mat.id], *mat.size_mm)
        for mat in layout.mats
        if mat.id in places
    )
