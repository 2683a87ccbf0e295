// The list of moves, where any of them can be put right.

import { asSeen, command, Fetched, toast, url } from "../core/api.js";
import { app, changing, t } from "../core/app.js";
import { h } from "../core/dom.js";
import { closeSheet, openSheet } from "../core/sheet.js";
import { scores } from "../parts/board.js";
import { movesOnOffer } from "../parts/by-hand.js";
import { showMe } from "../parts/prompts.js";
import { message, pending } from "../parts/controls.js";
import { enter, formButtons } from "../parts/forms.js";
import { icon } from "../parts/icons.js";
import { clock, lineContent, photoFinish } from "../parts/lines.js";
import { sendCorrection } from "../parts/misfits.js";
import { avatar, seated } from "../parts/players.js";

const AT_ONCE = 60;

export function movesScreen() {
  const story = new Fetched();
  let shown = AT_ONCE;
  return () => {
    const { play } = app.state;
    if (!play) return { title: t("tab.moves"), content: message("🎲", t("table.no-game")) };
    const players = seated(play.players);
    const lines = story.get(url(["matches", play.id]), play.seq)?.lines;
    const row = (line) => {
      const content = [lineContent(line, players), h("small", clock(line.at_ms))];
      return h(
        "li",
        { key: line.seq },
        line.stands
          ? h("button.row", { onclick: () => correct(play, line, players) }, content, icon("pen"))
          : h(".row.soft", content, showMe(play.id, line.seq, line.text)),
      );
    };
    const applies = () => app.state.play?.id === play.id;
    return {
      title: t("tab.moves"),
      content: [
        h(".compact", scores(players, play.scores, { winners: play.winners })),
        h(
          ".buttons",
          !app.state.finished &&
            h(
              "button",
              {
                onclick: () =>
                  openSheet(t("moves.what-happened"), () => movesOnOffer(app.state.play), applies),
              },
              t("moves.enter"),
            ),
          h("button", { onclick: () => adjust(players, applies) }, t("moves.adjust")),
        ),
        !lines
          ? pending(story)
          : lines.length
            ? h("ol.menu.lines", lines.slice(-shown).reverse().map(row))
            : message("🌱", t("moves.none")),
        lines?.length > shown && h("button", { onclick: changing(() => (shown += AT_ONCE)) }, t("show-more")),
      ],
    };
  };
}

function correct(play, line, players) {
  const instead = new Fetched();
  const refused = (error) => {
    toast(error.message);
    closeSheet();
  };
  const strikeOut = () =>
    sendCorrection("strike-out", { seq: line.seq }, refused).then((done) => done && closeSheet());
  openSheet(
    t("moves.correct"),
    () => {
      const forms = instead.get(url("forms", { instead_of: line.seq }));
      return [
        h("p.card.beside", lineContent(line, players)),
        photoFinish(play.id, line, players),
        showMe(play.id, line.seq, line.text),
        h("button", { onclick: strikeOut }, icon("close"), t("moves.strike-out")),
        forms?.length !== 0 && h("h3", t("moves.instead")),
        forms ? formButtons(forms, (form) => enter(play, form, line.seq)) : pending(instead),
        h("p.soft", t("moves.original-kept")),
      ];
    },
    () => app.state.play?.id === play.id,
  );
}

function adjust(players, applies) {
  let seat = null;
  let points = 0;
  const scoreOf = (player) => app.state.play.scores[player.seat - 1] + (player.seat === seat ? points : 0);
  const step = (player, by, name, label) =>
    h(
      "button.round",
      {
        "aria-label": label,
        disabled: (points !== 0 && seat !== player.seat) || scoreOf(player) + by < 0,
        onclick: changing(() => ([seat, points] = [player.seat, points + by])),
      },
      icon(name),
    );
  const row = (player) =>
    h(
      ".beside",
      avatar(player),
      h("b.grow.name", player.name),
      step(player, -1, "minus", t("moves.less", player)),
      h("output.count", scoreOf(player)),
      step(player, 1, "plus", t("moves.more", player)),
    );
  // Two phones that set out to add the same forgotten point must not add two.
  let seen = asSeen(app.state.play);
  let refusal = "";
  const refused = (error) => ([refusal, points] = [error.message, 0]);
  const save = () =>
    command("adjust", { ...seen, seat, points }, refused).then((done) => done && closeSheet());
  openSheet(
    t("moves.adjust"),
    () => {
      if (points === 0) seen = asSeen(app.state.play);
      return [
        players.map(row),
        h(
          ".dock",
          refusal && h("p.refusal", { role: "alert" }, refusal),
          h("button.primary", { disabled: points === 0, onclick: save }, t("save")),
        ),
      ];
    },
    applies,
  );
}
