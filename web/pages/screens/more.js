// The menu, and this phone's and the table's own settings.

import { command, toast } from "../core/api.js";
import { app, go, prefer, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { LANGUAGES, switchLanguage } from "../core/language.js";
import { confirmFirst } from "../core/sheet.js";
import { forgetAnnouncements, wake } from "../core/voice.js";
import { menuRow, message, oneOf, toggle } from "../parts/controls.js";

const VOLUMES = { off: 0, quiet: 35, medium: 70, loud: 100 };

export function moreScreen() {
  const putAway = () => command("put-away", { match: app.state.match }).then((done) => done && go(""));
  const shutDown = () =>
    confirmFirst(t("off.title"), t("off.sure"), () => command("shut-down").then((done) => done && go("off")));
  const language = (chosen) => switchLanguage(chosen).catch((error) => toast(error.message));
  return () => {
    const { joined, play, troubles, can_shut_down: canShutDown } = app.state;
    return {
      title: t("tab.more"),
      content: [
        oneOf("Language · Sprache", LANGUAGES, preferences.language, language),
        h(
          ".menu",
          joined && menuRow("🎲", t("table.new-game"), null, "start"),
          joined && play && menuRow("📦", t("more.put-away"), t("more.put-away-note"), putAway),
          menuRow("📺", t("more.tv"), null, "tv"),
          menuRow("🔊", t("sound.title"), null, "sound"),
        ),
        joined &&
          h(
            ".menu",
            menuRow("🦊", t("players.title"), null, "players"),
            menuRow("📱", t("invite.title"), null, "invite"),
            menuRow("🧭", t("ready.title"), t("ready.first-time-note"), "ready"),
            menuRow(
              "🩺",
              t("doctor.title"),
              troubles.length > 0 && t("doctor.troubles", { count: troubles.length }),
              "doctor",
            ),
          ),
        canShutDown && h(".menu", menuRow("🌙", t("off.title"), null, shutDown)),
        h("p.soft", t("more.unofficial")),
      ],
    };
  };
}

export function soundScreen() {
  const speak = (on) => {
    prefer({ speak: on });
    if (on) wake(t("sound.hello"));
    else forgetAnnouncements();
  };
  const speaker = ({ volume, spoken_language: language, speaker: canSpeak }) => {
    const levels = Object.entries(VOLUMES).map(([name, value]) => ({
      value,
      label: t(`sound.level.${name}`),
    }));
    const nearest = levels.find((level) => level.value >= volume).value;
    const set = (change) => command("set-sound", { volume, language, ...change });
    return h(
      "section.card.stack",
      h("h2", t("sound.table")),
      !canSpeak && h("p.soft", t("sound.no-speaker")),
      oneOf(t("sound.volume"), levels, nearest, (value) => set({ volume: value })),
      oneOf(t("sound.language"), LANGUAGES, language, (value) => set({ language: value })),
    );
  };
  return () => ({
    title: t("sound.title"),
    back: "more",
    content: [
      h("section.card", toggle(t("sound.phone"), t("sound.phone-help"), preferences.speak, speak)),
      app.state.joined && speaker(app.state),
    ],
  });
}

export function offScreen() {
  let wasOff = false;
  return () => {
    if (wasOff && app.connected) go("");
    wasOff ||= !app.connected;
    return { title: t("off.title"), content: message("🌙", t("off.good-night"), h("p", t("off.unplug"))) };
  };
}
