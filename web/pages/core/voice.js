// Speech and sounds on a phone that has opted in.

import { app, preferences } from "./app.js";

// Each note is [hertz, seconds].
const TUNES = {
  turn: [[660, 0.12]],
  score: [
    [988, 0.08],
    [1319, 0.25],
  ],
  boom: [
    [147, 0.08],
    [98, 0.35],
  ],
  foul: [
    [392, 0.15],
    [311, 0.25],
  ],
  win: [
    [523, 0.12],
    [659, 0.12],
    [784, 0.12],
    [1047, 0.4],
  ],
};

let audio = null;
let known = null;
let waiting = [];
let speaking = null;

const name = (announcement) => `${announcement.id} ${announcement.text}`;

/** Say what is new. Whatever the table no longer lists is stale, and is dropped even in mid-sentence. */
export function announce(announcements) {
  const current = new Set(announcements.map(name));
  const fresh = known ? announcements.filter((each) => !known.has(name(each))) : [];
  known = current;
  waiting = [...waiting, ...fresh].filter((each) => preferences.speak && current.has(name(each)));
  if (speaking && !current.has(name(speaking))) hush();
  next();
}

/** A phone that was asleep should not catch up on all that it missed. */
export function forgetAnnouncements() {
  known = null;
  waiting = [];
  if (speaking) hush();
}

/** Phones allow sound only once the page has made one in answer to a tap. */
export function wake(text = "") {
  // Or an iPhone's silent switch mutes the sounds, though not the speech.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  audio ??= new (window.AudioContext ?? window.webkitAudioContext)();
  audio.resume();
  utter(text, () => {});
}

/** For what must be read aloud: by the table, or else by this phone for as long as the page is open. */
export function speakAtThisTable() {
  if (app.state.speaker && app.state.volume) return;
  preferences.speak = true;
  wake();
}

function hush() {
  speaking = null;
  window.speechSynthesis?.cancel();
}

function next() {
  if (speaking || !waiting.length) return;
  const announcement = (speaking = waiting.shift());
  play(TUNES[announcement.sound] ?? []);
  utter(announcement.text, () => {
    if (speaking !== announcement) return;
    speaking = null;
    next();
  });
}

function utter(text, done) {
  if (!window.speechSynthesis) return done();
  // Some voices read their text as SSML.
  const utterance = new SpeechSynthesisUtterance(text.replace(/[<>]/g, " "));
  utterance.lang = preferences.language;
  const voices = speechSynthesis.getVoices();
  utterance.voice =
    voices.find((voice) => voice.localService && voice.lang.startsWith(utterance.lang)) ?? null;
  utterance.onend = utterance.onerror = done;
  speechSynthesis.speak(utterance);
}

function play(notes) {
  if (!audio) return;
  let at = audio.currentTime;
  for (const [hertz, seconds] of notes) {
    const tone = audio.createOscillator();
    const loudness = audio.createGain();
    tone.type = "triangle";
    tone.frequency.value = hertz;
    loudness.gain.setValueAtTime(0.4, at);
    loudness.gain.exponentialRampToValueAtTime(0.02, at + seconds);
    tone.connect(loudness).connect(audio.destination);
    tone.start(at);
    tone.stop((at += seconds));
  }
}

// iOS leaves the sound interrupted after the screen was locked. If it will not resume by itself, a tap does it.
document.addEventListener("visibilitychange", () => document.hidden || audio?.resume().catch(() => {}));
addEventListener("click", () => preferences.speak && audio?.state !== "running" && wake());
