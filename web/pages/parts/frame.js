// What surrounds every screen: its title, the table's state, its troubles, and the tabs.

import { app, prefer, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { icon } from "./icons.js";

const STATE_ICONS = {
  watching: "watching",
  hand: "hand",
  mismatch: "warning",
  lost: "lost",
  none: "pen",
  starting: "camera",
  reconnecting: "waiting",
};

export function frame(name, { title, back, content, tv, wide }) {
  return [
    h(
      "header",
      back !== undefined && h("a.round", { href: `#/${back}`, "aria-label": t("back") }, icon("back")),
      h("h1", { tabindex: -1 }, title),
      state(),
    ),
    h(
      "main",
      { key: location.hash, "data-screen": name, class: { tv, wide } },
      !tv && signedOut(),
      name !== "doctor" && !tv && trouble(),
      content,
    ),
    !tv && tabs(name),
  ];
}

function state() {
  const { camera, play } = app.state;
  const mismatch = play?.mismatch && (camera === "watching" || camera === "hand");
  const name = !app.connected ? "reconnecting" : mismatch ? "mismatch" : camera;
  // A hand comes and goes all the time, which would be unbearable read aloud.
  const calm = name === "watching" || name === "hand";
  return h(
    "p.state",
    { "data-state": name, role: calm ? null : "status" },
    icon(STATE_ICONS[name]),
    t(`state.${name}`),
  );
}

function signedOut() {
  const dismiss = () => prefer({ wasJoined: false });
  return preferences.wasJoined && !app.state.joined && banner("signed-out", t("signed-out"), dismiss);
}

function banner(code, text, dismiss) {
  return h(
    ".trouble",
    { role: "status", "data-code": code },
    icon("warning"),
    h("p.grow", text),
    h("button.round", { "aria-label": t("close"), onclick: dismiss }, icon("close")),
  );
}

/** Once read, a trouble stays away until it has ended and come back. The check-up still lists it. */
function trouble() {
  const troubles = app.state.troubles ?? [];
  const read = preferences.troublesRead.filter((code) => troubles.some((each) => each.code === code));
  if (read.length < preferences.troublesRead.length) prefer({ troublesRead: read });
  const shown = troubles.find((each) => !read.includes(each.code));
  return shown && banner(shown.code, shown.text, () => prefer({ troublesRead: [...read, shown.code] }));
}

function tabs(screen) {
  const { joined, play } = app.state;
  const names = ["table", joined && play && "moves", "rules", joined ? "history" : "join", "more"];
  const home =
    { seat: "table", start: "table", first: "table", learn: "rules", match: "history" }[screen] ?? (names.includes(screen) ? screen : "more");
  const tab = (name) =>
    h(
      "a",
      { href: name === "table" ? "#/" : `#/${name}`, "aria-current": name === home ? "page" : null },
      icon(name),
      t(`tab.${name}`),
    );
  // An absent tab keeps its place, so that the one under a finger stays the same when a game starts.
  return h(
    "nav",
    names.map((name) => name && tab(name)),
  );
}
