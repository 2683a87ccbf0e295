"""The speaker with the real Piper, and how soon it starts. Run it with `scripts/check-real piper`."""

import sys
import time
import wave
from contextlib import closing
from io import BytesIO
from pathlib import Path

from hardware.speaker import Speaker

SENTENCES = (
    "Mia scores two points.",
    "It is Ben's turn: plant the first card.",
    "Grandma takes three cards with a seven.",
)


def main(voices):
    played = []
    with closing(Speaker(100, "default", voices)) as speaker:
        speaker._player = lambda: ["none"]
        speaker._play = lambda wav: played.append((time.monotonic(), wav))
        speaker._piper.speech("Hello.", "en")[0].result(120)
        for text in SENTENCES:
            starts = []
            for _ in ("new", "prepared"):
                played.clear()
                began_s = time.monotonic()
                speaker.say(text, "en")
                assert speaker.wait(120)
                wavs = [wav.result(120) for wav in speaker._piper.speech(text, "en")]
                voice = "Piper" if played[0][1] == wavs[0] else "espeak-ng"
                starts.append(f"{1000 * (played[0][0] - began_s):.0f} ms by {voice}")
            with wave.open(BytesIO(played[0][1])) as file:
                assert voice == "Piper" and 0.5 < file.getnframes() / file.getframerate() < 6
            print(f"ok: {text} New: {starts[0]}. Prepared: {starts[1]}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
