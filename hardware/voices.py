"""Turns text into WAV files with other programs: Piper where it is installed, else a plainer voice."""

import io
import os
import queue
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import wave
from collections import OrderedDict
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

import numpy as np

from hardware.priority import lower_priority

# Slower than espeak-ng's 175, and than Piper's pace of 1, for small children.
WORDS_PER_MINUTE = 150
PIPER_PACE = 1.1
# A sentence is some 100 kB, and a game repeats few of them.
REMEMBERED_SENTENCES = 150
_WINDOWS_SPEECH = """
Add-Type -AssemblyName System.Speech
$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer
$fitting = @($voice.GetInstalledVoices() | ? { $_.VoiceInfo.Culture.Name -like ($env:SPEECH_LANGUAGE + '*') })
if ($fitting) { $voice.SelectVoice($fitting[0].VoiceInfo.Name) }
$voice.SetOutputToWaveFile($env:SPEECH_FILE)
$voice.Speak($env:SPEECH_TEXT)
$voice.Dispose()
"""


def plain_voice(text: str, language: str, file: Path) -> tuple[list[str], dict[str, str]] | None:
    """The command and environment of a program that writes this speech to the file. None if there is none.

    The text goes to its standard input, and is never part of the command.
    """
    rate = str(WORDS_PER_MINUTE)
    if shutil.which("espeak-ng"):
        return ["espeak-ng", "--stdin", "-b", "1", "-v", language, "-s", rate, "-w", str(file)], {}
    if sys.platform == "darwin":
        return ["say", *_mac_voice(language), "-r", rate, "--data-format=LEI16@22050", "-o", str(file)], {}
    if sys.platform == "win32" and shutil.which("powershell"):
        given = {"SPEECH_TEXT": text, "SPEECH_LANGUAGE": language, "SPEECH_FILE": str(file)}
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", _WINDOWS_SPEECH], given
    return None


def _mac_voice(language: str) -> list[str]:
    """The two voices that every Mac has. For another language it takes the system's."""
    name = {"en": "Samantha", "de": "Anna"}.get(language)
    return ["-v", name] if name else []


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """Under systemd it is in memory, which spares the SD card."""
    return tempfile.TemporaryDirectory(dir=os.environ.get("RUNTIME_DIRECTORY"), ignore_cleanup_errors=True)


def at_volume(wav: bytes, volume: int) -> bytes:
    """`volume` is from 0 to 100."""
    output = io.BytesIO()
    with wave.open(io.BytesIO(wav)) as source, wave.open(output, "wb") as file:
        file.setparams(source.getparams())
        samples = np.frombuffer(source.readframes(source.getnframes()), "<i2")
        file.writeframes((samples * (volume / 100)).astype("<i2").tobytes())
    return output.getvalue()


class Piper:
    """Keeps one Piper process running, since it takes seconds to load a voice. It never blocks a caller.

    The folder holds the voices (`de_DE-NAME.onnx`), and perhaps the venv with the program.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: OrderedDict[tuple[str, str], Future[bytes]] = OrderedDict()
        self._wanted: queue.SimpleQueue[tuple[str, str, Future[bytes]] | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[str] | None = None
        self._language = ""
        self._thread = threading.Thread(target=self._run, name="piper", daemon=True)
        self._thread.start()

    @property
    def installed(self) -> bool:
        return self._command("*") is not None

    def speech(self, text: str, language: str) -> list[Future[bytes]]:
        """A WAV file for each sentence, empty if Piper fails. No sentences if it has no such voice."""
        if self._command(language) is None:
            return []
        sentences = re.split(r"(?<=[^\d\s][.!?:])\s+", text.strip())
        return [self._sentence(sentence, language) for sentence in sentences if re.search(r"\w", sentence)]

    def close(self) -> None:
        self._wanted.put(None)
        with self._lock:
            for wav in self._known.values():
                wav.cancel()
        if process := self._process:
            process.kill()
        self._thread.join()

    def _sentence(self, text: str, language: str) -> Future[bytes]:
        with self._lock:
            wav = self._known.pop((text, language), None)
            if wav is None or (wav.done() and (wav.cancelled() or not wav.result())):
                wav = Future()
                self._wanted.put((text, language, wav))
            self._known[text, language] = wav
            if len(self._known) > REMEMBERED_SENTENCES:
                self._known.popitem(last=False)[1].cancel()
            return wav

    def _command(self, language: str) -> list[str] | None:
        voice = min(self._folder.glob(f"{language}[_-]*.onnx"), default=None)
        places = (self._folder / "bin", self._folder / "Scripts", os.environ.get("PATH", ""))
        program = voice and shutil.which("piper", path=os.pathsep.join(map(str, places)))
        return [program, "--model", str(voice), "--length-scale", str(PIPER_PACE)] if program else None

    def _run(self) -> None:
        with scratch_folder() as folder:
            while wanted := self._wanted.get():
                text, language, wav = wanted
                if wav.set_running_or_notify_cancel():
                    try:
                        wav.set_result(self._synthesise(text, language, Path(folder)))
                    except OSError:
                        self._end_process()
                        wav.set_result(b"")
            self._end_process()

    def _synthesise(self, text: str, language: str, folder: Path) -> bytes:
        process = self._process if language == self._language else None
        process = process or self._start_process(language, folder)
        assert process.stdin and process.stderr
        print(text, file=process.stdin, flush=True)
        # It logs one such line for each line of text.
        if not any("Wrote " in line for line in process.stderr):
            raise ChildProcessError
        file = next(folder.glob("*.wav"), folder / "missing")
        wav = file.read_bytes()
        file.unlink()
        return wav

    def _start_process(self, language: str, folder: Path) -> subprocess.Popen[str]:
        self._end_process()
        for left in folder.glob("*.wav"):
            left.unlink()
        command = self._command(language)
        if command is None:
            raise FileNotFoundError
        self._process = subprocess.Popen(
            [*command, "--output-dir", str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONUTF8": "1"},
        )
        self._language = language
        lower_priority(self._process.pid, 5)
        return self._process

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()
