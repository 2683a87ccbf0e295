"""A simulated game as a video that `companion watch` reads."""

from fractions import Fraction
from pathlib import Path

import av

from companion.simulation.camera.film import Film
from companion.simulation.camera.rooms import optics_of
from companion.simulation.series import SeenGame
from companion.simulation.stage import Stage

# The quickest encoding, and fine enough to keep the sensor's noise.
_ENCODER = {"preset": "ultrafast", "crf": "20"}


def write_video(path: Path, game: SeenGame) -> Path:
    """H.264 in MP4. Gives the file beside it, which has the presses."""
    script, stage = game.script, Stage(game.script, game.seed)
    optics = optics_of(script, game.seed, game.size, game.height_mm)
    film, rate = Film(script.setup, optics, game.seed, edition=script.edition), Fraction(f"{game.fps:.3f}")
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate, _ENCODER)
        (stream.width, stream.height), stream.pix_fmt = optics.size, "yuv420p"
        for index in range(int(stage.seconds * game.fps) + 1):
            seconds = index / game.fps
            frame = av.VideoFrame.from_ndarray(film.frame(stage.at(seconds), seconds), format="gray")
            frame.pts, frame.time_base = index, 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    presses = path.with_suffix(".presses.csv")
    rows = "".join(f"{boom.at_s:.6f},{boom.seat}\n" for boom in sorted(script.booms))
    presses.write_text(f"seconds,seat\n{rows}", encoding="utf-8")
    return presses
