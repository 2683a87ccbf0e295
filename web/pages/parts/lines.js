// Entries of the log, and the photo finish of a press.

import { app, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { openSheet } from "../core/sheet.js";
import { emoji } from "./icons.js";
import { avatar } from "./players.js";

const PICTURES = { foul: "✋", notice: "💡", question: "🤔", retraction: "↩️" };

export function clock(ms) {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function lineContent(line, players) {
  const takenBack = !line.stands && !(line.kind in PICTURES);
  const marks = [
    takenBack && t("line.taken-back"),
    line.provisional && line.stands && t("line.provisional"),
    line.unchecked && t("line.unchecked"),
    line.let_stand && t("line.let-stand"),
    line.by_hand && t("line.by-hand"),
  ].filter(Boolean);
  return [
    line.kind in PICTURES ? emoji(PICTURES[line.kind]) : (avatar(players[line.seat - 1]) ?? emoji("🃏")),
    h(
      "span.grow",
      h(takenBack ? "s" : "span", line.text),
      " ",
      marks.map((mark) => h("span.mark", mark)),
    ),
  ];
}

export function photoFinish(match, line, players) {
  if (!line?.photo_finish.length) return null;
  const furthest = Math.max(...line.photo_finish.map((runner) => runner.behind_ms), 1);
  const lane = ({ seat, behind_ms: behind }) => {
    const ms = behind.toLocaleString(preferences.language, { maximumFractionDigits: behind < 10 ? 1 : 0 });
    return h(
      "li.lane",
      { style: `--behind: ${behind / furthest}` },
      h("span.track", avatar(players[seat - 1])),
      h("span.unseen", players[seat - 1]?.name),
      h("b", behind > 0 ? t("boom.behind", { ms }) : t("boom.first")),
    );
  };
  const src = `/api/matches/${encodeURIComponent(match)}/pictures/${line.picture}.jpg`;
  const photo = () => h("img.photo", { src, alt: t("boom.picture") });
  return h(
    ".finish",
    { key: line.seq },
    h(
      ".grow",
      h("ol.lanes", { "aria-label": t("boom.title") }, line.photo_finish.map(lane)),
      line.photo_finish.some((runner) => !runner.exact) && h("small", t("boom.inexact")),
    ),
    app.state.joined &&
      line.picture !== null &&
      h(
        "button.snapshot",
        { onclick: () => openSheet(t("boom.title"), () => [photo(), h("p", line.text)]) },
        photo(),
      ),
  );
}
