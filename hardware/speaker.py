"""Speech by espeak-ng and short sounds, played by aplay: on a USB speaker, or the Pi 4's jack."""

import re
import shutil
import subprocess
import threading
from collections import deque
from pathlib import Path
from typing import NamedTuple

from hardware.sounds import TUNES, sound_wav
from hardware.status import Status

SOUND_CARDS = Path("/proc/asound/cards")
# When talk falls further behind the game than this, the oldest is dropped.
QUEUE_LIMIT = 6
TEXT_LIMIT = 400
# Slower than espeak-ng's 175, for small children.
WORDS_PER_MINUTE = 150
PROGRAM_TIMEOUT_S = 60.0


class _Utterance(NamedTuple):
    text: str
    language: str | None
    """None when the text names a sound."""


class Speaker:
    """Every call returns at once. What cannot be played is dropped, and `status` says why."""

    def __init__(self, volume: int = 80, device: str = "auto") -> None:
        self._volume, self._device = volume, device
        self._waiting: deque[_Utterance] = deque(maxlen=QUEUE_LIMIT)
        self._changed = threading.Condition()
        self._current: _Utterance | None = None
        self._running: subprocess.Popen[bytes] | None = None
        self._failure: str | None = None
        self._open = True
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    @property
    def status(self) -> Status:
        if not self._volume:
            return Status("speaker-off")
        if not shutil.which("aplay"):
            return Status("speaker-no-player")
        if self._failure is not None:
            return Status("speaker-failed", {"reason": self._failure})
        return Status("speaker-ok" if shutil.which("espeak-ng") else "speaker-no-voice")

    @property
    def volume(self) -> int:
        """From 0, which is off, to 100."""
        return self._volume

    @volume.setter
    def volume(self, volume: int) -> None:
        self._volume = max(0, min(100, volume))
        if not self._volume:
            self.cancel()

    def say(self, text: str, language: str) -> None:
        # espeak-ng takes control characters as commands, and [[...]] as phonemes.
        plain = "".join(letter if letter.isprintable() and letter not in "[]" else " " for letter in text)
        if plain.strip():
            self._add(_Utterance(plain[:TEXT_LIMIT], language))

    def play(self, sound: str) -> None:
        if sound not in TUNES:
            raise ValueError(f"no sound is called {sound!r}")
        self._add(_Utterance(sound, None))

    def cancel(self) -> None:
        """Fall silent now, and forget what was still to come."""
        with self._changed:
            self._waiting.clear()
            self._current = None
            if self._running:
                self._running.kill()

    def wait(self, timeout_s: float) -> bool:
        """Wait until all has been said; False if it has not."""
        with self._changed:
            return self._changed.wait_for(lambda: not (self._waiting or self._current), timeout_s)

    def close(self) -> None:
        with self._changed:
            self._open = False
            self.cancel()
            self._changed.notify_all()
        self._thread.join()

    def _add(self, utterance: _Utterance) -> None:
        with self._changed:
            if self._volume and self._open:
                self._waiting.append(utterance)
                self._changed.notify_all()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._current = None
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._waiting or not self._open)
                if not self._open:
                    return
                utterance = self._current = self._waiting.popleft()
            if shutil.which("aplay") and (wav := self._wav(utterance)):
                self._call(["aplay", "--quiet", f"--device={self._alsa_device()}"], wav)

    def _wav(self, utterance: _Utterance) -> bytes:
        if utterance.language is None:
            return sound_wav(utterance.text, self._volume)
        if not shutil.which("espeak-ng"):
            return b""
        voice = ["-v", utterance.language, "-a", str(self._volume), "-s", str(WORDS_PER_MINUTE)]
        return self._call(["espeak-ng", "--stdin", "--stdout", "-b", "1", *voice], utterance.text.encode())

    def _call(self, command: list[str], given: bytes) -> bytes:
        """A program's output, or nothing if it failed or was cancelled."""
        pipe = subprocess.PIPE
        with self._changed:
            if self._current is None:
                return b""
            try:
                running = self._running = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
            except OSError as error:
                self._failure = str(error)
                return b""
        try:
            output, complaint = running.communicate(given, PROGRAM_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            running.kill()
            output, complaint = running.communicate()
        with self._changed:
            self._running = None
            if self._current is None:
                return b""
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            self._failure = (last_line or command[0]) if running.returncode else None
            return b"" if running.returncode else output

    def _alsa_device(self) -> str:
        """ALSA's default on a Pi is HDMI, where nothing is plugged in. A speaker may come at any time."""
        if self._device != "auto":
            return self._device
        try:
            cards = SOUND_CARDS.read_text(errors="replace")
        except OSError:
            return "default"
        if "vc4-hdmi" in cards or "bcm2835" in cards:
            for driver in ("USB-Audio", "bcm2835_headpho"):
                for number, name in re.findall(rf"^ *(\d+) \[(\S+) *\]: {driver}", cards, re.MULTILINE):
                    # A webcam's microphone is a USB sound card too.
                    if any(SOUND_CARDS.with_name(f"card{number}").glob("pcm*p")):
                        return f"plughw:CARD={name}"
        return "default"
