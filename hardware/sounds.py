"""The table's few sounds, made from plucked notes."""

import io
import wave

import numpy as np

RATE_HZ = 22_050
# A note that starts or stops at once clicks.
RAMP_S = 0.005

# Each note is a pitch in Hz and a length in ms.
TUNES = {
    "boom": ((196, 70), (131, 90), (98, 380)),
    "taler": ((988, 80), (1319, 300)),
    "turn": ((587, 110), (784, 220)),
    "foul": ((392, 170), (311, 330)),
    "tick": ((660, 110),),
    "go": ((990, 330),),
    "win": ((523, 130), (659, 130), (784, 130), (1047, 520)),
}


def sound_wav(name: str, volume: int) -> bytes:
    """`volume` is from 0 to 100."""
    notes = []
    for pitch_hz, length_ms in TUNES[name]:
        at_s = np.arange(RATE_HZ * length_ms // 1000) / RATE_HZ
        # The overtones let a small speaker carry the low notes.
        tone = sum(np.sin(2 * np.pi * pitch_hz * overtone * at_s) / 2**overtone for overtone in (1, 2, 3))
        ramps = np.minimum(1, np.minimum(at_s, at_s[-1] - at_s) / RAMP_S)
        notes.append(tone * ramps * np.exp(-2.5 * at_s / at_s[-1]))
    samples = np.concatenate(notes) * volume / 100 * np.iinfo(np.int16).max
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return output.getvalue()
