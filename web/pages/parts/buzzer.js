// Phones and keys as buzzers.

import { request, toast, url } from "../core/api.js";
import { app, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { avatar, isComputer } from "./players.js";

// By seat. Far apart, and in the same places on English and German keyboards. Any seat's number works too.
export const KEYS = ["A", "L", "X", "M"];

/** Unless this phone has chosen, it buzzes where the table has no wired buzzers. */
export function isBuzzer() {
  return preferences.buzzer ?? app.state.buzzers === 0;
}

export function buzzes() {
  const { play, joined, finished } = app.state;
  return joined && play?.takes_presses && !finished && (isBuzzer() || lacksBuzzers(play));
}

/** Every Pi has the pins, so a seat counts as wired only once its buzzer has been pressed. */
function lacksBuzzers(play) {
  const lacksOne = (player, index) => !isComputer(player) && !app.state.wired_seats.includes(index + 1);
  return preferences.buzzer === null && play.players.some(lacksOne);
}

// Not through `command`: every millisecond counts, and two players may share one keyboard.
function buzz(seat) {
  request(url("commands"), { do: "buzz", seat }).catch((error) => toast(error.message));
  navigator.vibrate?.(40);
}

/** They are docked for the whole match, so that they stay under the thumb whatever comes and goes above them. */
export function buzzerButtons(play, players) {
  const button = (player) =>
    h(
      "button.buzzer",
      {
        "data-colour": player.colour,
        "aria-label": t("boom.for", { label: play.press_label, name: player.name }),
        class: { resting: !play.live_seats.includes(player.seat) },
        onpointerdown: () => buzz(player.seat),
        // A click with no pointer behind it comes from a keyboard or a screen reader.
        onclick: (event) => event.detail === 0 && buzz(player.seat),
      },
      avatar(player),
      play.press_label,
      h("kbd", KEYS[player.seat - 1] ?? player.seat),
    );
  const people = players.filter((player) => !isComputer(player));
  return h("section.dock.buzzers", { class: { single: people.length === 1 } }, people.map(button));
}

addEventListener("keydown", (event) => {
  const typing = event.target.closest?.("input, dialog");
  const playing = document.querySelector("main:is([data-screen=table], [data-screen=seat], [data-screen=tv])");
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || typing || !playing || !buzzes()) return;
  const seat = KEYS.indexOf(event.key.toUpperCase()) + 1 || Number(event.key);
  if (seat >= 1 && seat <= app.state.play.players.length) buzz(seat);
});
