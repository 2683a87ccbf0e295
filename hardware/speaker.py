"""Speech and short sounds: on a USB speaker, the Pi 4's jack, or a laptop's own speakers."""

import os
import re
import shutil
import subprocess
import sys
import threading
import wave
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from hardware.sounds import TUNES, sound_wav
from hardware.status import Status
from hardware.voices import Piper, at_volume, plain_voice, scratch_folder

SOUND_CARDS = Path("/proc/asound/cards")
# When talk falls further behind the game than this, the oldest is dropped.
QUEUE_LIMIT = 6
TEXT_LIMIT = 400
# With the time that the plain voice then takes, speech starts within half a second.
PIPER_PATIENCE_S = 0.4
PROGRAM_TIMEOUT_S = 60.0
_WINDOWS_PLAYER = "import sys, winsound; winsound.PlaySound(sys.argv[1], winsound.SND_FILENAME)"


class _Utterance(NamedTuple):
    text: str
    language: str | None
    """None when the text names a sound."""


class Speaker:
    """The table's voice and tunes.

    Every call returns at once. What cannot be played is dropped, and `status` says why.
    """

    def __init__(self, volume: int = 80, device: str = "auto", voices: Path | None = None) -> None:
        """`voices` is the folder with Piper's voices."""
        self._volume, self._device = volume, device
        self._piper = Piper(voices) if voices else None
        self._folder = scratch_folder()
        self._file = Path(self._folder.name) / "speech.wav"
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
        if not self._player():
            return Status("speaker-no-player" if self._alsa_device() else "speaker-missing")
        if self._failure is not None:
            return Status("speaker-failed", {"reason": self._failure})
        return Status(
            "speaker-ok"
            if self._plain_voice() or (self._piper and self._piper.installed)
            else "speaker-no-voice"
        )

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
        if _plain(text).strip():
            self.prepare(text, language)
            self._add(_Utterance(_plain(text), language))

    def prepare(self, text: str, language: str) -> None:
        """Have Piper begin on what may be said soon."""
        if self._piper and self._volume and self._open:
            self._piper.speech(_plain(text), language)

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
            self._changed.notify_all()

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
        if self._piper:
            self._piper.close()
        self._folder.cleanup()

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
            try:
                for wav in self._wavs(utterance) if self._player() else ():
                    self._play(wav)
            except (OSError, EOFError, wave.Error) as error:  # A full disk, or a voice that wrote no sound.
                self._failure = str(error)

    def _wavs(self, utterance: _Utterance) -> Iterator[bytes]:
        text, language = utterance
        if language is None:
            yield sound_wav(text, self._volume)
            return
        sentences = self._piper.speech(text, language) if self._piper else []
        # Where Piper is not ready in time, the plain voice speaks at once. Next time Piper has the sentence.
        patience_s = PIPER_PATIENCE_S if self._plain_voice() else PROGRAM_TIMEOUT_S
        if sentences and self._awaited(sentences[0], patience_s):
            wavs = (self._awaited(sentence, PROGRAM_TIMEOUT_S) for sentence in sentences)
            yield from (at_volume(wav, self._volume) for wav in wavs if wav)
        elif voice := self._plain_voice(text, language):
            command, environment = voice
            if self._call(command, text.encode(), environment):
                yield at_volume(self._file.read_bytes(), self._volume)

    def _awaited(self, wav: Future[bytes], timeout_s: float) -> bytes:
        """Nothing if it takes longer, or the utterance is cancelled."""
        wav.add_done_callback(self._wake)
        with self._changed:
            self._changed.wait_for(lambda: wav.done() or self._current is None, timeout_s)
        return wav.result() if wav.done() and not wav.cancelled() else b""

    def _wake(self, _: object) -> None:
        with self._changed:
            self._changed.notify_all()

    def _plain_voice(self, text: str = "", language: str = "") -> tuple[list[str], dict[str, str]] | None:
        return plain_voice(text, language, self._file)

    def _player(self) -> list[str] | None:
        """A program, so that it can be killed in mid-word. It gets the WAV as its input, and as the file."""
        if sys.platform == "win32":
            return [sys.executable, "-I", "-S", "-c", _WINDOWS_PLAYER, str(self._file)]
        if sys.platform == "darwin":
            return ["afplay", str(self._file)]
        device = self._alsa_device()
        return ["aplay", "--quiet", f"--device={device}"] if device and shutil.which("aplay") else None

    def _play(self, wav: bytes) -> None:
        if player := self._player():
            self._file.write_bytes(wav)
            self._call(player, wav)

    def _call(self, command: list[str], given: bytes, environment: dict[str, str] | None = None) -> bool:
        """Runs a program. False if it failed or was cancelled."""
        pipe = subprocess.PIPE
        with self._changed:
            if self._current is None:
                return False
            try:
                running = self._running = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | (environment or {})
                )
            except OSError as error:
                self._failure = str(error)
                return False
        try:
            _, complaint = running.communicate(given, PROGRAM_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            running.kill()
            _, complaint = running.communicate()
        with self._changed:
            self._running = None
            if self._current is None:
                return False
            last_line = complaint.decode(errors="replace").strip().rpartition("\n")[2]
            self._failure = (last_line or command[0]) if running.returncode else None
            return not running.returncode

    def _alsa_device(self) -> str:
        """ALSA's default on a Pi is HDMI, which fails with no screen. Empty while a Pi has no speaker."""
        if self._device != "auto":
            return self._device
        try:
            cards = SOUND_CARDS.read_text(errors="replace")
        except OSError:
            return "default"
        if "vc4-hdmi" in cards or "bcm2835" in cards:
            # Any other card is a HAT.
            for driver in ("USB-Audio", "(?!vc4-hdmi|bcm2835)", "bcm2835_headpho"):
                for number, name in re.findall(rf"^ *(\d+) \[(\S+) *\]: {driver}", cards, re.MULTILINE):
                    # A webcam's microphone is a USB sound card too.
                    if any(SOUND_CARDS.with_name(f"card{number}").glob("pcm*p")):
                        return f"plughw:CARD={name}"
            screens = SOUND_CARDS.parent.glob("card*/eld*")
            if not any(re.search(r"sad_count\s+[1-9]", eld.read_text(errors="replace")) for eld in screens):
                return ""
        return "default"


def _plain(text: str) -> str:
    """Voices take control characters as commands, and [[...]] as phonemes."""
    return "".join(
        letter if letter.isprintable() and letter not in "[]" else " " for letter in text[:TEXT_LIMIT]
    )
