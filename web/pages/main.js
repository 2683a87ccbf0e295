// Picks the screen that the address names. A screen is made once for each visit, and returns a function that
// describes it as it is now: {title, back, content}.

import { app, goInstead, prefer, preferences, redraw } from "./core/app.js";
import { patch } from "./core/dom.js";
import { fitNames, fitScreen } from "./core/fit.js";
import { loadSentences } from "./core/language.js";
import { closeSheet, drawSheet } from "./core/sheet.js";
import { follow } from "./core/stream.js";
import { guardNewControls } from "./core/taps.js";
import { announce, forgetAnnouncements } from "./core/voice.js";
import { frame } from "./parts/frame.js";
import { aimScreen } from "./screens/aim.js";
import { buzzersScreen, doctorScreen, readyScreen } from "./screens/equipment.js";
import { firstScreen } from "./screens/first.js";
import { historyScreen, matchScreen } from "./screens/history.js";
import { inviteScreen, joinScreen } from "./screens/join.js";
import { deckScreen, kitScreen, reprintScreen } from "./screens/kit.js";
import { moreScreen, offScreen, soundScreen } from "./screens/more.js";
import { movesScreen } from "./screens/moves.js";
import { learnScreen, rulesScreen } from "./screens/rules.js";
import { playersScreen, startScreen } from "./screens/start.js";
import { seatScreen, tableScreen, tvScreen } from "./screens/table.js";

const OPEN = {
  table: tableScreen,
  seat: seatScreen,
  tv: tvScreen,
  rules: rulesScreen,
  learn: learnScreen,
  join: joinScreen,
  more: moreScreen,
  sound: soundScreen,
};
const JOINED = {
  first: firstScreen,
  start: startScreen,
  players: playersScreen,
  moves: movesScreen,
  history: historyScreen,
  match: matchScreen,
  invite: inviteScreen,
  ready: readyScreen,
  kit: kitScreen,
  reprint: reprintScreen,
  deck: deckScreen,
  aim: aimScreen,
  buzzers: buzzersScreen,
  doctor: doctorScreen,
  off: offScreen,
};
const SCREENS = new Map(Object.entries({ ...OPEN, ...JOINED }));
const RETRY_MS = 2000;

const root = document.getElementById("app");
let visit = null;

function currentVisit() {
  if (app.state.joined && location.hash.startsWith("#/join")) goInstead("");
  const [, asked, ...parts] = location.hash.split("/");
  const name = !SCREENS.has(asked) ? "table" : asked in JOINED && !app.state.joined ? "join" : asked;
  if (visit?.hash !== location.hash || visit.name !== name) {
    visit = {
      hash: location.hash,
      name,
      describe: SCREENS.get(name)(...parts.map(decoded)),
      arrived: !!visit,
      scale: 1,
    };
    closeSheet();
  }
  return visit;
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

app.draw = () => {
  if (!app.state) return;
  const { name, describe } = currentVisit();
  const screen = describe();
  root.classList.toggle("on-tv", !!screen.tv);
  patch(root, frame(name, screen));
  drawSheet();
  document.title = screen.title;
  // It does not grow again with each move, or the picture would pump.
  if (screen.smallest) visit.scale = fitScreen(root, visit.scale, screen);
  fitNames(root);
  if (visit.arrived) {
    visit.arrived = false;
    scrollTo(0, 0);
    root.querySelector("h1").focus({ preventScroll: true });
  }
  guardNewControls(visit.drawn && ["table", "seat", "moves"].includes(name));
  visit.drawn = true;
};

let shownMatch = null;
let shownAlarm = null;
let shownSeat = null;

function onState({ announcements, match, play, joined }) {
  announce(announcements);
  if (joined && !preferences.wasJoined) prefer({ wasJoined: true });
  // Someone who has scrolled down to their own cards must not miss a foul, a question, a lesson or the end.
  const alarm = play?.prompts.find((prompt) => prompt.urgent)?.id ?? play?.lesson?.number ?? play?.winners[0];
  // When playing by hand, the seat whose turn it is comes first.
  const turnPassed = root.querySelector(".tappable") && play?.board.active_seat !== shownSeat;
  shownSeat = play?.board.active_seat;
  if (((alarm && alarm !== shownAlarm) || turnPassed) && ["table", "seat"].includes(visit?.name)) scrollTo(0, 0);
  if (visit && (match !== shownMatch || alarm !== shownAlarm)) visit.scale = 1;
  [shownMatch, shownAlarm] = [match, alarm];
}

function begin() {
  loadSentences().then(
    () => follow(onState),
    () => setTimeout(begin, RETRY_MS),
  );
}

addEventListener("hashchange", redraw);
addEventListener("resize", () => {
  if (visit) visit.scale = 1;
  redraw();
});
root.addEventListener("load", () => visit?.name === "tv" && redraw(), true);
document.addEventListener("visibilitychange", () => (document.hidden ? forgetAnnouncements() : redraw()));
begin();
