"""Which staged fouls the camera could see. Only the script and the geometry decide, never the referee."""

from companion.simulation.camera.cover import Papers, covered_share
from companion.simulation.scene import Scene
from companion.simulation.script import StagedFoul
from companion.simulation.stage import Stage

STEP_S = 0.25
# A piece was seen if one of its tags was free for this long in all: three frames of the slowest camera.
SEEN_S = 0.75
# A tag is free if no more than this share of it is covered.
FREE_SHARE = 0.24
# How long before a foul, and for how long into one that stays, its pieces are looked for.
BEFORE_S, DURING_S = 20.0, 10.0


def mark_visible(stage: Stage) -> None:
    """Set `visible` on each foul of the stage's script."""
    papers, fouls = Papers(stage.script.setup, stage.script.edition), stage.script.fouls
    fouls[:] = [foul._replace(visible=_is_visible(foul, stage, papers)) for foul in fouls]


def _is_visible(foul: StagedFoul, stage: Stage, papers: Papers) -> bool:
    spans = (
        (foul.before, foul.start_s - BEFORE_S, foul.start_s),
        (foul.after, foul.start_s, min(foul.end_s, foul.start_s + DURING_S)),
    )
    for pieces, start_s, end_s in spans:
        stage.at(start_s)
        # During the foul, a piece counts only once it has left the place where it lay.
        old = {piece: stage.where(piece) for piece in pieces if start_s == foul.start_s}
        wanted_s, seconds = dict.fromkeys(pieces, SEEN_S), start_s
        while wanted_s and seconds <= end_s:
            scene = stage.at(seconds)
            for piece in list(wanted_s):
                moved = stage.where(piece) is None or stage.where(piece) != old.get(piece)
                wanted_s[piece] -= STEP_S * (moved and _shows(piece, scene, stage, papers))
                if wanted_s[piece] <= 0:
                    del wanted_s[piece]
            seconds += STEP_S
        if wanted_s:
            return False
    return True


def _shows(piece: str, scene: Scene, stage: Stage, papers: Papers) -> bool:
    lying = stage.where(piece)
    if lying is None:
        return any(carried.name == piece for carried in scene.carried)
    if lying.name != piece and piece in papers:
        return False  # A card that lies face down.
    paper = papers.lay(lying)
    above = [papers.lay(other) for other in (*scene.pieces[scene.pieces.index(lying) + 1 :], *scene.carried)]
    return any(covered_share(code, above, scene.capsules()) <= FREE_SHARE for code in paper.codes)
