// The camera and the buzzers: setting them up, and finding out what is wrong.

import { command, download, Fetched, url } from "../core/api.js";
import { app, prefer, range, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { isBuzzer, KEYS } from "../parts/buzzer.js";
import { Errand, menuRow, message, pending, toggle } from "../parts/controls.js";
import { emoji, icon } from "../parts/icons.js";

const AIM_EVERY_MS = 500;
const AIM_RETRY_MS = 3000;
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

export function aimScreen() {
  const live = new Fetched();
  let look = 0;
  let timer = null;
  return () => {
    const aim = live.get(url("aim"), look);
    // Only a drawn screen asks for the next picture, so leaving it, or a slow table, stops the asking.
    if ((live.fresh || live.error) && timer === null) {
      const again = () => {
        [timer, look] = [null, look + 1];
        if (!document.hidden) app.draw();
      };
      timer = setTimeout(again, live.error ? AIM_RETRY_MS : AIM_EVERY_MS);
    }
    return { title: t("aim.title"), back: "ready", content: aim?.jpeg ? aiming(aim) : pending(live) };
  };
}

function aiming({ jpeg, outlines, advice }) {
  const count = (kind) => outlines.filter((outline) => outline.kind === kind).length;
  const finding = (state, text) =>
    h("li.row", { "data-state": state }, icon(STATES[state]), h("span.grow", text));
  return [
    h(
      ".viewfinder",
      h("img.photo", { src: `data:image/jpeg;base64,${jpeg}`, alt: t("aim.picture") }),
      h(
        "svg",
        { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
        outlines.map(({ kind, points }) => h("polygon", { "data-kind": kind, points: points.join(" ") })),
      ),
    ),
    h(
      ".tally",
      h("b", t("aim.mats", { count: count("mat") })),
      h("b", t("aim.pieces", { count: count("piece") })),
    ),
    h(
      "ul.menu",
      { "aria-live": "polite" },
      advice.map((text) => finding("warning", text)),
      !advice.length &&
        (outlines.length ? finding("ok", t("aim.good")) : finding("warning", t("aim.nothing"))),
    ),
    h("p.soft", t("aim.help")),
  ];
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
      count > 0 &&
        h(
          ".buttons",
          range(Math.min(2, count), Math.min(count, KEYS.length)).map((seats) =>
            h("button", { onclick: () => command("pair", { seats }) }, t("pair.seats", { count: seats })),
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
    const found = checks.get(url("doctor"));
    const { recording, troubles } = app.state;
    const unlisted = troubles.filter((trouble) => !found?.some((check) => check.text === trouble.text));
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
          recording === "running"
            ? h("p.pending", { role: "status" }, icon("waiting"), t("record.running"))
            : h("button", { onclick: () => command("start-recording") }, icon("camera"), t("record.begin")),
          recording === "ready" &&
            errand.button("button.primary", t("record.download"), () => download(url("recording"))),
        ),
      ],
    };
  };
}
