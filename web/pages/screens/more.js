// The menu, and this phone's and the table's own settings.

import { asSeen, command, toast } from "../core/api.js";
import { app, go, goInstead, prefer, preferences, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { languages, switchLanguage } from "../core/language.js";
import { confirmFirst } from "../core/sheet.js";
import { forgetAnnouncements, wake } from "../core/voice.js";
import { menuRow, message, oneOf, toggle } from "../parts/controls.js";
import { interrupt } from "../parts/games.js";

const VOLUMES = { off: 0, quiet: 35, medium: 70, loud: 100 };

// Only the phone that has just switched the table off may say that it is off.
let switchedOff = false;

export function moreScreen() {
  const toTable = (done) => done && go("");
  const putAway = () =>
    interrupt(t("more.put-away"), () => command("put-away", { match: app.state.match }).then(toTable));
  const endEarly = () =>
    interrupt(t("more.end"), () => command("end-early", asSeen(app.state.play)).then(toTable), t("more.end-sure"));
  const shutDown = () => {
    const { saved } = app.state;
    confirmFirst(t("off.title"), saved ? t("off.sure") : t("off.unsaved"), async () => {
      switchedOff = await command("shut-down", { anyway: !saved });
      if (switchedOff) go("off");
    });
  };
  const language = (chosen) => switchLanguage(chosen).catch((error) => toast(error.message));
  return () => {
    const { joined, play, troubles, can_shut_down: canShutDown } = app.state;
    return {
      title: t("tab.more"),
      content: [
        oneOf(`🌐 ${t("more.language")}`, languages(), preferences.language, language),
        h(
          ".menu",
          joined && menuRow("🎲", t("table.new-game"), null, "start"),
          joined && play?.can_end_early && menuRow("🏁", t("more.end"), t("more.end-note"), endEarly),
          joined && play && menuRow("📦", t("more.put-away"), t("more.put-away-note"), putAway),
          menuRow("📺", t("more.tv"), null, "tv"),
          menuRow("🔊", t("sound.title"), null, "sound"),
        ),
        joined &&
          h(
            ".menu",
            menuRow("🦊", t("players.title"), null, "players"),
            menuRow("📱", t("invite.title"), null, "invite"),
            menuRow("👀", t("invite.watch"), null, "invite/watch"),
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
      oneOf(t("sound.language"), languages(), language, (value) => set({ language: value })),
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
  let [isOff, wasOff] = [switchedOff, false];
  switchedOff = false;
  return () => {
    if (wasOff && app.connected) isOff = false;
    if (!isOff) goInstead("");
    wasOff ||= !app.connected;
    const content = isOff && message("🌙", t("off.good-night"), h("p", t("off.unplug")));
    return { title: t("off.title"), content };
  };
}
