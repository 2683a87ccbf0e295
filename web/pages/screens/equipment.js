// Getting ready: pairing the buzzers, and finding out what is wrong.

import { command, download, Fetched, url } from "../core/api.js";
import { app, prefer, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { isBuzzer, KEYS } from "../parts/buzzer.js";
import { hasCamera } from "../parts/cameras.js";
import { Errand, menuRow, message, pending, toggle } from "../parts/controls.js";
import { emoji, icon } from "../parts/icons.js";

const MEGABYTE = 1e6;
const STATES = { ok: "check", warning: "warning", failed: "close" };

export function readyScreen() {
  return () => ({
    title: t("ready.title"),
    back: "more",
    content: [
      h(
        ".menu",
        menuRow("🖨️", `1. ${t("kit.title")}`, t("kit.note"), "kit"),
        menuRow("📷", `2. ${t("aim.title")}`, t("aim.note"), "aim"),
        menuRow("🔴", `3. ${t("pair.title")}`, t("pair.note"), "buzzers"),
        menuRow("🎲", `4. ${t("ready.play")}`, null, "start"),
      ),
      h("h2", t("ready.lost")),
      h(
        ".menu",
        menuRow("🔍", t("deck.title"), null, "deck"),
        menuRow("✂️", t("reprint.title"), null, "reprint"),
      ),
    ],
  });
}

/** Pairing ends when its screen is left, or the next presses would reassign the seats unseen. */
function pair(seats) {
  const cancel = () => {
    for (const event of ["hashchange", "pagehide"]) removeEventListener(event, cancel);
    if (!app.state.pairing) return;
    const [headers, body] = [{ "Content-Type": "application/json" }, JSON.stringify({ do: "pair", seats: 0 })];
    fetch(url("commands"), { method: "POST", headers, body, keepalive: true }).catch(() => {});
  };
  for (const event of ["hashchange", "pagehide"]) addEventListener(event, cancel);
  return command("pair", { seats });
}

export function buzzersScreen() {
  const pairing = ({ seats, next_seat: next }) => {
    const done = (seat) => next === null || seat < next;
    return message(
      next === null ? "🎉" : "🔴",
      next === null ? t("pair.done") : t("pair.press", { number: next }),
      h(
        ".pairing",
        range(1, seats).map((seat) =>
          h(
            "b",
            { class: { done: done(seat), beckoning: seat === next } },
            done(seat) ? icon("check") : seat,
          ),
        ),
      ),
      h(
        "button",
        { class: { primary: next === null }, onclick: () => command("pair", { seats: 0 }) },
        next === null ? t("done") : t("cancel"),
      ),
    );
  };
  const wired = (count) =>
    h(
      "section.card.stack",
      h(".beside", emoji("🔴"), h("p.grow", count ? t("pair.help") : t("pair.none"))),
      count > 0 && !app.state.wired_seats.length && h("p.soft", t("pair.unheard")),
      count > 0 &&
        h(
          ".buttons",
          range(Math.min(2, count), Math.min(count, KEYS.length)).map((seats) =>
            h("button", { onclick: () => pair(seats) }, t("pair.seats", { count: seats })),
          ),
        ),
    );
  return () => ({
    title: t("pair.title"),
    back: "ready",
    content: app.state.pairing
      ? pairing(app.state.pairing)
      : [
          wired(app.state.buzzers),
          h(
            "section.card",
            toggle(t("pair.phone"), t("pair.phone-help", { keys: KEYS.join(", ") }), isBuzzer(), (buzzer) =>
              prefer({ buzzer }),
            ),
          ),
        ],
  });
}

export function doctorScreen() {
  const [checks, errand] = [new Fetched(), new Errand()];
  const row = ({ title, state, text }) =>
    h(
      "li.row",
      { "data-state": state },
      icon(STATES[state]),
      h("span.grow", h("b", title), " ", h("span.mark", t(`doctor.state.${state}`)), h("small", text)),
    );
  return () => {
    const found = checks.get(url("doctor"), [hasCamera(), app.state.troubles.map(({ code }) => code)]);
    const { troubles } = app.state;
    // The checks judge the picture afresh.
    const unlisted = troubles.filter(
      ({ code, text }) => !code.startsWith("picture-") && !found?.some((check) => check.text === text),
    );
    return {
      title: t("doctor.title"),
      back: "more",
      content: [
        unlisted.map((trouble) => h("p.trouble", icon("warning"), h("span.grow", trouble.text))),
        checks.fresh
          ? [h("ul.menu", found.map(row)), h("button", { onclick: () => checks.again() }, t("doctor.again"))]
          : pending(checks),
        h(
          "section.card.stack",
          h("h2", t("record.title")),
          h("p.soft", t("record.help")),
          recorder(app.state, errand),
        ),
      ],
    };
  };
}

function recorder({ camera, recording, recording_left_s: left, recording_bytes: bytes }, errand) {
  if (recording === "running") {
    const text = left ? [t("record.running"), " ", t("record.left", { count: left })] : t("record.packing");
    return h("p.pending", { role: "timer" }, icon("waiting"), text);
  }
  return [
    camera === "none"
      ? h("p", t("record.needs-camera"))
      : h("button", { onclick: () => command("start-recording") }, icon("camera"), t("record.begin")),
    recording === "ready" && [
      errand.button("button.primary", t("record.download"), () => download(url("recording"))),
      h("p.soft", t("record.size", { size: Math.ceil(bytes / MEGABYTE) })),
    ],
  ];
}
